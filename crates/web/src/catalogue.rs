//! The games that the page can ask for, each by a key.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zrf_exchange::{Format, Games, How};
use zrf_game::words::counted;
use zrf_game::{Error, Loader};
use zrf_notation::{Entry, SavedGame};
use zrf_package::{Store, has_extension};
use zrf_rules::Rules;
use zrf_rules::goal::Goal;
use zrf_syntax::decode;

use crate::lock::lock;
use crate::table::stamp;

/// Of a file of games that were played.
const MOST_LISTED: usize = 300;

/// A file, and which of its games is meant, from 1.
#[derive(Clone, Hash)]
pub struct Source {
    pub path: PathBuf,
    pub game: Option<usize>,
}

#[derive(Clone)]
pub struct Listed {
    pub key: String,
    pub blurb: Blurb,
    /// The name by which the command line knows it, its path within the user's folder, or who played it.
    pub source: String,
}

#[derive(Clone, Default)]
pub struct Blurb {
    pub title: String,
    /// The heading under which it is shown.
    pub kind: &'static str,
    /// What else a search looks through.
    pub words: String,
}

#[derive(Default)]
pub struct Catalogue {
    sources: Mutex<HashMap<String, Source>>,
    /// By key, so that a large folder is read only once. A file of macros has none.
    blurbs: Mutex<HashMap<String, Option<Blurb>>>,
    keys: RandomState,
}

impl Catalogue {
    /// A file that has changed gets a new key, and with that a new picture.
    pub fn register(&self, path: PathBuf, game: Option<usize>) -> String {
        let source = Source { path, game };
        let key = format!("{:016x}", self.keys.hash_one((&source, stamp(&source.path))));
        lock(&self.sources).insert(key.clone(), source);
        key
    }

    pub fn source(&self, key: &str) -> Result<Source, Error> {
        let source = lock(&self.sources).get(key).cloned();
        source.ok_or_else(|| Error::new("that game is not listed", "reload the page".to_owned()))
    }

    pub fn played_in(&self, loader: &Loader, path: &Path, format: Format) -> Result<Vec<Listed>, Error> {
        let listed = |(number, caption): (usize, String)| Listed {
            key: self.register(path.to_owned(), Some(number)),
            blurb: Blurb { title: format!("Game {number}"), ..Blurb::default() },
            source: caption,
        };
        Ok((1..=MOST_LISTED)
            .zip(Games::new(loader, path, format, How::default())?.captions())
            .map(listed)
            .collect())
    }

    pub fn built_in(&self, loader: &Loader) -> Vec<Listed> {
        let list = |name: &str| self.list(loader, loader.store.built_in_game(name)?, name.to_owned());
        loader.store.built_in_games().into_iter().filter_map(list).collect()
    }

    /// The games in a folder or package, or else the one file.
    pub fn within(&self, loader: &Loader, shelf: &Path) -> Result<Vec<Listed>, Error> {
        let (root, files) = match Store::holds_files(shelf) {
            true => (shelf, loader.store.files_in(shelf)?),
            false => (shelf.parent().unwrap_or(shelf), vec![shelf.to_owned()]),
        };
        let is_game = |path: &PathBuf| {
            has_extension(path, "zrf")
                || path.is_file()
                    && (has_extension(path, "zip")
                        || has_extension(path, "zsg")
                        || Format::of(path).is_some())
        };
        let list = |path: PathBuf| {
            let source = path.strip_prefix(root).unwrap_or(&path).display().to_string();
            self.list(loader, path, source)
        };
        let mut games: Vec<Listed> = files.into_iter().filter(is_game).filter_map(list).collect();
        games.sort_by_cached_key(|game| {
            (has_extension(game.source.as_ref(), "zsg"), game.blurb.title.to_lowercase())
        });
        Ok(games)
    }

    pub fn list(&self, loader: &Loader, path: PathBuf, source: String) -> Option<Listed> {
        let key = self.register(path.clone(), None);
        let blurb = lock(&self.blurbs).entry(key.clone()).or_insert_with(|| blurb(loader, &path)).clone()?;
        Some(Listed { key, blurb, source })
    }
}

/// Packages go by their names, since opening each would make a large folder slow. So does a faulty
/// file, whose errors show when it is chosen.
fn blurb(loader: &Loader, path: &Path) -> Option<Blurb> {
    let named = Blurb { title: path.file_stem()?.to_string_lossy().replace('_', " "), ..Blurb::default() };
    if has_extension(path, "zsg") {
        let saved = loader
            .store
            .read(path)
            .ok()
            .and_then(|file| SavedGame::read(&decode(&file.bytes)).ok())
            .unwrap_or_default();
        let moves = saved.lines.iter().filter(|line| matches!(line.entry, Entry::Move { .. })).count();
        return Some(Blurb {
            title: saved.variant_title.unwrap_or(named.title),
            words: counted(moves, "move"),
            kind: "",
        });
    }
    let Some(mut file) = has_extension(path, "zrf").then(|| loader.read_rules(path).ok()).flatten() else {
        return Some(named);
    };
    let title = file.variants().get(file.default_variant())?.shown_title.trim().to_owned();
    let mut words: Vec<String> = file.variants().iter().map(|variant| variant.shown_title.clone()).collect();
    let rules = file.load(file.default_variant()).0;
    words.extend(rules.iter().map(|rules| rules.about.description.clone()));
    Some(Blurb {
        title: if title.is_empty() { named.title } else { title },
        kind: rules.as_ref().map_or("", kind),
        words: words.join("\n"),
    })
}

fn kind(rules: &Rules) -> &'static str {
    let has_mate =
        rules.end_conditions.iter().any(|it| it.goal.mentions(|goal| matches!(goal, Goal::Checkmated(_))));
    if rules.contestants().len() == 1 {
        "Puzzles"
    } else if rules.hiding.is_some()
        || rules.turns[rules.repeat_from..].iter().any(|turn| rules.is_random(turn.actor))
    {
        "Dice and hidden information"
    } else if has_mate || rules.fen.name.is_some() && !rules.fen.castling.is_empty() {
        "Chess and its relatives"
    } else if rules.piece_types.ids().all(|piece| rules.piece(piece).moves.is_empty()) {
        "Placing pieces"
    } else {
        "Moving and capturing"
    }
}
