//! Counts the lines of play to some depth.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::legal;
use super::maximal::check_length;
use super::turn::{play, play_one};
use crate::board::{Cause, Shape};
use crate::execute::{Duplicates, Executor, Purpose, Vm};
use crate::fault::{Result, fault};
use crate::limits;
use crate::moves::{Action, MoveList, is_partial};

/// Counts the lines that begin with `first`, or all. Once `stop` is raised, it leaves the rest out.
pub(crate) fn perft<E: Executor>(
    vm: &mut Vm<E>,
    first: Option<&[Action]>,
    depth: u32,
    stop: &AtomicBool,
) -> Result<u64> {
    if depth > limits::PERFT_DEPTH {
        return fault(None, format!("the depth passes the limit of {}", limits::PERFT_DEPTH));
    }
    vm.state.header.outcome.take_if(|outcome| outcome.cause == Cause::Repetition);
    vm.scratch.ignores_repetition = true;
    let list = &mut MoveList::default();
    let count = match first {
        Some(first) => {
            vm.with_move(first, play_one).and_then(|()| count_onwards(vm, depth.max(1), 0, stop, list))
        }
        None => count_turns(vm, depth, 0, stop, list),
    };
    vm.scratch.ignores_repetition = false;
    count
}

/// Goes on from a move that was played with `depth` turns left.
#[inline(always)]
fn count_onwards<E: Executor>(
    vm: &mut Vm<E>,
    mut depth: u32,
    mut chain_steps: usize,
    stop: &AtomicBool,
    list: &mut MoveList,
) -> Result<u64> {
    if vm.state.header.partial.is_none() {
        depth -= 1;
    } else {
        check_length(vm, chain_steps)?;
        chain_steps += 1;
    }
    count_turns(vm, depth, chain_steps, stop, list)
}

#[inline(always)]
fn count_turns<E: Executor>(
    vm: &mut Vm<E>,
    depth: u32,
    chain_steps: usize,
    stop: &AtomicBool,
    list: &mut MoveList,
) -> Result<u64> {
    if depth == 0 || stop.load(Relaxed) {
        return Ok(1);
    }
    list.clear();
    let purpose = if depth == 1 { Purpose::Count } else { Purpose::List };
    let mut count = legal::moves(vm, purpose, Duplicates::Merge, legal::ALL, list)? as u64;
    if depth == 1 && !list.is_empty() {
        let listed = list.len();
        list.retain_from(0, |list, handle| Result::Ok(is_partial(vm.actions(list, handle))))?;
        count += (listed - list.len()) as u64;
    }
    if list.is_empty() {
        Ok(count)
    } else {
        Ok(count + count_after_each(vm, depth, chain_steps, stop, list)?)
    }
}

#[inline(always)]
fn count_after_each<E: Executor>(
    vm: &mut Vm<E>,
    depth: u32,
    chain_steps: usize,
    stop: &AtomicBool,
    list: &MoveList,
) -> Result<u64> {
    vm.shape.enter(
        #[inline(always)]
        || {
            vm.with_list(
                #[inline(always)]
                |vm, replies| {
                    let (before, mut count) = (vm.state.checkpoint(), 0);
                    for &handle in &list.handles {
                        play(vm, list, handle)?;
                        count += count_onwards(vm, depth, chain_steps, stop, replies)?;
                        vm.rewind(&before);
                    }
                    Ok(count)
                },
            )
        },
    )
}
