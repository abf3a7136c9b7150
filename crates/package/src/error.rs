//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", .path.display())]
    Write { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn read(path: &Path, cause: impl ToString) -> Self {
        Error::Read { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The system's message without its "(os error 2)".
pub(crate) fn plain_cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
