//! The repetition keys of a game so far, as a stack that can be searched at once.

const BUCKETS: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u64,
    /// The latest earlier entry of the same bucket, counted from 1.
    previous: u32,
    /// Of this key, up to and with this entry.
    occurrences: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct History {
    entries: Vec<Entry>,
    /// The latest entry of each bucket, counted from 1.
    latest: Box<[u32; BUCKETS]>,
}

impl Default for History {
    fn default() -> History {
        History { entries: Vec::new(), latest: Box::new([0; BUCKETS]) }
    }
}

impl History {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn occurrences(&self, key: u64) -> usize {
        let mut next = self.latest[key as usize % BUCKETS];
        while let Some(entry) = self.entries.get((next as usize).wrapping_sub(1)) {
            if entry.key == key {
                return entry.occurrences as usize;
            }
            next = entry.previous;
        }
        0
    }

    /// Returns how often the key has now occurred.
    #[inline(always)]
    pub fn push(&mut self, key: u64) -> usize {
        let occurrences = self.occurrences(key) + 1;
        let latest = &mut self.latest[key as usize % BUCKETS];
        self.entries.push(Entry { key, previous: *latest, occurrences: occurrences as u32 });
        *latest = self.entries.len() as u32;
        occurrences
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        while self.entries.len() > length
            && let Some(entry) = self.entries.pop()
        {
            self.latest[entry.key as usize % BUCKETS] = entry.previous;
        }
    }

    pub fn first_occurrence_of_last(&self) -> usize {
        let Some(last) = self.entries.last() else { return 0 };
        let mut index = self.entries.len() - 1;
        while (self.entries[index].key, self.entries[index].occurrences) != (last.key, 1) {
            index = self.entries[index].previous as usize - 1;
        }
        index
    }
}

#[test]
fn keys_of_one_bucket_are_counted_apart_and_forgotten_when_undone() {
    let (mut history, other) = (History::default(), 7 + BUCKETS as u64);
    assert_eq!([7, other, 7, other, 7].map(|key| history.push(key)), [1, 1, 2, 2, 3]);
    history.truncate(1);
    assert_eq!((history.occurrences(7), history.occurrences(other)), (1, 0));
}
