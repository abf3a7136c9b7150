//! Plays many games unattended, between any mix of chance, the computer and outside engines, and says
//! what they show.
//!
//! A [`Playtest`] gives [`Results`], which can be stored, merged, put into words and drawn as a page.
//! [`Learning`] trains the opponent by self-play, and [`Tuning`] measures piece values.

mod chance;
mod clock;
mod contender;
mod detail;
mod engines;
mod findings;
mod ladder;
mod learn;
mod opening;
mod playtest;
mod pool;
mod record;
mod referee;
mod report;
mod results;
mod run;
mod schedule;
mod sprt;
mod statistics;
mod tally;
mod tournament;
mod tune;
pub mod words;

pub use chance::dice;
pub use clock::TimeControl;
pub use contender::Contender;
pub use detail::{Detail, Outlines, Quote};
pub use findings::Finding;
pub use learn::{Learning, Round};
pub use playtest::{Ladder, Playtest};
pub use pool::{Harness, Notice};
pub use results::{Conditions, Results, Run, Rung};
pub use sprt::Sprt;
pub use statistics::{Estimate, Histogram};
pub use tally::{Ending, Forfeit, Score, Tally};
pub use tune::{Measure, Quantity, Tuned, Tuning};
