//! Playing a move, and passing the turn on.

use zrf_rules::Clock;

use crate::fault::Result;
use crate::list::{Content, Handle, MoveList};
use crate::runner::Runner;
use crate::shape::Shape;
use crate::{Action, Partial};

impl<S: Shape> Runner<'_, S> {
    #[inline(always)]
    pub fn play(&mut self, list: &MoveList, handle: Handle) -> Result<()> {
        if self.step(list, handle)? { self.go_on() } else { self.end_turn() }
    }

    /// Plays one of the [`unchecked`](Self::unchecked) moves if it is legal, which takes playing it just once.
    #[inline(always)]
    pub fn play_if_legal(&mut self, list: &MoveList, handle: Handle) -> Result<bool> {
        if self.program.endings.bans_repetition && self.is_banned(list, handle)? {
            return Ok(false);
        }
        let turn = self.turn();
        let before = turn.guards_royals.then(|| self.state.checkpoint());
        let goes_on = self.step(list, handle)?;
        if let Some(before) = before
            && if goes_on { !self.chain_can_end_safely()? } else { self.in_check(turn.actor)? }
        {
            self.rewind(&before);
            return Ok(false);
        }
        if goes_on { self.go_on() } else { self.end_turn() }.map(|()| true)
    }

    /// Goals wait for the end of the turn. But a random player's chain, such as a chain reaction that has
    /// wiped out one side, may have no end, so once that comes round they are tested after each step.
    #[inline(always)]
    fn go_on(&mut self) -> Result<()> {
        let turn = self.turn();
        if turn.is_random && self.program.endings.has_board_goals && self.state.chain_has_come_round() {
            self.state.header.outcome = self.general().board_outcome(turn.actor)?;
        }
        Ok(())
    }

    pub fn play_actions(&mut self, actions: &[Action]) -> Result<()> {
        self.with_listed(actions, Self::play)
    }

    /// Runs a task on a move that is in no list yet.
    pub fn with_listed<T>(
        &mut self,
        actions: &[Action],
        task: impl FnOnce(&mut Self, &MoveList, Handle) -> T,
    ) -> T {
        let mut list = self.scratch.take_list();
        list.actions.extend_from_slice(actions);
        list.seal(0);
        let result = task(self, &list, list.handles[0]);
        self.scratch.return_list(list);
        result
    }

    /// Makes a move without ending the turn, and returns whether its piece has to go on.
    #[inline(always)]
    pub fn step(&mut self, list: &MoveList, handle: Handle) -> Result<bool> {
        if !self.begin_step(list, handle) {
            return Ok(false);
        }
        let mut continuations = self.scratch.take_list();
        let goes_on = self.prioritised_in_batches(&mut continuations)? > 0;
        self.scratch.return_list(continuations);
        Ok(goes_on)
    }

    /// Returns whether the move is partial.
    #[inline(always)]
    pub(super) fn begin_step(&mut self, list: &MoveList, handle: Handle) -> bool {
        self.apply_listed(self.turn().side, list, handle);
        self.state.header.partial = None;
        if matches!(handle.content(), Content::Template(index) if self.tables().step_of(index).is_some()) {
            return false;
        }
        if let [earlier @ .., Action::Continue(move_type)] = self.actions(list, handle) {
            let last_segment = earlier.iter().rev().find_map(|action| action.segment());
            self.state.header.partial = last_segment.map(|(_, at)| Partial { at, move_type: *move_type });
        }
        self.state.header.partial.is_some()
    }

    #[inline(always)]
    fn end_turn(&mut self) -> Result<()> {
        let (turn, rules, endings) = (self.turn(), &self.program.rules, &self.program.endings);
        self.scratch.begin_position();
        if let Some(clock) = &rules.clock {
            self.tick(clock);
        }
        let mut outcome = if endings.has_board_goals { self.board_outcome(turn.actor)? } else { None };
        self.state.header.goals_were_unmet = outcome.is_none();
        let is_passed_round = self.state.header.turn as usize >= rules.repeat_from
            && endings.passes_to_count.is_some_and(|round| usize::from(self.state.header.passes) >= round);
        let changes = self.state.touched_this_turn().len();
        self.state.begin_turn(turn.next);
        if is_passed_round && outcome.is_none() {
            outcome = self.general().test_no_move()?.0;
        }
        let has_eliminations = rules.eliminated.is_some();
        if has_eliminations && outcome.is_none() {
            outcome = self.general().find_next_player()?;
        }
        if endings.bans_repetition {
            self.record_occurrence()?;
        } else if endings.watches_repetition && !self.scratch.ignores_repetition {
            let occurrences = self.record_occurrence()?;
            if endings.watches_checks {
                let next = self.turn().actor;
                let gave_check = next != turn.actor && self.in_check(next)?;
                self.state.record_turn(turn.actor, gave_check, changes);
            }
            if outcome.is_none() && occurrences >= rules.repetition.count as usize {
                outcome = self.repetition_outcome(turn.actor)?;
                if has_eliminations && outcome.is_none() {
                    outcome = self.general().find_next_player()?;
                }
            }
        }
        self.state.header.outcome = outcome;
        Ok(())
    }

    #[inline(always)]
    fn tick(&mut self, clock: &Clock) {
        let mut is_reset = !self.state.captured_this_turn().is_empty();
        for &(_, old) in self.state.touched_this_turn() {
            for &piece in &clock.reset_by {
                is_reset |= old.is(piece);
            }
        }
        self.state.header.clock = if is_reset { 0 } else { self.state.header.clock.saturating_add(1) };
    }
}
