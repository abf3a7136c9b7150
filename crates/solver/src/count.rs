//! Counts the lines that solve a puzzle or a helpmate and repeat no position.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::{Result, Search};

struct Counter<'s, 'a> {
    search: &'s mut Search<'a>,
    on_line: FxHashSet<u64>,
    /// By position and turns left. A count is kept only if no line from there came back on itself,
    /// and then it is the same however the position is reached.
    known: FxHashMap<(u64, Option<u32>), u64>,
    is_hopeless: &'s dyn Fn(u64, u32) -> bool,
}

impl Search<'_> {
    /// With no bound on the solver's turns, lines of any length count. The count stops at `u64::MAX`.
    /// `is_hopeless` says of a key and a number of turns that no line from there is a solution.
    pub fn count_lines(
        &mut self,
        within: Option<u32>,
        is_hopeless: &dyn Fn(u64, u32) -> bool,
    ) -> Result<u64> {
        Counter { search: self, is_hopeless, on_line: FxHashSet::default(), known: FxHashMap::default() }
            .lines(within)
    }
}

impl Counter<'_, '_> {
    fn lines(&mut self, turns: Option<u32>) -> Result<u64> {
        let is_out_of_turns = turns == Some(0) && self.search.begins_turn();
        if is_out_of_turns || self.search.machine.goal_outcome().is_some() {
            return self.search.has_ended_well().map(u64::from);
        }
        let (position, key) = (self.search.machine.state_key(), self.search.key());
        if turns.is_some_and(|turns| (self.is_hopeless)(key, turns)) {
            return Ok(0);
        }
        if self.on_line.contains(&position) {
            self.search.path_effects += 1;
            return Ok(0);
        }
        if let Some(&count) = self.known.get(&(key, turns)) {
            return Ok(count);
        }
        let (moves, path_effects) = (self.search.moves()?, self.search.path_effects);
        let mut count = if moves.is_empty() { u64::from(self.search.has_ended_well()?) } else { 0 };
        let later = turns.map(|turns| turns - u32::from(self.search.begins_turn()));
        self.on_line.insert(position);
        for index in 0..moves.len() {
            self.search.play(&moves, index)?;
            count = count.saturating_add(self.lines(later)?);
            self.search.machine.undo();
        }
        self.on_line.remove(&position);
        let has_room = self.known.len() < self.search.capacity_for::<((u64, Option<u32>), u64)>();
        // With a bound, a line may end before it has come back, so only a count of 0 is safe to keep.
        if has_room
            && !moves.is_empty()
            && self.search.path_effects == path_effects
            && (turns.is_none() || count == 0)
        {
            self.known.insert((key, turns), count);
        }
        self.search.recycle(moves);
        Ok(count)
    }
}
