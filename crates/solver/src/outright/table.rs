//! What is known of the values of positions, in eight bytes each.

use super::value::Value;

const WORK_BITS: u32 = 6;
/// The bits of an entry that are not part of its key.
const LOW: u64 = (1 << (WORK_BITS + 4)) - 1;

/// Of each pair of entries, one keeps what took most work and the other the latest.
pub(super) struct Table {
    pairs: Vec<[u64; 2]>,
    most_pairs: usize,
    stored: usize,
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        let most_pairs = (bytes / size_of::<[u64; 2]>()).max(1);
        Table { pairs: vec![[0; 2]; most_pairs.min(1 << 16)], most_pairs, stored: 0 }
    }

    /// The index comes from the low bits, which the entry does not keep.
    fn index(&self, key: u64) -> usize {
        ((u128::from(key.reverse_bits()) * self.pairs.len() as u128) >> 64) as usize
    }

    pub fn prefetch(&self, key: u64) {
        zrf_vm::prefetch(&self.pairs[self.index(key)]);
    }

    /// The least and the most that the value can be.
    pub fn bounds(&self, key: u64) -> [Value; 2] {
        let entry =
            self.pairs[self.index(key)].into_iter().find(|&entry| entry != 0 && entry & !LOW == key & !LOW);
        entry.map_or([0, 2], |entry| [entry & 3, entry >> 2 & 3].map(|bound| bound as Value))
    }

    pub fn store(&mut self, key: u64, [least, most]: [Value; 2], positions: u64) {
        self.stored += 1;
        // Taking memory takes time, so it begins small, and starts afresh when it outgrows that.
        if self.stored > self.pairs.len() && self.pairs.len() < self.most_pairs {
            let count = self.most_pairs.min(32 * std::mem::take(&mut self.pairs).len());
            self.pairs = vec![[0; 2]; count];
        }
        let (index, work) = (self.index(key), u64::from((positions + 2).ilog2()));
        let (entry, pair) =
            (key & !LOW | work << 4 | u64::from(most) << 2 | u64::from(least), &mut self.pairs[index]);
        let takes_first = pair[0] & !LOW == key & !LOW || work >= (pair[0] & LOW) >> 4;
        pair[usize::from(!takes_first)] = entry;
    }
}
