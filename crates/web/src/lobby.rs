//! All the tables, and the ways of opening a new one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use zrf_exchange::{Format, How};
use zrf_game::{Error, Game, Loader, Record, Replay, START, Viewer};
use zrf_package::{Store, has_extension};
use zrf_picture::{Choices, Gallery, Scene, Snapshot, View, choose_set};
use zrf_rules::Piece;
use zrf_session::Seat;
use zrf_syntax::excerpt;
use zrf_vm::Tier;

use crate::catalogue::{Catalogue, Listed, Source};
use crate::kept::KeptFile;
use crate::lock::lock;
use crate::options::Options;
use crate::table::{self, Settings, SharedTable, Table};
use crate::uploads;

/// With more in memory, the one that has been left alone the longest is put away.
const TABLES: usize = 500;
const THUMBNAIL_PIXELS: u32 = 320;

pub struct Lobby {
    pub(crate) options: Options,
    pub(crate) catalogue: Catalogue,
    /// The table of the game that was named on the command line.
    pub(crate) first: Option<String>,
    /// What the guests' links begin with, if guests can come.
    pub(crate) guests_url: Option<String>,
    /// The one that was used last comes last.
    tables: Mutex<Vec<Arc<SharedTable>>>,
}

pub enum Opened {
    Table(String),
    /// A package or a file holds several games.
    Choice(Vec<Listed>),
}

/// A game that is reached from another. It gets a table of its own, so the other is not lost.
#[derive(Deserialize)]
#[serde(tag = "open", rename_all = "kebab-case")]
pub enum Sequel {
    Again,
    /// With the seats changed round.
    Rematch,
    Variant {
        index: usize,
    },
    Solution,
    /// What a piece of a selection screen opens.
    Link {
        piece: usize,
    },
}

impl Lobby {
    /// The page opens on `first`, if there is one, with the piece set of that name or number.
    pub fn new(options: Options, first: Option<Record>, set: Option<&str>) -> Result<Lobby, Error> {
        let (catalogue, tables) = Default::default();
        let mut lobby = Lobby { options, catalogue, first: None, guests_url: None, tables };
        if let Some(record) = first {
            let set = set.map_or(Ok(0), |set| choose_set(record.game().rules(), set))?;
            lobby.first = Some(lobby.seat(Table::new(
                &lobby.options,
                record,
                Settings { set, ..Settings::default() },
            )?));
        }
        Ok(lobby)
    }

    pub(crate) fn loader(&self) -> Result<Loader, Error> {
        (self.options.loader)()
    }

    /// From memory, or else from among the kept games.
    pub(crate) fn table(&self, key: &str) -> Result<Option<Arc<SharedTable>>, Error> {
        let in_memory = |tables: &mut Vec<Arc<SharedTable>>| {
            let index = tables.iter().position(|table| table.key == key)?;
            tables[index..].rotate_left(1);
            tables.last().cloned()
        };
        if let Some(table) = in_memory(&mut lock(&self.tables)) {
            return Ok(Some(table));
        }
        let Some(file) = KeptFile::find(&self.options.data, key) else { return Ok(None) };
        let table = Table::resume(&self.options, self.open_saved(&self.loader()?, file.path())?, file)?;
        // Another request may have opened it meanwhile.
        let mut tables = lock(&self.tables);
        Ok(in_memory(&mut tables).or_else(|| Some(add(&mut tables, table))))
    }

    fn seat(&self, table: Table) -> String {
        add(&mut lock(&self.tables), table).key.clone()
    }

    pub(crate) fn open(&self, Source { path, game }: &Source) -> Result<Opened, Error> {
        let (loader, mut note) = (self.loader()?, None);
        let record = if has_extension(path, "zsg") {
            self.open_saved(&loader, path)?
        } else if let Some(format) = Format::of(path) {
            if game.is_none()
                && let games @ [_, _, ..] = &self.catalogue.played_in(&loader, path, format)?[..]
            {
                return Ok(Opened::Choice(games.to_vec()));
            }
            let (record, warnings) =
                zrf_exchange::open(&loader, path, How { game: *game, ..How::default() })?;
            note = warnings.first().map(|warning| uploads::with_bare_names(&warning.message));
            record
        } else {
            match loader.main_file(path) {
                Ok(main) => Record::new(loader.open(&main, None)?)?,
                Err(error) => {
                    let games = self.catalogue.within(&loader, path)?;
                    return if games.len() > 1 { Ok(Opened::Choice(games)) } else { Err(error) };
                }
            }
        };
        let latest =
            lock(&self.tables).last().cloned().map(|latest| lock(&latest.table).settings.for_another_game());
        let mut table = Table::new(&self.options, record, latest.unwrap_or_default())?;
        if Format::of(path).is_some() {
            // It has been opened to be looked through.
            table.session.seats.fill(Seat::Person);
            table.settings.flip = false;
        }
        table.note = note;
        Ok(Opened::Table(self.seat(table)))
    }

    /// A saved game that came through the browser has left its rules behind, so those of that name
    /// that the lobby knows are tried too.
    fn open_saved(&self, loader: &Loader, path: &Path) -> Result<Record, Error> {
        let read = |known_rules| loader.read_record(path, &Replay { known_rules, ..Replay::default() });
        let known =
            if path.parent() == Some(&self.options.data) { Vec::new() } else { self.known_rules(loader) };
        read(&known).map_err(|(mut error, begun)| {
            if begun.is_none() && error.reports[0].message.starts_with("cannot find") {
                error.reports[0].hint =
                    Some("open its rules first, or choose both files together".to_owned());
            }
            error
        })
    }

    fn known_rules(&self, loader: &Loader) -> Vec<PathBuf> {
        let inside = |path: PathBuf| match Store::holds_files(&path) {
            true => loader.store.files_in(&path).unwrap_or_default(),
            false => vec![path],
        };
        let tables = lock(&self.tables).clone();
        let in_play = tables.into_iter().rev().map(|it| lock(&it.table).session.game().path().to_owned());
        let others = [uploads::root(&self.options.data)].into_iter().chain(self.options.shelf.clone());
        in_play.chain(others.flat_map(inside).flat_map(inside)).collect()
    }

    pub(crate) fn open_sequel(&self, from: &SharedTable, sequel: Sequel) -> Result<Opened, Error> {
        let (loader, options, from) = (self.loader()?, &self.options, lock(&from.table));
        let (game, settings) = (from.session.game(), from.settings.clone());
        let table = match sequel {
            Sequel::Again | Sequel::Rematch => from.again(options, matches!(sequel, Sequel::Rematch))?,
            Sequel::Variant { index } => {
                let number = index.saturating_add(1).to_string();
                Table::new(options, Record::new(loader.open(game.path(), Some(&number))?)?, settings)?
            }
            Sequel::Solution => {
                let mut record = Record::new(stored_solution(&loader, game)?)?;
                record.go_to(START)?;
                let mut table = Table::new(options, record, settings)?;
                table.note = Some("This is the author's solution.".to_owned());
                table
            }
            Sequel::Link { piece } => {
                let piece = game.rules().piece(table::id(&game.rules().piece_types, piece)?);
                Table::new(options, Record::new(follow(&loader, game, piece)?)?, settings.for_another_game())?
            }
        };
        drop(from);
        Ok(Opened::Table(self.seat(table)))
    }

    /// A game's position, as SVG.
    pub(crate) fn thumbnail(&self, key: &str) -> Result<String, Error> {
        // For one position, tables would only cost time.
        let loader = Loader { tier: Tier::Plain, ..self.loader()? };
        let Source { path, game } = self.catalogue.source(key)?;
        let first_inside = |error| loader.contents(&path)?.games.pop().map(|(path, _)| path).ok_or(error);
        let path = if Store::holds_files(&path) {
            loader.main_file(&path).or_else(first_inside)?
        } else {
            path.clone()
        };
        let mut game = zrf_exchange::open(&loader, &path, How { game, ..How::default() })?.0.into_game();
        game.show_to(Viewer::Onlooker);
        let gallery = Gallery::new(&loader.store, &game, Choices::default())?;
        Ok(Scene::new(&gallery, &Snapshot::of(&mut game)?, View::default()).to_svg(Some(THUMBNAIL_PIXELS)))
    }
}

fn add(tables: &mut Vec<Arc<SharedTable>>, table: Table) -> Arc<SharedTable> {
    tables.iter().for_each(|table| table.free_memory());
    // One that a request is using must not be opened a second time.
    if let Some(idle) =
        tables.iter().position(|table| tables.len() >= TABLES && Arc::strong_count(table) == 1)
    {
        tables.remove(idle);
    }
    let shared = Arc::new(SharedTable::new(table));
    tables.push(shared.clone());
    shared
}

fn stored_solution(loader: &Loader, game: &Game) -> Result<Game, Error> {
    let path = table::solution_file(loader, game);
    let path = path.ok_or_else(|| Error::new("this game comes with no solution", None))?;
    let number = (game.variant() + 1).to_string();
    let how = Replay { rules: Some(game.path()), variant: Some(&number), ..Replay::default() };
    // Zillions never checks a saved game, so a solution may be older than its rules.
    let replayed =
        loader.replay(&path, &how).or_else(|_| loader.replay(&path, &Replay { is_literal: true, ..how }));
    replayed.map(|(game, _)| game).map_err(|(error, _)| error)
}

fn follow(loader: &Loader, screen: &Game, piece: &Piece) -> Result<Game, Error> {
    let is_rules = |(name, _): &(&str, _)| has_extension(name.trim().as_ref(), "zrf");
    let Some((name, variant)) = piece.opened_file().filter(is_rules) else {
        let target = piece.opens.as_deref().unwrap_or_default();
        return Err(Error::new(
            format!("this is a link to {target}"),
            "zrf opens only rules files".to_owned(),
        ));
    };
    let missing = || Error::new(format!("cannot find \"{}\", which this opens", excerpt(name)), None);
    loader.open(&loader.find_named(screen.path(), name).ok_or_else(missing)?, variant)
}
