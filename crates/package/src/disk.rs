//! The real file system.

use std::fs;
use std::path::{Path, PathBuf};

use crate::paths::{folded, is_hidden};
use crate::{Error, plain_cause, read_limited};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::File::open(path).and_then(read_limited).map_err(|error| Error::read(path, plain_cause(&error)))
}

pub(crate) fn open(path: &Path) -> Result<fs::File, Error> {
    fs::File::open(path).map_err(|error| Error::read(path, plain_cause(&error)))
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
    let name = folded(name);
    entries(folder)
        .into_iter()
        .find(|entry| entry.file_name().is_some_and(|found| folded(&found.to_string_lossy()) == name))
}

/// Every file in a folder and those below it, but for hidden ones. Links to folders are not followed, as they
/// may loop.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in entries(folder) {
        if is_hidden(&entry.file_name().unwrap_or_default().to_string_lossy()) {
            continue;
        }
        if entry.is_dir() && !entry.is_symlink() {
            files.extend(files_below(&entry));
        } else if entry.is_file() && !is_disguised(&entry) {
            files.push(entry);
        }
    }
    files
}

/// Whether it is a link that passes off one kind of file as another.
pub(crate) fn is_disguised(file: &Path) -> bool {
    let ending = |path: &Path| path.extension().map(|ending| ending.to_ascii_lowercase());
    file.is_symlink() && !file.canonicalize().is_ok_and(|target| ending(&target) == ending(file))
}
