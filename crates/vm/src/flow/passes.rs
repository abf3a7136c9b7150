//! Passing, and asking whether a player has anything better to do.

use zrf_rules::{PassTurn, Player};

use super::Duplicates;
use crate::fault::Result;
use crate::runner::Runner;
use crate::shape::{General, Shape};

impl<S: Shape> Runner<'_, S> {
    /// Unless the rules have their own condition, a pass is tested for check like any other move.
    pub fn may_pass(&mut self, is_stuck: bool) -> Result<bool> {
        let (rules, turn) = (&self.program.rules, self.turn());
        let is_allowed = match (self.state.header.partial, rules.may_pass, rules.options.pass_turn) {
            (Some(_), ..) => rules.options.pass_partial,
            (None, Some(condition), _) => return self.formula_holds(condition, turn.actor),
            (None, None, PassTurn::Never) => false,
            (None, None, PassTurn::Always) => true,
            (None, None, PassTurn::Forced) => is_stuck,
        };
        Ok(is_allowed && !(turn.guards_royals && self.in_check(turn.actor)?))
    }

    /// Whether every turn to come could only be passed, as this one can. That ends the game, unless
    /// the rules count passes themselves.
    #[inline(never)]
    pub fn nobody_can_move(&mut self) -> Result<bool> {
        if self.state.header.partial.is_some() || self.program.reads_passes {
            return Ok(false);
        }
        let (rules, now) = (&self.program.rules, self.state.header.turn as usize);
        let mut only_passes = true;
        for turn in (now + 1..rules.turns.len()).chain(rules.repeat_from..now) {
            if self.has_left(rules.turns[turn].actor) {
                continue;
            }
            self.state.header.turn = turn as u32;
            only_passes = !self.has_move()? && self.may_pass(true)?;
            if !only_passes {
                break;
            }
        }
        self.state.header.turn = now as u32;
        Ok(only_passes)
    }

    /// Whether there is a legal move other than a pass.
    fn has_move(&mut self) -> Result<bool> {
        Ok(self.count_moves()? > 0)
    }

    fn count_moves(&mut self) -> Result<u64> {
        let mut list = self.scratch.take_list();
        let count = self.legal_but_pass::<true>(Duplicates::Keep, &mut list)? + list.len() as u64;
        self.scratch.return_list(list);
        Ok(count)
    }

    /// The first of the player's turns from `first` on.
    fn turn_of(&self, player: Player, first: u32) -> Option<u32> {
        let turns = &self.program.turns;
        let later = std::iter::successors(Some(first), |&turn| Some(turns[turn as usize].next));
        later.take(turns.len()).find(|&turn| turns[turn as usize].actor == player && !self.has_left(player))
    }

    /// Leaves the state at that player's turn.
    pub fn count_moves_of(&mut self, player: Player) -> Result<u64> {
        let Some(turn) = self.turn_of(player, self.state.header.turn) else { return Ok(0) };
        self.state.begin_turn(turn);
        self.count_moves()
    }
}

impl Runner<'_, General> {
    /// Whether the player's next turn would have a move, on the board as it stands.
    pub fn can_move(&mut self, player: Player) -> Result<bool> {
        if self.scratch.in_reply_test || self.scratch.in_attack_test {
            return Ok(true);
        }
        let Some(turn) = self.turn_of(player, self.turn().next) else { return Ok(false) };
        // This may be asked in the middle of following a chain.
        let outer = (self.state.header, std::mem::take(&mut self.scratch.visited));
        self.scratch.in_reply_test = true;
        self.state.begin_turn(turn);
        let can_move = self.has_move()?;
        self.scratch.in_reply_test = false;
        (self.state.header, self.scratch.visited) = outer;
        Ok(can_move)
    }
}
