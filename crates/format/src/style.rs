//! How each kind of list is laid out when it takes more than one line.

use std::collections::HashSet;

use zrf_rules::keywords::{GROUPS, Keyword, Operator};

use crate::tree::Item;

/// Instructions that need no brackets, and so may be the first of a block.
const BARE: [&str; 12] = [
    "mark",
    "back",
    "from",
    "to",
    "cascade",
    "capture",
    "flip",
    "change-owner",
    "add",
    "add-copy",
    "add-partial",
    "add-copy-partial",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// A keyword or macro, and arguments that run on.
    Call,
    /// As a call, but where a long line has to be split, each part gets its own.
    Parts,
    /// Further arguments stand under the first, if that is on the keyword's line.
    Aligned,
    /// The first line has just the keyword and this many more items.
    Body(usize),
    /// `if` and `while`: the condition stays on the first line, however long it is.
    Branch,
    /// There is no keyword, so all items stand under the first.
    Block,
}

pub(crate) struct Styles<'a> {
    /// The keywords that take arguments, and this file's macros.
    callable: HashSet<&'a str>,
}

impl<'a> Styles<'a> {
    pub fn new(file: &[Item<'a>]) -> Styles<'a> {
        let macros = file.iter().filter_map(|item| match item.list()? {
            [head, name, ..] if head.atom() == Some("define") => name.atom(),
            _ => None,
        });
        let keywords =
            GROUPS.iter().flat_map(|(_, words)| *words).copied().filter(|word| !BARE.contains(word));
        let mut callable: HashSet<&str> = keywords.collect();
        callable.extend(macros);
        Styles { callable }
    }

    /// `outer` is the word with which the enclosing list begins.
    pub fn of(&self, items: &[Item], outer: Option<&str>) -> Style {
        let Some(head) = items.first().and_then(Item::atom) else { return Style::Block };
        let may_be_block = matches!(outer, Some("define" | "moves" | "drops"));
        match head {
            "game" | "variant" | "grid" | "dimensions" | "zone" | "piece" | "moves" | "drops"
            | "board-setup" | "translate" | "hints" | "fen" | "after" => Style::Body(0),
            "define" | "condition" | "for-each" | "as" => Style::Body(1),
            "board" | "looks" => Style::Parts,
            "if" | "while" => Style::Branch,
            "and" | "or" | "image" => Style::Aligned,
            _ if Operator::parse(head).is_some() => Style::Aligned,
            _ if may_be_block && !self.callable.contains(head) => Style::Block,
            _ => Style::Call,
        }
    }
}
