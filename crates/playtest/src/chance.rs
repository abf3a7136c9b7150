//! Chance that a seed repeats.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Picks a number below a count.
pub(crate) type Dice<'a> = &'a mut dyn FnMut(usize) -> usize;

/// Picks a number below a count. Each seed has many independent streams, the same on every machine.
pub fn dice(seed: u64, stream: u64) -> impl FnMut(usize) -> usize {
    let base: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(stream));
    move |count| generator.random_range(0..count as u32) as usize
}

pub(crate) enum Purpose {
    Openings = 1,
    Ladder,
    Trial,
}

/// A seed whose streams have nothing to do with those of `seed`.
pub(crate) fn derived(seed: u64, purpose: Purpose) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ (purpose as u64).rotate_right(8)).random()
}

pub(crate) fn new_seed(dice: Dice) -> u64 {
    dice(u32::MAX as usize) as u64
}
