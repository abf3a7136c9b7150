//! Playing a move, and passing the turn on.

use zrf_rules::Clock;

use super::candidates::step;
use super::dice::wastes_dice;
use super::endings::{board_outcome, find_next_player, repetition_outcome, test_no_move};
use super::legal::{can_end_safely, repeats_too_often};
use super::order::take_next;
use super::rights::record_occurrence;
use crate::board::{Outcome, Shape, State};
use crate::execute::{Executor, Vm, in_check};
use crate::fault::Result;
use crate::moves::{Handle, MoveList};

#[inline(always)]
pub(crate) fn play<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<()> {
    if step(vm, list, handle)? { go_on(vm) } else { end_turn(vm) }
}

/// [`play`], for callers that are not worth a copy of it.
pub(crate) fn play_one<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<()> {
    vm.shape.enter(
        #[inline(always)]
        || play(vm, list, handle),
    )
}

/// Plays one of the unchecked moves if it is legal, which takes playing it just once.
#[inline(always)]
pub(crate) fn play_if_legal<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    let (guards_royals, bans_repetition) = (vm.turn().guards_royals, vm.game.endings.bans_repetition);
    if vm.game.bans_moves && wastes_dice(&mut vm.general(), list, handle)? {
        return Ok(false);
    }
    let before = (guards_royals || bans_repetition).then(|| vm.state.checkpoint());
    let goes_on = step(vm, list, handle)?;
    if let Some(before) = &before
        && (bans_repetition && !goes_on && repeats_too_often(vm)
            || guards_royals && !can_end_safely(vm, goes_on)?)
    {
        vm.rewind(before);
        return Ok(false);
    }
    if goes_on { go_on(vm) } else { end_turn(vm) }.map(|()| true)
}

/// Goals wait for the end of the turn. But a random player's chain, such as a chain reaction that has
/// wiped out one side, may have no end, so once that comes round they are tested after each step.
#[inline(always)]
fn go_on<E: Executor>(vm: &mut Vm<E>) -> Result<()> {
    let turn = vm.turn();
    if turn.is_random && !vm.game.endings.on_board.is_empty() && vm.state.chain_has_come_round() {
        vm.state.header.outcome = board_outcome(&mut vm.general(), turn.actor)?;
    }
    Ok(())
}

#[inline(always)]
fn end_turn<E: Executor>(vm: &mut Vm<E>) -> Result<()> {
    let (turn, rules, endings) = (vm.turn(), &vm.game.rules, &vm.game.endings);
    vm.scratch.begin_position();
    if let Some(clock) = &rules.clock {
        tick(vm.state, clock);
    }
    let mut outcome = board_outcome(vm, turn.actor)?;
    let is_passed_round = endings.passes_to_count.is_some_and(|round| {
        usize::from(vm.state.header.passes) >= round && vm.state.header.turn as usize >= rules.repeat_from
    });
    let changes = vm.state.touched_this_turn().len();
    let next = if vm.game.steers_turns { take_next(&mut vm.general()) } else { turn.next };
    vm.state.begin_turn(next);
    if outcome.is_none() && (is_passed_round || rules.eliminated.is_some()) {
        outcome = begin_unusual_turn(&mut vm.general(), is_passed_round)?;
    }
    if endings.bans_repetition || endings.watches_repetition && !vm.scratch.ignores_repetition {
        let occurrences = record_occurrence(vm, Some(changes))?;
        if endings.watches_checks && endings.watches_repetition {
            let next = vm.turn().actor;
            let gave_check = next != turn.actor && in_check(vm, next)?;
            vm.state.record_turn(turn.actor, gave_check, changes);
        }
        if occurrences >= rules.repetition.count as usize && outcome.is_none() && endings.watches_repetition {
            outcome = repetition_outcome(&mut vm.general(), turn.actor)?;
            if outcome.is_none() {
                outcome = begin_unusual_turn(&mut vm.general(), false)?;
            }
        }
    }
    vm.state.header.outcome = outcome;
    Ok(())
}

/// After a round of passes, or in a game that players can leave.
#[cold]
fn begin_unusual_turn<E: Executor>(vm: &mut Vm<E>, is_passed_round: bool) -> Result<Option<Outcome>> {
    let outcome = if is_passed_round { test_no_move(vm)?.0 } else { None };
    if outcome.is_none() && vm.game.rules.eliminated.is_some() { find_next_player(vm) } else { Ok(outcome) }
}

#[inline(always)]
fn tick(state: &mut State, clock: &Clock) {
    let mut is_reset = !state.captured_this_turn().is_empty();
    for &(_, old) in state.touched_this_turn() {
        for &piece in &clock.reset_by {
            is_reset |= old.is(piece);
        }
    }
    state.header.clock = if is_reset { 0 } else { state.header.clock.saturating_add(1) };
}
