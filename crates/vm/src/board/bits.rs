//! Sets of positions as values, in whichever width a board needs.

use std::ops::{BitAnd, BitOr, Not};

use zrf_rules::{Id, Pos};

use super::pages::{bit_of, members, page_of};

/// A set of positions. A complement has bits past the end of the board, and so is only for masking.
pub trait Bits:
    Clone + PartialEq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// The empty set, on a board of so many pages of 64 positions.
    fn none(pages: usize) -> Self;

    fn pages(&self) -> usize;

    fn page(&self, page: usize) -> u64;

    fn add(&mut self, page: usize, bits: u64);

    /// Each member moved up by so many positions, or down for a negative number. One that would leave
    /// the set may be lost or may come round to its other end. Each page is then put through a function,
    /// so that it need not pass through memory first.
    fn shifted(&self, by: i32, then: impl Fn(usize, u64) -> u64) -> Self;

    #[inline(always)]
    fn load(pages: &[u64]) -> Self {
        Self::from_pages(pages.len(), |page| pages[page])
    }

    #[inline(always)]
    fn from_pages(pages: usize, mut bits: impl FnMut(usize) -> u64) -> Self {
        let mut set = Self::none(pages);
        for page in (0..set.pages()).filter(|&page| page == 0 || page < pages) {
            set.add(page, bits(page));
        }
        set
    }

    #[inline(always)]
    fn of(pages: usize, positions: impl IntoIterator<Item = Pos>) -> Self {
        let mut set = Self::none(pages);
        positions.into_iter().for_each(|pos| set.insert(pos));
        set
    }

    #[inline(always)]
    fn insert(&mut self, pos: Pos) {
        self.add(page_of(pos), bit_of(pos));
    }

    #[inline(always)]
    fn contains(&self, pos: Pos) -> bool {
        self.page(page_of(pos)) & bit_of(pos) != 0
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        (0..self.pages()).fold(0, |common, page| common | self.page(page) & other.page(page)) != 0
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        (0..self.pages()).map(|page| self.page(page).count_ones()).sum()
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = Pos> {
        (0..self.pages()).flat_map(|page| members(page, self.page(page)))
    }
}

macro_rules! bits_in {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            #[inline(always)]
            fn none(_: usize) -> Self {
                0
            }

            #[inline(always)]
            fn pages(&self) -> usize {
                size_of::<Self>() / 8
            }

            #[inline(always)]
            fn page(&self, page: usize) -> u64 {
                self.wrapping_shr(64 * page as u32) as u64
            }

            #[inline(always)]
            fn add(&mut self, page: usize, bits: u64) {
                *self |= Self::from(bits).wrapping_shl(64 * page as u32);
            }

            #[inline(always)]
            fn from_pages(pages: usize, mut bits: impl FnMut(usize) -> u64) -> Self {
                let low = Self::from(bits(0));
                if Self::BITS > 64 && pages > 1 { low | Self::from(bits(1)).wrapping_shl(64) } else { low }
            }

            #[inline(always)]
            fn members(&self) -> impl Iterator<Item = Pos> {
                let rests = std::iter::successors(Some(*self), |rest| Some(rest & rest.wrapping_sub(1)));
                rests.take_while(|&rest| rest != 0).map(|rest| Pos::new(rest.trailing_zeros() as usize))
            }

            #[inline(always)]
            fn shifted(&self, by: i32, then: impl Fn(usize, u64) -> u64) -> Self {
                let moved = self.rotate_left(by as u32);
                Self::from_pages(self.pages(), |page| then(page, moved.page(page)))
            }
        }
    )*};
}

bits_in!(u64, u128);

/// A set of more than two pages, in an array or in a vector.
#[derive(Clone, Debug, PartialEq)]
pub struct Wide<W = Vec<u64>>(W);

pub trait Words: AsRef<[u64]> + AsMut<[u64]> + Clone + PartialEq {
    fn zeroed(pages: usize) -> Self;
}

impl<const PAGES: usize> Words for [u64; PAGES] {
    #[inline(always)]
    fn zeroed(_: usize) -> Self {
        [0; PAGES]
    }
}

impl Words for Vec<u64> {
    fn zeroed(pages: usize) -> Self {
        vec![0; pages]
    }
}

impl<W: Words> Bits for Wide<W> {
    #[inline(always)]
    fn none(pages: usize) -> Self {
        Wide(W::zeroed(pages))
    }

    #[inline(always)]
    fn pages(&self) -> usize {
        self.0.as_ref().len()
    }

    #[inline(always)]
    fn page(&self, page: usize) -> u64 {
        self.0.as_ref().get(page).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn add(&mut self, page: usize, bits: u64) {
        self.0.as_mut()[page] |= bits;
    }

    #[inline(always)]
    fn shifted(&self, by: i32, then: impl Fn(usize, u64) -> u64) -> Self {
        let (pages, bits) = (by.div_euclid(64), by.rem_euclid(64));
        let moved = |pages: i32| {
            Self::from_pages(self.pages(), |page| {
                let high = (page as i32 - pages) as usize;
                then(page, self.page(high) << bits | self.page(high.wrapping_sub(1)) >> 1 >> (63 - bits))
            })
        };
        // Nearly all links span less than a page, and with a constant the loop is unrolled.
        match pages {
            0 => moved(0),
            -1 => moved(-1),
            _ => moved(pages),
        }
    }
}

impl<W: Words> BitAnd for Wide<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        self.0.as_mut().iter_mut().zip(other.0.as_ref()).for_each(|(own, other)| *own &= other);
        self
    }
}

impl<W: Words> BitOr for Wide<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        self.0.as_mut().iter_mut().zip(other.0.as_ref()).for_each(|(own, other)| *own |= other);
        self
    }
}

impl<W: Words> Not for Wide<W> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        self.0.as_mut().iter_mut().for_each(|page| *page = !*page);
        self
    }
}

#[test]
fn a_wide_set_shifts_across_pages() {
    for by in [-130, -64, -1, 0, 1, 63, 64, 150] {
        let moved = |by: i32| Wide::<Vec<u64>>::of(6, [130, 191, 192].map(|at| Pos::new((at + by) as usize)));
        assert_eq!(moved(0).shifted(by, |_, bits| bits), moved(by));
    }
}
