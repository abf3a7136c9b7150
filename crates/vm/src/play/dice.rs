//! The rule that a turn spends as many dice as it can, and of those the highest.

use super::candidates::{begin_step, prioritised};
use super::maximal::check_search;
use crate::execute::{Executor, Unspent, Vm};
use crate::fault::Result;
use crate::moves::{Handle, MoveList};

/// Whether another move would lead to a turn that spends more. Mostly a move leads at once to one that spends all.
pub(crate) fn wastes_dice<E: Executor>(vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<bool> {
    if vm.turn().is_random || !vm.game.rules.dice.as_ref().is_some_and(|dice| dice.must_use_all) {
        return Ok(false);
    }
    let mut search = Search::default();
    let left = search.after(vm, list, handle)?;
    if left.0 <= 0 {
        return Ok(false);
    }
    let key = vm.state.state_key(true, false) ^ u64::from(vm.state.header.clock);
    let best = match vm.scratch.best_spending {
        Some((known, best)) if known == key => best,
        _ => search.best(vm)?,
    };
    vm.scratch.best_spending = Some((key, best));
    Ok(left > best)
}

fn unspent<E: Executor>(vm: &Vm<E>) -> Unspent {
    vm.game.rules.dice.iter().flat_map(|dice| &dice.faces).fold((0, 0), |(dice, pips), face| {
        let alike = i64::from(vm.state.counter(face.slot as u16));
        (dice + alike, pips + alike * i64::from(face.pips))
    })
}

#[derive(Default)]
struct Search {
    steps: usize,
    length: usize,
}

impl Search {
    /// The least that a turn leaves if it goes on with a move.
    fn after<E: Executor>(&mut self, vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<Unspent> {
        let before = vm.state.checkpoint();
        let goes_on = begin_step(vm, list, handle);
        let left = unspent(vm);
        let left = if goes_on && left.0 > 0 { self.best(vm)? } else { left };
        vm.rewind(&before);
        Ok(left)
    }

    fn best<E: Executor>(&mut self, vm: &mut Vm<E>) -> Result<Unspent> {
        (self.steps, self.length) = (self.steps + 1, self.length + 1);
        check_search(vm, self.steps, self.length)?;
        let best = vm.with_list(|vm, list| {
            prioritised(vm, list)?;
            let mut best = None;
            for &handle in &list.handles {
                let left = self.after(vm, list, handle)?;
                best = Some(best.map_or(left, |best: Unspent| best.min(left)));
                if left.0 <= 0 {
                    break;
                }
            }
            Ok(best.unwrap_or_else(|| unspent(vm)))
        });
        self.length -= 1;
        best
    }
}
