//! Where a `fen` section declares rights to castle and to take en passant, repetition compares those
//! rights, and not the attribute or the last move from which they follow.

use zrf_rules::{Attribute, Castling, Pos};

use super::candidates::request;
use super::legal::passes_check;
use crate::board::{Cell, Change, General, State, members};
use crate::execute::{Executor, Game, Vm};
use crate::fault::Result;
use crate::moves::{Action, Mover};

/// Adds the position to the history, and returns how often it has now occurred. The turn that led to it made
/// so many `changes`; with `None` it has been set up.
#[inline(always)]
pub(crate) fn record_occurrence<E: Executor>(vm: &mut Vm<E>, changes: Option<usize>) -> Result<usize> {
    let mut key = vm.state.repetition_key();
    // A ban is tested for every move, and goes by the pieces alone.
    if !vm.game.endings.bans_repetition {
        if let Some(&Castling { attribute, .. }) = vm.game.rules.fen.castling.first() {
            let state = &mut *vm.state;
            let has_it = |&(at, old): &(Pos, Cell)| old.has(attribute) | state.cell(at).has(attribute);
            if changes.is_none_or(|changes| state.last_touched(changes).iter().any(has_it)) {
                state.header.spent_rights = spent_rights(vm.game, state, attribute);
            }
            key ^= state.header.spent_rights;
        }
        if may_follow_double_step(vm.game, vm.state) && can_take_en_passant(&mut vm.general())? {
            key ^= vm.state.last_move_key();
        }
    }
    Ok(vm.state.record_occurrence(key))
}

/// Cancels the attribute of each piece that has it but can no longer castle.
fn spent_rights(game: &Game, state: &State, attribute: Attribute) -> u64 {
    let rights = &game.rules.fen.castling;
    let stands = |right: &Castling| {
        right.ends().into_iter().all(|(at, wanted)| {
            state.cell(at).has(attribute) && wanted.is_none_or(|(_, piece)| state.cell(at).is(piece))
        })
    };
    let mut key = 0;
    for &piece in &game.castling_types {
        for at in (0..game.pages).flat_map(|page| members(page, state.typed::<General>(piece, page))) {
            let cell = state.cell(at);
            if cell.has(attribute) && !rights.iter().any(|it| (it.king == at || it.rook == at) && stands(it))
            {
                key ^= state.key_change(at, cell, cell.changed(Change::attribute(attribute, false)));
            }
        }
    }
    key
}

/// Whether the piece that makes double steps has just moved, and by more than one step forward.
#[inline(always)]
fn may_follow_double_step(game: &Game, state: &State) -> bool {
    let (rules, header) = (&game.rules, &state.header);
    let (Some(declared), Some(from), Some(to)) = (rules.fen.en_passant, header.last_from, header.last_to)
    else {
        return false;
    };
    let cell = state.cell(to);
    if !cell.is(declared.piece) {
        return false;
    }
    let forward = |at: Pos| rules.board.step(cell.owner(), at, declared.forward);
    let landing = forward(from).and_then(forward);
    let landing = declared.crossing.map_or(landing, |link| rules.board.step(cell.owner(), landing?, link));
    landing == Some(to)
}

#[cold]
fn can_take_en_passant<E: Executor>(vm: &mut Vm<E>) -> Result<bool> {
    let (request, Some(at)) = (request(vm), vm.state.header.last_to) else { return Ok(false) };
    let piece = vm.state.cell(at).piece();
    for from in vm.game.rules.board.neighbours(at) {
        let cell = vm.state.cell(from);
        if !cell.is(piece) || !cell.belongs_to(request.side) {
            continue;
        }
        let is_possible = vm.with_list(|vm, list| {
            E::moves_of(vm, &request, Mover { piece, at: Some(from) }, None, list)?;
            list.retain_from(0, |list, handle| {
                Ok(vm.actions(list, handle).contains(&Action::Capture { at })
                    && passes_check(vm, list, handle)?)
            })
            .map(|()| !list.is_empty())
        });
        if is_possible != Ok(false) {
            return is_possible;
        }
    }
    Ok(false)
}
