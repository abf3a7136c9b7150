//! A file's macros, games and variants, and their main parts.

use lsp_types::{DocumentSymbol, SymbolKind};

use crate::tree::Tree;

pub(crate) fn outline(tree: &Tree) -> Vec<DocumentSymbol> {
    symbols(tree, &tree.top)
}

fn symbols(tree: &Tree, forms: &[usize]) -> Vec<DocumentSymbol> {
    forms.iter().filter_map(|&form| symbol(tree, form)).collect()
}

fn symbol(tree: &Tree, form: usize) -> Option<DocumentSymbol> {
    let head = tree.head(form)?;
    let argument_of = |part: &str| tree.item(tree.part(form, part)?, 1);
    let (kind, name) = match head {
        "define" => (SymbolKind::FUNCTION, tree.item(form, 1)),
        "include" => (SymbolKind::FILE, tree.item(form, 1)),
        "game" | "variant" => (SymbolKind::MODULE, argument_of("title")),
        "piece" => (SymbolKind::CLASS, argument_of("name")),
        "zone" => (SymbolKind::ARRAY, argument_of("name")),
        "condition" => (SymbolKind::BOOLEAN, tree.item(form, 1)),
        "counter" | "clock" | "numbers" => (SymbolKind::NUMBER, tree.item(form, 1)),
        "board" | "board-setup" => (SymbolKind::STRUCT, None),
        _ if head.ends_with("-condition") => (SymbolKind::EVENT, None),
        _ => return None,
    };
    // Editors refuse a blank name.
    let named = name.and_then(|node| Some((node, tree.word(node).filter(|word| !word.trim().is_empty())?)));
    #[expect(deprecated, reason = "the field has to be given, and the type has no default")]
    Some(DocumentSymbol {
        name: named.map_or(head, |(_, name)| name).to_owned(),
        detail: named.map(|_| head.to_owned()),
        kind,
        tags: None,
        deprecated: None,
        range: tree.range_of(form),
        selection_range: tree.range_of(named.map_or(form + 1, |(node, _)| node)),
        children: Some(symbols(tree, &tree.nodes[form].items)),
    })
}
