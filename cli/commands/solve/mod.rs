//! `zrf solve`.

mod outright;
mod problem;

pub use self::problem::{SolveArgs, SolveOptions, solve, solve_game};
