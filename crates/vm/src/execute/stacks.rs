//! What a move does in a game with stacks, where a piece lands on top of others.

use smallvec::SmallVec;
use zrf_rules::{Player, Pos};

use super::effects::{capture, change_reserve, take_effect};
use super::vm::{Executor, Vm};
use crate::board::{Cell, Occupant};
use crate::moves::Action;

/// The pieces that one segment carries, from the top down.
type Hand = SmallVec<[Cell; 8]>;

/// The pieces stay in hand until the last lift or put, so effects before that act on what they will cover.
#[inline(never)]
pub(super) fn apply<E: Executor>(vm: &mut Vm<E>, side: Player, segments: &[Action], effects: &[Action]) {
    let mut hands: SmallVec<[(Pos, Hand); 2]> =
        segments.iter().filter_map(|&it| take_up(vm, side, it)).collect();
    let last = effects.iter().rposition(|effect| matches!(effect, Action::Lift { .. } | Action::Put { .. }));
    let (before, after) = effects.split_at(last.map_or(0, |last| last + 1));
    let is_promotion = |effect: &&Action| matches!(effect, Action::Promote { .. });
    // A choice has no segment, and what it lifts but does not put is captured.
    let mut spare = Hand::new();
    let hand = hands.first_mut().map_or(&mut spare, |(_, hand)| hand);
    before.iter().filter(|effect| !is_promotion(effect)).for_each(|&effect| act(vm, hand, effect));
    put(vm, &mut spare, usize::MAX, None);
    for (to, hand) in &mut hands {
        put(vm, hand, usize::MAX, Some(*to));
    }
    before.iter().filter(is_promotion).chain(after).for_each(|&effect| act(vm, &mut spare, effect));
}

#[inline(always)]
fn take_up<E: Executor>(vm: &mut Vm<E>, side: Player, segment: Action) -> Option<(Pos, Hand)> {
    let (cell, to) = match segment {
        Action::Shift { from, to } => (vm.state.pop::<E::Shape>(from), to),
        Action::Copy { from, to } => (vm.state.cell(from), to),
        Action::Drop { piece, to } => {
            change_reserve(vm.state, side, piece, -1);
            (Occupant::new(&vm.game.rules, side, piece).into(), to)
        }
        _ => return None,
    };
    Some((to, Hand::from_iter((!cell.is_empty()).then_some(cell))))
}

fn act<E: Executor>(vm: &mut Vm<E>, hand: &mut Hand, effect: Action) {
    match effect {
        Action::Lift { count, at } => {
            hand.extend((0..count).map(|_| vm.state.pop::<E::Shape>(at)).take_while(|cell| !cell.is_empty()))
        }
        Action::Put { count, at } => put(vm, hand, count.into(), at),
        Action::Create { owner, piece, at } => {
            vm.state.push::<E::Shape>(at, Occupant::new(&vm.game.rules, owner, piece).into())
        }
        Action::Capture { at } => {
            let victim = vm.state.pop::<E::Shape>(at);
            capture(vm, victim);
        }
        _ => take_effect(vm, effect),
    }
}

fn put<E: Executor>(vm: &mut Vm<E>, hand: &mut Hand, count: usize, at: Option<Pos>) {
    for cell in hand.drain(hand.len().saturating_sub(count)..).rev() {
        match at {
            Some(at) => vm.state.push::<E::Shape>(at, cell),
            None => capture(vm, cell),
        }
    }
}
