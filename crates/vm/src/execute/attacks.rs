//! Whether a piece could be taken, and the questions about that which code asks.

use zrf_rules::code::Query;
use zrf_rules::{PieceType, Player, Pos};

use super::vm::{Executor, Request, Vm};
use crate::board::{Cell, Occupant, Shape, members};
use crate::fault::Result;
use crate::moves::{MoveList, MoveTypes, Mover, takes};

/// Whether one of the player's royal pieces is attacked.
#[inline(always)]
pub(crate) fn in_check<E: Executor>(vm: &mut Vm<E>, player: Player) -> Result<bool> {
    is_any_attacked(vm, player, &vm.game.player(player).royals)
}

/// Whether one of the player's pieces of some types is attacked.
#[inline(always)]
pub(crate) fn is_any_attacked<E: Executor>(
    vm: &mut Vm<E>,
    player: Player,
    types: &[PieceType],
) -> Result<bool> {
    let opponents = &vm.game.player(player).opponents;
    vm.shape.enter(
        #[inline(always)]
        || {
            for &piece in types {
                for page in 0..vm.state.pages::<E::Shape>() {
                    for at in members(page, vm.state.pieces::<E::Shape>(player, piece, page)) {
                        if is_attacked(vm, opponents, at, vm.state.cell(at), MoveTypes::only(None))? {
                            return Ok(true);
                        }
                    }
                }
            }
            Ok(false)
        },
    )
}

#[inline(always)]
fn is_attacked<E: Executor>(
    vm: &mut Vm<E>,
    takers: &[Player],
    target: Pos,
    victim: Cell,
    move_types: MoveTypes,
) -> Result<bool> {
    for &taker in takers {
        if !vm.has_left(taker) && E::can_take(vm, &Request::new(taker, move_types), target, victim)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The piece that `attacked?` or `defended?` is about: the one that is there if it belongs to the right side,
/// and otherwise one of the asking type. `None` if no other player could own it.
#[inline(always)]
pub(crate) fn stand_in<E: Executor>(
    vm: &Vm<E>,
    query: Query,
    (side, piece): (Player, PieceType),
    at: Pos,
) -> Option<Cell> {
    let (cell, rules) = (vm.state.cell(at), &vm.game.rules);
    let (is_right, owner) = match query {
        Query::Defended(_) => {
            let mut others = vm.game.player(side).opponents.iter().copied().chain(rules.players.ids());
            (!cell.is_empty() && !cell.belongs_to(side), others.find(|&other| other != side)?)
        }
        _ => (cell.belongs_to(side), side),
    };
    Some(if is_right { cell } else { Occupant::new(rules, owner, piece).into() })
}

/// Answers a question that takes the moves of a side to answer. `asker` is the side and type whose code asks.
#[inline(always)]
pub(crate) fn answer<E: Executor>(
    vm: &mut Vm<E>,
    query: Query,
    asker: (Player, PieceType),
    at: Pos,
) -> Result<bool> {
    let side = asker.0;
    let (takers, move_type) = match query {
        Query::CanMove => return (vm.can_move)(&mut vm.general(), side),
        _ if vm.scratch.in_attack_test => return Ok(false),
        Query::Attacked(move_type) => (&vm.game.player(side).opponents[..], move_type),
        Query::Defended(move_type) => (&[side][..], move_type),
        _ => return in_check(vm, side),
    };
    match stand_in(vm, query, asker, at) {
        Some(victim) => is_attacked(vm, takers, at, victim, MoveTypes::only(move_type)),
        None => Ok(false),
    }
}

/// Runs a task with a piece on a position.
pub(crate) fn with_victim<E: Executor, T>(
    vm: &mut Vm<E>,
    target: Pos,
    victim: Cell,
    task: impl FnOnce(&mut Vm<E>) -> Result<T>,
) -> Result<T> {
    let before = vm.state.checkpoint();
    vm.state.put::<E::Shape>(target, victim);
    let result = task(vm)?;
    vm.rewind(&before);
    Ok(result)
}

/// Generates one mover's moves to see whether any takes on `target`.
pub(crate) fn takes_on<E: Executor>(
    vm: &mut Vm<E>,
    request: &Request,
    mover: Mover,
    target: Pos,
) -> Result<bool> {
    let was_testing = std::mem::replace(&mut vm.scratch.in_attack_test, true);
    let is_taken = vm.with_list(|vm, list| {
        E::moves_of(vm, request, mover, None, list)?;
        Ok(any_takes(vm, list, target))
    });
    vm.scratch.in_attack_test = was_testing;
    is_taken
}

pub(crate) fn any_takes<E: Executor>(vm: &Vm<E>, list: &MoveList, target: Pos) -> bool {
    vm.state.cell(target).occupant().is_some_and(|victim| {
        list.handles.iter().any(|&handle| takes(&vm.game.rules, vm.actions(list, handle), target, victim))
    })
}
