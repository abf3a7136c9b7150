//! Whose turn comes next, where a move or a deal has a say in that.

use zrf_rules::{Id, Player, Rules};

use super::deals;
use crate::execute::{Chance, Executor, Vm};

/// The players' slots of the counter that `next-turn` sets.
fn slots(rules: &Rules) -> impl Iterator<Item = (Player, u16)> {
    let slots = rules.next_turn.map_or(0..0, |counter| rules.counters[counter.index()].slots.clone());
    rules.players.ids().zip(slots.map(|slot| slot as u16))
}

/// The entries of the turn order from one on, once round.
fn from<E: Executor>(vm: &Vm<E>, first: u32) -> impl Iterator<Item = u32> {
    let turns = &vm.game.turns;
    std::iter::successors(Some(first), |&turn| Some(turns[turn as usize].next)).take(turns.len())
}

/// The turn that follows, for a move that has been made.
#[inline(always)]
pub(super) fn next<E: Executor>(vm: &Vm<E>) -> u32 {
    if vm.game.steers_turns { steered(vm).unwrap_or(vm.turn().next) } else { vm.turn().next }
}

#[inline(never)]
fn steered<E: Executor>(vm: &Vm<E>) -> Option<u32> {
    if vm.turn().chance == Some(Chance::Deal) && deals::next_place(vm).is_some() {
        return Some(vm.state.header.turn);
    }
    let turns = &vm.game.turns;
    slots(&vm.game.rules).find_map(|(player, slot)| match vm.state.counter(slot) {
        Rules::OWN_TURN => from(vm, vm.turn().next).find(|&turn| turns[turn as usize].side == player),
        number => (1..=turns.len() as i32).contains(&number).then(|| number as u32 - 1),
    })
}

/// [`next`], after which what `next-turn` has said is forgotten.
#[inline(never)]
pub(super) fn take_next<E: Executor>(vm: &mut Vm<E>) -> u32 {
    let next = next(vm);
    for (_, slot) in slots(&vm.game.rules) {
        if vm.state.counter(slot) != 0 {
            vm.state.set_counter(slot, 0);
        }
    }
    next
}

/// The first turn from the next on that is not skipped.
#[inline(always)]
pub(super) fn turn_to_come<E: Executor>(vm: &Vm<E>) -> u32 {
    let next = next(vm);
    from(vm, next).find(|&turn| !vm.has_left(vm.game.turns[turn as usize].actor)).unwrap_or(next)
}

/// The first of the player's turns from `first` on.
pub(super) fn turn_of<E: Executor>(vm: &Vm<E>, player: Player, first: u32) -> Option<u32> {
    from(vm, first).find(|&turn| vm.game.turns[turn as usize].actor == player && !vm.has_left(player))
}
