//! Solves puzzles and game problems through the ordinary VM. It knows no game and no terminal.

mod count;
mod distance;
mod explored;
mod forced;
mod novelty;
mod puzzle;
mod routes;
mod search;
mod solve;

pub use search::{Limits, Progress, Reason};
pub use solve::{Branch, Kind, Problem, Solution, Status, solve};
