//! The names that a game declares, and what each word of its text means.

use indexmap::IndexMap;
use zrf_rules::keywords::GROUPS;
use zrf_rules::limits;

use crate::place::Place;
use crate::project::{At, Project};
use crate::tree::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Direction,
    Piece,
    Player,
    Zone,
    Attribute,
    Flag,
    PositionFlag,
    MoveType,
    Condition,
    /// A counter, clock, table of numbers or variable.
    Number,
    Position,
    Macro,
}

impl Kind {
    pub const ALL: &[Kind] = {
        use Kind::*;
        &[
            Direction,
            Piece,
            Player,
            Zone,
            Attribute,
            Flag,
            PositionFlag,
            MoveType,
            Condition,
            Number,
            Position,
            Macro,
        ]
    };

    pub fn noun(self) -> &'static str {
        match self {
            Kind::Direction => "direction",
            Kind::Piece => "piece",
            Kind::Player => "player",
            Kind::Zone => "zone",
            Kind::Attribute => "attribute",
            Kind::Flag => "flag",
            Kind::PositionFlag => "position flag",
            Kind::MoveType => "move type",
            Kind::Condition => "condition",
            Kind::Number => "number",
            Kind::Position => "position",
            Kind::Macro => "macro",
        }
    }
}

/// The names of all variants together, each with the words that declare it.
#[derive(Default)]
pub(crate) struct Names([IndexMap<String, Vec<At>>; Kind::ALL.len()]);

impl Names {
    pub fn of(&self, kind: Kind) -> &IndexMap<String, Vec<At>> {
        &self.0[kind as usize]
    }

    pub fn declare(&mut self, kind: Kind, name: &str, at: At) {
        if !name.contains('$') {
            let places = self.0[kind as usize].entry(name.to_owned()).or_default();
            if !places.contains(&at) {
                places.push(at);
            }
        }
    }

    /// Declares every combination of the labels of a grid's dimensions, such as `a/b/c` and `3/2/1`.
    pub fn declare_grid<'a>(&mut self, dimensions: impl Iterator<Item = &'a str>, at: At) {
        let positions = dimensions.fold(vec![String::new()], |starts, labels| {
            let longer =
                starts.iter().flat_map(|start| labels.split('/').map(move |label| [start, label].concat()));
            longer.take(limits::POSITIONS).collect()
        });
        for name in positions.iter().filter(|name| !name.is_empty()) {
            self.declare(Kind::Position, name, at);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning<'a> {
    Name(Kind, &'a str),
    Keyword(&'a str),
    /// A `$n`, with the `define` that it is in.
    Parameter(&'a str, At),
    Number,
    Text,
    Unknown,
}

impl Project {
    pub fn meaning(&self, at: At) -> Meaning<'_> {
        let tree = self.tree(at);
        let Some(word) = tree.word(at.node) else { return Meaning::Unknown };
        let (node, place) = (&tree.nodes[at.node], self.place(at));
        let is_head = node.index == 0 && node.parent.is_some();
        let positive = word.strip_prefix("not-").unwrap_or(word);
        let named = |kinds: &[Kind]| {
            kinds.iter().find_map(|&kind| {
                let negated = matches!(kind, Kind::Attribute | Kind::Condition).then_some(positive);
                let mut spellings = [word].into_iter().chain(negated);
                spellings
                    .find(|name| self.names.of(kind).contains_key(*name))
                    .map(|name| Meaning::Name(kind, name))
            })
        };
        let is_in =
            |words: &[&str]| words.contains(&word) || positive.ends_with('?') && words.contains(&positive);
        let keyword = || {
            let is_value = matches!(place, Place::Names(_, words) if is_in(words));
            (is_value || GROUPS.iter().any(|(_, words)| is_in(words))).then_some(Meaning::Keyword(word))
        };
        match place {
            Place::OptionText => keyword().unwrap_or(Meaning::Text),
            _ if node.shape == Shape::Text && !matches!(place, Place::New(_)) => Meaning::Text,
            _ if word.contains('$') => {
                let define = tree.around(at.node).find(|&list| tree.head(list) == Some("define"));
                define.map_or(Meaning::Unknown, |define| Meaning::Parameter(word, at.with(define)))
            }
            _ if is_head && self.macros.contains_key(word) => Meaning::Name(Kind::Macro, word),
            Place::New(kind) => Meaning::Name(kind, word),
            _ => (keyword().filter(|_| is_head && !matches!(place, Place::Names(..))))
                .or_else(|| named(place.kinds()))
                .or_else(keyword)
                .or_else(|| word.parse::<f64>().is_ok().then_some(Meaning::Number))
                .or_else(|| named(Kind::ALL).filter(|_| place != Place::Data))
                .unwrap_or(Meaning::Unknown),
        }
    }
}
