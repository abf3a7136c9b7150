//! Where the positions of a board lie, for everything that draws one: as text, as a picture, or in a report.

mod layout;
mod plane;

pub use layout::{Layout, Place};
pub use plane::{Point, Rect};
