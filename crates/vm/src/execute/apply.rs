//! What a move does to the board and the reserves.

use smallvec::SmallVec;
use zrf_rules::{Id, PieceType, Player, Pos};

use super::vm::{Executor, Vm};
use crate::board::{Cell, Change, Occupant, Shape, State};
use crate::moves::{Action, Content, Handle, MoveList, key_segment};

/// [`apply`], with a short cut for a template that just moves one piece. Returns whether it took that.
#[inline(always)]
pub(crate) fn apply_listed<E: Executor>(
    vm: &mut Vm<E>,
    side: Player,
    list: &MoveList,
    handle: Handle,
) -> bool {
    let templates = E::templates(vm.code);
    if let Content::Template(index) = handle.content()
        && let Some(step) = templates.step(index)
    {
        let cell = match step.from {
            Some(from) => vm.state.put::<E::Shape>(from, Cell::EMPTY).changed(templates.change(step)),
            None => {
                let cell = Cell::EMPTY.changed(templates.change(step));
                change_reserve(vm.state, side, cell.piece(), -1);
                cell
            }
        };
        arrive(vm, step.to, cell);
        let header = &mut vm.state.header;
        (header.passes, header.last_from, header.last_to) = (0, step.from, Some(step.to));
        return true;
    }
    apply(vm, side, vm.actions(list, handle));
    false
}

/// Moves the pieces together, then makes the changes and captures. A pass changes neither.
#[inline(always)]
pub(crate) fn apply<E: Executor>(vm: &mut Vm<E>, side: Player, actions: &[Action]) {
    vm.shape.enter(
        #[inline(always)]
        || {
            let header = &mut vm.state.header;
            let is_counted = actions.is_empty() && header.partial.is_none() && vm.game.counts_passes;
            header.passes = if is_counted { header.passes.saturating_add(1) } else { 0 };
            if let Some((from, to)) = key_segment(actions) {
                (header.last_from, header.last_to) = (from, Some(to));
            }
            let segments = actions.iter().take_while(|action| action.segment().is_some()).count();
            move_pieces(vm, side, &actions[..segments]);
            for &effect in &actions[segments..] {
                take_effect(vm, effect);
            }
        },
    )
}

#[inline(always)]
fn move_pieces<E: Executor>(vm: &mut Vm<E>, side: Player, segments: &[Action]) {
    if let [Action::Shift { from, to }] = *segments {
        let cell = vm.state.put::<E::Shape>(from, Cell::EMPTY);
        return arrive(vm, to, cell);
    }
    let mut lifted: SmallVec<[(Pos, Cell); 8]> = SmallVec::new();
    for &segment in segments {
        match segment {
            Action::Shift { from, to } | Action::Copy { from, to } => lifted.push((to, vm.state.cell(from))),
            Action::Drop { piece, to } => {
                change_reserve(vm.state, side, piece, -1);
                lifted.push((to, Occupant::new(&vm.game.rules, side, piece).into()));
            }
            _ => {}
        }
    }
    for &segment in segments {
        if let Action::Shift { from, .. } = segment {
            vm.state.put::<E::Shape>(from, Cell::EMPTY);
        }
    }
    for &(to, cell) in &lifted {
        arrive(vm, to, cell);
    }
}

#[inline(always)]
fn take_effect<E: Executor>(vm: &mut Vm<E>, effect: Action) {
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
            let previous = state.cell(at).owner().index().checked_sub(1).unwrap_or(rules.players.len() - 1);
            (at, Change::owner(Player::new(previous)))
        }
        Action::SetAttribute { attribute, value, at } => (at, Change::attribute(attribute, value)),
        _ => return,
    };
    state.put::<E::Shape>(at, state.cell(at).changed(change));
}

/// Puts a piece, or nothing, on a position and captures what was there.
#[inline(always)]
fn arrive<E: Executor>(vm: &mut Vm<E>, at: Pos, cell: Cell) {
    let victim = vm.state.put::<E::Shape>(at, cell);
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
fn change_reserve(state: &mut State, owner: Player, piece: PieceType, by: i32) {
    state.set_reserve(owner, piece, state.reserve(owner, piece).saturating_add_signed(by));
}
