//! Compiles [`Rules`](zrf_rules::Rules) to bytecode and runs it: positions, legal moves, play and
//! undo, results.
//!
//! There is one meaning and two tiers. `plain` interprets any block. `specialised` is derived from
//! the same bytecode and only ever finds the same moves sooner. `flow` holds what both share: turns,
//! the filters on moves, and goals.

mod cell;
mod fault;
mod flow;
mod history;
pub mod inspect;
pub mod limits;
mod list;
mod listing;
mod machine;
mod moves;
mod plain;
mod program;
mod runner;
mod sets;
mod setup;
mod shape;
mod specialised;
mod state;
mod survey;
mod treatment;

pub use cell::Occupant;
pub use fault::Fault;
pub use flow::{Cause, Outcome, Verdict};
pub use machine::{Machine, Moves, Playout};
pub use moves::{Action, Move, victims};
pub use program::{Program, Tier};
pub use setup::{Partial, Setup};
pub use shape::prefetch;
pub use specialised::Reach;
pub use treatment::{Treatment, Way};
