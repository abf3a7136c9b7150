//! Moves that the rules make more than once.

use zrf_rules::Id;

use crate::list::{Content, Handle, MoveList};
use crate::runner::Runner;
use crate::shape::Shape;
use crate::{Action, moves};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Duplicates {
    Merge,
    Keep,
}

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

impl<S: Shape> Runner<'_, S> {
    /// Whether a move has a handle that comes after an identical move's, and is not a random player's,
    /// whose duplicates weight its dice.
    #[inline(always)]
    pub fn is_repeat(&self, list: &MoveList, index: usize) -> bool {
        let Some(&handle) = list.handles.get(index).filter(|_| !self.turn().is_random) else { return false };
        let actions = self.actions(list, handle);
        let destination = |actions: &[Action]| actions.first().and_then(|first| first.segment());
        let mut earlier = list.handles[..index].iter().map(|&earlier| self.actions(list, earlier));
        earlier.any(|earlier| destination(earlier) == destination(actions) && earlier == actions)
    }

    /// Keeps the first of each set of identical moves.
    #[inline(always)]
    pub(super) fn merge_duplicates(&mut self, list: &mut MoveList, templates_are_distinct: bool) {
        if !templates_are_distinct || !list.actions.is_empty() {
            self.merge_alike(list, templates_are_distinct);
        }
    }

    #[inline(never)]
    fn merge_alike(&mut self, list: &mut MoveList, templates_are_distinct: bool) {
        let program = self.program;
        let suspects = || {
            let is_suspect =
                |handle: Handle| !templates_are_distinct || matches!(handle.content(), Content::Listed(_));
            let numbered = list.handles.iter().enumerate().filter(move |&(_, &handle)| is_suspect(handle));
            numbered.map(|(index, &handle)| (index as u32, program.actions(list, handle)))
        };
        let (mut once, mut twice, mut any) = ([0; WORDS], [0; WORDS], 0);
        for (word, bit) in suspects().map(|(_, actions)| mark(actions)) {
            twice[word] |= once[word] & bit;
            any |= twice[word];
            once[word] |= bit;
        }
        if any == 0 {
            return;
        }
        let keys = &mut self.scratch.keys;
        keys.clear();
        for (index, actions) in suspects() {
            let (word, bit) = mark(actions);
            if twice[word] & bit != 0 {
                keys.push((moves::key(actions), index));
            }
        }
        keys.sort_unstable();
        // No generated move is a pass, so that can mark the ones to go.
        let mut merged_any = false;
        for alike in keys.chunk_by(|a, b| a.0 == b.0) {
            for (count, &(_, index)) in alike.iter().enumerate().skip(1) {
                let content = |index: u32| program.actions(list, list.handles[index as usize]);
                if alike[..count].iter().any(|&(_, earlier)| content(earlier) == content(index)) {
                    list.handles[index as usize] = Handle::PASS;
                    merged_any = true;
                }
            }
        }
        if merged_any {
            list.handles.retain(|&handle| handle != Handle::PASS);
        }
    }
}
