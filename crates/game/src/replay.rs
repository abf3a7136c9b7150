//! Plays a saved game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_notation::{Entry, RulesSource, SavedGame, find_move, literal_move};
use zrf_package::file_name;
use zrf_syntax::{Location, Report, Source, decode, excerpt};
use zrf_vm::Move;

use crate::catalogue::titled;
use crate::{Error, Game, Loader, choose_variant};

/// How to replay a saved game.
#[derive(Clone, Copy, Default)]
pub struct Replay<'a> {
    /// In place of the rules that it names.
    pub rules: Option<&'a Path>,
    pub variant: Option<&'a str>,
    /// Do what each line says without asking whether the rules allow it, as Zillions does.
    pub is_literal: bool,
}

/// Why a replay stopped, and the game so far if it had begun.
pub type Stopped = (Error, Option<Box<Game>>);

impl Loader {
    /// The game at its last position, and how many numbered lines led there.
    pub fn replay(&self, path: &Path, how: &Replay) -> Result<(Game, usize), Stopped> {
        let (source, saved, mut game) = self.begin_replay(path, how).map_err(|error| (error, None))?;
        let numbered = saved.lines.iter().filter(|line| matches!(line.entry, Entry::Move { .. })).count();
        for line in saved.lines {
            let location = Location { source: source.clone(), bytes: line.bytes };
            match game.replay_entry(line.entry, how.is_literal) {
                Ok(warning) => {
                    game.warnings.extend(warning.map(|message| Report::warning(message).at(location)));
                    game.warnings.truncate(zrf_rules::limits::DIAGNOSTICS);
                }
                Err(mut error) => {
                    error.0[0].location.get_or_insert(location);
                    return Err((error, Some(Box::new(game))));
                }
            }
        }
        Ok((game, numbered))
    }

    fn begin_replay(&self, path: &Path, how: &Replay) -> Result<(Arc<Source>, SavedGame, Game), Error> {
        let source = Arc::new(Source { path: path.to_owned(), text: decode(&self.store.read(path)?.bytes) });
        let saved = SavedGame::read(&source.text)
            .map_err(|error| Error::new(format!("{}: {error}", path.display()), error.hint()))?;
        let rules = match how.rules {
            Some(rules) => self.main_file(&self.locate(rules)?)?,
            None => self.rules_of(path, &saved)?,
        };
        let file = self.read_game(&rules)?;
        let (variants, title) = (file.variants(), saved.variant_title.as_deref());
        // A number holds only while that variant still has the title: the menu may have changed since.
        let numbered = saved.variant_number.and_then(|number| number.checked_sub(1)).filter(|&index| {
            variants
                .get(index..=index)
                .is_some_and(|one| title.is_none_or(|title| titled(one, title).is_some()))
        });
        let variant = match (how.variant, title) {
            (Some(wanted), _) => choose_variant(variants, wanted)?,
            (None, None) => numbered.unwrap_or(file.default_variant()),
            (None, Some(title)) => numbered
                .or_else(|| titled(variants, title))
                .or((variants.len() == 1).then_some(0))
                .ok_or_else(|| {
                    let message = format!(
                        "{} has no variant \"{}\", which {} names",
                        rules.display(),
                        excerpt(title),
                        path.display()
                    );
                    Error::new(message, "choose one with --variant".to_owned())
                })?,
        };
        let is_other = how.variant.is_none() && title.is_some_and(|title| titled(variants, title).is_none());
        let mut game = self.start(&rules, file, variant)?;
        if is_other {
            let (named, only) = (excerpt(title.unwrap_or_default()), excerpt(&game.rules().about.title));
            game.warnings.push(Report::warning(format!(
                "the saved game names \"{named}\", but the rules have only \"{only}\""
            )));
        }
        Ok((source, saved, game))
    }

    /// The rules file that a saved game names. Its path is never taken as absolute.
    fn rules_of(&self, path: &Path, saved: &SavedGame) -> Result<PathBuf, Error> {
        let (store, name) = (&self.store, file_name(&saved.rules_file));
        let folder = path.parent().unwrap_or(Path::new(""));
        let stated = saved.rules_source.as_ref().and_then(|source| match source {
            RulesSource::BuiltIn(name) => store.built_in_game(name),
            RulesSource::Path(relative) => store.find(folder, relative),
        });
        let is_named =
            |file: &PathBuf| file.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name));
        let found = stated
            .or_else(|| store.neighbours_in_archive(path).into_iter().find(is_named))
            .or_else(|| store.find_for(path, name));
        found.ok_or_else(|| {
            let message = match name {
                "" => format!("{} has no `RulesFile=` line to name its rules", path.display()),
                _ => format!("cannot find \"{}\", the rules of {}", excerpt(name), path.display()),
            };
            Error::new(
                message,
                "put it beside the saved game, or name it with `zrf replay --rules`".to_owned(),
            )
        })
    }
}

impl Game {
    /// Returns any warning about the entry.
    fn replay_entry(&mut self, entry: Entry, is_literal: bool) -> Result<Option<&'static str>, Error> {
        match entry {
            Entry::Stray => return Ok(Some("this line is neither a move nor an edit, and is ignored")),
            Entry::Round(round) => self.set_round(round),
            Entry::Position(text) => self.set_position(&text)?,
            Entry::Edit(edit) => {
                let mut setup = self.machine.setup();
                edit.apply(self.rules(), &mut setup).map_err(|error| self.misread(error))?;
                self.set_up(setup);
            }
            Entry::Move { text, .. } if is_literal => {
                let chosen = literal_move(self.rules(), &self.machine.setup(), &text)
                    .map_err(|error| self.misread(error))?;
                self.play(chosen)?;
            }
            Entry::Move { text, .. } => return self.replay_move(&text),
        }
        Ok(None)
    }

    fn replay_move(&mut self, text: &str) -> Result<Option<&'static str>, Error> {
        self.check_playable()?;
        let mut found = find_move(&mut self.machine, text);
        // A chain that was ended early may have no `Pass` to say so.
        if found.is_err() && self.machine.partial().is_some() && self.legal_moves()?.iter().any(Move::is_pass)
        {
            self.play(Move::default())?;
            match find_move(&mut self.machine, text) {
                Ok(later) => found = Ok(later),
                Err(_) => drop(self.undo()),
            }
        }
        let found = found.map_err(|error| self.misread(error))?;
        self.play(found.chosen)?;
        Ok(found
            .is_loose
            .then_some("the rules write this move otherwise, but it leaves the same pieces on the board"))
    }
}
