//! A game that has been played, and how it ended.

use zrf_game::Game;
use zrf_rules::Player;
use zrf_vm::{Move, Outcome, Verdict};

use crate::Ending;

pub(crate) struct Record {
    /// At its last position.
    pub game: Game,
    pub moves: Vec<Move>,
    pub turns: u64,
    pub end: End,
}

pub(crate) enum End {
    ByTheRules(Outcome),
    Stopped,
    Resignation {
        seat: usize,
    },
    /// It `is_drawn` if a player ran out of time, and the others could not have won.
    Forfeit {
        seat: usize,
        reason: String,
        is_drawn: bool,
    },
}

impl End {
    pub fn ending(&self) -> Ending {
        match self {
            End::ByTheRules(outcome) => outcome.cause.into(),
            End::Stopped => Ending::Stopped,
            End::Resignation { .. } => Ending::Resignation,
            End::Forfeit { .. } => Ending::Forfeit,
        }
    }

    pub fn verdict(&self, own_seat: usize, player: Player) -> Option<Verdict> {
        match *self {
            End::ByTheRules(outcome) => Some(outcome.verdict(player)),
            End::Stopped => None,
            End::Forfeit { is_drawn: true, .. } => Some(Verdict::Draw),
            End::Resignation { seat } | End::Forfeit { seat, .. } => {
                Some(if seat == own_seat { Verdict::Loss } else { Verdict::Win })
            }
        }
    }
}
