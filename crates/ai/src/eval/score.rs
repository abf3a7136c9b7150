//! A worth that differs between a full board and an emptied one.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

/// The phase of a game whose pieces are all still there. It falls to 0.
pub(super) const OPENING: i32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Score<T = i32> {
    pub early: T,
    pub late: T,
}

/// A score that is still being worked out.
pub(super) type Estimate = Score<f32>;

pub(super) const fn score<T>(early: T, late: T) -> Score<T> {
    Score { early, late }
}

impl Estimate {
    pub fn flat(value: f32) -> Estimate {
        score(value, value)
    }

    pub fn rounded(self) -> Score {
        let round = |value: f32| value.round().clamp(-20_000.0, 20_000.0) as i32;
        score(round(self.early), round(self.late))
    }
}

impl Score {
    #[inline(always)]
    pub fn at(self, phase: i32) -> i32 {
        ((i64::from(self.early) * i64::from(phase) + i64::from(self.late) * i64::from(OPENING - phase))
            / i64::from(OPENING)) as i32
    }
}

impl<T: Add<Output = T>> Add for Score<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        score(self.early + other.early, self.late + other.late)
    }
}

impl<T: Sub<Output = T>> Sub for Score<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        score(self.early - other.early, self.late - other.late)
    }
}

impl<T: Mul<Output = T> + Copy> Mul<T> for Score<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        score(self.early * factor, self.late * factor)
    }
}

impl<T: Add<Output = T> + Copy> AddAssign for Score<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Sub<Output = T> + Copy> SubAssign for Score<T> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
