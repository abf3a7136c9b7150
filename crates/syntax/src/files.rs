//! How files reach this crate.

use std::path::{Path, PathBuf};

/// A file as it is stored.
#[derive(Clone, Debug)]
pub struct File {
    /// Shown in messages, and the same however the file was reached.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// How included files arrive: from a folder, an archive, the built-in games or an editor's buffer.
pub trait Files {
    /// The file that `(include "name")` means in the file `from`, or why it cannot be had.
    fn include(&self, name: &str, from: &Path) -> Result<File, String>;

    /// The built-in file of that name, whatever lies beside the rules.
    fn built_in(&self, _name: &str) -> Option<File> {
        None
    }
}

/// For rules that stand alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn include(&self, _: &str, _: &Path) -> Result<File, String> {
        Err("there is no such file".to_owned())
    }
}
