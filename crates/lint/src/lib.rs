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
mod dry_run;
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

use zrf_rules::{Rules, Written};
use zrf_syntax::SourceMap;

pub use crate::check::{Checked, Finding, Options, check, check_watched};
pub use crate::lint::Lint;

/// What the lints look at.
#[derive(Clone, Copy)]
struct Variant<'a> {
    rules: &'a Rules,
    written: &'a Written,
    sources: &'a SourceMap,
}

impl Variant<'_> {
    /// A menu is not played, and a plug-in may hold any part of the rules.
    fn is_whole_game(self) -> bool {
        !self.rules.options.selection_screen && self.rules.about.engine.is_none()
    }
}
