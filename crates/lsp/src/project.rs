//! A main file with all that it includes, read forgivingly.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use zrf_syntax::{File, Files, limits};

use crate::expansion::Mended;
use crate::names::{Kind, Names};
use crate::place::Place;
use crate::tree::{MOST_BYTES, Tree};

/// One node of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct At {
    pub file: usize,
    pub node: usize,
}

impl At {
    /// Another node of the same file.
    pub fn with(self, node: usize) -> At {
        At { node, ..self }
    }
}

#[derive(Default)]
pub(crate) struct Project {
    /// The main file first. Each is here once, however often it is included.
    pub trees: Vec<Tree>,
    /// The file that each `include` list leads to.
    pub includes: HashMap<At, usize>,
    /// The `define` that counts for each macro.
    pub macros: HashMap<String, At>,
    pub names: Names,
    pub mended: Mended,
    /// The place of each argument of each macro, as far as anyone has asked.
    arguments: RefCell<HashMap<(At, usize), Place>>,
    /// In all its files. Those that pass [`MOST_BYTES`] have empty trees.
    bytes: usize,
    /// Includes that were tried, and the bytes read for them, which the real reader limits too.
    tried: (usize, usize),
}

impl Project {
    /// Just the files and macros.
    pub fn skim(main: File, files: &dyn Files) -> Project {
        let mut project = Project::default();
        project.add(main, files, 0);
        project
    }

    pub fn read(main: File, files: &dyn Files) -> Project {
        let mut project = Project::skim(main, files);
        let mut names = Names::default();
        for at in project.nodes() {
            let tree = project.tree(at);
            if let Some(word) = tree.word(at.node) {
                if let Place::New(kind) = project.place(at)
                    && (tree.nodes[at.node].index > 0 || !project.macros.contains_key(word))
                {
                    names.declare(kind, word, at);
                }
            } else if tree.head(at.node) == Some("dimensions") {
                let dimensions = tree.nodes[at.node].items[1..].iter();
                let labels = dimensions.map(|&dimension| tree.word(tree.item(dimension, 0)?));
                if let Some(labels) = labels.collect::<Option<Vec<_>>>()
                    && !labels.iter().any(|label| project.macros.contains_key(*label))
                {
                    names.declare_grid(labels.into_iter(), at.with(at.node + 1));
                }
            }
        }
        project.mended = Mended::new(&project);
        project.mended.declare(&mut names);
        Project { names, ..project }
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
        let index = self.trees.len();
        self.bytes += file.bytes.len();
        if self.is_too_large() {
            file.bytes = Vec::new();
        }
        self.trees.push(Tree::new(file));
        for node in 0..self.trees[index].nodes.len() {
            let (tree, at) = (&self.trees[index], At { file: index, node });
            match (tree.head(node), tree.item(node, 1).and_then(|name| tree.word(name))) {
                (Some("define"), Some(name)) => drop(self.macros.insert(name.to_owned(), at)),
                (Some("include"), Some(name)) if self.may_include(depth) => {
                    self.tried.0 += 1;
                    if let Ok(included) = files.include(name, &tree.path) {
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
        self.trees.iter().position(|tree| tree.path == path)
    }

    pub fn tree(&self, at: At) -> &Tree {
        &self.trees[at.file]
    }

    pub fn nodes(&self) -> impl Iterator<Item = At> {
        let files = self.trees.iter().enumerate();
        files.flat_map(|(file, tree)| (0..tree.nodes.len()).map(move |node| At { file, node }))
    }

    /// The words that declare a name. Of a macro's, only the last counts.
    pub fn declarations(&self, kind: Kind, name: &str) -> Vec<At> {
        if kind != Kind::Macro {
            return self.names.of(kind).get(name).cloned().unwrap_or_default();
        }
        Vec::from_iter(self.macros.get(name).and_then(|&at| Some(at.with(self.tree(at).item(at.node, 1)?))))
    }

    pub fn place(&self, at: At) -> Place {
        let node = &self.tree(at).nodes[at.node];
        self.place_in(at.file, node.parent, node.index, 0)
    }

    /// The place of an item, which need not be there yet. `calls` counts the macros looked into on the way.
    pub fn place_in(&self, file: usize, list: Option<usize>, index: usize, calls: usize) -> Place {
        let tree = &self.trees[file];
        let Some(list) = list else { return Place::Top };
        let head = tree.head(list);
        if let Some(&define) = head.filter(|_| index > 0).and_then(|head| self.macros.get(head)) {
            return self.place_of_argument(define, index, calls);
        }
        let node = &tree.nodes[list];
        self.place_in(file, node.parent, node.index, calls).inside(head, index)
    }

    /// An argument must suit the place in which the macro puts it.
    fn place_of_argument(&self, define: At, number: usize, calls: usize) -> Place {
        const MOST_CALLS: usize = 12;
        if let Some(&known) = self.arguments.borrow().get(&(define, number)) {
            return known;
        }
        // A macro that calls itself finds this.
        self.arguments.borrow_mut().insert((define, number), Place::Anything);
        let (tree, parameter) = (self.tree(define), format!("${number}"));
        let end = tree.nodes[define.node].bytes.end;
        let body = (define.node..tree.nodes.len()).take_while(|&node| tree.nodes[node].bytes.start < end);
        let uses = body.filter(|&node| calls < MOST_CALLS && tree.word(node) == Some(&parameter));
        let places = uses.map(|node| {
            self.place_in(define.file, tree.nodes[node].parent, tree.nodes[node].index, calls + 1)
        });
        let vagueness = |place: &Place| match place {
            Place::Anything => 3,
            Place::Data => 2,
            Place::New(_) => 0,
            _ => 1,
        };
        let place = match places.min_by_key(vagueness) {
            // `($1 (verify …) add)` is a block far more often than it is a call.
            Some(Place::Anything) if self.begins_block(define, &parameter) => Place::Code,
            place => place.unwrap_or(Place::Anything),
        };
        self.arguments.borrow_mut().insert((define, number), place);
        place
    }

    fn begins_block(&self, define: At, parameter: &str) -> bool {
        let tree = self.tree(define);
        tree.part(define.node, parameter).is_some_and(|list| {
            let mut items = tree.nodes[list].items.iter();
            items.any(|&item| tree.word(item).is_none_or(|word| word.starts_with("add")))
        })
    }
}
