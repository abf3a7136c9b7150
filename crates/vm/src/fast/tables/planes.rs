//! What a table is indexed by: a few positions of one or two *planes*, which are the pages of the occupied, the
//! friendly or the enemy positions. A multiplication hashes them perfectly, as in magic bitboards.

use rustc_hash::FxHashMap;
use zrf_rules::Player;

use crate::board::{Shape, State, nth_bit};
use crate::fast::sets::basic_members;
use crate::ir::SetId;

/// Factors that are tried before the index gets another bit, which doubles the table.
const TRIES: usize = 150;

/// One page of a basic set of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Plane {
    pub cells: u8,
    pub page: u16,
}

/// All the planes of a position, as one side sees them. Those of a narrow board are worked out at once.
pub(crate) struct Planes {
    side: Player,
    narrow: [[u64; 8]; 2],
}

impl Planes {
    #[inline(always)]
    pub fn new<S: Shape>(state: &State, side: Player) -> Planes {
        let mut narrow = [[0; 8]; 2];
        for (page, planes) in narrow.iter_mut().enumerate().take(S::PAGES) {
            for (cells, plane) in planes.iter_mut().enumerate() {
                *plane = basic_members::<S>(state, side, SetId(cells as u32), page);
            }
        }
        Planes { side, narrow }
    }

    #[inline(always)]
    pub fn get<S: Shape>(&self, state: &State, Plane { cells, page }: Plane) -> u64 {
        if S::PAGES > 0 {
            return self.narrow[S::page(page.into()) % 2][usize::from(cells) % 8];
        }
        basic_members::<S>(state, self.side, SetId(cells.into()), page.into())
    }
}

/// Gives each subset of a mask an index of its own.
#[derive(Clone, Copy, Debug, Default)]
struct Hash {
    factor: u64,
    bits: u8,
}

/// The same for the subsets of two masks together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Magic {
    pub masks: [u64; 2],
    factors: [u64; 2],
    bits: [u8; 2],
}

impl Hash {
    /// With no bits, the subset is empty.
    #[inline(always)]
    fn index(self, subset: u64) -> usize {
        subset.wrapping_mul(self.factor).wrapping_shr(self.bits.wrapping_neg().into()) as usize
    }
}

/// In rising order.
fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0), move |&subset: &u64| {
        (subset != mask).then(|| subset.wrapping_sub(mask) & mask)
    })
}

impl Magic {
    #[inline(always)]
    pub fn index(&self, planes: [u64; 2]) -> usize {
        let part = |it: usize| {
            Hash { factor: self.factors[it], bits: self.bits[it] }.index(planes[it] & self.masks[it])
        };
        part(0) | part(1).wrapping_shl(self.bits[0].into())
    }

    pub fn size(&self) -> usize {
        1 << (self.bits[0] + self.bits[1])
    }

    /// The index of each subset. Bit `n` of a subset's place in this order stands for the `n`th bit of the masks.
    pub fn indexes(self) -> impl Iterator<Item = usize> {
        subsets(self.masks[1])
            .flat_map(move |high| subsets(self.masks[0]).map(move |low| self.index([low, high])))
    }
}

/// Finds magics. Masks that differ only by a shift share one search.
#[derive(Default)]
pub(super) struct Magics {
    known: FxHashMap<u64, Hash>,
    /// By index, the last try that used it.
    used: Vec<u32>,
    tries: u32,
    seed: u64,
}

impl Magics {
    pub fn of(&mut self, masks: [u64; 2], steps: &mut i64) -> Magic {
        let before = self.tries;
        let hashes = masks.map(|mask| {
            let lift = mask.leading_zeros() % 64;
            let found = self.known.get(&(mask << lift)).copied().unwrap_or_else(|| self.search(mask << lift));
            self.known.insert(mask << lift, found);
            Hash { factor: found.factor << lift, ..found }
        });
        *steps += i64::from(self.tries - before);
        Magic { masks, factors: hashes.map(|hash| hash.factor), bits: hashes.map(|hash| hash.bits) }
    }

    fn search(&mut self, mask: u64) -> Hash {
        let mut bits = mask.count_ones() as u8;
        loop {
            self.used.resize(self.used.len().max(1 << bits), 0);
            for _ in 0..TRIES {
                let hash = Hash { factor: self.guess(mask, !(u64::MAX >> bits)), bits };
                self.tries += 1;
                if subsets(mask)
                    .all(|it| std::mem::replace(&mut self.used[hash.index(it)], self.tries) != self.tries)
                {
                    return hash;
                }
            }
            bits += 1;
        }
    }

    /// A factor that moves each bit of a mask, from the highest down, onto one of the `top` bits that is still free.
    fn guess(&mut self, mut rest: u64, top: u64) -> u64 {
        let (mut factor, mut free) = (0, top);
        while rest != 0 {
            let highest = 63 - rest.leading_zeros();
            self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let places = if free >> highest == 0 { top } else { free } >> highest;
            // The highest place keeps a run of bits together.
            let nth = ((self.seed >> 33) as u32 % (2 * places.count_ones())).min(places.count_ones() - 1);
            let by = nth_bit(places, nth as usize).trailing_zeros();
            let landed = (rest << by) & free | 1 << (highest + by);
            (factor, free, rest) = (factor | 1 << by, free & !landed, rest & !(landed >> by));
        }
        factor
    }
}

#[test]
fn every_subset_gets_an_index_of_its_own() {
    let (mut magics, mut seed) = (Magics::default(), 1_u64);
    let mut random_mask = |most: usize| {
        let mut bit = || {
            seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
            1 << (seed >> 58)
        };
        (0..most).fold(0, |mask, _| mask | bit())
    };
    for first in (0..=8).cycle().take(2000) {
        let masks = [random_mask(first), random_mask(8 - first)];
        let magic = magics.of(masks, &mut 0);
        let indexes: std::collections::BTreeSet<_> = magic.indexes().collect();
        assert_eq!(indexes.len(), 1 << (masks[0].count_ones() + masks[1].count_ones()));
        assert!(magic.size() <= 16 * indexes.len() && indexes.last() < Some(&magic.size()), "{magic:?}");
    }
}
