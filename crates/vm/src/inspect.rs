//! Questions that tools ask and play never does. They run on a copy of the position, off the hot path.

mod attacks;
mod runs;
mod stages;
mod steps;

use std::sync::Arc;

pub use self::attacks::Attack;
pub use self::runs::{Detour, Run};
pub use self::steps::{Asker, Decision, Deed, Fact, Step, Trace};
use crate::fault::Result;
use crate::runner::{Runner, Scratch};
use crate::shape::{General, Portable};
use crate::state::State;
use crate::{Fault, Program};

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
}
