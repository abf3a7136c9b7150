//! The commands that answer and exit.

mod check;
mod generate;
mod info;
mod list;
mod playtest;
mod position;
mod solve;
mod source;

pub use check::check;
pub use generate::{GenerateArgs, generate};
pub use info::info;
pub use list::list;
pub use playtest::playtest;
pub use position::{moves, perft, replay, show};
pub use solve::{SolveArgs, solve};
pub use source::{disasm, expand};
