//! Finds what is wrong with a rules file: its errors, and likely mistakes in rules that load. Some of
//! those show in the text, and some in a few random games. [`check`] is the way in.
//!
//! One macro serves many calls, and one piece many variants, and what is idle in one may be needed in
//! the next. So a lint gathers *evidence* about each stretch of text from the whole file, and most
//! speak only if nothing has cleared it.

mod allow;
mod blocks;
mod board;
mod check;
mod drops;
mod effort;
mod endings;
mod evidence;
mod lint;
mod macros;
mod move_types;
mod names;
mod play;
mod sections;
mod tree;

pub use crate::check::{Checked, Options, check, check_watched};
pub use crate::lint::Finding;
pub use crate::lint::Lint;
use crate::tree::Variant;
