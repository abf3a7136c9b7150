//! Whether a position has something that none of its kind has had before.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use zrf_vm::Setup;

pub(crate) struct Novelty {
    start: Setup,
    seen: FxHashSet<u64>,
    capacity: usize,
}

impl Novelty {
    pub fn new(start: Setup, capacity: usize) -> Novelty {
        Novelty { start, seen: FxHashSet::default(), capacity }
    }

    /// Whether a move has brought two pieces to places where they have not yet stood together, in any
    /// position with this estimate. Pieces that are where they began are passed over.
    pub fn is_new(&mut self, before: &Setup, after: &Setup, estimate: u32) -> bool {
        let known = self.seen.len();
        let displaced: Vec<_> =
            after.pieces().filter(|&(at, piece)| self.start.at(at) != Some(piece)).collect();
        for arrived in
            after.pieces().filter(|&(at, piece)| known < self.capacity && before.at(at) != Some(piece))
        {
            self.seen
                .extend(displaced.iter().map(|other| FxBuildHasher.hash_one((estimate, arrived, other))));
        }
        self.seen.len() > known
    }
}
