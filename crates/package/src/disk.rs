//! The real file system.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, plain_cause, read_limited};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::File::open(path).and_then(read_limited).map_err(|error| Error::read(path, plain_cause(&error)))
}

/// The entries of a folder, in order of name.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut entries: Vec<PathBuf> = listing.map(|entry| folder.join(entry.file_name())).collect();
    entries.sort();
    entries
}

/// The entry of that name, or else one that differs only in letter case.
pub(crate) fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let name = name.to_lowercase();
    entries(folder)
        .into_iter()
        .find(|entry| entry.file_name().is_some_and(|found| found.to_string_lossy().to_lowercase() == name))
}

/// Every file in a folder and those below it. Links to folders are not followed, as they may loop.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let expand = |entry: PathBuf| match (entry.is_dir(), entry.is_symlink()) {
        (true, false) => files_below(&entry),
        _ => Vec::from_iter(entry.is_file().then_some(entry)),
    };
    entries(folder).into_iter().flat_map(expand).collect()
}
