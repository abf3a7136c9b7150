//! Sets of positions as bits, in *pages* of 64.

use zrf_rules::{Id, Pos};

#[inline(always)]
pub(crate) fn page_of(pos: Pos) -> usize {
    pos.index() / 64
}

#[inline(always)]
pub(crate) fn bit_of(pos: Pos) -> u64 {
    1 << (pos.index() % 64)
}

/// The position's bit if it lies on that page.
#[inline(always)]
pub(crate) fn bit_on(page: usize, pos: Pos) -> u64 {
    if page_of(pos) == page { bit_of(pos) } else { 0 }
}

/// How many members of `set` come before `pos`, which is on the same page.
#[inline(always)]
pub(crate) fn rank(set: u64, pos: Pos) -> usize {
    (set & (bit_of(pos) - 1)).count_ones() as usize
}

/// The members of one page, in order.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    first: usize,
    bits: u64,
}

#[inline(always)]
pub(crate) fn members(page: usize, bits: u64) -> Members {
    Members { first: page * 64, bits }
}

impl Iterator for Members {
    type Item = Pos;

    #[inline(always)]
    fn next(&mut self) -> Option<Pos> {
        if self.bits == 0 {
            return None;
        }
        let pos = Pos::new(self.first + self.bits.trailing_zeros() as usize);
        self.bits &= self.bits - 1;
        Some(pos)
    }
}

/// A set that never changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct PositionSet(Vec<u64>);

impl PositionSet {
    #[inline(always)]
    pub fn contains(&self, pos: Pos) -> bool {
        self.0.get(page_of(pos)).is_some_and(|page| page & bit_of(pos) != 0)
    }
}

impl FromIterator<Pos> for PositionSet {
    fn from_iter<T: IntoIterator<Item = Pos>>(positions: T) -> Self {
        let mut pages = Vec::new();
        for pos in positions {
            pages.resize(pages.len().max(page_of(pos) + 1), 0);
            pages[page_of(pos)] |= bit_of(pos);
        }
        PositionSet(pages)
    }
}

impl DoubleEndedIterator for Members {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Pos> {
        let highest = self.bits.checked_ilog2()?;
        self.bits ^= 1 << highest;
        Some(Pos::new(self.first + highest as usize))
    }
}
