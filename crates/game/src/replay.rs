//! Plays a saved game.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_notation::{Entry, SavedGame, find_move, is_part_of_move, literal_move};
use zrf_package::{Store, file_name};
use zrf_syntax::{Location, Report, Source, decode, decode_as, excerpt};
use zrf_vm::Move;

use crate::{Error, Game, Loader};

/// How to replay a saved game.
#[derive(Clone, Copy, Default)]
pub struct Replay<'a> {
    /// In place of the rules that it names.
    pub rules: Option<&'a Path>,
    /// Further files among which to look for those.
    pub known_rules: &'a [PathBuf],
    pub variant: Option<&'a str>,
    /// Do what each line says without asking whether the rules allow it, as Zillions does.
    pub is_literal: bool,
}

/// Why a replay stopped, and the game so far if it had begun.
pub type Stopped = (Error, Option<Box<Game>>);

impl Loader {
    /// The game at its last position, and how many numbered lines led there.
    pub fn replay(&self, path: &Path, how: &Replay) -> Result<(Game, usize), Stopped> {
        let (source, mut saved, mut game) = self.begin_replay(path, how).map_err(|error| (error, None))?;
        saved.unwrap_lines(game.rules());
        let remark = remark_on_rules(&game, &saved, how);
        let mut replayer = Replayer {
            is_literal: how.is_literal,
            is_undated: saved.fingerprint.is_none(),
            // Built-in rules change only to be put right.
            trusts_all: !game.has_rules_of(&saved) && saved.is_built_in() && how.rules.is_none(),
            trusts_next: false,
            has_warned: !game.has_rules_of(&saved),
        };
        game.warnings.splice(..0, remark.clone());
        let numbered = saved.lines.iter().filter(|line| matches!(line.entry, Entry::Move { .. })).count();
        for line in saved.lines {
            let location = Location { source: source.clone(), bytes: line.bytes };
            match replayer.enter(&mut game, line.entry) {
                Ok(warning) => {
                    game.warnings.extend(warning.map(|message| Report::warning(message).at(location)));
                    game.warnings.truncate(zrf_rules::limits::DIAGNOSTICS);
                }
                Err(mut error) => {
                    error.reports[0].location.get_or_insert(location);
                    error.reports.extend(remark);
                    return Err((error, Some(Box::new(game))));
                }
            }
        }
        Ok((game, numbered))
    }

    fn begin_replay(&self, path: &Path, how: &Replay) -> Result<(Arc<Source>, SavedGame, Game), Error> {
        let bytes = self.store.read(path)?.bytes;
        let read = |text: &str| {
            SavedGame::read(text)
                .map_err(|error| Error::new(format!("{}: {error}", path.display()), error.hint()))
        };
        let mut text = String::new();
        let (mut saved, mut candidates) = (SavedGame::default(), Vec::new());
        for encoding in SavedGame::encodings(&bytes, &[]) {
            text = decode_as(&bytes, encoding);
            saved = read(&text)?;
            candidates = self.candidates(path, &saved, how)?;
            if !candidates.is_empty() {
                break;
            }
        }
        if let Some(rules) = candidates.first()
            && str::from_utf8(&bytes).is_err()
        {
            text = in_letters_of(&bytes, &self.store.read(rules)?.bytes);
            saved = read(&text)?;
        }
        let game = self.start_saved(path, &saved, &candidates, how)?.ok_or_else(|| {
            let message = match file_name(&saved.rules_file) {
                "" => format!("{} has no `RulesFile=` line to name its rules", path.display()),
                name => format!("cannot find \"{}\", the rules of {}", excerpt(name), path.display()),
            };
            Error::new(
                message,
                "put it beside the saved game, or name it with `zrf replay --rules`".to_owned(),
            )
        })?;
        Ok((Arc::new(Source { path: path.to_owned(), text }), saved, game))
    }
}

/// Of the ways to read a saved game, the one with the fewest letters that its rules do not have.
fn in_letters_of(bytes: &[u8], rules: &[u8]) -> String {
    let known: HashSet<char> = decode(rules).chars().collect();
    let readings = SavedGame::encodings(bytes, rules).into_iter().map(|encoding| decode_as(bytes, encoding));
    readings
        .min_by_key(|text| text.chars().filter(|it| !it.is_ascii() && !known.contains(it)).count())
        .unwrap_or_default()
}

/// A warning, if these may not be the rules under which the game was played.
fn remark_on_rules(game: &Game, saved: &SavedGame, how: &Replay) -> Option<Report> {
    let rules = game.path().display();
    if !game.has_rules_of(saved) {
        return Some(Report::warning(format!("this game was saved under other rules than {rules} has now")));
    }
    let name = Store::built_in_name(game.path())?;
    (saved.fingerprint.is_none() && !saved.is_built_in() && how.rules.is_none()).then(|| {
        let file = excerpt(file_name(&saved.rules_file));
        Report::warning(format!("\"{file}\" was not found, so the built-in game `{name}` stands in for it"))
    })
}

/// Decides what becomes of a move that the rules refuse.
struct Replayer {
    is_literal: bool,
    /// Whether the game has no fingerprint, and so may be older than a correction.
    is_undated: bool,
    trusts_all: bool,
    trusts_next: bool,
    has_warned: bool,
}

impl Replayer {
    /// Returns any warning about the entry.
    fn enter(&mut self, game: &mut Game, entry: Entry) -> Result<Option<&'static str>, Error> {
        match entry {
            Entry::Stray(text) if is_part_of_move(game.rules(), &text) => {
                return Err(Error::new("this line reads like a move, but has no number", None));
            }
            Entry::Stray(_) => return Ok(Some("this line is neither a move nor an edit, and is ignored")),
            Entry::Round(round) => game.set_round(round),
            Entry::AsWritten => self.trusts_next = true,
            Entry::Position(text) => {
                // Whoever set it up has been told if it cannot arise.
                let known = game.warnings.len();
                game.set_position(&text)?;
                game.warnings.truncate(known);
            }
            Entry::Edit(edit) => {
                let mut setup = game.machine.setup();
                edit.apply(game.rules(), &mut setup).map_err(|error| game.misread(error))?;
                game.set_up(setup);
            }
            Entry::Move { text, .. } if self.is_literal => game.play_literally(&text)?,
            Entry::Move { text, .. } => return self.enter_move(game, &text),
        }
        Ok(None)
    }

    fn enter_move(&mut self, game: &mut Game, text: &str) -> Result<Option<&'static str>, Error> {
        let is_trusted = std::mem::take(&mut self.trusts_next) || self.trusts_all;
        let refusal = match game.check_playable().and_then(|()| game.play_legal(text)) {
            Ok(true) => {
                return Ok(Some(
                    "the rules write this move otherwise, but it leaves the same pieces on the board",
                ));
            }
            Ok(false) => return Ok(None),
            Err(refusal) => refusal,
        };
        let mut has_played = false;
        if is_trusted || self.is_undated && (game.may_end_sooner() || game.plug_in.is_some()) {
            has_played = game.play_past_the_end(text);
        }
        if !has_played && (is_trusted || self.is_undated && game.may_have_other_moves()?) {
            self.trusts_all |= self.is_undated;
            has_played = game.play_forbidden(text);
        }
        if !has_played {
            return Err(refusal);
        }
        let warning = "by today's rules the game would not go on like this, so it is played as it is written";
        Ok((!std::mem::replace(&mut self.has_warned, true)).then_some(warning))
    }
}

impl Game {
    /// Returns whether the text spells out another move, which leaves the same pieces on the board.
    fn play_legal(&mut self, text: &str) -> Result<bool, Error> {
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
        Ok(found.is_loose)
    }

    /// Plays a move that would be legal if the game were not over.
    fn play_past_the_end(&mut self, text: &str) -> bool {
        let mut resumed = self.machine.clone();
        resumed.resume();
        find_move(&mut resumed, text).is_ok_and(|found| self.play(found.chosen).is_ok())
    }

    /// Plays a move that the rules forbid. A chain under way ends first, unless the move goes on with it.
    fn play_forbidden(&mut self, text: &str) -> bool {
        let Ok(written) = literal_move(self.rules(), &self.machine.setup(), text) else { return false };
        if let Some(partial) = self.machine.partial()
            && written.key_segment().is_some_and(|(from, _)| partial.at.is_some() && from != partial.at)
        {
            return self.play(Move::default()).is_ok()
                && (self.play_legal(text).is_ok() || self.play_literally(text).is_ok());
        }
        self.play(written).is_ok()
    }

    fn play_literally(&mut self, text: &str) -> Result<(), Error> {
        let chosen =
            literal_move(self.rules(), &self.machine.setup(), text).map_err(|error| self.misread(error))?;
        self.play(chosen)
    }
}
