//! The files that a user opens from the page. A browser gives their content but not their place, so
//! they are kept together in a temporary folder, where a saved game finds its rules.

use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempDir;
use zrf_game::Error;
use zrf_package::{Existing, file_name, write_atomically};
use zrf_syntax::excerpt;

use crate::lock;

#[derive(Default)]
pub struct Uploads {
    root: Mutex<Option<TempDir>>,
}

impl Uploads {
    pub fn keep(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        if file_name(name) != name || name.trim_matches('.').is_empty() {
            return Err(Error::new(format!("`{}` is not the name of a file", excerpt(name)), None));
        }
        let failure = |error| Error::new(format!("cannot make a temporary folder: {error}"), None);
        let mut root = lock(&self.root);
        let root = match &mut *root {
            Some(root) => root,
            none => none.insert(TempDir::with_prefix("zrf-").map_err(failure)?),
        };
        // A game's files are also looked for in the folder above it, which should not be everybody's.
        let folder = root.path().join("opened");
        std::fs::create_dir_all(&folder).map_err(failure)?;
        let path = folder.join(name);
        Ok(write_atomically(&path, bytes, Existing::Replace)?)
    }

    /// There is none until a file has been kept.
    pub fn folder(&self) -> Option<PathBuf> {
        lock(&self.root).as_ref().map(|root| root.path().to_owned())
    }

    pub fn clear(&self) {
        lock(&self.root).take();
    }
}
