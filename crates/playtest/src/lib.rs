//! Plays many games unattended, between any mix of chance, the computer and outside engines, and says
//! what they show.

mod chance;
mod clock;
mod contender;
mod opening;
mod playtest;
mod pool;
mod referee;
mod statistics;
mod tally;
mod xboard;

pub use chance::dice;
pub use clock::TimeControl;
pub use contender::Contender;
pub use playtest::Playtest;
pub use pool::{Harness, Notice};
pub use statistics::{Estimate, Histogram};
pub use tally::{Ending, Forfeit, Score, Tally};
