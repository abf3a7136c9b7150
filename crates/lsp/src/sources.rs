//! A main file with all that it includes, read forgivingly.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use zrf_rules::keywords::Slot;
use zrf_syntax::{File, Files, NodeId, ROOT, limits};

use crate::parsed::{MOST_BYTES, Parsed};

/// One node of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct At {
    pub file: usize,
    pub node: NodeId,
}

impl At {
    /// Another node of the same file.
    pub fn with(self, node: NodeId) -> At {
        At { node, ..self }
    }
}

#[derive(Default)]
pub(crate) struct Sources {
    /// The main file first. Each is here once, however often it is included.
    pub files: Vec<Parsed>,
    /// The file that each `include` list leads to.
    pub includes: HashMap<At, usize>,
    /// The `define` that counts for each macro.
    pub macros: HashMap<String, At>,
    /// The place of each argument of each macro, as far as anyone has asked.
    arguments: RefCell<HashMap<(At, usize), Slot>>,
    /// In all its files. Those that pass [`MOST_BYTES`] have empty trees.
    bytes: usize,
    /// Includes that were tried, and the bytes read for them, which the real reader limits too.
    tried: (usize, usize),
}

impl Sources {
    pub fn read(main: File, files: &dyn Files) -> Sources {
        let mut sources = Sources::default();
        sources.add(main, files, 0);
        sources
    }

    pub fn is_too_large(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    fn may_include(&self, depth: usize) -> bool {
        depth < limits::INCLUDE_DEPTH
            && self.tried.0 < limits::INCLUDES
            && self.tried.1 < limits::SOURCE_BYTES
    }

    fn add(&mut self, mut file: File, files: &dyn Files, depth: usize) -> usize {
        if let Some(known) = self.file(&file.path) {
            return known;
        }
        let index = self.files.len();
        self.bytes += file.bytes.len();
        if self.is_too_large() {
            file.bytes = Vec::new();
        }
        self.files.push(Parsed::new(file));
        for node in self.files[index].tree.nodes() {
            let (parsed, at) = (&self.files[index], At { file: index, node });
            match (parsed.head(node), parsed.item(node, 1).and_then(|name| parsed.word(name))) {
                (Some("define"), Some(name)) => drop(self.macros.insert(name.to_owned(), at)),
                (Some(word @ ("include" | "extends")), Some(name)) if self.may_include(depth) => {
                    self.tried.0 += 1;
                    let found = match word {
                        "extends" => zrf_syntax::find_extended(name, &parsed.path, files),
                        _ => files.include(name, &parsed.path),
                    };
                    if let Ok(included) = found {
                        self.tried.1 += included.bytes.len();
                        let included = self.add(included, files, depth + 1);
                        self.includes.insert(at, included);
                    }
                }
                _ => {}
            }
        }
        index
    }

    pub fn file(&self, path: &Path) -> Option<usize> {
        self.files.iter().position(|parsed| parsed.path == path)
    }

    pub fn parsed(&self, at: At) -> &Parsed {
        &self.files[at.file]
    }

    pub fn nodes(&self) -> impl Iterator<Item = At> {
        let files = self.files.iter().enumerate();
        files.flat_map(|(file, parsed)| parsed.tree.nodes().map(move |node| At { file, node }))
    }

    pub fn slot(&self, at: At) -> Slot {
        let tree = &self.parsed(at).tree;
        self.slot_in(at.file, tree.parent(at.node), tree.index(at.node), 0)
    }

    /// The place of an item, which need not be there yet. `calls` counts the macros looked into on the way.
    pub fn slot_in(&self, file: usize, list: NodeId, index: usize, calls: usize) -> Slot {
        let parsed = &self.files[file];
        if list == ROOT {
            return Slot::Top;
        }
        let head = parsed.head(list);
        if let Some(&define) = head.and_then(|head| self.macros.get(head))
            && index > 0
        {
            return self.slot_of_argument(define, index, calls);
        }
        self.slot_in(file, parsed.tree.parent(list), parsed.tree.index(list), calls).inside(head, index)
    }

    /// An argument must suit the place in which the macro puts it.
    fn slot_of_argument(&self, define: At, number: usize, calls: usize) -> Slot {
        const MOST_CALLS: usize = 12;
        if let Some(&known) = self.arguments.borrow().get(&(define, number)) {
            return known;
        }
        // A macro that calls itself finds this.
        self.arguments.borrow_mut().insert((define, number), Slot::Anything);
        let (parsed, parameter) = (self.parsed(define), format!("${number}"));
        let is_use = |&node: &NodeId| calls < MOST_CALLS && parsed.word(node) == Some(&parameter);
        let uses = parsed.tree.descendants(define.node).filter(is_use);
        let slots = uses.map(|node| {
            self.slot_in(define.file, parsed.tree.parent(node), parsed.tree.index(node), calls + 1)
        });
        let vagueness = |slot: &Slot| match slot {
            Slot::Anything => 3,
            Slot::Data(_) => 2,
            Slot::New(_) => 0,
            _ => 1,
        };
        let slot = match slots.min_by_key(vagueness) {
            // `($1 (verify …) add)` is a block far more often than it is a call.
            Some(Slot::Anything) if self.begins_block(define, &parameter) => Slot::Code,
            slot => slot.unwrap_or(Slot::Anything),
        };
        self.arguments.borrow_mut().insert((define, number), slot);
        slot
    }

    fn begins_block(&self, define: At, parameter: &str) -> bool {
        let parsed = self.parsed(define);
        parsed.part(define.node, parameter).is_some_and(|list| {
            parsed.tree.items(list).any(|item| parsed.word(item).is_none_or(|word| word.starts_with("add")))
        })
    }
}
