//! Counts the lines that solve a puzzle or a helpmate and repeat no position.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::{Result, Search};

/// A search, and what else can tell that no line from its position is a solution.
pub(crate) trait Scout<'a> {
    fn search(&mut self) -> &mut Search<'a>;

    fn rules_out(&mut self, turns: u32) -> Result<bool>;
}

/// By itself a search can tell nothing.
impl<'a> Scout<'a> for Search<'a> {
    fn search(&mut self) -> &mut Search<'a> {
        self
    }

    fn rules_out(&mut self, _: u32) -> Result<bool> {
        Ok(false)
    }
}

#[derive(Default)]
struct Counter {
    on_line: FxHashSet<u64>,
    /// By position and turns left. A count is kept only if no line from there came back on itself,
    /// and then it is the same however the position is reached.
    known: FxHashMap<(u64, Option<u32>), u64>,
}

/// With no bound on the solver's turns, lines of any length count. The count stops at `u64::MAX`.
pub(crate) fn count_lines<'a>(scout: &mut impl Scout<'a>, within: Option<u32>) -> Result<u64> {
    scout.search().progress.stage = "counting";
    Counter::default().lines(scout, within)
}

impl Counter {
    fn lines<'a>(&mut self, scout: &mut impl Scout<'a>, turns: Option<u32>) -> Result<u64> {
        let search = scout.search();
        if turns == Some(0) && search.begins_turn() || search.machine.goal_outcome().is_some() {
            return search.has_ended_well().map(u64::from);
        }
        if let Some(turns) = turns
            && scout.rules_out(turns)?
        {
            return Ok(0);
        }
        let search = scout.search();
        let (position, key) = (search.machine.state_key(), search.key());
        if self.on_line.contains(&position) {
            search.path_effects += 1;
            return Ok(0);
        }
        if let Some(&count) = self.known.get(&(key, turns)) {
            return Ok(count);
        }
        let (moves, path_effects) = (search.moves()?, search.path_effects);
        let mut count = if moves.is_empty() { u64::from(search.has_ended_well()?) } else { 0 };
        let later = turns.map(|turns| turns - u32::from(search.begins_turn()));
        self.on_line.insert(position);
        for index in 0..moves.len() {
            scout.search().play(&moves, index)?;
            count = count.saturating_add(self.lines(scout, later)?);
            scout.search().machine.undo();
        }
        self.on_line.remove(&position);
        let search = scout.search();
        let has_room = self.known.len() < search.capacity_for::<((u64, Option<u32>), u64)>();
        // With a bound, a line may end before it has come back, so only a count of 0 is safe to keep.
        if has_room
            && !moves.is_empty()
            && search.path_effects == path_effects
            && (turns.is_none() || count == 0)
        {
            self.known.insert((key, turns), count);
        }
        search.recycle(moves);
        Ok(count)
    }
}
