//! The lists in which the hot path keeps moves.

use std::ops::Range;

use crate::Action;
use crate::shape::Shape;

/// A move in a [`MoveList`]: a ready-made template, or a stretch of the list's own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle {
    index: u32,
    len: u32,
}

pub(crate) enum Content {
    Template(usize),
    Listed(Range<usize>),
}

impl Handle {
    pub const PASS: Handle = Handle { index: 0, len: 0 };

    #[inline(always)]
    pub fn template(index: usize) -> Handle {
        Handle { index: index as u32, len: u32::MAX }
    }

    /// Where a listed move begins.
    pub fn first_action(self) -> usize {
        self.index as usize
    }

    #[inline(always)]
    pub fn content(self) -> Content {
        let index = self.index as usize;
        if self.len == u32::MAX {
            Content::Template(index)
        } else {
            Content::Listed(index..index + self.len as usize)
        }
    }
}

/// Some of a run of templates, each of which is named by a bit of `keys`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub keys: u64,
    pub chosen: u64,
    /// The template of the first key.
    pub templates: u32,
}

impl Batch {
    #[inline(always)]
    fn handle(&self, bit: u64) -> Handle {
        Handle::template(self.templates as usize + (self.keys & (bit - 1)).count_ones() as usize)
    }

    #[inline(always)]
    pub fn spell_out(mut self, handles: &mut Vec<Handle>) {
        handles.extend((0..self.chosen.count_ones()).map(|_| {
            let bit = self.chosen & self.chosen.wrapping_neg();
            self.chosen ^= bit;
            self.handle(bit)
        }));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveList {
    pub handles: Vec<Handle>,
    pub actions: Vec<Action>,
    /// Further moves, which have no handles until they are spelt out. A playout needs just one of them.
    batches: Vec<Batch>,
}

impl MoveList {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.handles.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.handles.is_empty()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.handles.clear();
        self.actions.clear();
        self.batches.clear();
    }

    #[inline(always)]
    pub fn add_batch(&mut self, batch: Batch) {
        // Whether it is empty cannot be predicted, so that is not branched on.
        let length = self.batches.len() + usize::from(batch.chosen != 0);
        self.batches.push(batch);
        self.batches.truncate(length);
    }

    #[inline(always)]
    pub fn spell_out(&mut self) {
        for batch in &self.batches {
            batch.spell_out(&mut self.handles);
        }
        self.batches.clear();
    }

    /// Removes a move, counting those in batches after the others.
    #[inline(always)]
    pub fn remove(&mut self, shape: impl Shape, index: usize) -> Option<Handle> {
        let Some(mut index) = index.checked_sub(self.len()) else {
            return Some(self.handles.swap_remove(index));
        };
        for batch in &mut self.batches {
            let size = batch.chosen.count_ones() as usize;
            if index < size {
                let bit = shape.nth_bit(batch.chosen, index);
                batch.chosen ^= bit;
                return Some(batch.handle(bit));
            }
            index -= size;
        }
        None
    }

    /// Adds a move of one action.
    #[inline(always)]
    pub fn add(&mut self, action: Action) {
        self.handles.push(Handle { index: self.actions.len() as u32, len: 1 });
        self.actions.push(action);
    }

    /// Makes a move of the actions from `first` on.
    #[inline]
    pub fn seal(&mut self, first: usize) {
        self.handles.push(Handle { index: first as u32, len: (self.actions.len() - first) as u32 });
    }
}

#[test]
fn a_handle_is_eight_bytes() {
    assert_eq!(size_of::<Handle>(), 8);
}
