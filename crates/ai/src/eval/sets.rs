//! Sets of positions, on boards of up to 128.

use zrf_rules::{Id, Pos};

pub(super) fn set_of<'a>(positions: impl IntoIterator<Item = &'a Pos>) -> u128 {
    positions.into_iter().fold(0, |set, at| set | 1 << at.index())
}

#[inline(always)]
pub(super) fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}
