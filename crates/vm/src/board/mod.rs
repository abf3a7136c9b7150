//! The position: what stands where, as cells and as bit sets, and how any change to it is undone.

mod bits;
mod cell;
mod history;
mod layers;
mod outcome;
mod pages;
mod setup;
mod shape;
mod state;

pub use bits::{Bits, Wide};
pub use cell::Occupant;
pub(crate) use cell::{Cell, Change};
pub use outcome::{Cause, Outcome, Verdict};
pub(crate) use pages::{Folded, PositionSet, bit_of, bit_on, members, nth_bit, page_of, rank};
pub use setup::{Partial, Setup};
pub use shape::prefetch;
#[cfg(target_arch = "x86_64")]
pub(crate) use shape::x86::Bmi;
pub(crate) use shape::{General, Portable, Shape};
pub(crate) use state::{Checkpoint, PastTurn, State};
