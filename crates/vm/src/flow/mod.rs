//! The rules of play that both tiers share: what a move does, which moves are legal, whose turn it
//! is and how the game ends.

mod apply;
mod attack;
mod chains;
mod duplicates;
mod elimination;
mod endings;
mod goals;
mod legal;
mod lone_drop;
mod passes;
mod perpetual;
mod rights;
mod turn;
mod walk;

pub(crate) use chains::{ChainSearch, piece_values};
pub(crate) use duplicates::Duplicates;
pub(crate) use endings::Endings;
pub use endings::{Cause, Outcome, Verdict};
pub(crate) use goals::{Facts, fits};
pub(crate) use legal::Found;
pub(crate) use lone_drop::LoneDrop;
