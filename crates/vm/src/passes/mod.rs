//! The optimiser: a list of passes, any of which can be switched off with no change in any move.

mod all_starts;
mod hoist;
mod pipeline;
mod precondition;
mod scans;
mod sets;
mod simplify;
mod slice;
mod switch;
mod trips;

pub(crate) use pipeline::Optimiser;
pub use pipeline::{Pass, Passes};
