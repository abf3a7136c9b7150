//! How long a text may be. `docs/limits.md` lists these for users.

use crate::Error;

/// Bytes in a saved game.
pub const SAVED_GAME_BYTES: usize = 8 << 20;
/// Lines in a saved game.
pub const SAVED_GAME_LINES: usize = 200_000;
/// Bytes in a move, a FEN or position text.
pub const TEXT_BYTES: usize = 1 << 20;

pub(crate) fn check_length(what: &str, text: &str, limit: usize) -> Result<(), Error> {
    if text.len() > limit {
        return Err(Error::new(format!("{what} passes the limit of {} MB", limit >> 20)));
    }
    Ok(())
}
