//! The rules of play one at a time, and goals, for tools that explain them.

use zrf_rules::Player;
use zrf_rules::goal::Goal;

use super::Machine;
use crate::board::Cause;
use crate::execute::Facts;
use crate::fault::Fault;
use crate::moves::Move;
use crate::play::dice;
use crate::play::maximal::ChainSearch;
use crate::play::{candidates, goals, legal};

impl Machine {
    /// The moves that the turn and the priorities leave, before maximal captures and check.
    pub fn prioritised_moves(&mut self) -> Result<Vec<Move>, Fault> {
        look!(self, with_general_vm, |vm| candidates::owned(vm, candidates::prioritised))
    }

    /// Whether the rules ban the repetition that a move would make.
    pub fn is_banned(&mut self, chosen: &Move) -> Result<bool, Fault> {
        Ok(self.program.game.endings.bans_repetition
            && look!(self, with_general_vm, |vm| vm.with_move(chosen.actions(), legal::repeats))?)
    }

    /// Whether another move would lead to a turn that spends the dice better, where the rules ask for that.
    pub fn wastes_dice(&mut self, chosen: &Move) -> Result<bool, Fault> {
        look!(self, with_general_vm, |vm| vm.with_move(chosen.actions(), dice::wastes_dice))
    }

    /// The steps of the best chain that begins with a move, as maximal captures counts them.
    pub fn chain_length(&mut self, first: &Move) -> Result<u32, Fault> {
        look!(self, with_general_vm, |vm| {
            vm.with_move(first.actions(), |vm, list, handle| {
                Ok(ChainSearch::default().score(vm, list, handle)?.0)
            })
        })
    }

    /// Makes a move and leaves its turn unfinished, which is when goals can see what it captured.
    pub fn make(&mut self, chosen: &Move) -> Result<(), Fault> {
        let before = self.state.checkpoint();
        let made = with_general_vm!(self, |vm| vm.with_move(chosen.actions(), candidates::step));
        self.keep(before, made.map(drop))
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
        look!(self, with_general_vm, |vm| goals::holds(vm, goal, player, facts))
    }
}
