//! All that the server holds: its tables, and the ways of opening a new one.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use zrf_game::{Error, Game, Loader, Replay};
use zrf_package::{Store, has_extension};
use zrf_picture::{Choices, Gallery, Scene, Snapshot, View, choose_set};
use zrf_rules::Piece;
use zrf_syntax::excerpt;
use zrf_vm::Tier;

use crate::catalogue::{Catalogue, Listed};
use crate::table::{self, Settings, SharedTable, Table};
use crate::uploads::Uploads;
use crate::{Options, lock};

/// With more than these, the one that has been left alone the longest is closed.
const TABLES: usize = 50;
const THUMBNAIL_PIXELS: u32 = 320;

pub struct Lobby {
    pub options: Options,
    pub catalogue: Catalogue,
    pub uploads: Uploads,
    /// The table of the game that was named on the command line.
    pub first: Option<String>,
    /// The one that was used last comes last.
    tables: Mutex<Vec<Arc<SharedTable>>>,
}

pub enum Opened {
    Table(String),
    /// A package holds several games.
    Choice(Vec<Listed>),
}

/// A game that is reached from another. It gets a table of its own, so the other is not lost.
#[derive(Deserialize)]
#[serde(tag = "open", rename_all = "kebab-case")]
pub enum Sequel {
    Again,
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
    pub fn new(options: Options, first: Option<Game>, set: Option<&str>) -> Result<Lobby, Error> {
        let (catalogue, uploads, tables) = Default::default();
        let mut lobby = Lobby { options, catalogue, uploads, first: None, tables };
        if let Some(game) = first {
            let set = set.map_or(Ok(0), |set| choose_set(game.rules(), set))?;
            let settings = Settings { set, ..Settings::default() }.seated_for(&game);
            lobby.first = Some(lobby.seat(Table::new(&lobby.options, game, settings)?));
        }
        Ok(lobby)
    }

    pub fn loader(&self) -> Result<Loader, Error> {
        (self.options.loader)()
    }

    pub fn table(&self, key: &str) -> Option<Arc<SharedTable>> {
        let mut tables = lock(&self.tables);
        let index = tables.iter().position(|table| table.key == key)?;
        tables[index..].rotate_left(1);
        tables.last().cloned()
    }

    /// The one that was used last comes first.
    pub fn tables(&self) -> Vec<Arc<SharedTable>> {
        lock(&self.tables).iter().rev().cloned().collect()
    }

    fn seat(&self, table: Table) -> String {
        let key = format!("{:08x}", RandomState::new().hash_one(()) >> 32);
        let mut tables = lock(&self.tables);
        tables.iter().for_each(|table| table.free_memory());
        if tables.len() >= TABLES {
            // Browsing through games should not close one that is being played.
            let is_untouched =
                |it: &Arc<SharedTable>| it.table.try_lock().is_ok_and(|it| it.record.choices() == 0);
            let oldest = tables[..TABLES / 2].iter().position(is_untouched).unwrap_or(0);
            tables.remove(oldest);
        }
        tables.push(Arc::new(SharedTable::new(key.clone(), table)));
        key
    }

    pub fn open(&self, path: &Path) -> Result<Opened, Error> {
        let loader = self.loader()?;
        let game = if has_extension(path, "zsg") {
            self.open_saved(&loader, path)?
        } else {
            match loader.main_file(path) {
                Ok(main) => loader.open(&main, None)?,
                Err(error) => {
                    let games = self.catalogue.within(&loader, path)?;
                    return if games.len() > 1 { Ok(Opened::Choice(games)) } else { Err(error) };
                }
            }
        };
        let latest = self.tables().first().map(|latest| lock(&latest.table).settings.for_another_game());
        let settings = latest.unwrap_or_default().seated_for(&game);
        Ok(Opened::Table(self.seat(Table::new(&self.options, game, settings)?)))
    }

    /// A saved game that came through the browser has left its rules behind, so those of that name
    /// that the server knows are tried too.
    fn open_saved(&self, loader: &Loader, path: &Path) -> Result<Game, Error> {
        let how = Replay { known_rules: &self.known_rules(loader), ..Replay::default() };
        loader.replay(path, &how).map(|(game, _)| game).map_err(|(mut error, begun)| {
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
        let in_play = self.tables().into_iter().map(|it| lock(&it.table).record.game().path().to_owned());
        let others = self.uploads.folder().into_iter().chain(self.options.shelf.clone());
        in_play.chain(others.flat_map(inside).flat_map(inside)).collect()
    }

    pub fn open_sequel(&self, from: &SharedTable, sequel: Sequel) -> Result<Opened, Error> {
        let (game, settings) = {
            let table = lock(&from.table);
            (table.record.game().clone(), table.settings.clone())
        };
        let (loader, options) = (self.loader()?, &self.options);
        let table = match sequel {
            Sequel::Again => Table::new(options, game.restarted(), settings)?,
            Sequel::Variant { index } => {
                let number = index.saturating_add(1).to_string();
                Table::new(options, loader.open(game.path(), Some(&number))?, settings)?
            }
            Sequel::Solution => {
                let mut table = Table::new(options, stored_solution(&loader, &game)?, settings)?;
                table.record.go_to(0)?;
                table.note = Some("This is the author's solution.".to_owned());
                table
            }
            Sequel::Link { piece } => {
                let piece = game.rules().piece(table::id(&game.rules().piece_types, piece)?);
                let linked = follow(&loader, &game, piece)?;
                Table::new(options, linked, settings.for_another_game())?
            }
        };
        Ok(Opened::Table(self.seat(table)))
    }

    /// A game's first position, as SVG.
    pub fn thumbnail(&self, key: &str) -> Result<String, Error> {
        // For one position, tables would only cost time.
        let loader = Loader { tier: Tier::Plain, ..self.loader()? };
        let path = self.catalogue.path(key)?;
        let first_inside = |error| loader.contents(&path)?.games.pop().map(|(path, _)| path).ok_or(error);
        let mut game = loader.open(&loader.main_file(&path).or_else(first_inside)?, None)?;
        let gallery = Gallery::new(&loader.store, &game, Choices::default())?;
        Ok(Scene::new(&gallery, &Snapshot::of(&mut game)?, View::default()).to_svg(Some(THUMBNAIL_PIXELS)))
    }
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
