//! What a game's FEN means, as its `fen` section declares.

use crate::{Attribute, Direction, PieceType, Pos};

#[derive(Clone, Debug, Default)]
pub struct Fen {
    /// The game's name in XBoard.
    pub name: Option<String>,
    /// In upper case, as for the first player. A promoted piece's may begin with `+`.
    pub letters: Vec<(PieceType, String)>,
    pub castling: Vec<Castling>,
    pub en_passant: Option<EnPassant>,
}

/// One letter of the castling field. It stands while the pieces on both positions have the attribute.
#[derive(Clone, Copy, Debug)]
pub struct Castling {
    pub letter: char,
    pub attribute: Attribute,
    pub king: Pos,
    pub rook: Pos,
}

/// The en passant field names the position that this piece has just skipped, going this way.
#[derive(Clone, Copy, Debug)]
pub struct EnPassant {
    pub piece: PieceType,
    pub forward: Direction,
    /// The link that it followed as well, on a board in several layers.
    pub crossing: Option<Direction>,
}
