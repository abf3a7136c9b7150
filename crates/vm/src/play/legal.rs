//! From candidates to legal moves: check, repetition and passing, in that order.

use zrf_rules::{MaximalCaptures, PassTurn, Player};

use super::candidates::generate;
use super::candidates::{GENERATION_WORK, request, step, top_rank};
use super::dice::wastes_dice;
use super::duplicates;
use super::maximal::{candidates, chain_key, check_search};
use super::order::{turn_of, turn_to_come};
use crate::board::Shape;
use crate::execute::{Duplicates, Executor, Found, Purpose, Request, Vm, in_check};
use crate::fault::Result;
use crate::moves::{Handle, MoveList};

/// Whether nobody can move, whatever the code says.
#[inline(always)]
pub(super) fn is_over<E: Executor>(vm: &Vm<E>) -> bool {
    vm.state.header.outcome.is_some() || vm.game.rules.options.selection_screen
}

/// As the number of moves that must be known to be legal.
pub(crate) const ALL: usize = usize::MAX;

/// Fills an empty list with the legal moves. Those that are only counted are left out, and their number is returned.
/// Once `enough` moves are known to be legal, the rest are left untested.
#[inline(always)]
pub(crate) fn moves<E: Executor>(
    vm: &mut Vm<E>,
    purpose: Purpose,
    duplicates: Duplicates,
    enough: usize,
    list: &mut MoveList,
) -> Result<usize> {
    if is_over(vm) {
        return Ok(0);
    }
    let counted = other_than_pass(vm, purpose, duplicates, enough, list)?;
    if vm.game.has_passes && is_pass_legal(&mut vm.general(), counted == 0 && list.is_empty())? {
        list.handles.push(Handle::PASS);
    }
    Ok(counted)
}

#[inline(always)]
fn other_than_pass<E: Executor>(
    vm: &mut Vm<E>,
    purpose: Purpose,
    duplicates: Duplicates,
    enough: usize,
    list: &mut MoveList,
) -> Result<usize> {
    vm.shape.enter(
        #[inline(always)]
        || {
            let bans_moves = vm.game.bans_moves;
            let purpose = if bans_moves { Purpose::List } else { purpose };
            let request = Request { purpose, screens: vm.turn().guards_royals, ..request(vm) };
            let found = if vm.game.rules.options.maximal_captures == MaximalCaptures::Off {
                top_rank(vm, request, list)?
            } else {
                candidates(vm, list)?;
                Found::listed(list)
            };
            let mut doubtful = if request.screens { list.len() - found.safe } else { 0 };
            if doubtful > 0 && enough == ALL {
                list.retain_from(found.safe, |list, handle| is_safe(vm, list, handle))?;
                doubtful = 0;
            }
            if duplicates == Duplicates::Merge && found.may_repeat && list.len() > 1 {
                duplicates::merge(&mut vm.general(), list);
            }
            if request.purpose == Purpose::Count {
                return Ok(found.unlisted);
            }
            // Merging keeps the order, so the doubtful moves are still among the last.
            list.untested = list.len().saturating_sub(doubtful)..list.len();
            list.spell_out();
            if bans_moves && enough == ALL {
                list.retain_from(0, |list, handle| is_banned(vm, list, handle).map(|is_banned| !is_banned))?;
            } else if bans_moves {
                list.untested = 0..list.len();
            }
            if !list.untested.is_empty() && list.len() - list.untested.len() < enough {
                test_until(&mut vm.general(), enough, list)?;
            }
            Ok(0)
        },
    )
}

#[inline(never)]
fn test_until<E: Executor>(vm: &mut Vm<E>, enough: usize, list: &mut MoveList) -> Result<()> {
    while !list.untested.is_empty() && list.len() - list.untested.len() < enough {
        if passes_check(vm, list, list.handles[list.untested.start])? {
            list.untested.start += 1;
        } else {
            list.handles.remove(list.untested.start);
            list.untested.end -= 1;
        }
    }
    Ok(())
}

/// The moves other than a pass, before the tests for check and repetition. On a large board those can cost
/// far more than generation, so whoever needs just one move tests just that one.
pub(crate) fn unchecked<E: Executor>(
    vm: &mut Vm<E>,
    duplicates: Duplicates,
    list: &mut MoveList,
) -> Result<()> {
    if !is_over(vm) {
        candidates(vm, list)?;
    }
    if duplicates == Duplicates::Merge && list.len() > 1 {
        duplicates::merge(&mut vm.general(), list);
    }
    Ok(())
}

/// Whether one of the [`unchecked`] moves is legal.
#[inline(always)]
pub(crate) fn passes_check<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    Ok((!vm.turn().guards_royals || is_safe(vm, list, handle)?)
        && !(vm.game.bans_moves && is_banned(vm, list, handle)?))
}

#[inline(never)]
fn is_banned<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    Ok(vm.game.endings.bans_repetition && repeats(vm, list, handle)?
        || wastes_dice(&mut vm.general(), list, handle)?)
}

/// Whether a move would end the turn on a position that has occurred as often as it may.
#[inline(always)]
pub(crate) fn repeats<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    vm.scratch.work += GENERATION_WORK / 2;
    let before = vm.state.checkpoint();
    let repeats = !step(vm, list, handle)? && repeats_too_often(vm);
    vm.rewind(&before);
    Ok(repeats)
}

/// For a move that has been made, and would end the turn.
#[inline(always)]
pub(super) fn repeats_too_often<E: Executor>(vm: &Vm<E>) -> bool {
    vm.state.occurrences_at(turn_to_come(vm)) + 1 >= vm.game.rules.repetition.count as usize
}

/// Plays the move to see whether the turn can end with no royal piece attacked.
#[inline(always)]
fn is_safe<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    vm.shape.enter(
        #[inline(always)]
        || {
            vm.scratch.work += GENERATION_WORK / 2;
            let before = vm.state.checkpoint();
            let goes_on = step(vm, list, handle)?;
            let is_safe = can_end_safely(vm, goes_on)?;
            vm.rewind(&before);
            Ok(is_safe)
        },
    )
}

/// The same for a move that has been made.
#[inline(always)]
pub(super) fn can_end_safely<E: Executor>(vm: &mut Vm<E>, goes_on: bool) -> Result<bool> {
    if !goes_on {
        return Ok(!in_check(vm, vm.turn().actor)?);
    }
    vm.scratch.visited.clear();
    find_safe_end(&mut vm.general(), 0)
}

fn find_safe_end<E: Executor>(vm: &mut Vm<E>, length: usize) -> Result<bool> {
    if !vm.scratch.visited.insert(chain_key(vm)) {
        return Ok(false);
    }
    check_search(vm, vm.scratch.visited.len(), length)?;
    if may_pass(vm, false)? {
        return Ok(true);
    }
    vm.with_list(|vm, list| {
        candidates(vm, list)?;
        for &handle in &list.handles {
            vm.scratch.work += GENERATION_WORK / 2;
            let before = vm.state.checkpoint();
            let is_safe = if step(vm, list, handle)? {
                find_safe_end(vm, length + 1)?
            } else {
                !in_check(vm, vm.turn().actor)?
            };
            vm.rewind(&before);
            if is_safe {
                return Ok(true);
            }
        }
        Ok(false)
    })
}

/// Unless the rules have their own condition, a pass is tested for check like any other move.
pub(super) fn may_pass<E: Executor>(vm: &mut Vm<E>, is_stuck: bool) -> Result<bool> {
    let (rules, turn, header) = (&vm.game.rules, vm.turn(), &vm.state.header);
    let is_allowed = match (header.partial, rules.may_pass, rules.options.pass_turn) {
        (Some(_), ..) => rules.options.pass_partial,
        (None, Some(condition), _) => {
            return Ok(E::evaluate(vm, condition, turn.actor, header.last_to.unwrap_or_default())? != 0);
        }
        (None, None, PassTurn::Never) => false,
        (None, None, PassTurn::Always) => true,
        (None, None, PassTurn::Forced) => is_stuck,
    };
    Ok(is_allowed && !(turn.guards_royals && in_check(vm, turn.actor)?))
}

/// `is_stuck` says whether there is no other legal move.
#[inline(never)]
pub(super) fn is_pass_legal<E: Executor>(vm: &mut Vm<E>, is_stuck: bool) -> Result<bool> {
    Ok(may_pass(vm, is_stuck)? && !(is_stuck && nobody_can_move(vm)?))
}

/// Whether every turn to come could only be passed, as this one can. That ends the game, unless the rules
/// count passes themselves.
fn nobody_can_move<E: Executor>(vm: &mut Vm<E>) -> Result<bool> {
    if vm.state.header.partial.is_some() || vm.game.uses.passes {
        return Ok(false);
    }
    let (rules, now) = (&vm.game.rules, vm.state.header.turn as usize);
    let mut only_passes = true;
    for turn in (now + 1..rules.turns.len()).chain(rules.repeat_from..now) {
        if only_passes && !vm.has_left(rules.turns[turn].actor) {
            vm.state.header.turn = turn as u32;
            only_passes = !has_move(vm)? && may_pass(vm, true)?;
        }
    }
    vm.state.header.turn = now as u32;
    Ok(only_passes)
}

/// Whether there is a legal move other than a pass. It works out no more moves than it has to.
pub(super) fn has_move<E: Executor>(vm: &mut Vm<E>) -> Result<bool> {
    let (rules, mut request) = (&vm.game.rules, Request { purpose: Purpose::Draw, ..request(vm) });
    if rules.options.maximal_captures != MaximalCaptures::Off {
        return Ok(count(vm)? > 0);
    }
    let mut ranks = Some(request.wanted);
    vm.with_list(|vm, list| {
        while let Some(left) = ranks {
            (request.wanted, ranks) = left.split_top_rank(rules.priorities);
            let mut any = generate(vm, &request, list)?.any;
            loop {
                while let Some(handle) = list.remove(0) {
                    any = true;
                    if passes_check(vm, list, handle)? {
                        return Ok(true);
                    }
                }
                let Some((tickets, _)) = list.remove_tickets(0) else { break };
                E::redeem(vm, &request, tickets, list)?;
            }
            if any {
                break;
            }
            list.clear();
        }
        Ok(false)
    })
}

/// Whether there is a legal move, a pass included.
pub(super) fn can_play<E: Executor>(vm: &mut Vm<E>) -> Result<bool> {
    Ok(!is_over(vm) && (has_move(vm)? || vm.game.has_passes && is_pass_legal(vm, true)?))
}

fn count<E: Executor>(vm: &mut Vm<E>) -> Result<usize> {
    vm.with_list(
        |vm, list| Ok(other_than_pass(vm, Purpose::Count, Duplicates::Keep, ALL, list)? + list.len()),
    )
}

/// The legal moves other than a pass in the player's next turn, or this one. It leaves the state at that turn.
pub(crate) fn count_moves_of<E: Executor>(vm: &mut Vm<E>, player: Player) -> Result<usize> {
    let Some(turn) = turn_of(vm, player, vm.state.header.turn) else { return Ok(0) };
    vm.state.begin_turn(turn);
    count(vm)
}

/// Whether the player's next turn would have a move, on the board as it stands.
pub(crate) fn can_move<E: Executor>(vm: &mut Vm<E>, player: Player) -> Result<bool> {
    if vm.scratch.in_reply_test || vm.scratch.in_attack_test {
        return Ok(true);
    }
    let Some(turn) = turn_of(vm, player, vm.turn().next) else { return Ok(false) };
    // This may be asked in the middle of following a chain, and what it finds holds only within the test.
    let scratch = &mut *vm.scratch;
    let outer =
        (vm.state.header, std::mem::take(&mut scratch.visited), std::mem::take(&mut scratch.chain_scores));
    vm.scratch.in_reply_test = true;
    vm.state.begin_turn(turn);
    let can_move = has_move(vm)?;
    vm.scratch.in_reply_test = false;
    (vm.state.header, vm.scratch.visited, vm.scratch.chain_scores) = outer;
    Ok(can_move)
}
