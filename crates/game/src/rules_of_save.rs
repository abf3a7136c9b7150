//! Finds the rules and the variant under which a game was saved.

use std::path::{Path, PathBuf};

use zrf_notation::{RulesSource, SavedGame};
use zrf_package::{Missing, Purpose, Store, file_name};
use zrf_syntax::{Report, excerpt};

use crate::titles::titled;
use crate::{Error, Game, Loader, Replay, choose_variant};

impl Loader {
    /// The game at its start. Of the files that may be meant, one with the saved fingerprint comes first.
    pub(crate) fn start_saved(
        &self,
        path: &Path,
        saved: &SavedGame,
        candidates: &[PathBuf],
        how: &Replay,
    ) -> Result<Option<Game>, Error> {
        let mut first = None;
        for rules in candidates {
            let started = self.start_variant(path, saved, rules, how.variant);
            if started.as_ref().is_ok_and(|game| game.has_rules_of(saved)) {
                return started.map(Some);
            }
            // The saved game would have said so if it were of the built-in game.
            let is_namesake =
                how.rules.is_none() && Store::built_in_name(rules).is_some() && !saved.is_built_in();
            if !(is_namesake && saved.fingerprint.is_some()) {
                first.get_or_insert(started);
            }
        }
        first.transpose()
    }

    /// The files that a saved game may mean, the likeliest first. Its path is never taken as absolute.
    pub(crate) fn candidates(
        &self,
        path: &Path,
        saved: &SavedGame,
        how: &Replay,
    ) -> Result<Vec<PathBuf>, Error> {
        if let Some(rules) = how.rules {
            return Ok(vec![self.main_file(&self.locate(rules)?)?]);
        }
        let (store, name) = (&self.store, file_name(&saved.rules_file));
        let find = |name: &str| store.find(path, path, name, Purpose::Rules);
        let stated = saved.rules_source.as_ref().and_then(|source| match source {
            RulesSource::BuiltIn(name) => store.built_in_game(name),
            RulesSource::Path(way) => match find(way) {
                Ok(rules) => Some(rules),
                // A game may be saved anywhere, so it may reach any rules whose title it knows.
                Err(Missing::OutOfReach { path: rules, .. })
                    if path.is_file() && self.has_variant_of(&rules, saved) =>
                {
                    Some(rules)
                }
                Err(_) => None,
            },
        });
        let (built_in, nearby): (Vec<_>, Vec<_>) =
            find(name).into_iter().partition(|rules| Store::built_in_name(rules).is_some());
        // A game that was opened from a package and saved in the browser does not know the way back to it.
        let package = find(&Path::new(name).with_extension("zip").to_string_lossy()).ok();
        let packed = package.and_then(|package| store.files_in(&package).ok()).unwrap_or_default();
        let others =
            [store.neighbours_in_archive(path), nearby, how.known_rules.to_vec(), packed, built_in].concat();
        let is_named = |file: &PathBuf| {
            file.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase() == name.to_lowercase())
        };
        let older = stated.as_deref().and_then(|rules| store.older_edition(rules));
        let mut candidates = Vec::from_iter(stated.into_iter().chain(older));
        // Only the first release wrote no fingerprint.
        if saved.fingerprint.is_none() {
            candidates.reverse();
        }
        for file in others.into_iter().filter(is_named) {
            if !candidates.contains(&file) {
                candidates.push(file);
            }
        }
        Ok(candidates)
    }

    fn has_variant_of(&self, rules: &Path, saved: &SavedGame) -> bool {
        let title = saved.variant_title.as_deref().unwrap_or_default();
        self.read_rules(rules).is_ok_and(|file| titled(file.variants(), title).is_some())
    }

    fn start_variant(
        &self,
        path: &Path,
        saved: &SavedGame,
        rules: &Path,
        wanted: Option<&str>,
    ) -> Result<Game, Error> {
        let file = self.read_game(rules)?;
        let (variants, title) = (file.variants(), saved.variant_title.as_deref());
        // A number holds only while that variant still has the title: the menu may have changed since.
        let numbered = saved.variant_number.and_then(|number| number.checked_sub(1)).filter(|&index| {
            variants
                .get(index..=index)
                .is_some_and(|one| title.is_none_or(|title| titled(one, title).is_some()))
        });
        let mut warning = None;
        let variant = match (wanted, title) {
            (Some(wanted), _) => choose_variant(variants, wanted)?,
            (None, None) => numbered.unwrap_or(file.default_variant()),
            (None, Some(title)) => match (numbered.or_else(|| titled(variants, title)), variants) {
                (Some(variant), _) => variant,
                (None, [only]) => {
                    let (named, only) = (excerpt(title), excerpt(&only.title));
                    warning =
                        Some(format!("the saved game names \"{named}\", but the rules have only \"{only}\""));
                    0
                }
                (None, _) => {
                    let (rules, title, path) = (rules.display(), excerpt(title), path.display());
                    let message = format!("{rules} has no variant \"{title}\", which {path} names");
                    return Err(Error::new(message, "choose one with --variant".to_owned()));
                }
            },
        };
        let mut game = self.start(rules, file, variant)?;
        game.warnings.extend(warning.map(Report::warning));
        Ok(game)
    }
}

impl Game {
    /// With no fingerprint to say otherwise, they are taken to be.
    pub(crate) fn has_rules_of(&self, saved: &SavedGame) -> bool {
        saved.fingerprint.as_ref().is_none_or(|fingerprint| *fingerprint == self.origin.fingerprint)
    }
}
