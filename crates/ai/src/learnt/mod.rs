//! What self-play adds to the evaluation: a network of one hidden layer, whose sums are kept up move by move.

mod file;
mod inputs;
mod symmetry;
mod trainer;
mod weights;

pub use self::trainer::{Sample, Trainer};
pub(crate) use self::weights::Lanes;
pub use self::weights::Weights;
