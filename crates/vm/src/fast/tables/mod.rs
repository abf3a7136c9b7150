//! Tables of moves, built from the footprints of blocks.

mod build;
mod data;
mod groups;
mod planes;
mod sweeps;
mod terms;
mod threats;

pub(super) use build::{Builder, Outline};
pub use data::Way;
pub(super) use data::{Check, Content, Group, List, Nature, Plan, Side, Sweep, Tables, Treatment};
pub(super) use planes::{Plane, Planes};
pub(super) use terms::is_benign;
pub(super) use threats::Threat;
