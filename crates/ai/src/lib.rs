//! The computer opponent. It works through the ordinary VM, and knows no game and no terminal.

mod adviser;
mod alpha_beta;
mod budget;
mod eval;
mod hidden;
mod kinds;
mod knowledge;
mod learnt;
mod mcts;
mod opponent;
mod random;
mod review;
mod settings;
mod study;
mod task;
mod thought;

pub use adviser::Adviser;
pub use budget::Budget;
pub use eval::Terms;
pub use knowledge::Knowledge;
pub use opponent::Opponent;
pub use settings::{Feature, Level, Settings};
pub use thought::{Judgement, Thought};

pub use learnt::{Sample, Trainer, Weights};
use random::Generator;
pub use review::{Mark, Review};
