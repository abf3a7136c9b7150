//! What is known of the values of positions, in eight bytes each. Threads share it without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::value::{LOSS, Value, WIN};

const WORK_BITS: u32 = 6;
/// The bits of a word that are not part of its key.
const LOW: u64 = (1 << (WORK_BITS + 4)) - 1;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub least: Value,
    pub most: Value,
    /// About how many positions have been searched from there.
    pub work: u64,
}

impl Entry {
    /// Whether the value is at least `wanted`, if that is known.
    pub fn reaches(self, wanted: Value) -> Option<bool> {
        (self.least >= wanted || self.most < wanted).then_some(self.least >= wanted)
    }

    /// Adds the knowledge of whether the value reaches `wanted`.
    pub fn narrowed(self, wanted: Value, reaches: bool) -> Entry {
        if reaches { Entry { least: wanted, ..self } } else { Entry { most: wanted - 1, ..self } }
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

/// In a full bucket, the entry that took least work gives way.
pub(super) struct Table(Vec<Bucket>);

impl Table {
    pub fn new(bytes: usize) -> Table {
        Table(std::iter::repeat_with(Bucket::default).take((bytes / size_of::<Bucket>()).max(1)).collect())
    }

    /// It is chosen by the low bits, which the word does not keep.
    fn bucket(&self, key: u64) -> &[AtomicU64; 4] {
        &self.0[((u128::from(key.swap_bytes()) * self.0.len() as u128) >> 64) as usize].0
    }

    pub fn prefetch(&self, key: u64) {
        zrf_vm::prefetch(self.bucket(key));
    }

    pub fn find(&self, key: u64) -> Entry {
        let mut words = self.bucket(key).iter().map(|word| word.load(Relaxed));
        match words.find(|&word| word != 0 && word & !LOW == key & !LOW) {
            Some(word) => Entry {
                least: word as Value & 3,
                most: word as Value >> 2 & 3,
                work: 1 << ((word & LOW) >> 4),
            },
            None => Entry { least: LOSS, most: WIN, work: 0 },
        }
    }

    pub fn store(&self, key: u64, Entry { least, most, work }: Entry) {
        let worth = |word: &&AtomicU64| {
            Some(word.load(Relaxed)).filter(|word| word & !LOW != key & !LOW).map(|word| word & LOW)
        };
        if let Some(word) = self.bucket(key).iter().min_by_key(worth) {
            let work = u64::from((work + 2).ilog2());
            word.store(key & !LOW | work << 4 | u64::from(most) << 2 | u64::from(least), Relaxed);
        }
    }
}
