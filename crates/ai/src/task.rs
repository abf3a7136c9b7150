//! What a method of search is asked to do.

use zrf_vm::{Machine, Moves};

use crate::budget::Watch;
use crate::{Knowledge, Settings};

/// One search, as both methods are given it.
pub(crate) struct Task<'a> {
    pub machine: &'a Machine,
    /// The legal moves, of which there is at least one.
    pub moves: &'a Moves,
    pub knowledge: &'a Knowledge,
    pub settings: &'a Settings,
    pub watch: &'a Watch<'a>,
    pub seed: u64,
}

impl Task<'_> {
    /// Runs `helper` on a thread for each of `states`, numbered from 1, for as long as `main` runs here.
    pub fn in_parallel<State: Send, T>(
        &self,
        states: &mut [State],
        helper: impl Fn(usize, &mut State) + Sync,
        main: impl FnOnce() -> T,
    ) -> T {
        std::thread::scope(|scope| {
            for (index, state) in states.iter_mut().enumerate() {
                let helper = &helper;
                // A thread that cannot be started only leaves the search weaker.
                _ = std::thread::Builder::new().spawn_scoped(scope, move || helper(index + 1, state));
            }
            let result = main();
            self.watch.end();
            result
        })
    }
}
