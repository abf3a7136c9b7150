//! Solves puzzles and game problems. It works through the ordinary VM, and knows no game and no terminal.

mod count;
mod explored;
mod forced;
mod outright;
mod proof_numbers;
mod puzzle;
mod search;
mod solve;
mod symmetry;

pub use forced::Branch;
pub use outright::{Adviser, Values, solve_outright};
pub use search::{Limits, Progress, Reason};
pub use solve::{Problem, Solution, Status, Stipulation, solve};
