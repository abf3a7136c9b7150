//! Plays a saved game.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_notation::{Aside, Line, read_position};
use zrf_notation::{Entry, SavedGame, find_move, is_part_of_move, literal_move};
use zrf_package::{Store, file_name};
use zrf_syntax::{Location, Report, Source, decode, decode_as, excerpt};
use zrf_vm::Move;

use crate::record::{NodeId, Record};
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

/// A saved game whose numbered lines have been played.
struct Reading {
    game: Game,
    numbered: usize,
    replayer: Replayer,
    source: Arc<Source>,
    seats: String,
    asides: Vec<Line>,
}

impl Loader {
    /// The game after its last numbered line, and how many of those there are.
    pub fn replay(&self, path: &Path, how: &Replay) -> Result<(Game, usize), Stopped> {
        let Reading { game, numbered, .. } = self.read_numbered(path, how)?;
        Ok((game, numbered))
    }

    /// The whole of a saved game, at the position that was on show.
    pub fn read_record(&self, path: &Path, how: &Replay) -> Result<Record, Stopped> {
        let Reading { game, mut replayer, source, seats, asides, .. } = self.read_numbered(path, how)?;
        let mut record = Record::new(game).map_err(|error| (error, None))?;
        let mut nodes = record.all();
        record.seats = seats;
        for line in asides {
            replayer.enter_aside(&mut record, &mut nodes, line.entry).map_err(|mut error| {
                error.reports[0]
                    .location
                    .get_or_insert(Location { source: source.clone(), bytes: line.bytes });
                (error, None)
            })?;
        }
        Ok(record)
    }

    fn read_numbered(&self, path: &Path, how: &Replay) -> Result<Reading, Stopped> {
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
        // An aside may stand anywhere, but its mark of being played as written goes with it.
        let is_aside = |line: Option<&Line>| matches!(line, Some(Line { entry: Entry::Aside(_), .. }));
        let goes_aside = |index: usize| {
            is_aside(saved.lines.get(index + usize::from(saved.lines[index].entry == Entry::AsWritten)))
        };
        let asides = (0..saved.lines.len())
            .filter(|&index| goes_aside(index))
            .map(|index| saved.lines[index].clone())
            .collect();
        for line in
            (0..saved.lines.len()).filter(|&index| !goes_aside(index)).map(|index| saved.lines[index].clone())
        {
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
        Ok(Reading { game, numbered, replayer, source, seats: saved.seats, asides })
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
            // The next edit replaces this one, and so leaves the one before.
            Entry::Break => game.edit(game.machine.setup()),
            Entry::Aside(_) => {}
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

    /// `nodes` are the positions by their numbers.
    fn enter_aside(
        &mut self,
        record: &mut Record,
        nodes: &mut Vec<NodeId>,
        entry: Entry,
    ) -> Result<(), Error> {
        let (at, Entry::Aside(aside)) = (record.at(), entry) else {
            self.trusts_next = true;
            return Ok(());
        };
        match aside {
            Aside::At(number) => record.go_to(
                *nodes.get(number).ok_or_else(|| Error::new("there is no position of this number", None))?,
            )?,
            Aside::Move(text) => {
                let depth = record.game.events.len();
                self.enter_move(&mut record.game, &text)?;
                let played: Vec<Move> =
                    (depth..record.game.events.len()).filter_map(|_| record.game.undo()).collect();
                played.into_iter().rev().try_for_each(|chosen| record.play(chosen))?;
                nodes.push(record.at());
            }
            Aside::Edit(text, round) => {
                let (setup, _) =
                    read_position(record.game.rules(), &text).map_err(|error| record.game.misread(error))?;
                record.edit(setup, round)?;
                nodes.push(record.at());
            }
            Aside::Comment(text) => record.node_mut(at).comment = text,
            Aside::Glyph(number) => record.node_mut(at).glyphs.push(number),
            Aside::Tag(name, value) => record.tags.push((name, value)),
            Aside::Session(json) => record.session = Some(json),
        }
        Ok(())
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
