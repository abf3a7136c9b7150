//! What is known of positions that have been searched. Threads share it without locks: an entry is
//! stored XORed with its key, so one that was torn by two writers matches no position.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::scale::is_decisive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: i32,
    pub evaluation: i32,
    /// An index among the position's generated moves.
    pub best: Option<u32>,
    pub depth: i32,
    pub bound: Bound,
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

#[derive(Default)]
pub(super) struct Table {
    buckets: Vec<Bucket>,
    /// Counts searches, so that old entries give way.
    age: u8,
}

const NO_MOVE: u32 = 0xffff;
const AGES: u8 = 64;

impl Entry {
    /// Whether it settles a search with this window.
    #[inline(always)]
    pub fn decides(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::AtMost => self.score <= alpha,
            Bound::AtLeast => self.score >= beta,
            Bound::Exact => true,
        }
    }

    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.evaluation as u16) << 16
            | u64::from(self.best.map_or(NO_MOVE, |best| best.min(NO_MOVE))) << 32
            | u64::from(self.depth as u8) << 48
            | (self.bound as u64) << 56
            | u64::from(age) << 58
    }

    #[inline(always)]
    fn unpack(word: u64) -> Entry {
        Entry {
            score: (word as i16).into(),
            evaluation: ((word >> 16) as i16).into(),
            best: Some(u32::from((word >> 32) as u16)).filter(|&best| best != NO_MOVE),
            depth: ((word >> 48) as u8).into(),
            bound: [Bound::AtMost, Bound::AtMost, Bound::AtLeast, Bound::Exact][(word >> 56 & 3) as usize],
        }
    }
}

/// A win is scored by its distance from the root, and stored by its distance from the position.
#[inline(always)]
fn shifted(score: i32, plies: i32) -> i32 {
    if is_decisive(score) { score + plies * score.signum() } else { score }
}

impl Table {
    /// Begins a search. Clearing memory takes time, so the table grows only to what the search can fill.
    pub fn prepare(&mut self, nodes: u64, memory: usize) {
        let wanted = (nodes / 6).clamp(256, (memory / size_of::<Bucket>()).max(256) as u64) as usize;
        if wanted > 2 * self.buckets.len() {
            self.buckets = Vec::new();
            // With too little memory, a small table is better than none.
            let granted = if self.buckets.try_reserve_exact(wanted).is_ok() { wanted } else { 256 };
            self.buckets.resize_with(granted, Bucket::default);
        }
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        zrf_vm::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn find(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut words =
            self.bucket(key).0.iter().map(|[check, word]| (check.load(Relaxed), word.load(Relaxed)));
        let entry = Entry::unpack(words.find(|&(check, word)| check ^ word == key && word != 0)?.1);
        Some(Entry { score: shifted(entry.score, -(ply as i32)), ..entry })
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let worth = |[check, word]: &&[AtomicU64; 2]| {
            let word = word.load(Relaxed);
            let staleness = i32::from(self.age.wrapping_sub((word >> 58) as u8) % AGES);
            match check.load(Relaxed) ^ word == key {
                true => i32::MIN,
                false => Entry::unpack(word).depth - 4 * staleness - i32::from(word == 0),
            }
        };
        let Some([check, word]) = self.bucket(key).0.iter().min_by_key(worth) else { return };
        let old = word.load(Relaxed);
        if check.load(Relaxed) ^ old == key {
            let (is_fresh, old) = ((old >> 58) as u8 == self.age, Entry::unpack(old));
            if is_fresh && entry.bound != Bound::Exact && old.depth > entry.depth + 3 {
                return;
            }
            entry.best = entry.best.or(old.best);
        }
        let packed = Entry { score: shifted(entry.score, ply as i32), ..entry }.pack(self.age);
        check.store(key ^ packed, Relaxed);
        word.store(packed, Relaxed);
    }
}

#[test]
fn an_entry_comes_back_with_its_win_counted_from_the_new_root() {
    let mut table = Table::default();
    table.prepare(1000, 1 << 20);
    let entry = Entry {
        score: 7 - super::scale::WIN,
        evaluation: -40,
        best: Some(3),
        depth: 5,
        bound: Bound::AtLeast,
    };
    table.store(99, 4, entry);
    assert_eq!(table.find(99, 2), Some(Entry { score: entry.score - 2, ..entry }));
    assert_eq!(table.find(98, 2), None);
}
