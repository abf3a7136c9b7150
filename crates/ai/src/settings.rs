//! How an opponent plays.

use std::fmt;
use std::str::FromStr;

use zrf_rules::hints::Method;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// With none, the one that suits the game.
    pub method: Option<Method>,
    pub level: Level,
    pub threads: usize,
    /// How many of the best moves are each given a line.
    pub lines: usize,
    /// For the table of positions or the tree, in bytes. Less is taken if a search cannot fill it.
    pub memory: usize,
    pub seed: u64,
    pub without: Vec<Feature>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            method: None,
            level: Level::BEST,
            threads: 1,
            lines: 1,
            memory: 256 << 20,
            seed: 0,
            without: Vec::new(),
        }
    }
}

/// A part of a search that can be switched off, so that a match can show what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Table,
    Quiescence,
    History,
    NullMove,
    Reductions,
    Futility,
    Rave,
    Reuse,
    Territory,
    Connection,
}

impl Feature {
    const NAMED: [(&str, Feature); 10] = [
        ("table", Feature::Table),
        ("quiescence", Feature::Quiescence),
        ("history", Feature::History),
        ("null-move", Feature::NullMove),
        ("reductions", Feature::Reductions),
        ("futility", Feature::Futility),
        ("rave", Feature::Rave),
        ("reuse", Feature::Reuse),
        ("territory", Feature::Territory),
        ("connection", Feature::Connection),
    ];
}

impl FromStr for Feature {
    type Err = String;

    fn from_str(name: &str) -> Result<Feature, String> {
        let found = Feature::NAMED.iter().find(|(known, _)| *known == name);
        let names = || Feature::NAMED.map(|(name, _)| name).join(", ");
        found.map(|&(_, feature)| feature).ok_or_else(|| format!("`{name}` is not one of {}", names()))
    }
}

impl Settings {
    pub(crate) fn uses(&self, feature: Feature) -> bool {
        !self.without.contains(&feature)
    }
}

/// Skill, from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// What holds a level back.
#[derive(Clone, Copy)]
pub(crate) struct Handicap {
    pub nodes: Option<u64>,
    /// The chance of a move made at random.
    pub slip: f64,
    /// The most by which a position is misjudged.
    pub blur: i32,
}

impl Level {
    pub const BEST: Level = Level(10);

    pub fn new(number: u8) -> Option<Level> {
        (1..=Level::BEST.0).contains(&number).then_some(Level(number))
    }

    pub(crate) fn handicap(self) -> Handicap {
        let (nodes, slip, blur) = match self.0 {
            1 => (20, 0.5, 300),
            2 => (60, 0.25, 200),
            3 => (200, 0.12, 140),
            4 => (600, 0.06, 90),
            5 => (2_000, 0.03, 60),
            6 => (6_000, 0.01, 40),
            7 => (20_000, 0.0, 25),
            8 => (80_000, 0.0, 12),
            9 => (400_000, 0.0, 0),
            _ => return Handicap { nodes: None, slip: 0.0, blur: 0 },
        };
        Handicap { nodes: Some(nodes), slip, blur }
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Level, String> {
        text.parse().ok().and_then(Level::new).ok_or_else(|| format!("a level is from 1 to 10, not `{text}`"))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
