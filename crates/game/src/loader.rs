//! Opens the variants of rules files.

use crate::check::plug_in;
use crate::game::Origin;
use crate::titles::{choose_variant, titled};
use crate::{Error, ErrorCause, Game};
use std::path::Path;
use std::sync::Arc;
use zrf_package::{BuiltInFiles, Package, Store};
use zrf_rules::RulesFile;
use zrf_syntax::File;
use zrf_vm::{Machine, Program, Tier};

/// Files that get taken for rules: how each begins, what it is, and what to do about it.
const MISTAKEN: [(&str, &str, &str); 4] = [
    ("Zillions Save Game", "a saved game", "rename it so that it ends in .zsg"),
    ("PK\x03\x04", "a zip archive", "rename it so that it ends in .zip"),
    ("{\\rtf", "rich text", "save it as plain text"),
    ("<!DOCTYPE", "a web page", "download the file itself, which some sites call raw"),
];

/// Where games are found, and how they are run.
#[derive(Default)]
pub struct Loader {
    pub store: Store,
    pub tier: Tier,
}

impl Loader {
    /// Opens rules that are in no file. They can include only built-in files.
    pub fn open_text(&self, text: &str, variant: Option<&str>) -> Result<Game, Error> {
        let path = Path::new("<rules>");
        let main = File { path: path.to_owned(), bytes: text.into() };
        let file = RulesFile::read(main, &BuiltInFiles(&self.store))?;
        self.start_named(path, with_game(file, path)?, variant)
    }

    pub fn read_rules(&self, path: &Path) -> Result<RulesFile, Error> {
        let file = self.store.read(path)?;
        if let Some((_, kind, remedy)) =
            MISTAKEN.iter().find(|(start, ..)| file.bytes.starts_with(start.as_bytes()))
        {
            return Err(Error::new(
                format!("{} is {kind}, not a rules file", path.display()),
                remedy.to_string(),
            ));
        }
        Ok(RulesFile::read(file, &Package { store: &self.store, main: path })?)
    }

    /// Reads a rules file that must have a game in it.
    pub fn read_game(&self, path: &Path) -> Result<RulesFile, Error> {
        self.read_rules(path)
            .and_then(|file| with_game(file, path))
            .map_err(|error| error.caused_by(ErrorCause::Rules))
    }

    pub(crate) fn start_named(
        &self,
        path: &Path,
        file: RulesFile,
        variant: Option<&str>,
    ) -> Result<Game, Error> {
        let variant = match variant {
            Some(wanted) => choose_variant(file.variants(), wanted)
                .map_err(|error| error.caused_by(ErrorCause::Variant))?,
            None => file.default_variant(),
        };
        self.start(path, file, variant)
    }

    pub(crate) fn start(&self, path: &Path, mut file: RulesFile, variant: usize) -> Result<Game, Error> {
        let (loaded, reports) = file.load_written(variant);
        let mut warnings = file.warnings();
        warnings.extend(reports);
        let Some((rules, written)) = loaded else {
            return Err(Error::from(warnings).caused_by(ErrorCause::Rules));
        };
        let fingerprint = written.fingerprint();
        drop(written);

        let has_own_title = titled(file.variants(), &rules.about.title) == Some(variant)
            && !rules.about.title.trim().is_empty();
        let older = self
            .store
            .older_edition(path)
            .map(|older| self.start_named(&older, self.read_game(&older)?, None));
        let older = older.transpose()?.map(Box::new);
        let origin = Origin {
            path: path.to_owned(),
            variant,
            has_own_title,
            learnt: self.store.learnt(&fingerprint).map(|read| read.map_err(Error::from)),
            fingerprint,
            sources: file.into_sources(),
            older,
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
        error.reports.extend(file.warnings().into_iter().find(|warning| warning.hint.is_some()));
        return Err(error);
    }
    Ok(file)
}
