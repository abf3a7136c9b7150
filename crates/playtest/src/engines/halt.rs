//! Why a player makes no move.

use zrf_game::Error;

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
