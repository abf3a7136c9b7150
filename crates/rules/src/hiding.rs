//! What players cannot see.

use crate::{FormulaId, PieceType, Player};

/// Each condition is asked at every position, for the player who looks.
#[derive(Clone, Debug)]
pub struct Hiding {
    /// Where nothing is seen, not even whether there is a piece.
    pub positions: Option<FormulaId>,
    /// Whether a player sees, all the same, where their pieces could go or take.
    pub shows_reach: bool,
    /// Where a piece is seen, but not its type.
    pub types: Option<FormulaId>,
    /// Where its owner is not seen either.
    pub owners: Option<FormulaId>,
    /// In a player's view these three stand in for what is hidden. They never come into play.
    pub unseen: PieceType,
    pub face_down: PieceType,
    pub nobody: Player,
}

impl Hiding {
    pub fn is_stand_in(&self, piece: PieceType) -> bool {
        piece == self.unseen || piece == self.face_down
    }
}
