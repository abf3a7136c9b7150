//! Alpha-beta search, deepened a turn at a time. The player to move at the root stands against all the
//! others, and dice are averaged over. Further threads search the same position and share the table.

mod chance;
mod exchange;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod root;
mod scale;
mod searcher;
mod table;

use self::ordering::Records;
use self::searcher::Searcher;
use self::table::Table;
use crate::Thought;
use crate::task::Task;

/// What is kept from one search to the next.
#[derive(Default)]
pub(crate) struct AlphaBeta {
    table: Table,
    /// By thread.
    records: Vec<Records>,
}

impl AlphaBeta {
    /// Begins a search.
    pub fn prepare(&mut self, task: &Task) {
        let threads = task.settings.threads.max(1);
        self.table.prepare(task.watch.budget.reach().saturating_mul(threads as u64), task.settings.memory);
        self.records.resize_with(threads, Records::default);
    }

    /// The score of each move at one depth, unless the budget runs out.
    pub fn rate(&mut self, task: &Task, depth: u32) -> Option<Vec<i32>> {
        Searcher::new(task, &self.table, &mut self.records[0]).rate(depth as i32)
    }

    pub fn think(&mut self, task: &Task, report: &mut dyn FnMut(&Thought)) -> Thought {
        self.prepare(task);
        let (table, (own, others)) = (&self.table, self.records.split_at_mut(1));
        task.in_parallel(
            others,
            |thread, records| _ = Searcher::new(task, table, records).deepen(thread, &mut |_| ()),
            || Searcher::new(task, table, &mut own[0]).deepen(0, report),
        )
    }
}
