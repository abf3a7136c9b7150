//! The computer opponent, and the solver of puzzles and game problems. Both work through the ordinary
//! VM, and know no game and no terminal.

mod alpha_beta;
mod budget;
mod count;
mod distance;
mod eval;
mod explored;
mod forced;
mod kinds;
mod mcts;
mod novelty;
mod opponent;
mod puzzle;
mod routes;
mod search;
mod settings;
mod solve;
mod steps;
mod study;
mod thought;

pub use budget::Budget;
pub use eval::Terms;
pub use opponent::Opponent;
pub use search::{Limits, Progress, Reason};
pub use settings::{Feature, Level, Settings};
pub use solve::{Branch, Kind, Problem, Solution, Status, solve};
pub use study::Knowledge;
pub use thought::{Judgement, Thought};

/// Gives the same numbers on every machine and in every release.
type Generator = rand_xoshiro::Xoshiro256PlusPlus;
