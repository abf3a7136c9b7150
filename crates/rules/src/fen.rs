//! What a game's FEN means, as its `fen` section declares.

use crate::{Attribute, Direction, PieceType, Player, Pos};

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
    /// The owner and type of the king, and of the rook. With `None` any piece will do.
    pub(crate) pieces: [Option<(Player, PieceType)>; 2],
}

impl Castling {
    /// The positions of the king and the rook, each with the piece that belongs there.
    #[inline]
    pub fn ends(&self) -> [(Pos, Option<(Player, PieceType)>); 2] {
        [(self.king, self.pieces[0]), (self.rook, self.pieces[1])]
    }
}

/// The en passant field names the position that this piece has just skipped, going this way.
#[derive(Clone, Copy, Debug)]
pub struct EnPassant {
    pub piece: PieceType,
    pub forward: Direction,
    /// The link that it followed as well, on a board in several layers.
    pub crossing: Option<Direction>,
}
