//! How a game is shown. None of it affects play.

use crate::{FormulaId, Player, Pos};

/// Red, green and blue.
pub type Colour = [u8; 3];

/// In the pixels of the board's rectangles.
pub type Point = (i32, i32);

/// The looks of the game and of its board. Of two entries for one thing, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    pub status: Vec<StatusLine>,
    /// The names of the alternative pictures, in the order of `image`.
    pub piece_sets: Vec<String>,
    pub player_colours: Vec<(Player, Colour)>,
    pub outlines: Vec<(Pos, Vec<Point>)>,
    pub lines: Vec<Vec<Point>>,
    pub labels: Vec<(Point, String)>,
    /// What stands for a position while it is empty.
    pub position_symbols: Vec<(Pos, String)>,
    pub position_colours: Vec<(Pos, Colour)>,
    /// A number to show on each empty position where it is not 0.
    pub shown_number: Option<FormulaId>,
}

#[derive(Clone, Debug)]
pub struct StatusLine {
    pub when: Option<FormulaId>,
    pub parts: Vec<StatusPart>,
}

#[derive(Clone, Debug)]
pub enum StatusPart {
    Text(String),
    Number(FormulaId),
}

#[derive(Clone, Debug, Default)]
pub struct PieceLooks {
    /// With no player, for all owners.
    pub symbols: Vec<(Option<Player>, String)>,
    pub colours: Vec<(Option<Player>, Colour)>,
    /// The kind of figure that stands in for a missing picture, such as "rook" or "stone".
    pub figure: Option<String>,
}
