//! Solves puzzles and game problems. It works through the ordinary VM, and knows no game and no terminal.

mod count;
mod distance;
mod explored;
mod forced;
mod novelty;
mod puzzle;
mod routes;
mod search;
mod solve;

pub use forced::Branch;
pub use search::{Limits, Progress, Reason};
pub use solve::{Problem, Solution, Status, Stipulation, solve};
