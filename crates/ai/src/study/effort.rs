//! How much a part of the study may do. A task is charged by the moves that it handles, so that the result is
//! the same each time and however the rules are written. Only very slow rules pay for their instructions too,
//! and the clock cuts the study short only where a search is about to run out of time.

use std::time::Instant;

pub(crate) struct Effort {
    left: i64,
    deadline: Option<Instant>,
}

/// In instructions, as usual rules take them.
const PER_TASK: u64 = 60;
const PER_MOVE: u64 = 8;
/// How many times slower than that rules may be before it counts.
const TOLERANCE: u64 = 12;

impl Effort {
    pub fn new(work: i64, deadline: Option<Instant>) -> Effort {
        Effort { left: work, deadline }
    }

    pub fn is_spent(&self) -> bool {
        self.left <= 0 || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Runs `task` on an equal share of what is left for `parts`.
    pub fn share<T>(&mut self, parts: usize, task: impl FnOnce(&mut Effort) -> T) -> T {
        let granted = self.left / parts.max(1) as i64;
        let mut share = Effort::new(granted, self.deadline);
        let result = task(&mut share);
        self.left -= granted - share.left;
        result
    }

    /// Charges for tasks that handled so many moves in so many instructions. Returns the charge.
    pub fn spend(&mut self, tasks: usize, moves: usize, work: u64) -> u64 {
        let usual = PER_TASK * tasks as u64 + PER_MOVE * moves as u64;
        let charge = usual + work.saturating_sub(TOLERANCE * usual);
        self.left -= charge as i64;
        charge
    }
}
