//! The moves that the turn and the priorities leave, and making one without ending the turn.

use zrf_rules::PieceType;

use super::deals;
use crate::execute::Chance;
use crate::execute::{Executor, Found, Purpose, Request, Vm, apply_listed};
use crate::fault::Result;
use crate::moves::Mover;
use crate::moves::chain_after;
use crate::moves::{Handle, Move, MoveList, MoveTypes};

/// What looking up the moves of a position costs, in instructions.
pub(super) const GENERATION_WORK: u64 = 40;

/// What the turn, and any chain under way, allow.
#[inline(always)]
pub(crate) fn request<E: Executor>(vm: &Vm<E>) -> Request {
    let turn = vm.turn();
    let Some(partial) = vm.state.header.partial else { return Request::new(turn.side, turn.move_types) };
    let move_types =
        partial.move_type.map_or(turn.move_types.or_untyped(), |named| MoveTypes::only(Some(named)));
    Request { only: partial.at, ..Request::new(turn.side, move_types) }
}

/// The moves of the pieces, and the choices.
#[inline(always)]
pub(super) fn generate<E: Executor>(vm: &mut Vm<E>, request: &Request, list: &mut MoveList) -> Result<Found> {
    if vm.game.has_loose_moves
        && let Some(chance) = vm.turn().chance.filter(|_| request.side == vm.turn().side)
    {
        return by_chance(&mut vm.general(), chance, list);
    }
    let mut found = E::generate(vm, request, list)?;
    if let (Some(piece), None) = (vm.game.rules.chooser, request.only) {
        found.any |= add_choices(&mut vm.general(), request, piece, list)?;
    }
    Ok(found)
}

#[inline(never)]
fn by_chance<E: Executor>(vm: &mut Vm<E>, chance: Chance, list: &mut MoveList) -> Result<Found> {
    match chance {
        Chance::Throw => {
            list.handles.clone_from(&vm.game.throws.handles);
            list.actions.clone_from(&vm.game.throws.actions);
        }
        Chance::Deal => deals::add(vm, list)?,
    }
    Ok(Found::listed(list))
}

/// Returns whether there are any. They differ from each other and from all other moves, by their names.
#[inline(never)]
fn add_choices<E: Executor>(
    vm: &mut Vm<E>,
    request: &Request,
    piece: PieceType,
    list: &mut MoveList,
) -> Result<bool> {
    vm.with_list(|vm, drops| {
        E::moves_of(vm, request, Mover { piece, at: None }, None, drops)?;
        for &handle in &drops.handles {
            list.push(vm.actions(drops, handle)[1..].iter().copied());
        }
        Ok(!drops.is_empty())
    })
}

/// Generates rank by rank until one has a move. Lower ranks do not come back if check then rules all its moves out.
#[inline(always)]
pub(super) fn top_rank<E: Executor>(
    vm: &mut Vm<E>,
    mut request: Request,
    list: &mut MoveList,
) -> Result<Found> {
    let mut ranks = request.wanted;
    loop {
        let lower;
        (request.wanted, lower) = ranks.split_top_rank(vm.game.rules.priorities);
        let found = generate(vm, &request, list)?;
        vm.scratch.work += GENERATION_WORK + (list.len() + found.unlisted) as u64;
        match lower {
            Some(lower) if !found.any => ranks = lower,
            _ => return Ok(found),
        }
    }
}

/// The moves that priorities leave, spelt out.
#[inline(always)]
pub(crate) fn prioritised<E: Executor>(vm: &mut Vm<E>, list: &mut MoveList) -> Result<()> {
    top_rank(vm, request(vm), list)?;
    list.spell_out();
    Ok(())
}

/// Whether there is a move of any rank.
#[inline(always)]
fn exist<E: Executor>(vm: &mut Vm<E>) -> Result<bool> {
    let request = Request { purpose: Purpose::Draw, ..request(vm) };
    vm.scratch.work += GENERATION_WORK;
    vm.with_list(|vm, list| {
        let is_sure = generate(vm, &request, list)?.any;
        while !is_sure
            && list.is_empty()
            && let Some((tickets, _)) = list.remove_tickets(0)
        {
            E::redeem(vm, &request, tickets, list)?;
        }
        Ok(is_sure || !list.is_empty())
    })
}

/// Makes a move without ending the turn, and returns whether its piece has to go on.
#[inline(always)]
pub(crate) fn step<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    Ok(begin_step(vm, list, handle) && exist(vm)?)
}

/// Returns whether the move is partial.
#[inline(always)]
pub(super) fn begin_step<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> bool {
    let is_bare = apply_listed(vm, vm.turn().side, list, handle);
    vm.state.header.partial = if is_bare { None } else { chain_after(vm.actions(list, handle)) };
    vm.state.header.partial.is_some()
}

/// The moves with which `fill` fills a list.
pub(crate) fn owned<E: Executor>(
    vm: &mut Vm<E>,
    fill: impl FnOnce(&mut Vm<E>, &mut MoveList) -> Result<()>,
) -> Result<Vec<Move>> {
    vm.with_list(|vm, list| {
        fill(vm, list)?;
        Ok(list.handles.iter().map(|&handle| Move::new(vm.actions(list, handle))).collect())
    })
}
