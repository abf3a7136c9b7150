//! Intervals and distributions. Every interval is for 95%.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Standard errors in half an interval.
pub(crate) const Z: f64 = 1.959_964;
/// A histogram keeps this many leading bits of each value, which bounds its size.
const EXACT_BITS: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn of_share(count: u64, total: u64) -> Estimate {
        Estimate::wilson(count as f64 / total.max(1) as f64, total as f64)
    }

    /// Wilson's interval, which stays honest for few games and for shares near 0 or 1.
    pub(crate) fn wilson(value: f64, trials: f64) -> Estimate {
        if trials == 0.0 {
            return Estimate { value, low: 0.0, high: 1.0 };
        }
        let pull = Z * Z / trials;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Estimate { value, low: (centre - reach).clamp(0.0, value), high: (centre + reach).clamp(value, 1.0) }
    }

    /// The difference in rating that a score stands for. It is infinite for a score of 0 or 1.
    pub fn elo(self) -> Estimate {
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        Estimate { value: elo(self.value), low: elo(self.low), high: elo(self.high) }
    }
}

pub(crate) fn score_of_elo(lead: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-lead / 400.0))
}

/// How often each value came up. Those from 1024 on are rounded down, by a fifth of a percent at most.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    pub(crate) fn count(&mut self, value: u64) {
        let dropped = (u64::BITS - value.leading_zeros()).saturating_sub(EXACT_BITS);
        *self.0.entry(value >> dropped << dropped).or_default() += 1;
    }

    pub(crate) fn add(&mut self, other: &Histogram) {
        other.entries().for_each(|(value, count)| *self.0.entry(value).or_default() += count);
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn mean(&self) -> f64 {
        self.entries().map(|(value, count)| value as f64 * count as f64).sum::<f64>()
            / self.total().max(1) as f64
    }

    /// The least value that this share of all do not exceed.
    pub fn quantile(&self, share: f64) -> u64 {
        let (wanted, mut seen) = (share * self.total() as f64, 0);
        let reached = self.entries().find(|&(_, count)| {
            seen += count;
            seen as f64 >= wanted
        });
        reached.map_or(0, |(value, _)| value)
    }
}

#[test]
fn intervals_are_those_of_the_textbooks() {
    let thousandths = |Estimate { low, high, .. }| [low, high].map(|bound: f64| (bound * 1000.0).round());
    assert_eq!(thousandths(Estimate::of_share(50, 100)), [404.0, 596.0]);
    assert_eq!(thousandths(Estimate::of_share(0, 10)), [0.0, 278.0]);
    assert_eq!(thousandths(Estimate::of_share(0, 0)), [0.0, 1000.0]);
    assert_eq!(Estimate::of_share(3, 4).elo().value.round(), 191.0);
}

#[test]
fn a_histogram_stays_small_and_close() {
    let mut histogram = Histogram::default();
    (1..=200_000).for_each(|value| histogram.count(value));
    assert!(histogram.entries().count() < 5_000);
    assert_eq!([0.0, 0.005, 0.5].map(|share| histogram.quantile(share)), [1, 1000, 99_968]);
}
