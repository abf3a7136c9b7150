//! Players who leave the game while the others play on.

use zrf_rules::{Id, Player};

use super::{Duplicates, Outcome, Verdict};
use crate::fault::Result;
use crate::runner::Runner;
use crate::shape::{General, Shape};

impl<S: Shape> Runner<'_, S> {
    /// The counter that says whether a player has left, in a game that has one.
    #[inline(always)]
    fn elimination_slot(&self, player: Player) -> Option<u16> {
        let rules = &self.program.rules;
        Some((rules.counters[rules.eliminated?.index()].slots.start + player.index()) as u16)
    }

    #[inline(always)]
    pub fn has_left(&self, player: Player) -> bool {
        self.elimination_slot(player).is_some_and(|slot| self.state.counter(slot) != 0)
    }

    /// A bit for each player who has left.
    pub(super) fn players_left(&self) -> u16 {
        let players = self.program.rules.players.ids();
        players.filter(|&player| self.has_left(player)).map(|player| 1 << player.index()).sum()
    }

    /// Returns a verdict if too few remain to play on.
    pub(super) fn eliminate(&mut self, player: Player) -> Option<(Player, Verdict)> {
        let rank = self.players_left().count_ones() as i32 + 1;
        self.state.set_counter(self.elimination_slot(player)?, rank);
        let mut remaining = self.program.endings.contestants.iter().filter(|&&other| !self.has_left(other));
        match (remaining.next(), remaining.next()) {
            (None, _) => Some((player, Verdict::Loss)),
            (Some(&last), None) => Some((last, Verdict::Win)),
            _ => None,
        }
    }

    /// The first turn after this one that is not skipped.
    #[inline(always)]
    pub(super) fn turn_to_come(&self) -> u32 {
        let (turns, next) = (&self.program.turns, self.turn().next);
        let later = std::iter::successors(Some(next), |&turn| Some(turns[turn as usize].next));
        later.take(turns.len()).find(|&turn| !self.has_left(turns[turn as usize].actor)).unwrap_or(next)
    }
}

impl Runner<'_, General> {
    /// As a turn begins: passes over those who have left, and those who leave now for want of a move.
    #[inline(never)]
    pub(super) fn find_next_player(&mut self) -> Result<Option<Outcome>> {
        loop {
            if self.has_left(self.turn().actor) {
                self.state.begin_turn(self.turn_to_come());
            }
            let (actor, mut list) = (self.turn().actor, self.scratch.take_list());
            let has_moves = self.legal::<true>(Duplicates::Keep, &mut list)? > 0 || !list.is_empty();
            self.scratch.return_list(list);
            if has_moves || self.has_left(actor) {
                return Ok(None);
            }
            let (outcome, _) = self.test_no_move()?;
            if outcome.is_some() || !self.has_left(actor) {
                return Ok(outcome);
            }
        }
    }
}
