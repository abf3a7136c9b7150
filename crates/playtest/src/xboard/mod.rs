//! Outside engines, which speak version 2 of the XBoard protocol.

mod briefing;
mod engine;
mod features;
mod process;

use zrf_game::Error;

pub(crate) use self::briefing::{Briefing, Transcript};
pub(crate) use self::engine::Engine;

/// Why a player makes no move.
pub(crate) enum Halt {
    Resigns,
    /// What it did, to follow "it".
    Forfeits(String),
    OutOfTime,
    Interrupted,
    /// No other game would go better.
    Fails(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Fails(error)
    }
}
