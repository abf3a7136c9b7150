//! The lists in which the hot path keeps moves.

use std::ops::Range;

use zrf_rules::Pos;

use super::action::Action;
use super::draft::Mover;
use crate::board::nth_bit;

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
    /// The template of the first key. It fills a word, so that a batch is copied as it was written.
    pub templates: usize,
}

impl Batch {
    #[inline(always)]
    pub fn template(&self, bit: u64) -> usize {
        self.templates + (self.keys & (bit - 1)).count_ones() as usize
    }

    #[inline(always)]
    fn handle(&self, bit: u64) -> Handle {
        Handle::template(self.template(bit))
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

/// One block, started on one position. Only the fast tier numbers blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    pub block: u32,
    pub start: Pos,
}

/// Code that has not been run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Runs {
    /// Those of a group of the tables: one for each key.
    Group(u32),
    /// That of a site, for each destination on a page.
    Aimed { site: Site, page: u16, may_repeat: bool },
    /// Those of a block, whole: one for each start on a page.
    Whole { block: u32, page: u16 },
}

/// Tickets that stand in for moves which a playout has not worked out. Each key has at least as many as it has moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tickets {
    pub mover: Mover,
    pub runs: Runs,
    pub keys: u64,
    pub each: u32,
}

impl Tickets {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.keys.count_ones() as usize * self.each as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveList {
    pub handles: Vec<Handle>,
    pub actions: Vec<Action>,
    /// Further moves, which have no handles until they are spelt out. No other move is the same as one of them.
    batches: Vec<Batch>,
    pub tickets: Vec<Tickets>,
    /// The handles that check or a ban may yet rule out.
    pub untested: Range<usize>,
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
        self.tickets.clear();
        self.untested = 0..0;
    }

    #[inline(always)]
    pub fn add_batch(&mut self, batch: Batch) {
        // Whether it is empty cannot be predicted, so that is not branched on.
        let length = self.batches.len() + usize::from(batch.chosen != 0);
        // A `push` would copy it through the stack, and wait there for its fields.
        self.batches.extend(std::iter::once_with(|| Batch { ..batch }));
        self.batches.truncate(length);
    }

    /// They join the last tickets if they differ from those only in their keys.
    pub fn add_tickets(&mut self, tickets: Tickets) {
        match self.tickets.last_mut() {
            Some(last)
                if (last.mover, last.runs, last.each) == (tickets.mover, tickets.runs, tickets.each)
                    && last.keys & tickets.keys == 0 =>
            {
                last.keys |= tickets.keys
            }
            _ => self.tickets.push(tickets),
        }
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
    pub fn remove(&mut self, index: usize) -> Option<Handle> {
        let Some(mut index) = index.checked_sub(self.len()) else {
            return Some(self.handles.swap_remove(index));
        };
        for batch in &mut self.batches {
            let size = batch.chosen.count_ones() as usize;
            if index < size {
                let bit = nth_bit(batch.chosen, index);
                batch.chosen ^= bit;
                return Some(batch.handle(bit));
            }
            index -= size;
        }
        None
    }

    /// Removes the tickets of the key that has a certain ticket, and returns them with its number among them.
    #[inline(always)]
    pub fn remove_tickets(&mut self, mut index: usize) -> Option<(Tickets, usize)> {
        for (place, tickets) in self.tickets.iter_mut().enumerate() {
            if index < tickets.count() {
                let each = tickets.each as usize;
                let (key, number) = if each == 1 { (index, 0) } else { (index / each, index % each) };
                let keys = nth_bit(tickets.keys, key);
                tickets.keys ^= keys;
                let drawn = Tickets { keys, ..*tickets };
                if tickets.keys == 0 {
                    self.tickets.swap_remove(place);
                }
                return Some((drawn, number));
            }
            index -= tickets.count();
        }
        None
    }

    /// Keeps those of the moves from `first` on that pass a test, which is given the list as well.
    #[inline(always)]
    pub fn retain_from<E>(
        &mut self,
        first: usize,
        mut is_kept: impl FnMut(&MoveList, Handle) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut kept = first;
        for index in first..self.len() {
            if is_kept(self, self.handles[index])? {
                self.handles[kept] = self.handles[index];
                kept += 1;
            }
        }
        self.handles.truncate(kept);
        Ok(())
    }

    /// Adds a move.
    pub fn push(&mut self, actions: impl IntoIterator<Item = Action>) {
        let first = self.actions.len();
        self.actions.extend(actions);
        self.seal(first);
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
