//! The result of a game.

use zrf_rules::{Id, Player};

/// What the end of a game means for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Win,
    Loss,
    Draw,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Goal,
    Repetition,
    Stalemate,
    Checkmate,
}

/// The first condition that is met ends the game for all: if one player wins the others lose, and
/// if one loses the others win. Those who left the game before that have lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub(crate) player: Player,
    pub(crate) verdict: Verdict,
    /// A bit for each player who has been eliminated.
    pub(crate) left: u16,
    pub cause: Cause,
}

impl Outcome {
    pub fn verdict(self, player: Player) -> Verdict {
        match (self.verdict, player == self.player) {
            _ if self.left.unbounded_shr(player.index() as u32) & 1 != 0 => Verdict::Loss,
            (Verdict::Win, false) => Verdict::Loss,
            (Verdict::Loss, false) => Verdict::Win,
            (verdict, _) => verdict,
        }
    }
}
