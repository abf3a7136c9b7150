//! The games that the page can ask for, each by a key.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zrf_game::{Error, Loader};
use zrf_package::{Store, has_extension};

use crate::lock;
use crate::table::stamp;

#[derive(Clone)]
pub struct Listed {
    pub key: String,
    pub title: String,
    /// The name by which the command line knows it, or its path within the user's folder.
    pub source: String,
}

#[derive(Default)]
pub struct Catalogue {
    paths: Mutex<HashMap<String, PathBuf>>,
    /// By key, so that a large folder is read only once. A file of macros has none.
    titles: Mutex<HashMap<String, Option<String>>>,
    keys: RandomState,
}

impl Catalogue {
    /// A file that has changed gets a new key, and with that a new picture.
    pub fn register(&self, path: PathBuf) -> String {
        let key = format!("{:016x}", self.keys.hash_one((&path, stamp(&path))));
        lock(&self.paths).insert(key.clone(), path);
        key
    }

    pub fn path(&self, key: &str) -> Result<PathBuf, Error> {
        let path = lock(&self.paths).get(key).cloned();
        path.ok_or_else(|| Error::new("that game is not listed", "reload the page".to_owned()))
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
                || path.is_file() && (has_extension(path, "zip") || has_extension(path, "zsg"))
        };
        let list = |path: PathBuf| {
            let source = path.strip_prefix(root).unwrap_or(&path).display().to_string();
            self.list(loader, path, source)
        };
        let mut games: Vec<Listed> = files.into_iter().filter(is_game).filter_map(list).collect();
        games.sort_by_cached_key(|game| {
            (has_extension(game.source.as_ref(), "zsg"), game.title.to_lowercase())
        });
        Ok(games)
    }

    fn list(&self, loader: &Loader, path: PathBuf, source: String) -> Option<Listed> {
        let key = self.register(path.clone());
        let title = lock(&self.titles).entry(key.clone()).or_insert_with(|| title(loader, &path)).clone()?;
        Some(Listed { key, title, source })
    }
}

/// Packages go by their names, since opening each would make a large folder slow. So does a faulty
/// file, whose errors show when it is chosen.
fn title(loader: &Loader, path: &Path) -> Option<String> {
    let name = || Some(path.file_stem()?.to_string_lossy().replace('_', " "));
    let file = if has_extension(path, "zrf") { loader.read_rules(path).ok() } else { None };
    let Some(file) = file else {
        return name();
    };
    let title = file.variants().get(file.default_variant())?.shown_title.trim();
    if title.is_empty() { name() } else { Some(title.to_owned()) }
}
