//! Shares, intervals and ratings as they stand in sentences.

use crate::Estimate;

/// What is rare is not rounded to never, nor its opposite to always.
pub fn percent(share: f64) -> String {
    match format!("{:.1}%", 100.0 * share) {
        text if text == "0.0%" && share > 0.0 => "<0.1%".to_owned(),
        text if text == "100.0%" && share < 1.0 => ">99.9%".to_owned(),
        text => text,
    }
}

/// The interval of a share, in percent.
pub fn interval(Estimate { low, high, .. }: Estimate) -> String {
    format!("{:.1} to {:.1}", 100.0 * low, 100.0 * high)
}

pub fn share(estimate: Estimate) -> String {
    format!("{} ({})", percent(estimate.value), interval(estimate))
}

/// The difference in rating that a score stands for.
pub fn elo(score: Estimate) -> String {
    let Estimate { value, low, high } = score.elo();
    match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("{value:+.0} Elo ({low:+.0} to {high:+.0})"),
        (true, false) => format!("{low:+.0} Elo or more"),
        (false, true) => format!("{high:+.0} Elo or less"),
        (false, false) => "no rating".to_owned(),
    }
}
