//! The rules of play one at a time, and goals.

use zrf_rules::Player;
use zrf_rules::goal::Goal;

use super::Inspector;
use crate::flow::{ChainSearch, Facts};
use crate::runner::Runner;
use crate::shape::{General, Portable};
use crate::{Cause, Fault, Move};

impl Inspector {
    /// The moves that the turn and the priorities leave, before maximal captures and check.
    pub fn prioritised_moves(&mut self) -> Result<Vec<Move>, Fault> {
        self.look(|runner| runner.owned_moves(Runner::prioritised))
    }

    /// Whether the rules ban the repetition that a move would make.
    pub fn is_banned(&mut self, chosen: &Move) -> Result<bool, Fault> {
        Ok(self.program.endings.bans_repetition
            && self.look(|runner| runner.with_listed(chosen.actions(), Runner::is_banned))?)
    }

    /// The steps of the best chain that begins with a move, as maximal captures counts them.
    pub fn chain_length(&mut self, first: &Move) -> Result<u32, Fault> {
        self.look(|runner| {
            runner.with_listed(first.actions(), |runner, list, handle| {
                Ok(runner.score(list, handle, &mut ChainSearch::default())?.0)
            })
        })
    }

    /// Makes a move and leaves its turn unfinished, which is when goals can see what it captured.
    pub fn make(&mut self, chosen: &Move) -> Result<(), Fault> {
        let Inspector { program, state, scratch } = self;
        let mut runner: Runner<General> = Runner { program, state, scratch, shape: Portable };
        runner.with_listed(chosen.actions(), Runner::step).map(drop).map_err(|fault| *fault)
    }

    /// `ending` is how the game has ended, and whether it was this player who was stuck or who repeated.
    pub fn meets(
        &mut self,
        goal: &Goal,
        player: Player,
        ending: Option<(Cause, bool)>,
    ) -> Result<bool, Fault> {
        let facts = Facts {
            is_repetition: matches!(ending, Some((Cause::Repetition, _))),
            repeated: ending == Some((Cause::Repetition, true)),
            stalemated: ending == Some((Cause::Stalemate, true)),
            checkmated: ending == Some((Cause::Checkmate, true)),
        };
        self.look(|runner| runner.holds(goal, player, facts))
    }
}
