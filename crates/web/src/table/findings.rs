//! What the computer has found, for the page to show.

use serde::Serialize;
use zrf_vm::Move;

pub struct Analysis {
    /// The expected score of the first player.
    pub chance: f32,
    /// The best moves, each with its judgement and the line that follows.
    pub lines: Vec<(Move, String, String)>,
}

/// What a review says of a move.
#[derive(Serialize)]
pub struct Judged {
    /// The first player's, after it.
    pub(super) chance: f32,
    pub(super) sign: Option<&'static str>,
    pub(super) better: String,
}
