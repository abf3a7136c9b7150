//! The sequential probability ratio test, which plays no more games than a question needs.

use std::str::FromStr;

use crate::statistics::score_of_elo;
use crate::tally::Score;

/// The log of the odds at which it decides, with either error allowed in 5% of tests.
const BOUND: f64 = 2.944;

/// Whether a player's lead in Elo is `high` rather than `low`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub low: f64,
    pub high: f64,
}

impl Sprt {
    /// The log of the likelihood ratio, by the normal approximation. One more win and loss are imagined, lest a
    /// few like results be taken for certainty.
    pub fn evidence(self, score: Score) -> f64 {
        let (wins, halves, games) =
            (score.wins as f64 + 1.0, (score.draws + score.stopped) as f64, score.games() as f64 + 2.0);
        let mean = (wins + halves / 2.0) / games;
        let variance = (wins + halves / 4.0) / games - mean * mean;
        let [low, high] = [self.low, self.high].map(score_of_elo);
        games * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    pub fn verdict(self, score: Score) -> Option<bool> {
        let evidence = self.evidence(score);
        (evidence.abs() >= BOUND).then_some(evidence > 0.0)
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sprt, Self::Err> {
        let read = || {
            let (low, high) = text.split_once(',')?;
            Some(Sprt { low: low.trim().parse().ok()?, high: high.trim().parse().ok()? })
        };
        read()
            .filter(|it| -1000.0 <= it.low && it.low < it.high && it.high <= 1000.0)
            .ok_or("give two leads in Elo, the lower first, as in `0,20`")
    }
}

#[test]
fn it_errs_about_as_seldom_as_it_promises() {
    let sprt = Sprt { low: 0.0, high: 50.0 };
    let passes = |lead: f64| {
        let passed = (0..400).filter(|&seed| {
            let (mut dice, mut score) = (crate::dice(seed, 0), Score::default());
            while sprt.verdict(score).is_none() {
                *if (dice(10_000) as f64) < 10_000.0 * score_of_elo(lead) {
                    &mut score.wins
                } else {
                    &mut score.losses
                } += 1;
            }
            sprt.verdict(score) == Some(true)
        });
        passed.count()
    };
    assert!(
        (5..=32).contains(&passes(0.0)) && (368..=395).contains(&passes(50.0)),
        "{} {}",
        passes(0.0),
        passes(50.0)
    );
}
