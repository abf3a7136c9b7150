//! Saved games, `.zsg`: Zillions' format, with comment lines of our own for what it cannot say.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use pest::Parser;
use pest::iterators::Pair;
use zrf_rules::Rules;
use zrf_syntax::{decode, decode_as, encoding_of, excerpt};
use zrf_vm::{Occupant, Setup};

use crate::position::quoted;
use crate::{Error, Grammar, Rule, limits, lookup};

/// Each of our additions states the version in which it came.
const FIRST: &str = "1";
const SECOND: &str = "2";
const THIRD: &str = "3";
/// What is escaped in a comment, besides all that is not ASCII.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedGame {
    /// `H` for human or `C` for computer, for each player.
    pub seats: String,
    /// As it was on its author's machine.
    pub rules_file: String,
    pub rules_source: Option<RulesSource>,
    pub variant_title: Option<String>,
    /// From 1, where the title does not tell.
    pub variant_number: Option<usize>,
    /// Of the rules under which it was played.
    pub fingerprint: Option<String>,
    pub lines: Vec<Line>,
}

/// Where the rules are, if not beside the saved game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RulesSource {
    BuiltIn(String),
    /// From the saved game's folder.
    Path(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub entry: Entry,
    /// Where it was in the text that it was read from.
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The number is not read, since real files disagree about it.
    Move {
        number: usize,
        text: String,
    },
    Edit(Edit),
    /// Position text, which replaces the position.
    Position(String),
    /// The move number, where a FEN gave one.
    Round(usize),
    /// The next move was played under other rules, and these do not allow it.
    AsWritten,
    /// The next edit is a step of its own, and not a part of the one before.
    Break,
    Aside(Aside),
    Stray(String),
}

/// What a game has besides its numbered lines. Positions have numbers: 0 for the start, and then one for each step in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aside {
    /// Goes to a position. The last of these is the one that was on show.
    At(usize),
    Move(String),
    /// Position text, and the move number.
    Edit(String, usize),
    Comment(String),
    /// An annotation such as `!?`, by its number in PGN.
    Glyph(u8),
    Tag(String, String),
    /// The seats, the clocks and the like, as JSON.
    Session(String),
}

impl Aside {
    fn read(key: &str, value: &str) -> Option<Aside> {
        let plain = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (first, rest) = value.split_once(' ').unwrap_or((value, ""));
        Some(match key {
            "at" => Aside::At(value.parse().ok()?),
            "move" => Aside::Move(value.to_owned()),
            "edit" => Aside::Edit(rest.to_owned(), first.parse::<u32>().ok()? as usize),
            "comment" => Aside::Comment(plain(value)),
            "glyph" => Aside::Glyph(value.parse().ok()?),
            "tag" => Aside::Tag(plain(first), plain(rest)),
            "session" => Aside::Session(plain(value)),
            _ => return None,
        })
    }

    fn line(&self) -> String {
        let escaped = |text| utf8_percent_encode(text, ESCAPED).to_string();
        match self {
            Aside::At(number) => format!("at {number}"),
            Aside::Move(text) => format!("move {text}"),
            Aside::Edit(text, round) => format!("edit {round} {text}"),
            Aside::Comment(text) => format!("comment {}", escaped(text)),
            Aside::Glyph(number) => format!("glyph {number}"),
            Aside::Tag(name, value) => {
                format!("tag {} {}", escaped(name).replace(' ', "%20"), escaped(value))
            }
            Aside::Session(json) => format!("session {}", escaped(json)),
        }
    }
}

/// A change made in the board editor: `x` and a position, or a player, a type and a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit(Vec<String>);

impl Edit {
    /// The edits that put the pieces of `after` on the board of `before`.
    pub fn between(rules: &Rules, before: &Setup, after: &Setup) -> Vec<Edit> {
        let kind = |setup: &Setup, pos| setup.at(pos).map(|occupant| (occupant.owner, occupant.piece));
        let edit = |pos| {
            let what = kind(after, pos)
                .map_or(vec!["x"], |(owner, piece)| vec![&rules.players[owner], &rules.piece_types[piece]]);
            Edit(what.into_iter().chain([&rules.board.positions[pos]]).map(str::to_owned).collect())
        };
        rules.board.positions.ids().filter(|&pos| kind(before, pos) != kind(after, pos)).map(edit).collect()
    }

    /// An edit leaves the turn and the reserves alone, and forgets the last move.
    pub fn apply(&self, rules: &Rules, setup: &mut Setup) -> Result<(), Error> {
        let (occupant, at) = match &self.0[..] {
            [clear, at] if clear.eq_ignore_ascii_case("x") => (None, at),
            [owner, piece, at] => (
                Some(Occupant::new(
                    rules,
                    lookup(&rules.players, owner)?,
                    lookup(&rules.piece_types, piece)?,
                )),
                at,
            ),
            _ => return Err(Error::new("an edit is written (PLAYER TYPE POSITION) or (x POSITION)")),
        };
        setup.set(lookup(&rules.board.positions, at)?, occupant);
        (setup.last_from, setup.last_to, setup.partial) = (None, None, None);
        setup.captured.clear();
        Ok(())
    }
}

impl SavedGame {
    /// Reads decoded text.
    pub fn read(text: &str) -> Result<SavedGame, Error> {
        limits::check_length("the saved game", text, limits::SAVED_GAME_BYTES)?;
        if text.lines().count() > limits::SAVED_GAME_LINES {
            return Err(Error::new(format!(
                "the saved game passes the limit of {} lines",
                limits::SAVED_GAME_LINES
            )));
        }
        let example = "`RulesFile=Chess.zrf`, then numbered moves";
        let lines = Grammar::parse(Rule::saved_game, text)
            .map_err(|error| Error::syntax("a saved game", text, error, example))?;
        let mut saved = SavedGame::default();
        let mut has_header = false;
        for line in lines {
            let (rule, span) = (line.as_rule(), line.as_span());
            let words: Vec<&str> = line.into_inner().map(|word: Pair<Rule>| word.as_str().trim()).collect();
            has_header |= matches!(rule, Rule::banner | Rule::rules_file | Rule::move_text);
            let mut entry = None;
            match (rule, &words[..]) {
                (Rule::banner, [rest]) => saved.seats = rest.split(' ').nth(2).unwrap_or_default().to_owned(),
                (Rule::rules_file, [name]) => saved.rules_file = (*name).to_owned(),
                (Rule::variant_name, [title]) => saved.variant_title = Some((*title).to_owned()),
                (Rule::addition, [version, key, value]) => entry = saved.addition(version, key, value)?,
                (Rule::move_text, _) => {
                    entry = Some(Entry::Move { number: 0, text: span.as_str().to_owned() })
                }
                (Rule::edit, _) => {
                    entry = Some(Entry::Edit(Edit(words.iter().map(|&word| word.to_owned()).collect())))
                }
                (Rule::stray, _) => entry = Some(Entry::Stray(span.as_str().to_owned())),
                _ => {}
            }
            saved.lines.extend(entry.map(|entry| Line { entry, bytes: span.start()..span.end() }));
        }
        if has_header {
            Ok(saved)
        } else {
            Err(Error::with_hint("this is not a saved game", format!("it should have {example}")))
        }
    }

    /// Whether it says that its rules are a built-in game.
    pub fn is_built_in(&self) -> bool {
        matches!(self.rules_source, Some(RulesSource::BuiltIn(_)))
    }

    fn addition(&mut self, version: &str, key: &str, value: &str) -> Result<Option<Entry>, Error> {
        match (version, key, value.parse().ok()) {
            (FIRST, "position", _) => return Ok(Some(Entry::Position(value.to_owned()))),
            (FIRST, "round", Some(round)) if round <= u32::MAX as usize => {
                return Ok(Some(Entry::Round(round)));
            }
            (FIRST, "built-in", _) => self.rules_source = Some(RulesSource::BuiltIn(value.to_owned())),
            (FIRST, "rules", _) => self.rules_source = Some(RulesSource::Path(value.to_owned())),
            (FIRST, "variant", Some(number)) => self.variant_number = Some(number),
            (SECOND, "fingerprint", _) if !value.is_empty() => self.fingerprint = Some(value.to_owned()),
            (SECOND, "as-written", _) => return Ok(Some(Entry::AsWritten)),
            (THIRD, "break", _) => return Ok(Some(Entry::Break)),
            (THIRD, ..) if let Some(aside) = Aside::read(key, value) => return Ok(Some(Entry::Aside(aside))),
            _ => {
                let line = excerpt(&format!("; zrf {version} {key} {value}"));
                return Err(Error::new(format!(
                    "the line `{line}` is damaged, or was written by a later zrf"
                )));
            }
        }
        Ok(None)
    }

    /// As Zillions writes it, with CRLF and in Windows-1252; or in UTF-8 if that would lose a letter.
    pub fn to_bytes(&self) -> Vec<u8> {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut lines = vec![
            format!("Zillions Save Game File Version 0.02 {}", self.seats),
            format!("RulesFile={}", self.rules_file),
        ];
        lines.extend(self.variant_title.as_deref().map(|title| format!("VariantName={}", one_line(title))));
        lines.extend(self.rules_source.as_ref().map(|source| match source {
            RulesSource::BuiltIn(name) => format!("; zrf {FIRST} built-in {name}"),
            RulesSource::Path(path) => format!("; zrf {FIRST} rules {path}"),
        }));
        lines.extend(self.variant_number.map(|number| format!("; zrf {FIRST} variant {number}")));
        lines.extend(self.fingerprint.as_ref().map(|hash| format!("; zrf {SECOND} fingerprint {hash}")));
        lines.extend(self.lines.iter().filter_map(|line| match &line.entry {
            Entry::Move { number, text } => Some(format!("{number}. {text}")),
            Entry::Edit(Edit(words)) => {
                Some(format!("({})", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")))
            }
            Entry::Position(text) => Some(format!("; zrf {FIRST} position {text}")),
            Entry::Round(round) => Some(format!("; zrf {FIRST} round {round}")),
            Entry::AsWritten => Some(format!("; zrf {SECOND} as-written")),
            Entry::Break => Some(format!("; zrf {THIRD} break")),
            Entry::Aside(aside) => Some(format!("; zrf {THIRD} {}", aside.line())),
            Entry::Stray(_) => None,
        }));
        let text = lines.join("\r\n") + "\r\n";
        let (legacy, ..) = WINDOWS_1252.encode(&text);
        let is_whole = decode_as(&legacy, WINDOWS_1252) == decode(text.as_bytes());
        let passes_for_unicode = !legacy.is_ascii() && !is_code_page(encoding_of(&legacy));
        if is_whole && !passes_for_unicode { legacy.into_owned() } else { text.into_bytes() }
    }

    /// The encodings that a file may be in, the likeliest first. It is too short to tell a code page by, but
    /// Zillions writes it in that of its rules, and zrf in Windows-1252.
    pub fn encodings(bytes: &[u8], rules: &[u8]) -> Vec<&'static Encoding> {
        let own = encoding_of(bytes);
        if !is_code_page(own) {
            return vec![own];
        }
        [encoding_of(rules), WINDOWS_1252, own].into_iter().filter(|&it| is_code_page(it)).collect()
    }

    /// Joins each move to the lines that go on with it, as when mail has wrapped it.
    pub fn unwrap_lines(&mut self, rules: &Rules) {
        self.lines.dedup_by(|line, earlier| match (&line.entry, &mut earlier.entry) {
            (Entry::Stray(rest), Entry::Move { text, .. }) if is_part_of_move(rules, rest) => {
                *text += " ";
                *text += rest.split(';').next().unwrap_or_default().trim();
                earlier.bytes.end = line.bytes.end;
                true
            }
            _ => false,
        });
    }
}

fn is_code_page(encoding: &'static Encoding) -> bool {
    encoding.output_encoding() != UTF_8
}

/// Whether a line has only words of which these rules' moves are made.
pub fn is_part_of_move(rules: &Rules, line: &str) -> bool {
    let is_known = |word: &str| {
        matches!(word, "-" | "x" | "=" | "+" | "@" | "on" | "flip" | "partial" | "Pass" | "lift" | "put")
            || word.parse::<i32>().is_ok()
            || rules.board.positions.find(word).is_some()
            || rules.piece_types.find(word).is_some()
            || rules.players.find(word).is_some()
            || rules.counter_names.find(word).is_some()
    };
    line.split(';').next().unwrap_or_default().split_whitespace().all(is_known)
}
