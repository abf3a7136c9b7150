//! Time controls.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use zrf_ai::Budget;

const LONGEST: Duration = Duration::from_secs(1_000_000);

/// Each player's time for the game, and what each of its turns adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// For outside engines, which cannot play without one.
    pub const USUAL: TimeControl =
        TimeControl { base: Duration::from_secs(10), increment: Duration::from_millis(100) };
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<TimeControl, Self::Err> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0s"));
        let read = |time| humantime::parse_duration(time).ok().filter(|time| *time <= LONGEST);
        match (read(base), read(increment)) {
            (Some(base), Some(increment)) if !base.is_zero() => Ok(TimeControl { base, increment }),
            _ => Err("a clock is a time for the game and one for each turn, as in `5s+50ms` or `2m`"),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [base, increment] = [self.base, self.increment].map(humantime::format_duration);
        write!(out, "{base}+{increment}")
    }
}

/// One player's time. It may be overdrawn by a grace, so that a busy machine decides no games.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    control: TimeControl,
    grace: Duration,
    until_flag: Duration,
}

impl Clock {
    pub fn new(control: TimeControl, grace: Duration) -> Clock {
        Clock { control, grace, until_flag: control.base + grace.min(LONGEST) }
    }

    /// What the player is told.
    pub fn left(self) -> Duration {
        self.until_flag.saturating_sub(self.grace)
    }

    pub fn until_flag(self) -> Duration {
        self.until_flag
    }

    /// The later steps of a chain get little.
    pub fn budget(self, in_chain: bool) -> Budget {
        match in_chain {
            true => Budget::of_clock(self.left() / 10, Duration::ZERO, None),
            false => Budget::of_clock(self.left(), self.control.increment, None),
        }
    }

    /// Returns whether there was that much. A turn earns its increment with its first step.
    #[must_use]
    pub fn spend(&mut self, time: Duration, in_chain: bool) -> bool {
        let earned = if in_chain { Duration::ZERO } else { self.control.increment };
        self.until_flag.checked_sub(time).map(|rest| self.until_flag = rest + earned).is_some()
    }
}

#[test]
fn the_grace_is_for_the_game_and_not_for_each_move() {
    let mut clock = Clock::new("1s+100ms".parse().unwrap(), Duration::from_millis(500));
    assert!(clock.spend(Duration::from_millis(1400), false));
    assert_eq!((clock.left(), clock.until_flag()), (Duration::ZERO, Duration::from_millis(200)));
    assert!(!clock.spend(Duration::from_millis(300), false));
}
