//! Notices when the files of a game change.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use zrf_game::Game;

use super::Art;

/// When a file was last written, and its length.
pub type Stamp = Option<(SystemTime, u64)>;

/// That of the file, or of the archive that it is in.
pub fn stamp(path: &Path) -> Stamp {
    let file = path.ancestors().find_map(|path| path.metadata().ok()).filter(|found| found.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

#[derive(Clone)]
pub struct Watch {
    files: Vec<(PathBuf, Stamp)>,
}

impl Watch {
    pub fn new(game: &Game, art: &Art) -> Watch {
        let paths = [game.path()]
            .into_iter()
            .chain(game.sources().included())
            .map(Path::to_owned)
            .chain(art.files.paths());
        Watch { files: paths.map(|path| (path.clone(), stamp(&path))).collect() }
    }

    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (path, known) in &mut self.files {
            has_changed |= std::mem::replace(known, stamp(path)) != *known;
        }
        has_changed
    }

    /// The stamps from before the reading stay, so a file that was saved meanwhile is read again.
    pub fn renew(&mut self, game: &Game, art: &Art) {
        let earlier = std::mem::replace(self, Watch::new(game, art)).files;
        for (path, stamp) in &mut self.files {
            *stamp = earlier.iter().find(|(known, _)| known == path).map_or(*stamp, |(_, earlier)| *earlier);
        }
    }
}
