//! The lists as they were read, and how odd a list looks for its indentation and its contents.

use rustc_hash::FxHashMap;

use crate::lexer::Token;
use crate::{Location, ROOT, SourceMap, Span, Tree};

const TAB_WIDTH: usize = 8;

// What each oddity costs.
const MISFIT: i64 = 10;
const WRONG_COUNT: i64 = 6;
const OUTDENTED: i64 = 8;
const NOT_INDENTED: i64 = 5;
const CLOSER_ASKEW: i64 = 5;
const UNALIGNED: i64 = 2;
const INSIDE_ITS_LIKE: i64 = 3;
const SLIGHT: i64 = 1;

/// What may stand where. The kinds of item are bits, whose meaning is the grammar's own affair.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The kinds that an item can pass for.
    pub is: u32,
    /// The kinds that may follow its first word.
    pub holds: u32,
    /// How many items do, at least and at most.
    pub count: (usize, usize),
}

/// As much of the language as is needed to guess where a bracket is missing.
pub trait Grammar {
    /// The file itself, as if it were a list.
    fn file(&self) -> Shape;
    /// A list, by the word with which it begins.
    fn list(&self, head: Option<&str>) -> Shape;
    /// The kinds that a macro may be given.
    fn arguments(&self) -> u32;
    /// A bare word, or with `None` a string.
    fn word(&self, word: Option<&str>) -> u32;
}

/// Where a token stands on its line.
#[derive(Clone, Copy, Default)]
struct Place {
    line: usize,
    column: usize,
    indent: usize,
}

impl Place {
    fn starts_line(self) -> bool {
        self.column == self.indent
    }
}

#[derive(Clone)]
pub(super) struct Item {
    pub token: usize,
    /// An atom, or the one with which a list begins.
    pub word: Option<String>,
    pub is_list: bool,
    pub shape: Shape,
    pub parent: usize,
    /// Without the first word.
    pub children: Vec<usize>,
    pub closer: Option<usize>,
}

pub(super) struct Layout<'a> {
    /// By node.
    pub items: Vec<Item>,
    /// The closing bracket that closes nothing, at which reading stopped.
    pub stray: Option<usize>,
    pub tokens: usize,
    places: Vec<Place>,
    grammar: &'a dyn Grammar,
    /// The highest parameter that each macro mentions.
    macros: FxHashMap<String, usize>,
}

impl<'a> Layout<'a> {
    pub fn new(
        tree: &Tree,
        tokens: &[(Token, Span)],
        grammar: &'a dyn Grammar,
        sources: &SourceMap,
        stops_at_stray: bool,
    ) -> Self {
        let locations: Vec<Location> = tokens.iter().map(|&(_, span)| sources.locate(span)).collect();
        let text = |token: usize| &locations[token].source.text[locations[token].bytes.clone()];
        let atom = |token: usize| matches!(tokens.get(token), Some((Token::Atom, _))).then(|| text(token));
        let stray = if stops_at_stray { tree.stray() } else { None };
        let mut layout = Layout {
            items: Vec::new(),
            stray: stray.map(|node| tree.token(node)),
            tokens: tokens.len(),
            places: places(&locations),
            grammar,
            macros: macros(tokens, text),
        };
        let end = stray.unwrap_or(tree.nodes().end);
        for node in ROOT..end {
            let (token, is_list) = (tree.token(node), tree.kind(node) == Token::Open);
            let (word, shape) = match node {
                ROOT => (None, grammar.file()),
                _ if is_list => (atom(token + 1), layout.list_shape(atom(token + 1))),
                _ => (atom(token), layout.word_shape(atom(token))),
            };
            let children =
                tree.items(node).skip(usize::from(word.is_some())).take_while(|&child| child < end);
            let (word, parent, closer) = (word.map(str::to_owned), tree.parent(node), tree.closer(node));
            layout.items.push(Item {
                token,
                word,
                is_list,
                shape,
                parent,
                children: children.collect(),
                closer,
            });
        }
        layout
    }

    pub fn list_shape(&self, head: Option<&str>) -> Shape {
        match head.and_then(|head| self.macros.get(head)) {
            Some(&most) => Shape { is: u32::MAX, holds: self.grammar.arguments(), count: (most, most) },
            None => self.grammar.list(head),
        }
    }

    pub fn word_shape(&self, word: Option<&str>) -> Shape {
        Shape { is: self.grammar.word(word), holds: 0, count: (0, 0) }
    }

    pub fn is_macro(&self, word: &str) -> bool {
        self.macros.contains_key(word)
    }

    pub fn starts_line(&self, token: usize) -> bool {
        self.places[token].starts_line()
    }

    /// Whether two lists begin with the same word, or both with a string.
    fn begin_alike(&self, outer: &Item, inner: &Item) -> bool {
        let is_string = |&item: &usize| !self.items[item].is_list && self.items[item].word.is_none();
        let has_label = |list: &Item| list.children.first().is_some_and(is_string);
        inner.is_list
            && outer.word == inner.word
            && (inner.word.is_some() || has_label(outer) && has_label(inner))
    }

    /// How odd it would be for `list` (or with `None`, the file) to hold these items and end at `closer`.
    pub fn oddity<'i>(
        &self,
        list: Option<&Item>,
        items: impl Iterator<Item = &'i Item>,
        closer: Option<usize>,
    ) -> i64 {
        let shape = list.map_or(self.items[ROOT].shape, |list| list.shape);
        let opener = list.map(|list| self.places[list.token]);
        let (mut cost, mut count, mut aligned) = (0, 0, None);
        for item in items {
            count += 1;
            cost += MISFIT * i64::from(item.shape.is & shape.holds == 0);
            cost += WRONG_COUNT * i64::from(count > shape.count.1);
            cost += INSIDE_ITS_LIKE * i64::from(list.is_some_and(|list| self.begin_alike(list, item)));
            let place = self.places[item.token];
            if place.starts_line() && item.word.as_deref() != Some("else") {
                cost += indentation(opener, aligned.replace(place.column), place.column);
            } else if opener.is_none() {
                cost += UNALIGNED;
            }
        }
        cost += WRONG_COUNT * i64::from(count < shape.count.0);
        if let (Some(opener), Some(closer)) = (opener, closer.map(|closer| self.places[closer])) {
            if closer.starts_line() && closer.line != opener.line {
                let is_under_opener = [opener.indent, opener.column].contains(&closer.column);
                cost += CLOSER_ASKEW * i64::from(!is_under_opener);
            }
            cost += SLIGHT * i64::from(closer.line != opener.line && !opener.starts_line());
        }
        cost
    }
}

/// The cost of an item that starts a line, given where the one before it did.
fn indentation(opener: Option<Place>, aligned: Option<usize>, column: usize) -> i64 {
    let unaligned = UNALIGNED * i64::from(aligned.is_some_and(|aligned| aligned != column));
    unaligned
        + match opener {
            None => NOT_INDENTED * i64::from(column > 0),
            Some(opener) if column < opener.indent => OUTDENTED,
            Some(opener) if column == opener.indent => NOT_INDENTED,
            Some(opener) => SLIGHT * i64::from(column <= opener.column),
        }
}

fn places(locations: &[Location]) -> Vec<Place> {
    let width = |from: usize, text: &str| {
        text.chars()
            .fold(from, |at, letter| if letter == '\t' { (at / TAB_WIDTH + 1) * TAB_WIDTH } else { at + 1 })
    };
    let (mut place, mut previous) = (Place::default(), None::<&Location>);
    let mut places = Vec::with_capacity(locations.len());
    for location in locations {
        let Location { source, bytes } = location;
        let since = previous
            .filter(|earlier| std::sync::Arc::ptr_eq(&earlier.source, source))
            .and_then(|earlier| source.text.get(earlier.bytes.start..bytes.start));
        match since {
            Some(since) if !since.contains('\n') => place.column = width(place.column, since),
            _ => {
                let before = source.text[..bytes.start].rsplit('\n').next().unwrap_or_default();
                let blanks = &before[..before.len() - before.trim_start().len()];
                place = Place { line: place.line + 1, column: width(0, before), indent: width(0, blanks) };
            }
        }
        places.push(place);
        previous = Some(location);
    }
    places
}

/// The brackets cannot be trusted, so a macro's body is taken to run on to the next top-level word.
fn macros<'t>(tokens: &[(Token, Span)], text: impl Fn(usize) -> &'t str) -> FxHashMap<String, usize> {
    let mut macros = FxHashMap::default();
    let mut current = None;
    for token in (0..tokens.len()).filter(|&token| matches!(tokens[token].0, Token::Atom | Token::Text)) {
        match text(token) {
            "define" if token + 1 < tokens.len() && tokens[token + 1].0 == Token::Atom => {
                current = Some(macros.entry(text(token + 1).to_owned()).or_insert(0));
            }
            "game" | "variant" => current = None,
            word => current.iter_mut().for_each(|most| **most = crate::highest_parameter(word).max(**most)),
        }
    }
    macros
}
