//! How a game's own players write its moves, and what their files call it. None of it affects play.

use crate::names::{CounterId, PieceType, Pos};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveForm {
    San,
    Usi,
    Wxf,
    /// Draughts' numbers, from the position that is number 1.
    Numbered(Pos),
    Arrow,
    Column,
    Square,
}

#[derive(Clone, Debug, Default)]
pub struct Notation {
    pub moves: Option<MoveForm>,
    /// Second letters, which FEN may use and WXF does.
    pub letters: Vec<(PieceType, String)>,
    /// Each format's word, with a name that the game has in it.
    pub(crate) names: Vec<(String, String)>,
    /// The counter that holds the second player's komi, in half points.
    pub komi: Option<CounterId>,
}

impl Notation {
    /// The names that files of a format give the game. The first is the usual one.
    pub fn names<'a>(&'a self, format: &'a str) -> impl Iterator<Item = &'a str> {
        self.names.iter().filter(move |(own, _)| own == format).map(|(_, name)| name.as_str())
    }
}
