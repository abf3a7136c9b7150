//! Opens a game.

use std::path::Path;

use zrf_package::has_extension;

use crate::{Error, ErrorCause, Game, Loader, Replay};

impl Loader {
    /// Opens a built-in game, rules file or package at its start, or a saved game at its last position.
    pub fn open(&self, game: &Path, variant: Option<&str>) -> Result<Game, Error> {
        let path = self.locate(game).map_err(|error| error.caused_by(ErrorCause::File))?;
        if has_extension(&path, "zsg") {
            let replayed = self.replay(&path, &Replay { variant, ..Replay::default() });
            return replayed
                .map(|(game, _)| game)
                .map_err(|(error, _)| error.caused_by(ErrorCause::SavedGame));
        }
        let path = self.main_file(&path).map_err(|error| error.caused_by(ErrorCause::File))?;
        self.start_named(&path, self.read_game(&path)?, variant)
    }
}
