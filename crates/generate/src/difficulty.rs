//! One scale of difficulty for all the puzzles.

use std::fmt;
use std::str::FromStr;

/// In tenths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difficulty(pub(crate) u32);

const HIGHEST_WANTED: f64 = 30.0;

impl Difficulty {
    /// log₂(`routes` / `stones`). It is worked out in integers, as `f64::log2` differs between machines.
    pub(crate) fn of_search(routes: u64, stones: usize) -> Difficulty {
        const POINT: u32 = 32;
        const PLACES: u32 = 20;
        let ratio = ((u128::from(routes) << POINT) / stones as u128).max(1 << POINT);
        let mut logarithm = ratio.ilog2() - POINT;
        let mut rest = ratio >> logarithm;
        // Squaring doubles the logarithm, which brings up its next binary place.
        for _ in 0..PLACES {
            rest = (rest * rest) >> POINT;
            let place = rest.ilog2() - POINT;
            rest >>= place;
            logarithm = 2 * logarithm + place;
        }
        Difficulty((10 * logarithm + (1 << (PLACES - 1))) >> PLACES)
    }

    pub fn points(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn grade(self) -> &'static str {
        match self.0 {
            0..50 => "easy",
            50..80 => "medium",
            80..100 => "hard",
            _ => "very hard",
        }
    }

    /// How far this is from `wanted`, in tenths. A little more than was wanted is as good.
    pub(crate) fn miss(self, wanted: Difficulty) -> u32 {
        const LEEWAY: u32 = 2;
        wanted.0.saturating_sub(self.0) + self.0.saturating_sub(wanted.0 + LEEWAY)
    }

    /// Whether this is what was asked for, or a shade more.
    pub fn meets(self, wanted: Difficulty) -> bool {
        self.miss(wanted) == 0
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl FromStr for Difficulty {
    type Err = String;

    fn from_str(text: &str) -> Result<Difficulty, String> {
        match (text, text.parse::<f64>()) {
            ("easy", _) => Ok(Difficulty(35)),
            ("medium", _) => Ok(Difficulty(65)),
            ("hard", _) => Ok(Difficulty(90)),
            (_, Ok(points @ 0.0..=HIGHEST_WANTED)) => Ok(Difficulty((points * 10.0).round() as u32)),
            _ => Err(format!("give a number from 0 to {HIGHEST_WANTED}, or easy, medium or hard")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Difficulty;

    #[test]
    fn the_integer_logarithm_agrees_with_floating_point() {
        for routes in (25..2_000_000_000).step_by(999_983).chain(25..5000) {
            let expected = (10.0 * (routes as f64 / 25.0).log2()).round() as u32;
            assert_eq!(Difficulty::of_search(routes, 25), Difficulty(expected), "{routes}");
        }
    }
}
