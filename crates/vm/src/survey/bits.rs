//! A set of positions in a fixed number of pages.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use zrf_rules::Pos;

use crate::sets::{bit_on, members};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits<const PAGES: usize>(pub(super) [u64; PAGES]);

impl<const PAGES: usize> Bits<PAGES> {
    pub const NONE: Self = Bits([0; PAGES]);

    #[inline(always)]
    pub fn only(pos: Pos) -> Self {
        Bits(from_fn(|page| bit_on(page, pos)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, page| any | page) == 0
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|page| page.count_ones()).sum()
    }

    #[inline(always)]
    pub fn members(self) -> impl DoubleEndedIterator<Item = Pos> {
        (0..PAGES).flat_map(move |page| members(page, self.0[page]))
    }

    /// Where shifts take the first two pages.
    #[inline(always)]
    pub fn shifted(self, shifts: &[(u32, u128)]) -> Self {
        let [low, high] = self.resized().0;
        let set = u128::from(high) << 64 | u128::from(low);
        let all =
            shifts.iter().fold(0, |all, &(distance, starts)| all | (set & starts).rotate_left(distance));
        Bits([all as u64, (all >> 64) as u64]).resized()
    }

    #[inline(always)]
    pub fn resized<const OTHER: usize>(&self) -> Bits<OTHER> {
        Bits(from_fn(|page| self.0.get(page).copied().unwrap_or(0)))
    }
}

impl<const PAGES: usize> Default for Bits<PAGES> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<const PAGES: usize> FromIterator<Pos> for Bits<PAGES> {
    fn from_iter<T: IntoIterator<Item = Pos>>(positions: T) -> Self {
        positions.into_iter().fold(Self::NONE, |set, pos| set | Self::only(pos))
    }
}

impl<const PAGES: usize> BitAnd for Bits<PAGES> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Bits(from_fn(|page| self.0[page] & other.0[page]))
    }
}

impl<const PAGES: usize> BitOr for Bits<PAGES> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Bits(from_fn(|page| self.0[page] | other.0[page]))
    }
}

/// It has bits past the board's end, and so is only for masking.
impl<const PAGES: usize> Not for Bits<PAGES> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Bits(from_fn(|page| !self.0[page]))
    }
}
