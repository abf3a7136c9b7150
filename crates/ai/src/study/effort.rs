//! How much a part of the study may do. Work is counted in instructions, so that the result is the same
//! each time; the clock cuts it short only where a search is about to run out of time.

use std::time::Instant;

use zrf_vm::Machine;

pub(super) struct Effort {
    left: i64,
    deadline: Option<Instant>,
}

/// What any task costs, beyond what the machine counts.
const OVERHEAD: i64 = 20;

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

    pub fn on<T>(&mut self, machine: &mut Machine, task: impl FnOnce(&mut Machine) -> T) -> T {
        let before = machine.work();
        let result = task(machine);
        self.spend(machine.work().saturating_sub(before), 1);
        result
    }

    pub fn spend(&mut self, work: u64, tasks: usize) {
        self.left -= OVERHEAD * tasks as i64 + work as i64;
    }
}
