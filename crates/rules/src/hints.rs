//! What an author tells the computer opponent. None of it affects which moves are legal.

pub use crate::keywords::{Aspect, Method};
use crate::{FormulaId, PieceType};

/// Of two entries for one thing, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub values: Vec<(PieceType, i32)>,
    /// In percent of the opponent's own estimate.
    pub weights: Vec<(Aspect, i32)>,
    /// Numbers that each player wants to be high.
    pub terms: Vec<FormulaId>,
    pub method: Option<Method>,
}
