//! What is asked of a tuning.

use zrf_rules::PieceType;
use zrf_rules::hints::{Aspect, Hints};

#[derive(Clone, Debug)]
pub struct Tuning {
    /// What self-play goes by, and what the new hints are tried against.
    pub hints: Hints,
    pub games: u64,
    /// For each move.
    pub nodes: u64,
    pub max_moves: u64,
    /// Games in the match that tries the new hints.
    pub trial_games: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Value(PieceType),
    Weight(Aspect),
}
