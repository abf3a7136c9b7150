//! Partial evaluation: runs a block for one side and one start, with nothing known of the board, to find its
//! *footprint*: the moves that it may make, what each needs of the position, and where it may take.
//!
//! A question about a fixed position splits a path in two, each with its [`Guard`]. Any other question goes both
//! ways and leaves the guards inexact. So code that cannot be worked out costs only the moves that depend on it.

mod explore;
mod guard;
mod path;
mod possible;
mod questions;
mod statements;

pub(crate) use explore::footprint;
pub(crate) use guard::{Guard, Question};
pub(crate) use path::Digests;
pub(crate) use possible::{Content, Footprint, Obstacle, PossibleMove, Stray};
