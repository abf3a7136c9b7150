//! Writing a file so that no mishap leaves half of it, or its draft.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, paths, plain_cause};

/// What to do if a file is there already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// It stays, and the new one gets a number, as in `game-2.zsg`.
    #[default]
    Keep,
}

/// Writes a file whole or not at all, and returns the path that it got.
pub fn write_atomically(path: &Path, bytes: &[u8], existing: Existing) -> Result<PathBuf, Error> {
    with_draft(path, existing, |mut draft, target| {
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        if existing == Existing::Replace {
            draft.persist(target)?;
            return Ok(path.to_owned());
        }
        let mut name = path.to_owned();
        for number in 2.. {
            match draft.persist_noclobber(&name) {
                Ok(_) => break,
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
                Err(failure) => return Err(failure.error),
            }
            name = numbered(path, number);
        }
        Ok(name)
    })
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut stem = path.file_stem().unwrap_or_default().to_owned();
    stem.push(format!("-{number}"));
    path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
}

/// Finds out before long work whether its result could be written.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    with_draft(path, Existing::Replace, |_, _| Ok(()))
}

/// Gives `finish` an empty file that is removed unless it is kept, and the path that it is to replace.
fn with_draft<T>(
    path: &Path,
    existing: Existing,
    finish: impl FnOnce(NamedTempFile, PathBuf) -> io::Result<T>,
) -> Result<T, Error> {
    let write = || {
        // Write through a link, and keep the permissions that a plain write would leave.
        let replaced = if existing == Existing::Replace { path.canonicalize().ok() } else { None };
        let old = replaced.as_ref().and_then(|real| fs::metadata(real).ok());
        let target = replaced.unwrap_or_else(|| path.to_owned());
        let folder = Path::new(".").join(paths::parent(&target));
        match &old {
            _ if !folder.is_dir() => return Err(io::Error::other("its folder does not exist")),
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
            // Renaming asks only the folder for permission.
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        old.iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        finish(draft, target)
    };
    undisturbed(write).map_err(|error| Error::Write { path: path.to_owned(), cause: plain_cause(&error) })
}

/// Holds back Ctrl-C and its kin until the task is done, unless another thread is there to take them.
#[cfg(unix)]
fn undisturbed<T>(task: impl FnOnce() -> T) -> T {
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    let held = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    let before = held.thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let done = task();
    _ = before.and_then(|before| before.thread_set_mask());
    done
}

#[cfg(not(unix))]
fn undisturbed<T>(task: impl FnOnce() -> T) -> T {
    task()
}
