//! Reloads a game when its rules are saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use zrf_game::{Error, Game};

use super::{Art, Record, Table};
use crate::Options;

/// When a file was last written, and its length.
type Stamp = Option<(SystemTime, u64)>;

/// That of the file, or of the archive that it is in.
pub fn stamp(path: &Path) -> Stamp {
    let file = path.ancestors().find_map(|path| path.metadata().ok()).filter(|found| found.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

pub struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    /// The game before a reload that dropped moves, and the moment after it. If the author mends the
    /// rules before playing on, the moves come back.
    interrupted: Option<(Game, u64)>,
}

impl Watch {
    pub fn new(game: &Game) -> Watch {
        let paths = [game.path()].into_iter().chain(game.sources().included());
        Watch { files: paths.map(|path| (path.to_owned(), stamp(path))).collect(), interrupted: None }
    }

    fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (path, known) in &mut self.files {
            has_changed |= std::mem::replace(known, stamp(path)) != *known;
        }
        has_changed
    }

    /// A file with errors may include others that the last good one did not.
    fn add_files_of(&mut self, error: &Error) {
        for location in error.0.iter().filter_map(|report| report.location.as_ref()) {
            let path = &location.source.path;
            if self.files.iter().all(|(known, _)| known != path) {
                self.files.push((path.clone(), stamp(path)));
            }
        }
    }
}

impl Table {
    /// While the file has errors, the last good rules stay in force.
    pub fn reload_if_changed(&mut self, options: &Options) {
        if self.watch.has_changed() {
            self.errors.clear();
            if let Err(error) = self.reload(options) {
                self.watch.add_files_of(&error);
                self.errors = error.0;
            }
            self.revision += 1;
        }
    }

    fn reload(&mut self, options: &Options) -> Result<(), Error> {
        let old = match &self.watch.interrupted {
            Some((game, moment)) if *moment == self.moment => game.clone(),
            _ => self.record.game().clone(),
        };
        let new = (options.loader)()?.reload(&old)?;
        let art = Art::new(options, &new.game, self.settings.set)?;
        (self.record, self.art) = (Record::new(new.game)?, Arc::new(art));
        self.begin_moment();
        self.edition += 1;
        // The stamps from before the reading stay, so a file that was saved meanwhile is read again.
        let stamped = std::mem::replace(&mut self.watch, Watch::new(self.record.game())).files;
        for (path, stamp) in &mut self.watch.files {
            *stamp = stamped.iter().find(|(known, _)| known == path).map_or(*stamp, |(_, earlier)| *earlier);
        }
        self.is_paused = new.obstacle.is_some();
        self.note = Some(match new.obstacle {
            None => "The rules have been reloaded.".to_owned(),
            Some(obstacle) => {
                self.watch.interrupted = Some((old, self.moment));
                format!("The rules have been reloaded, and the game cut short: {obstacle}.")
            }
        });
        Ok(())
    }
}
