//! Opens a game.

use std::path::Path;
use std::sync::Arc;

use zrf_package::{BuiltInFiles, Store, has_extension};
use zrf_rules::RulesFile;
use zrf_syntax::File;
use zrf_vm::{Machine, Program, Tier};

use crate::catalogue::titled;
use crate::check::plug_in;
use crate::game::Origin;
use crate::{Error, Game, Replay, choose_variant};

/// Where games are found, and how they are run.
#[derive(Default)]
pub struct Loader {
    pub store: Store,
    pub tier: Tier,
}

impl Loader {
    /// Opens a built-in game, rules file or package at its start, or a saved game at its last position.
    pub fn open(&self, game: &Path, variant: Option<&str>) -> Result<Game, Error> {
        let path = self.locate(game)?;
        if has_extension(&path, "zsg") {
            let replayed = self.replay(&path, &Replay { variant, ..Replay::default() });
            return replayed.map(|(game, _)| game).map_err(|(error, _)| error);
        }
        let path = self.main_file(&path)?;
        self.start_named(&path, self.read_game(&path)?, variant)
    }

    /// Opens rules that are in no file. They can include only built-in files.
    pub fn open_text(&self, text: &str, variant: Option<&str>) -> Result<Game, Error> {
        let path = Path::new("<rules>");
        let main = File { path: path.to_owned(), bytes: text.into() };
        let file = RulesFile::read(main, &BuiltInFiles(&self.store))?;
        self.start_named(path, with_game(file, path)?, variant)
    }

    /// Reads a rules file that must have a game in it.
    pub fn read_game(&self, path: &Path) -> Result<RulesFile, Error> {
        with_game(self.read_rules(path)?, path)
    }

    fn start_named(&self, path: &Path, file: RulesFile, variant: Option<&str>) -> Result<Game, Error> {
        let variant =
            variant.map_or(Ok(file.default_variant()), |wanted| choose_variant(file.variants(), wanted))?;
        self.start(path, file, variant)
    }

    pub(crate) fn start(&self, path: &Path, mut file: RulesFile, variant: usize) -> Result<Game, Error> {
        let (loaded, reports) = file.load_written(variant);
        let mut warnings = file.warnings();
        warnings.extend(reports);
        let Some((rules, written)) = loaded else { return Err(Error(warnings)) };
        let fingerprint = written.fingerprint();
        drop(written);

        let has_own_title = titled(file.variants(), &rules.about.title) == Some(variant)
            && !rules.about.title.trim().is_empty();
        let origin = Origin {
            path: path.to_owned(),
            variant,
            has_own_title,
            fingerprint,
            sources: file.into_sources(),
        };
        let mut game =
            Game::new(origin, Machine::new(Arc::new(Program::new(Arc::new(rules), self.tier))), warnings);
        match game.examine(plug_in)?.map(|diagnostic| game.origin.sources.report(diagnostic)) {
            Some(report) if report.is_error() => game.plug_in = Some(report),
            warning => game.warnings.extend(warning),
        }
        Ok(game)
    }
}

fn with_game(file: RulesFile, path: &Path) -> Result<RulesFile, Error> {
    if file.variants().is_empty() {
        let hint = "if it only holds macros, open the file that includes it".to_owned();
        let mut error = Error::new(format!("{} has no `game`", path.display()), hint);
        // It may say that the word is misspelt, or in capitals.
        error.0.extend(file.warnings().into_iter().find(|warning| warning.hint.is_some()));
        return Err(error);
    }
    Ok(file)
}
