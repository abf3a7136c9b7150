//! Notices when the files of a game change.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use zrf_game::{Error, Game};

/// When a file was last written, and its length.
type Stamp = Option<(SystemTime, u64)>;

/// That of the file, or of the archive that it is in.
pub fn stamp(path: &Path) -> Stamp {
    let file = path.ancestors().find_map(|path| path.metadata().ok()).filter(|found| found.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

pub struct Watch {
    pub files: Vec<(PathBuf, Stamp)>,
    /// The game before a reload that dropped moves, and the moment after it. If the author mends the
    /// rules before playing on, the moves come back.
    pub interrupted: Option<(Game, u64)>,
}

impl Watch {
    pub fn new(game: &Game) -> Watch {
        let paths = [game.path()].into_iter().chain(game.sources().included());
        Watch { files: paths.map(|path| (path.to_owned(), stamp(path))).collect(), interrupted: None }
    }

    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (path, known) in &mut self.files {
            has_changed |= std::mem::replace(known, stamp(path)) != *known;
        }
        has_changed
    }

    /// A file with errors may include others that the last good one did not.
    pub fn add_files_of(&mut self, error: &Error) {
        for location in error.reports.iter().filter_map(|report| report.location.as_ref()) {
            let path = &location.source.path;
            if self.files.iter().all(|(known, _)| known != path) {
                self.files.push((path.clone(), stamp(path)));
            }
        }
    }
}
