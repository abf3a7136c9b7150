//! What can go wrong while rules run.

use zrf_syntax::Span;

/// Running the rules passed one of the [`limits`](crate::limits).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    /// The code at fault.
    pub span: Option<Span>,
}

/// Boxed, so that the hot path returns in registers.
pub(crate) type Result<T> = std::result::Result<T, Box<Fault>>;

#[cold]
pub(crate) fn fault<T>(span: Option<Span>, message: String) -> Result<T> {
    Err(Box::new(Fault { message, span }))
}
