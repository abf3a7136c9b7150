//! Opening and writing whole files.

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use zrf_game::{Error, Loader, Record, Replay};
use zrf_package::has_extension;
use zrf_syntax::{Report, decode, decode_as};

use crate::choice::Chooser;
use crate::format::Format;
use crate::play::{Refusal, play};
use crate::script::{Flaw, Script};
use crate::{kif, pgn, sgf};

/// What overrides a file's own choices.
#[derive(Clone, Copy, Default)]
pub struct How<'a> {
    /// From 1.
    pub game: Option<usize>,
    pub rules: Option<&'a Path>,
    pub variant: Option<&'a str>,
}

/// The games of a file, which are read as they are asked for. Each comes with its warnings.
pub struct Games<'a> {
    path: &'a Path,
    scripts: Box<dyn Iterator<Item = Result<Script, Flaw>> + 'a>,
    chooser: Chooser<'a>,
    number: usize,
}

impl<'a> Games<'a> {
    pub fn new(loader: &'a Loader, path: &'a Path, format: Format, how: How<'a>) -> Result<Games<'a>, Error> {
        let each = |read: Result<Vec<Script>, Flaw>| {
            read.map_or_else(|flaw| vec![Err(flaw)], |all| all.into_iter().map(Ok).collect())
        };
        let scripts: Box<dyn Iterator<Item = _>> = match format {
            Format::Pgn | Format::Pdn => {
                let bytes = DecodeReaderBytesBuilder::new()
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(loader.store.stream(path)?);
                Box::new(pgn::Splitter::new(bytes).flat_map(move |part| match part {
                    Ok((line, bytes)) => each(pgn::read(&decode(&bytes), line, format == Format::Pdn)),
                    Err(error) => vec![Err((0, error.to_string()))],
                }))
            }
            Format::Sgf => Box::new(each(sgf::read(&sgf_text(&loader.store.read(path)?.bytes))).into_iter()),
            Format::Kif => Box::new(each(kif::read(&decode(&loader.store.read(path)?.bytes))).into_iter()),
        };
        let chooser =
            Chooser { loader, format, rules: how.rules, variant: how.variant, opened: HashMap::new() };
        Ok(Games { path, scripts, chooser, number: 0 })
    }

    /// Each game's players and result, as far as its tags tell. None is played.
    pub fn captions(self) -> impl Iterator<Item = String> {
        self.scripts.map(|script| {
            let Ok(script) = script else { return String::new() };
            let tag = |name| script.tag(name).filter(|value| !["", "?", "*"].contains(value));
            let players = Vec::from_iter(["White", "Black"].into_iter().filter_map(tag)).join(" – ");
            format!("{players} {}", tag("Result").unwrap_or_default()).trim().to_owned()
        })
    }

    fn placed(&self, line: Option<usize>, mut report: Report) -> Report {
        let line = line.filter(|&line| line > 0).map(|line| format!(", line {line}")).unwrap_or_default();
        report.message = format!("{}, game {}{line}: {}", self.path.display(), self.number, report.message);
        report
    }

    fn failed(&self, line: Option<usize>, error: Error) -> Error {
        Error {
            reports: error.reports.into_iter().map(|report| self.placed(line, report)).collect(),
            ..error
        }
    }

    /// The first of the possible rules under which it is legal. Otherwise the complaint is of those that got furthest.
    fn play(&mut self, script: Result<Script, Flaw>) -> Result<(Record, Vec<Report>), Error> {
        let script = script.map_err(|(line, message)| self.failed(Some(line), Error::new(message, None)))?;
        let mut furthest: Option<Refusal> = None;
        for game in self.chooser.candidates(&script).map_err(|error| self.failed(None, error))? {
            match play(&script, game) {
                Ok((record, warnings)) => {
                    return Ok((
                        record,
                        warnings.into_iter().map(|(line, it)| self.placed(Some(line), it)).collect(),
                    ));
                }
                Err(refusal) => {
                    furthest = furthest.filter(|known| known.done >= refusal.done).or(Some(refusal))
                }
            }
        }
        let Refusal { line, error, .. } = furthest.expect("there is a candidate");
        Err(self.failed(line, error))
    }
}

impl Iterator for Games<'_> {
    type Item = Result<(Record, Vec<Report>), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    /// The games that are passed over are not played.
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let script = self.scripts.by_ref().inspect(|_| self.number += 1).nth(skipped)?;
        Some(self.play(script))
    }
}

/// `CA` names the encoding, unless the file has been saved again as Unicode.
fn sgf_text(bytes: &[u8]) -> String {
    let label = bytes
        .windows(3)
        .position(|it| it == b"CA[")
        .and_then(|at| bytes[at + 3..].split(|&it| it == b']').next());
    let stated = label
        .and_then(Encoding::for_label)
        .filter(|&it| it != encoding_rs::UTF_8 && str::from_utf8(bytes).is_err());
    stated.map_or_else(|| decode(bytes), |encoding| decode_as(bytes, encoding))
}

/// Opens any GAME, with all its variations. The warnings are those that the game itself does not have.
pub fn open(loader: &Loader, path: &Path, how: How) -> Result<(Record, Vec<Report>), Error> {
    let Some(format) = Format::of(path) else {
        if how.game.is_some_and(|number| number != 1) || how.rules.is_some() && !has_extension(path, "zsg") {
            return Err(Error::new(
                format!(
                    "--game and --rules are for a file of games that were played, and {} is none",
                    path.display()
                ),
                None,
            ));
        }
        let record = match has_extension(path, "zsg") {
            true => loader
                .read_record(path, &Replay { rules: how.rules, variant: how.variant, ..Replay::default() })
                .map_err(|(error, _)| error),
            false => Record::new(loader.open(path, how.variant)?),
        };
        return Ok((record?, Vec::new()));
    };
    let mut games = Games::new(loader, path, format, how)?;
    let Some(read) = games.nth(how.game.unwrap_or(1).saturating_sub(1)) else {
        return Err(Error::new(
            format!("{} holds {}", path.display(), zrf_game::words::counted(games.number, "game")),
            None,
        ));
    };
    let (record, mut warnings) = read?;
    let has_more = how.game.is_none() && games.scripts.next().is_some();
    warnings.extend(has_more.then(|| {
        Report::warning(format!(
            "{} holds several games, and this is the first: --game N picks another",
            path.display()
        ))
    }));
    Ok((record, warnings))
}

pub fn write(record: &Record, format: Format) -> Result<String, Error> {
    match format {
        Format::Pgn | Format::Pdn => pgn::write(record.clone(), format),
        Format::Sgf => sgf::write(record.clone()),
        Format::Kif => Err(Error::new("KIF is only read", "write the game as .pgn or .zsg".to_owned())),
    }
}
