//! The keywords, names and macros that fit where the cursor is.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, Range, TextEdit};
use zrf_reference::Entry;

use crate::hover::{comment_on, entry_for, markdown};
use crate::project::Project;
use zrf_rules::keywords::NameKind;
use zrf_rules::keywords::{Row, Slot};
use zrf_syntax::ROOT;

pub(crate) fn complete(project: &Project, file: usize, offset: usize) -> Vec<CompletionItem> {
    let parsed = &project.sources.files[file];
    if parsed
        .comments
        .iter()
        .any(|comment| comment.start < offset && !parsed.text[comment.start..offset].contains('\n'))
    {
        return Vec::new();
    }
    let list = parsed.list_at(offset);
    let typed = parsed.word_at(offset).filter(|&node| parsed.bytes[node].start < offset);
    let index = match typed {
        Some(node) => parsed.tree.index(node),
        None => parsed.tree.items(list).take_while(|&item| parsed.bytes[item].start < offset).count(),
    };
    let slot = project.sources.slot_in(file, list, index, 0);
    let replaced = typed.map_or(offset..offset, |node| parsed.bytes[node].clone());
    let mut offers =
        Offers { project, range: parsed.range(&replaced), items: Vec::new(), seen: HashSet::new() };

    let is_in_text = typed.is_some_and(|node| parsed.is_text(node));
    if slot == Slot::OptionText && offers.range.start.line == offers.range.end.line {
        offers.options();
    } else if is_in_text {
        return Vec::new();
    } else if list != ROOT && index == 0 {
        let outer = project.sources.slot_in(file, parsed.tree.parent(list), parsed.tree.index(list), 0);
        offers.after_bracket(slot, outer);
    } else {
        offers.bare(slot);
        if slot == Slot::Code && parsed.head(list) == Some("if") {
            offers.keyword("else", entry_for("else", slot));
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
    fn after_bracket(&mut self, slot: Slot, outer: Slot) {
        if matches!(outer, Slot::Block | Slot::DropBlock) {
            self.macros();
            self.keyword("move-type", entry_for("move-type", slot));
            return self.bare(slot);
        }
        match slot {
            Slot::Anything => self.names(&[NameKind::Direction]),
            Slot::Goal => self.names(&[NameKind::Player]),
            Slot::Test | Slot::Number | Slot::OccupantStart | Slot::Name { .. } => {
                self.names(&slot.name_kinds())
            }
            _ => {}
        }
        self.keywords(slot, takes_brackets);
        self.macros();
    }

    fn bare(&mut self, slot: Slot) {
        // Positions are many, and seldom what is wanted where a direction fits too.
        let (late, early): (Vec<NameKind>, Vec<NameKind>) = slot
            .name_kinds()
            .into_iter()
            .partition(|kind| matches!(kind, NameKind::Position | NameKind::Macro));
        self.names(&early);
        self.keywords(slot, is_bare);
        if let Slot::Name { words, .. } = slot {
            words.iter().for_each(|word| self.keyword(word, entry_for(word, slot)));
        }
        self.names(&late);
    }

    fn keywords(&mut self, slot: Slot, fits: impl Fn(&str, &Entry) -> bool) {
        for &Row { word, .. } in slot.groups().into_iter().flat_map(|group| group.rows) {
            if let Some(entry) = entry_for(word, slot).filter(|entry| fits(word, entry)) {
                self.keyword(word, Some(entry));
                if word.ends_with('?') {
                    self.keyword(&format!("not-{word}"), Some(entry));
                }
            }
        }
    }

    fn options(&mut self) {
        for &Row { word, .. } in Slot::OptionText.groups().into_iter().flat_map(|group| group.rows) {
            self.keyword(&format!("\"{word}\""), entry_for(word, Slot::OptionText));
        }
    }

    fn keyword(&mut self, word: &str, entry: Option<&Entry>) {
        let summary =
            entry.map(|entry| format!("```lisp\n{}\n```\n{}", entry.syntax.join("\n"), entry.summary()));
        self.offer(word, CompletionItemKind::KEYWORD, entry.map(Entry::kind), summary);
    }

    fn macros(&mut self) {
        for name in self.project.names.of(NameKind::Macro).keys() {
            let comment =
                self.project.sources.macros.get(name).and_then(|&define| comment_on(self.project, define));
            self.offer(name, CompletionItemKind::FUNCTION, Some(NameKind::Macro.noun().to_owned()), comment);
        }
    }

    fn names(&mut self, kinds: &[NameKind]) {
        for &kind in kinds {
            let icon = match kind {
                NameKind::Piece => CompletionItemKind::CLASS,
                NameKind::Macro | NameKind::Condition => CompletionItemKind::FUNCTION,
                NameKind::Attribute => CompletionItemKind::PROPERTY,
                NameKind::Flag | NameKind::PositionFlag | NameKind::Number => CompletionItemKind::VARIABLE,
                _ => CompletionItemKind::CONSTANT,
            };
            for (name, declarations) in self.project.names.of(kind) {
                // What is being typed would otherwise offer itself.
                if !matches!(declarations[..], [only] if self.project.parsed(only).range_of(only.node) == self.range)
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
