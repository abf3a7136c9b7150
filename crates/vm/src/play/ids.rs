//! Finding the move that an id names, where possible without listing the others.

use zrf_rules::{MaximalCaptures, Pos};

use super::candidates::request;
use super::legal::{has_move, is_over, is_pass_legal, unchecked};
use crate::execute::{Duplicates, Executor, Vm};
use crate::fault::Result;
use crate::moves::{Action, Handle, MoveId, MoveList, Mover, Origin};

/// Fills an empty list with the distinct unchecked moves that begin with a segment, in sorted order.
fn choices<E: Executor>(vm: &mut Vm<E>, (origin, to): (Origin, Pos), list: &mut MoveList) -> Result<()> {
    let (rules, request) = (&vm.game.rules, request(vm));
    let stands_alone = rules.priorities == 0 && rules.options.maximal_captures == MaximalCaptures::Off;
    match origin {
        _ if is_over(vm) => {}
        Origin::Reserve(piece) if stands_alone => {
            if vm.can_drop(&request, piece) {
                E::moves_of(vm, &request, Mover { piece, at: None }, Some(to), list)?;
            }
        }
        Origin::Board(from) if stands_alone && !vm.game.uses.other_pieces => {
            let cell = vm.state.cell(from);
            if cell.belongs_to(request.side) && request.only.is_none_or(|only| only == from) {
                E::moves_of(vm, &request, Mover { piece: cell.piece(), at: Some(from) }, Some(to), list)?;
            }
        }
        _ => unchecked(vm, Duplicates::Keep, list)?,
    }
    let mut handles = std::mem::take(&mut list.handles);
    handles.retain(|&handle| MoveId::segment_of(vm.actions(list, handle)) == Some((origin, to)));
    handles.sort_unstable_by_key(|&handle| vm.actions(list, handle));
    handles.dedup_by_key(|handle| vm.actions(list, *handle));
    list.handles = handles;
    Ok(())
}

/// Puts the move in an empty list. It is legal but for the tests for check and repetition, or is a legal pass.
pub(crate) fn find<E: Executor>(vm: &mut Vm<E>, id: MoveId, list: &mut MoveList) -> Result<Option<Handle>> {
    let Some(segment) = id.segment else {
        if id != MoveId::PASS {
            unchecked(vm, Duplicates::Keep, list)?;
            return Ok(list
                .handles
                .iter()
                .copied()
                .find(|&it| MoveId::of_choice(vm.actions(list, it)) == Some(id)));
        }
        if !vm.game.has_passes || is_over(vm) {
            return Ok(None);
        }
        let is_stuck = !has_move(vm)?;
        return Ok(is_pass_legal(vm, is_stuck)?.then_some(Handle::PASS));
    };
    choices(vm, segment, list)?;
    Ok(list.handles.get(id.choice as usize).copied())
}

/// `None` for a move that the position does not have.
pub(crate) fn id_of<E: Executor>(vm: &mut Vm<E>, actions: &[Action]) -> Result<Option<MoveId>> {
    let Some(segment) = MoveId::segment_of(actions) else {
        return Ok(MoveId::of_choice(actions).or(Some(MoveId::PASS)));
    };
    vm.with_list(|vm, list| {
        choices(vm, segment, list)?;
        let choice = list.handles.iter().position(|&handle| vm.actions(list, handle) == actions);
        Ok(choice.map(|choice| MoveId { segment: Some(segment), choice: choice as u32 }))
    })
}
