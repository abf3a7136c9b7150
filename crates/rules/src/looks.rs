//! How a game is shown. None of it affects play.

use crate::{FormulaId, Player, Pos};

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Reads a colour such as `#c08040`.
pub fn parse_colour(text: &str) -> Option<Colour> {
    let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, red, green, blue] =
        u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// In the pixels of the board's rectangles.
pub type Point = (i32, i32);

/// The looks of the game and of its board. Of two entries for one thing, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    pub status: Vec<StatusLine>,
    /// If there are any, they replace `status` once the game is over.
    pub final_status: Vec<StatusLine>,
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
    /// Whether pictures show that number as so many seeds.
    pub shows_seeds: bool,
}

impl Looks {
    pub fn colour_of(&self, player: Player) -> Option<Colour> {
        self.player_colours.iter().rfind(|(whose, _)| *whose == player).map(|&(_, colour)| colour)
    }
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

impl PieceLooks {
    pub fn symbol_of(&self, owner: Player) -> Option<&str> {
        last_for(&self.symbols, owner).map(String::as_str)
    }

    pub fn colour_of(&self, owner: Player) -> Option<Colour> {
        last_for(&self.colours, owner).copied()
    }
}

fn last_for<T>(entries: &[(Option<Player>, T)], owner: Player) -> Option<&T> {
    entries.iter().rfind(|(whose, _)| whose.is_none_or(|whose| whose == owner)).map(|(_, value)| value)
}
