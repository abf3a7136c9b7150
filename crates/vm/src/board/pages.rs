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

/// The bit of `set` that has `index` others below it. It is found without a branch, and without PDEP, which some
/// processors run very slowly.
#[inline(always)]
pub(crate) fn nth_bit(set: u64, index: usize) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const TOPS: u64 = ONES << 7;
    // How many of eight running totals, a byte each, are no more than a number.
    let reached = |totals: u64, number: u64| {
        (((((number * ONES) | TOPS) - totals) & TOPS) >> 7).wrapping_mul(ONES) >> 56
    };
    let pairs = set - (set >> 1 & (0x55 * ONES));
    let nibbles = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
    let by_byte = ((nibbles + (nibbles >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let first = 8 * reached(by_byte, index as u64) % 64;
    let spread = (((set >> first & 0xff) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES;
    let by_bit = (spread >> 7 & ONES).wrapping_mul(ONES);
    1 << ((first + reached(by_bit, index as u64 - (by_byte << 8 >> first & 0xff))) % 64)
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
        self.page(page_of(pos)) & bit_of(pos) != 0
    }

    #[inline(always)]
    pub fn page(&self, page: usize) -> u64 {
        self.0.get(page).copied().unwrap_or(0)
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

/// Positions with all the pages folded onto two words. On a board of more pages it errs towards containing them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Folded([u64; 2]);

impl Folded {
    pub const ALL: Folded = Folded([u64::MAX; 2]);

    #[inline(always)]
    pub fn page(self, page: usize) -> u64 {
        self.0[page % 2]
    }

    #[inline(always)]
    pub fn add(&mut self, page: usize, bits: u64) {
        self.0[page % 2] |= bits;
    }

    #[inline(always)]
    pub fn insert(&mut self, pos: Pos) {
        self.add(page_of(pos), bit_of(pos));
    }

    #[inline(always)]
    pub fn contains(self, pos: Pos) -> bool {
        self.page(page_of(pos)) & bit_of(pos) != 0
    }

    #[inline(always)]
    pub fn meets(self, other: Folded) -> bool {
        self.0[0] & other.0[0] | self.0[1] & other.0[1] != 0
    }
}

#[test]
fn the_nth_bit_is_the_nth_member() {
    for set in [1, 1 << 63, u64::MAX, 0x8000_0100_00ff_0012, 0x0123_4567_89ab_cdef] {
        for (index, member) in members(0, set).enumerate() {
            assert_eq!(nth_bit(set, index), bit_of(member));
        }
    }
}
