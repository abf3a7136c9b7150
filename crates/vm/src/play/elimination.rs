//! Players who leave the game while the others play on.

use zrf_rules::{Id, Player};

use crate::board::Verdict;
use crate::execute::{Executor, Vm};

/// A bit for each player who has left.
pub(super) fn players_left<E: Executor>(vm: &Vm<E>) -> u16 {
    vm.game.rules.players.ids().filter(|&player| vm.has_left(player)).map(|player| 1 << player.index()).sum()
}

/// Returns a verdict if too few remain to play on.
pub(super) fn eliminate<E: Executor>(vm: &mut Vm<E>, player: Player) -> Option<(Player, Verdict)> {
    let rank = players_left(vm).count_ones() as i32 + 1;
    vm.state.set_counter(vm.elimination_slot(player)?, rank);
    let mut remaining = vm.game.endings.contestants.iter().filter(|&&other| !vm.has_left(other));
    match (remaining.next(), remaining.next()) {
        (None, _) => Some((player, Verdict::Loss)),
        (Some(&last), None) => Some((last, Verdict::Win)),
        _ => None,
    }
}
