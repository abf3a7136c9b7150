//! The folder in which games are kept as they are played. A table's key is the name of its file.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use zrf_game::Error;
use zrf_package::file_name;
use zrf_package::{Existing, has_extension, write_atomically};

use crate::secret;
use crate::table::{Stamp, stamp};

pub struct KeptFile {
    path: PathBuf,
    /// As this table last read or wrote it.
    stamp: Stamp,
}

impl KeptFile {
    /// For a new game of these rules. There is no file until it is written.
    pub fn new(data: &Path, rules: &Path) -> KeptFile {
        let stem = rules.file_stem().unwrap_or_default().to_string_lossy();
        let stem: String =
            stem.chars().filter(|&it| it.is_ascii_alphanumeric() || it == '-').take(40).collect();
        KeptFile { path: data.join(format!("{stem}-{:012x}.zsg", secret::number() >> 16)), stamp: None }
    }

    pub fn find(data: &Path, key: &str) -> Option<KeptFile> {
        let path = data.join(format!("{key}.zsg"));
        (is_plain_name(key) && path.is_file()).then(|| KeptFile { stamp: stamp(&path), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn key(&self) -> String {
        key_of(&self.path)
    }

    pub fn exists(&self) -> bool {
        self.stamp.is_some()
    }

    /// The next writing goes to another name.
    pub fn leave_as_it_is(&mut self) {
        self.stamp = None;
    }

    /// What another program has written there meanwhile stays, and this game moves to another name.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.path.parent().map_or(Ok(()), make_folder)?;
        let existing = if stamp(&self.path) == self.stamp { Existing::Replace } else { Existing::Keep };
        self.path = write_atomically(&self.path, bytes, existing)?;
        self.stamp = stamp(&self.path);
        Ok(())
    }
}

pub fn is_plain_name(name: &str) -> bool {
    file_name(name) == name && !name.trim_matches('.').is_empty() && !name.contains([':', '\0'])
}

pub fn key_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The latest comes first.
pub fn all(data: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(data).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| has_extension(path, "zsg")).collect();
    files.sort_by_cached_key(|path| Reverse(stamp(path)));
    files
}

pub fn make_folder(folder: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(folder)
        .map_err(|error| Error::new(format!("cannot make {}: {}", folder.display(), error.kind()), None))
}
