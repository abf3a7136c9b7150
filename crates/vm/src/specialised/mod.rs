//! The specialised tier, derived from the bytecode alone:
//!
//! 1. `evaluate` runs each block for one side, type and start, leaving a `graph` of ready-made moves behind
//!    tests of fixed positions. `net` walks those graphs, and `quick` speeds up the code that has none.
//! 2. `guards` and `groups` fuse those tests into masks and tables, and `sweeps` into shifts of the
//!    whole board.
//! 3. `threats` turns the same data round, to say who could take on a position. `footprint` says as
//!    much as it can of code that has no ready-made moves.
//! 4. `safety` uses that to skip the tests for check that cannot fail.
//! 5. `generate` counts moves without building them, and `goal_watch` tests only the goals that a
//!    turn has touched. With `lots`, a playout runs only the code that it draws.

mod build;
mod conditions;
mod evaluate;
mod footprint;
mod gates;
mod generate;
mod goal_masks;
mod goal_watch;
mod graph;
mod groups;
mod guards;
mod leftovers;
mod lots;
mod net;
mod quick;
mod reach;
mod residual;
mod safety;
mod sweeps;
mod tables;
mod threats;
mod types;

pub(crate) use evaluate::Refusal;
pub(crate) use goal_watch::{GoalWatch, Met};
pub(crate) use lots::Urn;
pub use reach::Reach;
pub(crate) use residual::{Means, Obstacle, moves_only_own_piece};
pub(crate) use safety::Safety;
pub(crate) use tables::{Coverage, Tables};
pub(crate) use types::Types;
