//! Writes a tree. The author's line breaks between items stay, and more are added only to show the
//! shape of a list that spans lines, or to wrap a line that is too long.

use std::collections::HashSet;

use zrf_rules::keywords::{InstructionWord, Keyword, Layout, TopLevel, rows};
use zrf_syntax::Token;

use crate::item::{Gap, Item, Measured};

/// A longer line is wrapped.
const WIDTH: usize = 120;
/// However deep a line is indented, it may hold this much.
const LEAST_ROOM: usize = 60;
const INDENT: usize = 2;
/// Else the items after one enormous word would each be indented by its length.
const DEEPEST_INDENT: usize = 200;

pub(crate) fn write(tree: &Measured) -> String {
    let macros = tree.items.iter().filter_map(|item| match item.list()? {
        [head, name, ..] if head.atom() == Some(TopLevel::Define.word()) => name.atom(),
        _ => None,
    });
    let mut writer =
        Writer { text: String::new(), column: 0, line_end: tree.line_end, macros: macros.collect() };
    writer.file(&tree.items);
    writer.text
}

struct Writer<'a> {
    text: String,
    column: usize,
    line_end: &'static str,
    macros: HashSet<&'a str>,
}

/// Whether an item can stand whole at a column, in a list whose lines start at `indent`.
fn fits(item: &Item, column: usize, indent: usize) -> bool {
    item.width.is_some_and(|width| item.is_remarked_on || column + width <= WIDTH.max(indent + LEAST_ROOM))
}

/// Whether it is a list that needs several lines even if it starts one.
fn is_tall(item: &Item, indent: usize) -> bool {
    item.list().is_some() && !fits(item, indent, indent)
}

impl Writer<'_> {
    fn file(&mut self, items: &[Item]) {
        let mut least = Gap::Space;
        for (index, item) in items.iter().enumerate() {
            if item.is_comment() && item.gap == Gap::Space {
                self.gap(Gap::Space, 0);
                least = least.max(Gap::Line);
            } else {
                let is_stray = item.token == Token::Close;
                let keyword = item.list().and_then(|items| TopLevel::parse(items.first()?.atom()?));
                let stays = keyword.is_none() && fits(item, self.column + 1, 0);
                let gap = item.gap.max(least).max(if stays { Gap::Space } else { Gap::Line });
                if index > 0 {
                    self.gap(if is_stray { Gap::Line } else { gap }, 0);
                }
                least = match item.token {
                    _ if is_tall(item, 0) => Gap::BlankLine,
                    Token::Comment | Token::Close => Gap::Line,
                    _ => Gap::Space,
                };
            }
            self.item(item, None, 0);
        }
        if !items.is_empty() {
            self.gap(Gap::Line, 0);
        }
    }

    fn item(&mut self, item: &Item, outer: Option<&str>, indent: usize) {
        if item.token == Token::Open && !fits(item, self.column, indent) {
            self.tall_list(&item.items, item.is_closed, outer);
        } else {
            self.flat(item);
        }
    }

    fn flat(&mut self, item: &Item) {
        self.put(item.text);
        for (index, inner) in item.items.iter().enumerate() {
            self.put(if index == 0 { "" } else { " " });
            self.flat(inner);
        }
        self.put(if item.is_closed { ")" } else { "" });
    }

    /// `outer` is the word with which the enclosing list begins.
    fn layout_of(&self, head: Option<&str>, outer: Option<&str>) -> Layout {
        let Some(head) = head else { return Layout::Block };
        if let Some((_, row)) = rows(head).iter().find(|(_, row)| row.layout != Layout::Call) {
            return row.layout;
        }
        // An instruction that needs no brackets may be the first of a block.
        let is_bare = InstructionWord::parse(head).is_some() && rows(head)[0].1.fewest_arguments() == 0;
        let is_call = !rows(head).is_empty() && !is_bare || self.macros.contains(head);
        if !is_call && matches!(outer, Some("define" | "moves" | "drops")) {
            Layout::Block
        } else {
            Layout::Call
        }
    }

    fn tall_list(&mut self, items: &[Item], is_closed: bool, outer: Option<&str>) {
        let head = items.first().and_then(Item::atom);
        let (start, layout) = (self.column, self.layout_of(head, outer));
        let indent = indent_of(items, layout, start);
        let is_else = |item: &Item| head == Some("if") && item.atom() == Some("else");
        // With no breaks of the author's to go by, each part or instruction gets a line.
        let one_to_a_line = layout != Layout::Call && items.iter().skip(1).all(|item| item.gap == Gap::Space);

        self.put("(");
        for (index, item) in items.iter().enumerate() {
            let Some(before) = index.checked_sub(1).map(|before| &items[before]) else {
                if item.is_comment() {
                    self.gap(item.gap.min(Gap::Line), indent);
                }
                self.item(item, head, indent);
                continue;
            };
            let is_too_long = !fits(item, self.column + 1, indent);
            let starts_line = match layout {
                _ if item.is_comment() => false,
                _ if before.is_comment() || is_tall(before, indent) || is_else(item) || is_else(before) => {
                    true
                }
                Layout::Body(heading) if index <= heading => false,
                Layout::Body(heading) if index == heading + 1 => true,
                Layout::Branch if index <= 2 => index == 2,
                Layout::Aligned if index == 1 => false,
                // A long text starts beside its keyword, since a line of its own would not hold it either.
                _ if index == 1 && item.token == Token::Text => false,
                _ => is_too_long || one_to_a_line && item.list().is_some() && before.list().is_some(),
            };
            let gap = item.gap.max(if starts_line { Gap::Line } else { Gap::Space });
            let gap = if index == 1 && head.is_some() { gap.min(Gap::Line) } else { gap };
            self.gap(gap, if is_else(item) { start } else { indent });
            self.item(item, head, indent);
        }
        if is_closed {
            if items.last().is_some_and(Item::is_comment) {
                self.gap(Gap::Line, start);
            }
            self.put(")");
        }
    }

    fn gap(&mut self, gap: Gap, indent: usize) {
        if gap == Gap::Space {
            return self.put(" ");
        }
        let indent = indent.min(DEEPEST_INDENT);
        self.text.extend(std::iter::repeat_n(self.line_end, if gap == Gap::Line { 1 } else { 2 }));
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
    }

    fn put(&mut self, text: &str) {
        self.text += text;
        self.column = match text.rsplit_once(['\r', '\n']) {
            Some((_, last_line)) => last_line.chars().count(),
            None => self.column + text.chars().count(),
        };
    }
}

/// The column of a list's further lines, if its bracket is at `start`.
fn indent_of(items: &[Item], layout: Layout, start: usize) -> usize {
    match (layout, items) {
        (Layout::Block, _) => start + 1,
        (Layout::Aligned, [head, first, ..]) if first.gap == Gap::Space && !first.is_comment() => {
            start + "( ".len() + head.width.unwrap_or_default()
        }
        _ => start + INDENT,
    }
}
