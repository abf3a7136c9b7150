//! The keywords, names and macros that fit where the cursor is.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, Range, TextEdit};
use zrf_reference::Entry;

use crate::hover::{comment_on, entry_for, markdown};
use crate::names::Kind;
use crate::place::Place;
use crate::project::Project;
use crate::tree::Shape;

pub(crate) fn complete(project: &Project, file: usize, offset: usize) -> Vec<CompletionItem> {
    let tree = &project.trees[file];
    if tree
        .comments
        .iter()
        .any(|comment| comment.start < offset && !tree.text[comment.start..offset].contains('\n'))
    {
        return Vec::new();
    }
    let list = tree.list_at(offset);
    let siblings = list.map_or(&tree.top, |list| &tree.nodes[list].items);
    let typed = tree.word_at(offset).map(|node| &tree.nodes[node]).filter(|node| node.bytes.start < offset);
    let index = typed.map_or_else(
        || siblings.partition_point(|&item| tree.nodes[item].bytes.start < offset),
        |node| node.index,
    );
    let place = project.place_in(file, list, index, 0);
    let replaced = typed.map_or(offset..offset, |node| node.bytes.clone());
    let mut offers =
        Offers { project, range: tree.range(&replaced), items: Vec::new(), seen: HashSet::new() };

    let is_in_text = typed.is_some_and(|node| node.shape == Shape::Text);
    if place == Place::OptionText && offers.range.start.line == offers.range.end.line {
        offers.options();
    } else if is_in_text {
        return Vec::new();
    } else if let (Some(list), 0) = (list, index) {
        let outer = project.place_in(file, tree.nodes[list].parent, tree.nodes[list].index, 0);
        offers.after_bracket(place, outer);
    } else {
        offers.bare(place);
        if place == Place::Code && list.and_then(|list| tree.head(list)) == Some("if") {
            offers.keyword("else", entry_for("else", place));
        }
    }
    offers.items
}

struct Offers<'a> {
    project: &'a Project,
    range: Range,
    items: Vec<CompletionItem>,
    seen: HashSet<String>,
}

impl Offers<'_> {
    /// The first word of a list that stands in the place `outer`.
    fn after_bracket(&mut self, place: Place, outer: Place) {
        if matches!(outer, Place::Block | Place::DropBlock) {
            self.macros();
            self.keyword("move-type", entry_for("move-type", place));
            return self.bare(place);
        }
        match place {
            Place::Anything => self.names(&[Kind::Direction]),
            Place::Goal => self.names(&[Kind::Player]),
            Place::Test | Place::Number | Place::OccupantStart | Place::Names(..) => {
                self.names(place.kinds())
            }
            _ => {}
        }
        self.keywords(place, takes_brackets);
        self.macros();
    }

    fn bare(&mut self, place: Place) {
        // Positions are many, and seldom what is wanted where a direction fits too.
        let (late, early): (Vec<Kind>, Vec<Kind>) =
            place.kinds().iter().partition(|kind| matches!(kind, Kind::Position | Kind::Macro));
        self.names(&early);
        self.keywords(place, is_bare);
        if let Place::Names(_, words) = place {
            words.iter().for_each(|word| self.keyword(word, entry_for(word, place)));
        }
        self.names(&late);
    }

    fn keywords(&mut self, place: Place, fits: impl Fn(&str, &Entry) -> bool) {
        for &word in place.keywords().into_iter().flat_map(|(_, words)| words) {
            if let Some(entry) = entry_for(word, place).filter(|entry| fits(word, entry)) {
                self.keyword(word, Some(entry));
                if word.ends_with('?') {
                    self.keyword(&format!("not-{word}"), Some(entry));
                }
            }
        }
    }

    fn options(&mut self) {
        for &word in Place::OptionText.keywords().into_iter().flat_map(|(_, words)| words) {
            self.keyword(&format!("\"{word}\""), entry_for(word, Place::OptionText));
        }
    }

    fn keyword(&mut self, word: &str, entry: Option<&Entry>) {
        let summary =
            entry.map(|entry| format!("```lisp\n{}\n```\n{}", entry.syntax.join("\n"), entry.summary()));
        self.offer(word, CompletionItemKind::KEYWORD, entry.map(Entry::kind), summary);
    }

    fn macros(&mut self) {
        for name in self.project.names.of(Kind::Macro).keys() {
            let comment = self.project.macros.get(name).and_then(|&define| comment_on(self.project, define));
            self.offer(name, CompletionItemKind::FUNCTION, Some(Kind::Macro.noun().to_owned()), comment);
        }
    }

    fn names(&mut self, kinds: &[Kind]) {
        for &kind in kinds {
            let icon = match kind {
                Kind::Piece => CompletionItemKind::CLASS,
                Kind::Macro | Kind::Condition => CompletionItemKind::FUNCTION,
                Kind::Attribute => CompletionItemKind::PROPERTY,
                Kind::Flag | Kind::PositionFlag | Kind::Number => CompletionItemKind::VARIABLE,
                _ => CompletionItemKind::CONSTANT,
            };
            for (name, declarations) in self.project.names.of(kind) {
                // What is being typed would otherwise offer itself.
                if !matches!(declarations[..], [only] if self.project.tree(only).range_of(only.node) == self.range)
                {
                    self.offer(name, icon, Some(kind.noun().to_owned()), None);
                }
            }
        }
    }

    fn offer(
        &mut self,
        label: &str,
        icon: CompletionItemKind,
        detail: Option<String>,
        about: Option<String>,
    ) {
        if self.seen.insert(label.to_owned()) {
            self.items.push(CompletionItem {
                label: label.to_owned(),
                kind: Some(icon),
                detail,
                documentation: about.map(|text| Documentation::MarkupContent(markdown(text))),
                sort_text: Some(format!("{:06}", self.items.len())),
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(self.range, label.to_owned()))),
                ..CompletionItem::default()
            });
        }
    }
}

/// The reference's lines of syntax show whether a keyword may stand alone, and whether it may begin a list.
fn is_bare(word: &str, entry: &Entry) -> bool {
    let is_optional_word = |line: &str| line.contains(&format!("[{word}]"));
    entry.syntax.iter().any(|line| line.split(' ').next() == Some(word) || is_optional_word(line))
}

fn takes_brackets(word: &str, entry: &Entry) -> bool {
    !is_bare(word, entry) || entry.syntax.iter().any(|line| line.contains(&format!("({word} ")))
}
