//! The time control, as the interface states it.

use std::time::Duration;

use zrf_ai::Budget;

pub struct Clock {
    /// The moves after which the clock is refilled, or 0.
    period: u32,
    base: Duration,
    increment: Duration,
    per_move: Option<Duration>,
    left: Duration,
    pub depth: Option<u32>,
}

impl Default for Clock {
    /// XBoard's own: 40 moves in 5 minutes.
    fn default() -> Clock {
        let base = Duration::from_secs(300);
        Clock { period: 40, base, increment: Duration::ZERO, per_move: None, left: base, depth: None }
    }
}

/// A clock that has run out may be stated as negative.
fn duration(text: &str, unit: f64) -> Option<Duration> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(Duration::from_secs_f64((number * unit).clamp(0.0, 1e9)))
}

impl Clock {
    pub fn reset(&mut self) {
        (self.left, self.depth) = (self.base, None);
    }

    /// `level MOVES MINUTES[:SECONDS] INCREMENT`.
    pub fn set_level(&mut self, arguments: &str) -> Option<()> {
        let [period, base, increment] = arguments.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        // Later versions of the protocol may add to the time after a sign.
        let base = base.split(|letter: char| !letter.is_ascii_digit() && !":.".contains(letter)).next()?;
        let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
        let base = duration(minutes, 60.0)? + duration(seconds, 1.0)?;
        *self = Clock {
            period: period.parse().ok()?,
            base,
            increment: duration(increment, 1.0)?,
            per_move: None,
            left: base,
            depth: self.depth,
        };
        Some(())
    }

    pub fn set_per_move(&mut self, seconds: &str) -> Option<()> {
        self.per_move = Some(duration(seconds, 1.0)?);
        Some(())
    }

    pub fn set_left(&mut self, centiseconds: &str) -> Option<()> {
        self.left = duration(centiseconds, 0.01)?;
        Some(())
    }

    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }

    /// For the engine's move in this round, counted from 1. The steps of a chain share a turn's time.
    pub fn budget(&self, round: usize, in_chain: bool) -> Budget {
        let to_go =
            (self.period > 0).then(|| self.period - (round.saturating_sub(1) % self.period as usize) as u32);
        let budget = match self.per_move {
            Some(time) => Budget::of_time(time.mul_f32(if in_chain { 0.01 } else { 0.92 })),
            None if in_chain => Budget::of_clock(self.left / 10, Duration::ZERO, None),
            None => Budget::of_clock(self.left, self.increment, to_go),
        };
        Budget { depth: self.depth, ..budget }
    }
}
