//! Why text could not be read.

use zrf_vm::Fault;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is at fault.
    #[error("{message}")]
    Text { message: String, hint: Option<String> },
    #[error(transparent)]
    Rules(#[from] Fault),
}

impl Error {
    pub fn hint(&self) -> Option<String> {
        if let Error::Text { hint, .. } = self { hint.clone() } else { None }
    }

    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error::Text { message: message.into(), hint: None }
    }

    pub(crate) fn with_hint(message: impl Into<String>, hint: impl Into<Option<String>>) -> Error {
        Error::Text { message: message.into(), hint: hint.into() }
    }
}
