//! Judges a position, by terms that are derived from the rules.

mod activity;
mod model;
mod patterns;
mod placement;
mod position;
mod runners;
mod score;
mod space;

pub(crate) use model::Model;
pub(crate) use position::Position;
pub use position::Terms;
