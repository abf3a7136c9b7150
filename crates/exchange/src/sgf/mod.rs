//! SGF, for games of stones such as Go and Hex.

mod points;
mod read;
mod write;

pub(crate) use self::points::{board_size, points, stone};
pub(crate) use self::read::read;
pub(crate) use self::write::write;
