//! A file's macros, games and variants, and their main parts.

use lsp_types::{DocumentSymbol, SymbolKind};
use zrf_syntax::{NodeId, ROOT};

use crate::parsed::Parsed;

pub(crate) fn outline(parsed: &Parsed) -> Vec<DocumentSymbol> {
    symbols(parsed, ROOT)
}

fn symbols(parsed: &Parsed, list: NodeId) -> Vec<DocumentSymbol> {
    parsed.tree.items(list).filter_map(|form| symbol(parsed, form)).collect()
}

fn symbol(parsed: &Parsed, form: NodeId) -> Option<DocumentSymbol> {
    let head = parsed.head(form)?;
    let argument_of = |part: &str| parsed.item(parsed.part(form, part)?, 1);
    let (kind, name) = match head {
        "define" => (SymbolKind::FUNCTION, parsed.item(form, 1)),
        "include" => (SymbolKind::FILE, parsed.item(form, 1)),
        "game" | "variant" => (SymbolKind::MODULE, argument_of("title")),
        "piece" => (SymbolKind::CLASS, argument_of("name")),
        "zone" => (SymbolKind::ARRAY, argument_of("name")),
        "condition" => (SymbolKind::BOOLEAN, parsed.item(form, 1)),
        "counter" | "clock" | "numbers" => (SymbolKind::NUMBER, parsed.item(form, 1)),
        "board" | "board-setup" => (SymbolKind::STRUCT, None),
        _ if head.ends_with("-condition") => (SymbolKind::EVENT, None),
        _ => return None,
    };
    // Editors refuse a blank name.
    let named = name.and_then(|node| Some((node, parsed.word(node).filter(|word| !word.trim().is_empty())?)));
    #[expect(deprecated, reason = "the field has to be given, and the type has no default")]
    Some(DocumentSymbol {
        name: named.map_or(head, |(_, name)| name).to_owned(),
        detail: named.map(|_| head.to_owned()),
        kind,
        tags: None,
        deprecated: None,
        range: parsed.range_of(form),
        selection_range: parsed.range_of(named.map_or(form + 1, |(node, _)| node)),
        children: Some(symbols(parsed, form)),
    })
}
