//! What can be known of code before it runs.
//!
//! `engine` runs any forward analysis: `cursor` and `footprint` only say what a statement does to their facts.
//! `liveness` goes backwards, and `bound` counts.

mod bound;
pub(crate) mod cursor;
mod engine;
pub(crate) mod footprint;
pub(crate) mod liveness;

pub(crate) use bound::{Bound, walks};
