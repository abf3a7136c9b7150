//! Moves that the rules make more than once.

use zrf_rules::Id;

use crate::execute::{Executor, Vm};
use crate::moves::{Action, Handle, MoveList, key, key_segment};

const WORDS: usize = 64;

/// A word and a bit that moves share if they are identical, and seldom otherwise.
#[inline(always)]
fn mark(actions: &[Action]) -> (usize, u64) {
    let (origin, to) = match actions.first() {
        Some(Action::Shift { from, to } | Action::Copy { from, to }) => (from.index(), to.index()),
        Some(Action::Drop { piece, to }) => (piece.index(), to.index()),
        _ => (0, 0),
    };
    ((origin + 17 * (origin / 64) + 29 * (to / 64) + 11 * actions.len()) % WORDS, 1 << (to % 64))
}

/// Whether a move has a handle that comes after an identical move's.
#[inline(always)]
pub(super) fn is_repeat<E: Executor>(vm: &Vm<E>, list: &MoveList, index: usize) -> bool {
    let Some(&handle) = list.handles.get(index) else { return false };
    let actions = vm.actions(list, handle);
    let mut earlier = list.handles[..index].iter().map(|&earlier| vm.actions(list, earlier));
    earlier.any(|earlier| key_segment(earlier) == key_segment(actions) && earlier == actions)
}

/// Keeps the first of each set of identical moves.
#[inline(never)]
pub(super) fn merge<E: Executor>(vm: &mut Vm<E>, list: &mut MoveList) {
    let (mut once, mut twice, mut any) = ([0; WORDS], [0; WORDS], 0);
    for (word, bit) in list.handles.iter().map(|&handle| mark(vm.actions(list, handle))) {
        twice[word] |= once[word] & bit;
        any |= twice[word];
        once[word] |= bit;
    }
    if any == 0 {
        return;
    }
    let mut keys = std::mem::take(&mut vm.scratch.keys);
    for (index, &handle) in list.handles.iter().enumerate() {
        let actions = vm.actions(list, handle);
        let (word, bit) = mark(actions);
        if twice[word] & bit != 0 {
            keys.push((key(actions), index as u32));
        }
    }
    keys.sort_unstable();
    // No generated move is a pass, so that can mark the ones to go.
    for alike in keys.chunk_by(|a, b| a.0 == b.0) {
        for (count, &(_, index)) in alike.iter().enumerate().skip(1) {
            let content = |index: u32| vm.actions(list, list.handles[index as usize]);
            if alike[..count].iter().any(|&(_, earlier)| content(earlier) == content(index)) {
                list.handles[index as usize] = Handle::PASS;
            }
        }
    }
    list.handles.retain(|&handle| handle != Handle::PASS);
    keys.clear();
    vm.scratch.keys = keys;
}
