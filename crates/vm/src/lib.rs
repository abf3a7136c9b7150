//! Runs [`Rules`](zrf_rules::Rules): positions, legal moves, play and undo, results.
//!
//! There is one meaning and two tiers. The modules are layers, each of which imports only those above it:
//!
//! | Module | Job |
//! | --- | --- |
//! | `board`, `moves` | Positions and moves as data |
//! | `execute` | What an executor is, and what both share |
//! | `plain` | The reference executor, which walks the rules as they were read |
//! | `ir`, `dataflow`, `passes` | The optimiser |
//! | `fast` | The executor of tables and bytecode, which only ever finds the same moves sooner |
//! | `play` | Turns, legality and results, for either executor |
//! | `program`, `machine`, `inspect` | What other crates see |

mod board;
mod dataflow;
mod execute;
mod fast;
mod fault;
pub mod inspect;
mod ir;
pub mod limits;
mod listing;
mod machine;
mod moves;
mod passes;
mod plain;
mod play;
mod program;

pub use board::{Bits, Cause, Occupant, Outcome, Partial, Setup, Verdict, Wide, prefetch};
pub use fast::{Reach, Way};
pub use fault::Fault;
pub use listing::Treatment;
pub use machine::{Machine, Moves};
pub use moves::{Action, Move, MoveId, Offer, Origin, Word, takes, victims};
pub use passes::{Pass, Passes};
pub use play::playout::{Playout, TurnCount};
pub use program::{Program, Tier};
