//! A search that can take turns with others.

use zrf_vm::Move;

use crate::search::{Result, Search};

/// What came of one turn of a search.
pub(super) enum Step {
    Going,
    Found(Vec<Move>),
    /// It has nothing more to try, which proves nothing.
    Spent,
    /// No solution is shorter than this one, or with none, than the best so far.
    Proved(Option<Vec<Move>>),
}

pub(super) trait Strategy: Send {
    /// Works until the search has seen `until` positions, for a solution of at most `within` turns.
    fn advance(&mut self, search: &mut Search, until: u64, within: u32) -> Result<Step>;
}
