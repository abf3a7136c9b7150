//! What an editor has said that it can show, and answers cut down to that.

use lsp_types::{
    CompletionItem, CompletionItemKind, DocumentSymbol, DocumentSymbolResponse, Documentation, Hover,
    HoverContents, Location, MarkupContent, MarkupKind, PublishDiagnosticsParams, SymbolInformation,
    SymbolKind, Uri,
};
use serde_json::{Value, json};

/// Of the kinds of symbol and of completion, an editor that lists none knows those up to this number.
const LAST_BASIC_KIND: u64 = 18;

/// The `textDocument` part of its capabilities.
#[derive(Clone)]
pub(crate) struct Client(Value);

impl Client {
    pub fn new(initialize_params: &Value) -> Client {
        Client(initialize_params["capabilities"]["textDocument"].clone())
    }

    fn has(&self, pointer: &str) -> bool {
        self.0.pointer(pointer) == Some(&json!(true))
    }

    fn lists(&self, pointer: &str, item: &Value) -> bool {
        self.0.pointer(pointer).and_then(Value::as_array).is_some_and(|items| items.contains(item))
    }

    fn knows_kind(&self, pointer: &str, kind: Value) -> bool {
        kind.as_u64() <= Some(LAST_BASIC_KIND) || self.lists(pointer, &kind)
    }

    fn fit_markup(&self, formats: &str, content: &mut MarkupContent) {
        if !self.lists(formats, &json!(MarkupKind::Markdown)) {
            let lines: Vec<&str> = content.value.lines().filter(|line| !line.starts_with("```")).collect();
            *content = MarkupContent { kind: MarkupKind::PlainText, value: lines.join("\n") };
        }
    }

    pub fn hover(&self, mut hover: Hover) -> Hover {
        if let HoverContents::Markup(content) = &mut hover.contents {
            self.fit_markup("/hover/contentFormat", content);
        }
        hover
    }

    pub fn completion(&self, mut item: CompletionItem) -> CompletionItem {
        if let Some(Documentation::MarkupContent(content)) = &mut item.documentation {
            self.fit_markup("/completion/completionItem/documentationFormat", content);
        }
        if !self.knows_kind("/completion/completionItemKind/valueSet", json!(item.kind)) {
            item.kind = Some(CompletionItemKind::VALUE);
        }
        item
    }

    pub fn outline(&self, uri: &Uri, mut symbols: Vec<DocumentSymbol>) -> DocumentSymbolResponse {
        self.fit_kinds(&mut symbols);
        if self.has("/documentSymbol/hierarchicalDocumentSymbolSupport") {
            return DocumentSymbolResponse::Nested(symbols);
        }
        let mut flat = Vec::new();
        flatten(uri, symbols, None, &mut flat);
        DocumentSymbolResponse::Flat(flat)
    }

    fn fit_kinds(&self, symbols: &mut [DocumentSymbol]) {
        for symbol in symbols {
            if !self.knows_kind("/documentSymbol/symbolKind/valueSet", json!(symbol.kind)) {
                symbol.kind = SymbolKind::PROPERTY;
            }
            self.fit_kinds(symbol.children.as_deref_mut().unwrap_or_default());
        }
    }

    pub fn diagnostics(&self, mut found: PublishDiagnosticsParams) -> PublishDiagnosticsParams {
        if !self.has("/publishDiagnostics/relatedInformation") {
            found.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.related_information = None);
        }
        found
    }
}

fn flatten(
    uri: &Uri,
    symbols: Vec<DocumentSymbol>,
    container: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        #[expect(deprecated, reason = "the field has to be given, and the type has no default")]
        flat.push(SymbolInformation {
            name: name.clone(),
            kind,
            tags: None,
            deprecated: None,
            location: Location::new(uri.clone(), range),
            container_name: container.map(str::to_owned),
        });
        flatten(uri, children.unwrap_or_default(), Some(&name), flat);
    }
}
