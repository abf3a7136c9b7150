//! Which files a command may replace.

use std::path::{Path, PathBuf};

use zrf_game::Error;
use zrf_package::{Existing, check_writable, write_atomically};

use crate::args::Common;

impl Common {
    /// What becomes of earlier work that is in the way.
    pub fn existing(&self) -> Existing {
        if self.force { Existing::Replace } else { Existing::Keep }
    }

    /// Finds out, before the work is done, whether it may be written there. All input must have been read.
    pub fn check_output(&self, path: &Path) -> Result<(), Error> {
        self.check_not_read(path)?;
        if !self.force && path.symlink_metadata().is_ok() {
            let hint = "choose another name, or replace it with --force".to_owned();
            return Err(Error::new(format!("{} already exists", path.display()), hint));
        }
        Ok(check_writable(path)?)
    }

    /// Writes something that can be made again, such as a picture, in place of any earlier one.
    pub fn write_anew(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
        self.check_not_read(path)?;
        Ok(write_atomically(path, bytes, Existing::Replace)?)
    }

    fn check_not_read(&self, path: &Path) -> Result<(), Error> {
        if self.files_read.contains(path) {
            let message = format!("cannot write {}: this command reads it", path.display());
            return Err(Error::new(message, "choose another name".to_owned()));
        }
        Ok(())
    }
}
