//! Finds files wherever a game keeps them: in folders, in zip archives and among the built-in games.
//!
//! A path may lead into an archive, as in `pack.zip/Rules/Foo.zrf`. Nothing is ever unpacked to
//! disk, and this crate never looks at what a file says.

mod archive;
mod bundle;
mod disk;
mod paths;
mod reach;
mod store;
mod writing;

use std::io;
use std::path::{Path, PathBuf};

pub use bundle::{Bundle, Spot};
pub use paths::{file_name, has_extension, is_hidden, relative_path, steps};
pub use reach::{Missing, Purpose};
pub use store::{BuiltIn, BuiltInFiles, FilesRead, Package, Store};
pub use writing::{Existing, check_writable, write_atomically};

/// Members in one archive.
pub const ARCHIVE_MEMBERS: usize = 50_000;
/// Bytes in all the members of one archive.
pub const ARCHIVE_BYTES: u64 = 512 << 20;
/// Bytes in a path that a file names. No file is found by a longer one.
pub const PATH_BYTES: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", .path.display())]
    Write { path: PathBuf, cause: String },
}

impl Error {
    fn read(path: &Path, cause: impl ToString) -> Self {
        Error::Read { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Reads to the end, unless that lies past the limit on file size.
fn read_limited(reader: impl io::Read) -> io::Result<Vec<u8>> {
    const LIMIT: usize = zrf_syntax::limits::FILE_BYTES;
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut reader.take(LIMIT as u64 + 1), &mut bytes)?;
    if bytes.len() > LIMIT {
        return Err(io::Error::other(format!("it passes the limit of {} MB for a file", LIMIT >> 20)));
    }
    Ok(bytes)
}

/// The system's message without its "(os error 2)".
fn plain_cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
