//! Questions that tools ask and play never does. They run on the plain tier.

mod attacks;
mod dead_ends;
mod runs;

pub use self::runs::Run;
use crate::Machine;
pub use crate::plain::{Asker, Attack, Decision, Detour, Event, Fact, Step, Trace};

/// A copy of a position to ask about.
pub type Inspector = Machine;

impl Machine {
    /// A copy of the position, which the questions of tools need not put back.
    pub fn inspect(&self) -> Inspector {
        self.snapshot()
    }
}
