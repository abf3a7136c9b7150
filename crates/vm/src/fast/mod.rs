//! The fast tier: tables for all that partial evaluation could work out, and a register interpreter for the rest.
//!
//! | File | Job |
//! | --- | --- |
//! | `code/` | Bytecode: assembling it from the IR, and what it runs on |
//! | `sets/`, `reads` | Evaluating sets of positions, and noting what decided an answer |
//! | `tables/` | Groups, sweeps and threats, built from footprints |
//! | `goals` | Goals as tests of bit sets |
//! | `compile`, `compiled` | The whole of one game |
//! | `attacks`, `safety`, `giving_check` | Who could take a piece; which moves need no test for check; which cannot give it |
//! | `interpret`, `checks`, `runs`, `generate` | Finding moves |
//! | `reach` | What each piece attacks, and whether the last move matters |

mod attacks;
mod checks;
mod code;
mod compile;
mod compiled;
mod executor;
mod generate;
mod giving_check;
mod goals;
mod interpret;
mod reach;
mod reads;
mod runs;
mod safety;
mod sets;
mod tables;

pub(crate) use compile::compile;
pub(crate) use compiled::{Cache, Compiled, Fast};
pub(crate) use giving_check::possible_checks;
pub(crate) use interpret::assume_invariants;
pub use reach::Reach;
pub(crate) use reach::{attackers, last_move_matters, reaches};
pub use tables::Way;
