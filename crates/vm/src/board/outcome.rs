//! The result of a game.

use zrf_rules::{EndingName, Rules};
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
    /// A bit for each member of that player's team, who all share the verdict.
    pub(crate) team: u16,
    /// A bit for each player who has been eliminated.
    pub(crate) left: u16,
    pub cause: Cause,
    /// One more than the index of its name, or 0. An `Option` would make every position larger.
    pub(crate) name: u8,
}

impl Outcome {
    /// What the rules call this way of ending.
    pub fn name(self, rules: &Rules) -> Option<&str> {
        Some(&rules.ending_names[EndingName::new(usize::from(self.name).checked_sub(1)?)])
    }

    pub(crate) fn named(self, name: Option<EndingName>) -> Outcome {
        Outcome { name: name.map_or(0, |name| name.index() as u8 + 1), ..self }
    }

    pub fn verdict(self, player: Player) -> Verdict {
        let is_among = |players: u16| players.unbounded_shr(player.index() as u32) & 1 != 0;
        match (self.verdict, player == self.player || is_among(self.team)) {
            _ if is_among(self.left) => Verdict::Loss,
            (Verdict::Win, false) => Verdict::Loss,
            (Verdict::Loss, false) => Verdict::Win,
            (verdict, _) => verdict,
        }
    }
}
