//! Writes a tree. The author's line breaks between items stay, and more are added only to show the
//! shape of a list that spans lines, or to wrap a line that is too long.

use zrf_rules::keywords::{Keyword, TopLevel};

use crate::style::{Style, Styles};
use crate::tree::{Gap, Item, Kind, Tree};

/// A longer line is wrapped.
const WIDTH: usize = 120;
/// However deep a line is indented, it may hold this much.
const LEAST_ROOM: usize = 60;
const INDENT: usize = 2;
/// Else the items after one enormous word would each be indented by its length.
const DEEPEST_INDENT: usize = 200;

pub(crate) fn write(tree: &Tree) -> String {
    let styles = Styles::new(&tree.items);
    let mut writer = Writer { text: String::new(), column: 0, line_end: tree.line_end, styles };
    writer.file(&tree.items);
    writer.text
}

struct Writer<'a> {
    text: String,
    column: usize,
    line_end: &'static str,
    styles: Styles<'a>,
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
                let is_stray = matches!(item.kind, Kind::Stray);
                let keyword = item.list().and_then(|items| TopLevel::parse(items.first()?.atom()?));
                let stays = keyword.is_none() && fits(item, self.column + 1, 0);
                let gap = item.gap.max(least).max(if stays { Gap::Space } else { Gap::Line });
                if index > 0 {
                    self.gap(if is_stray { Gap::Line } else { gap }, 0);
                }
                least = match item.kind {
                    _ if is_tall(item, 0) => Gap::BlankLine,
                    Kind::Comment(_) | Kind::Stray => Gap::Line,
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
        match &item.kind {
            Kind::List { items, is_closed } if !fits(item, self.column, indent) => {
                self.tall_list(items, *is_closed, outer);
            }
            _ => self.flat(item),
        }
    }

    fn flat(&mut self, item: &Item) {
        match &item.kind {
            Kind::Atom(text) | Kind::Text(text) | Kind::Comment(text) => self.put(text),
            Kind::Stray => self.put(")"),
            Kind::List { items, is_closed } => {
                self.put("(");
                for (index, item) in items.iter().enumerate() {
                    self.put(if index == 0 { "" } else { " " });
                    self.flat(item);
                }
                self.put(if *is_closed { ")" } else { "" });
            }
        }
    }

    fn tall_list(&mut self, items: &[Item], is_closed: bool, outer: Option<&str>) {
        let (start, style) = (self.column, self.styles.of(items, outer));
        let head = items.first().and_then(Item::atom);
        let indent = indent_of(items, style, start);
        let is_else = |item: &Item| head == Some("if") && item.atom() == Some("else");
        // With no breaks of the author's to go by, each part or instruction gets a line.
        let one_to_a_line = style != Style::Call && items.iter().skip(1).all(|item| item.gap == Gap::Space);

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
            let starts_line = match style {
                _ if item.is_comment() => false,
                _ if before.is_comment() || is_tall(before, indent) || is_else(item) || is_else(before) => {
                    true
                }
                Style::Body(heading) if index <= heading => false,
                Style::Body(heading) if index == heading + 1 => true,
                Style::Branch if index <= 2 => index == 2,
                Style::Aligned if index == 1 => false,
                // A long text starts beside its keyword, since a line of its own would not hold it either.
                _ if index == 1 && matches!(item.kind, Kind::Text(_)) => false,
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
fn indent_of(items: &[Item], style: Style, start: usize) -> usize {
    match (style, items) {
        (Style::Block, _) => start + 1,
        (Style::Aligned, [head, first, ..]) if first.gap == Gap::Space && !first.is_comment() => {
            start + "( ".len() + head.width.unwrap_or_default()
        }
        _ => start + INDENT,
    }
}
