//! Finds files wherever a game keeps them: in folders, in zip archives and among the built-in games.
//!
//! A path may lead into an archive, as in `pack.zip/Rules/Foo.zrf`. Nothing is ever unpacked to
//! disk, and this crate never looks at what a file says.

mod archive;
mod bundle;
mod disk;
mod error;
pub mod folders;
mod limits;
mod paths;
mod reach;
mod store;
mod writing;

pub use bundle::{Bundle, Spot};
pub use error::Error;
use error::plain_cause;
use limits::read_limited;
pub use limits::{ARCHIVE_BYTES, ARCHIVE_MEMBERS, PATH_BYTES};
pub use paths::{file_name, has_extension, is_hidden, relative_path, steps};
pub use reach::{Missing, Purpose};
pub use store::{BuiltIn, BuiltInFiles, FilesRead, Learnt, Package, Store};
pub use writing::{Existing, check_writable, write_atomically};
