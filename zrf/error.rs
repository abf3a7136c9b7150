//! What can go wrong.

use std::fmt;

use zrf_game::ErrorCause;

/// Why a game could not be opened, or a move not be played. It displays the cause and the place.
///
/// ```
/// let error = zrf::Game::open("chess")?.play_text("e2-e5").unwrap_err();
/// assert_eq!(error.kind(), zrf::ErrorKind::IllegalMove);
/// # Ok::<(), zrf::Error>(())
/// ```
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    inner: zrf_game::Error,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A game could not be found, or a file not be read or written.
    File,
    /// The rules have a mistake, and do not load.
    InvalidRules,
    /// No variant, or more than one, goes by that name.
    UnknownVariant,
    /// A saved game is damaged, or does not fit its rules.
    InvalidSavedGame,
    /// The text is not a position of this game.
    InvalidPosition,
    /// The move is not legal here, or the text does not name just one that is.
    IllegalMove,
    /// The rules failed in play, as they do in an endless loop.
    RulesFailed,
    /// This game cannot be saved, or not under that name.
    CannotSave,
}

impl Error {
    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn with_message(self, message: impl ToString) -> Error {
        self.or_cause(zrf_game::Error::new(message, None))
    }

    /// An error of this kind, unless it knows a deeper cause.
    pub(crate) fn or_cause(self, inner: zrf_game::Error) -> Error {
        let kind = match inner.cause {
            None => self,
            Some(ErrorCause::File) => ErrorKind::File,
            Some(ErrorCause::Rules) => ErrorKind::InvalidRules,
            Some(ErrorCause::Variant) => ErrorKind::UnknownVariant,
            Some(ErrorCause::SavedGame) => ErrorKind::InvalidSavedGame,
            Some(ErrorCause::Fault) => ErrorKind::RulesFailed,
        };
        Error { kind, inner }
    }
}

/// For what only the rules can make fail.
pub(crate) fn failure(inner: zrf_game::Error) -> Error {
    ErrorKind::RulesFailed.or_cause(inner)
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.inner, out)
    }
}

/// The message too, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
