//! One game of a file, before any rules have been applied to it.

/// The tag by which a game names a variant of its rules file other than the default.
pub(crate) const VARIANT_TAG: &str = "ZrfVariant";
/// The signs for the first glyphs, from 1.
pub(crate) const SIGNS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

#[derive(Default)]
pub(crate) struct Script {
    /// By their names in PGN, where that has one.
    pub tags: Vec<(String, String)>,
    /// Each with its line in the file.
    pub items: Vec<(usize, Item)>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Item {
    Move(String),
    /// SGF's move: by the first or second player, to a point.
    Stone(usize, String),
    /// SGF's set-up: that player's stones, or none, on a point or a rectangle.
    Stones(Option<usize>, String),
    ToMove(usize),
    Comment(String),
    Glyph(u8),
    /// What follows replaces the last move, as in PGN.
    Alternative,
    /// What follows is one of the ways on from here, as in SGF.
    Branch,
    /// Ends either of those.
    Close,
    /// What follows replaces the move of this number in the latest line, as in KIF.
    Instead(usize),
}

impl Script {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }
}

/// What is wrong with a file, and on which line.
pub(crate) type Flaw = (usize, String);
