//! Questions that tools ask and play never does. They run on a copy of the position, off the hot path.

mod attacks;
mod runs;
mod stages;
mod steps;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use self::attacks::Attack;
pub use self::runs::{Detour, Run};
pub use self::steps::{Asker, Decision, Deed, Fact, Step, Trace};
use crate::fault::Result;
use crate::flow::Duplicates;
use crate::runner::{Runner, Scratch};
use crate::shape::{General, Portable, with_shape};
use crate::state::State;
use crate::{Cause, Fault, Move, Program, limits};

/// `perft` leaves this many turns at a time to the hot path, which cannot be stopped.
const UNBROKEN_DEPTH: u32 = 2;

/// A position to ask about. [`Machine::inspect`](crate::Machine::inspect) makes one.
pub struct Inspector {
    pub(crate) program: Arc<Program>,
    pub(crate) state: State,
    pub(crate) scratch: Scratch,
}

impl Inspector {
    /// Runs a task, and leaves the position as it was.
    pub(crate) fn look<T>(
        &mut self,
        task: impl FnOnce(&mut Runner<General>) -> Result<T>,
    ) -> std::result::Result<T, Fault> {
        let Inspector { program, state, scratch } = self;
        let before = state.checkpoint();
        scratch.begin_position();
        let result = task(&mut Runner { program, state, scratch, shape: Portable });
        state.rewind::<General>(&before);
        result.map_err(|fault| {
            *scratch = Scratch::default();
            *fault
        })
    }

    /// [`Machine::perft`](crate::Machine::perft), or its part that begins with one legal move. It gives
    /// `None` soon after `stop` is raised.
    pub fn perft(
        &mut self,
        first: Option<&Move>,
        depth: u32,
        stop: &AtomicBool,
    ) -> std::result::Result<Option<u64>, Fault> {
        self.look(|runner| {
            runner.state.header.outcome.take_if(|outcome| outcome.cause == Cause::Repetition);
            match first {
                Some(first) => runner.count_after(first, depth.max(1), 0, stop),
                None => runner.count_until(depth, 0, stop),
            }
        })
    }
}

impl Runner<'_, General> {
    fn count_until(&mut self, depth: u32, chain_steps: usize, stop: &AtomicBool) -> Result<Option<u64>> {
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        // The hot path also has the complaint about too great a depth.
        if depth <= UNBROKEN_DEPTH || depth > limits::PERFT_DEPTH {
            let Runner { program, state, scratch, .. } = self;
            return with_shape!(program, |shape| Runner { program, state, scratch, shape }.perft(depth))
                .map(Some);
        }
        let mut total = 0;
        for chosen in
            self.owned_moves(|runner, list| runner.legal::<false>(Duplicates::Merge, list).map(drop))?
        {
            let Some(count) = self.count_after(&chosen, depth, chain_steps, stop)? else { return Ok(None) };
            total += count;
        }
        Ok(Some(total))
    }

    fn count_after(
        &mut self,
        chosen: &Move,
        depth: u32,
        chain_steps: usize,
        stop: &AtomicBool,
    ) -> Result<Option<u64>> {
        let before = self.state.checkpoint();
        self.scratch.ignores_repetition = true;
        self.play_actions(chosen.actions())?;
        self.scratch.ignores_repetition = false;
        let count = if self.state.header.partial.is_some() {
            self.check_chain_length(chain_steps)?;
            self.count_until(depth, chain_steps + 1, stop)?
        } else {
            self.count_until(depth - 1, chain_steps, stop)?
        };
        self.state.rewind::<General>(&before);
        Ok(count)
    }
}
