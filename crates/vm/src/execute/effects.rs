//! What each effect of a move does.

use zrf_rules::{Id, PieceType, Player, Pos};

use super::vm::{Executor, Vm};
use crate::board::{Cell, Change, Occupant, State};
use crate::moves::Action;

#[inline(always)]
pub(super) fn take_effect<E: Executor>(vm: &mut Vm<E>, effect: Action) {
    let (state, rules) = (&mut *vm.state, &*vm.game.rules);
    let (at, change) = match effect {
        Action::Count { slot, adds: true, value } => {
            return state.set_counter(slot, state.counter(slot).saturating_add(value));
        }
        Action::Count { slot, value, .. } => return state.set_counter(slot, value),
        Action::Stock { owner, piece, count } => return change_reserve(state, owner, piece, count),
        Action::Create { owner, piece, at } => {
            return arrive(vm, at, Occupant::new(rules, owner, piece).into());
        }
        _ if effect.effect_at().is_none_or(|at| state.cell(at).is_empty()) => return,
        Action::Capture { at } => return arrive(vm, at, Cell::EMPTY),
        Action::Promote { piece, at } | Action::ChangeType { piece, at } => {
            if rules.options.recycle_promotions {
                let cell = state.cell(at);
                change_reserve(state, cell.owner(), cell.piece(), 1);
                change_reserve(state, cell.owner(), piece, -1);
            }
            (at, Change::piece(piece))
        }
        Action::ChangeOwner { owner, at } => (at, Change::owner(owner)),
        Action::Flip { at } => {
            let previous =
                state.cell(at).owner().index().checked_sub(1).unwrap_or(vm.game.last_player.index());
            (at, Change::owner(Player::new(previous)))
        }
        Action::SetAttribute { attribute, value, at } => (at, Change::attribute(attribute, value)),
        _ => return,
    };
    state.put::<E::Shape>(at, state.cell(at).changed(change));
}

/// Puts a piece, or nothing, on a position and captures what was there.
#[inline(always)]
pub(super) fn arrive<E: Executor>(vm: &mut Vm<E>, at: Pos, cell: Cell) {
    let victim = vm.state.put::<E::Shape>(at, cell);
    capture(vm, victim);
}

/// For a piece that has left the board, if there is one.
#[inline(always)]
pub(super) fn capture<E: Executor>(vm: &mut Vm<E>, victim: Cell) {
    if !victim.is_empty() {
        vm.state.note_captured(victim);
        if vm.game.keeps_captures {
            keep_captured(vm, victim);
        }
    }
}

fn keep_captured<E: Executor>(vm: &mut Vm<E>, victim: Cell) {
    let (rules, side) = (&vm.game.rules, vm.turn().side);
    let demoted = rules.promotion.filter(|promotion| victim.has(promotion.mark));
    let piece = demoted.map_or(victim.piece(), |promotion| promotion.from);
    if let Some(piece) = rules.piece(piece).captured_as {
        change_reserve(vm.state, side, piece, 1);
    } else if rules.options.recycle_captures {
        change_reserve(vm.state, victim.owner(), piece, 1);
    }
}

/// An empty reserve stays empty.
#[inline(always)]
pub(super) fn change_reserve(state: &mut State, owner: Player, piece: PieceType, by: i32) {
    state.set_reserve(owner, piece, state.reserve(owner, piece).saturating_add_signed(by));
}
