//! What a move does to the board and the reserves.

use smallvec::SmallVec;
use zrf_rules::{Player, Pos};

use super::effects::{arrive, change_reserve, take_effect};
use super::stacks;
use super::vm::{Executor, Vm};
use crate::board::{Cell, Occupant, Shape};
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
            if vm.game.rules.options.stacks {
                return stacks::apply(&mut vm.general(), side, &actions[..segments], &actions[segments..]);
            }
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
