//! One view of the disk, archives and built-in files, and the order in which they are searched.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zrf_syntax::{File, Files};

use crate::archive::Archive;
use crate::{Error, PATH_BYTES, disk, has_extension, paths};

/// A file that is part of the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    pub path: &'static Path,
    pub bytes: &'static [u8],
}

/// The folder in which built-in files appear to be.
const BUILT_IN: &str = "<built-in>";

/// Every file that a game can reach.
#[derive(Default)]
pub struct Store {
    built_in: Vec<BuiltIn>,
    library: Option<PathBuf>,
    archives: Mutex<HashMap<PathBuf, Archive>>,
}

impl Store {
    /// `library` is a Zillions folder, searched for whatever a game does not bring along.
    pub fn new(built_in: Vec<BuiltIn>, library: Option<PathBuf>) -> Store {
        Store { built_in, library, archives: Mutex::default() }
    }

    /// The names of the built-in games, in order.
    pub fn built_in_games(&self) -> Vec<&'static str> {
        let games = self.built_in.iter().filter(|file| has_extension(file.path, "zrf"));
        let mut names: Vec<_> = games
            .filter(|file| file.path.components().count() == 1)
            .filter_map(|file| file.path.file_stem()?.to_str())
            .collect();
        names.sort_unstable();
        names
    }

    /// The path of the built-in game of that name.
    pub fn built_in_game(&self, name: &str) -> Option<PathBuf> {
        self.find(Path::new(BUILT_IN), &format!("{name}.zrf")).filter(|_| !name.contains(['/', '\\']))
    }

    /// The name of the built-in game at that path.
    pub fn built_in_name(path: &Path) -> Option<&str> {
        path.strip_prefix(BUILT_IN).ok()?.file_stem()?.to_str()
    }

    pub fn read(&self, path: &Path) -> Result<File, Error> {
        let bytes = if let Some(file) = self.built_in_file(path) {
            file.bytes.to_vec()
        } else if let Some(archive) = archive_around(path) {
            self.with_archive(archive, |archive| archive.read(path))??
        } else {
            disk::read(path)?
        };
        Ok(File { path: path.to_owned(), bytes })
    }

    /// Whether the path is a folder or an archive.
    pub fn holds_files(path: &Path) -> bool {
        path.is_dir() || has_extension(path, "zip")
    }

    /// Every file in an archive, or in a folder and the folders below it.
    pub fn files_in(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        if path.is_dir() {
            return Ok(disk::files_below(path));
        }
        self.with_archive(path, |archive| archive.files().collect())
    }

    /// Follows a path that a file names from `folder`, in any letter case.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        if name.len() > PATH_BYTES {
            return None;
        }
        let mut path = folder.to_owned();
        for step in paths::steps(name) {
            path = match step {
                ".." => paths::parent(&path),
                _ => disk::entry(&path, step).unwrap_or_else(|| path.join(step)),
            };
        }
        if let Some(file) = self.built_in_file(&path) {
            Some(Path::new(BUILT_IN).join(file.path))
        } else if let Some(archive) = archive_around(&path) {
            self.with_archive(archive, |archive| archive.find(&path)).ok()?
        } else {
            path.is_file().then_some(path)
        }
    }

    /// Looks for a file that `main` names: beside it, in the folder above, at the root of its
    /// archive, in the library, and among the built-in files.
    pub fn find_for(&self, main: &Path, name: &str) -> Option<PathBuf> {
        let beside = paths::parent(main);
        let above = paths::parent(&beside);
        let root = archive_around(main).map(Path::to_owned);
        let built_in = || self.find(Path::new(BUILT_IN), name);
        // A built-in game is the same game whatever folder the program runs in.
        if main.starts_with(BUILT_IN) {
            return built_in();
        }
        let own = [Some(beside), Some(above), root].into_iter().find_map(|folder| self.find(&folder?, name));
        own.or_else(|| self.find_in_library(name)).or_else(built_in)
    }

    /// Looks for a file from the library's root, and from its folder of rules.
    pub fn find_in_library(&self, name: &str) -> Option<PathBuf> {
        let library = self.library.as_ref()?;
        self.find(library, name).or_else(|| self.find(&disk::entry(library, "Rules")?, name))
    }

    /// The text of a built-in file, by its path in any letter case.
    pub fn built_in_text(&self, name: &str) -> Option<&'static str> {
        str::from_utf8(self.built_in_file(&Path::new(BUILT_IN).join(name))?.bytes).ok()
    }

    /// The text of each file in a built-in folder, with its name less the ending.
    pub fn built_in_texts(&self, folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let files = self.built_in.iter().filter(move |file| file.path.parent() == Some(Path::new(folder)));
        files.filter_map(|file| Some((file.path.file_stem()?.to_str()?, str::from_utf8(file.bytes).ok()?)))
    }

    /// The rules files beside `path` or in the folder above that mention its name, or the name of another
    /// that does. Only reading them tells whether they include it.
    pub fn possible_includers(&self, path: &Path) -> Vec<PathBuf> {
        let beside = paths::parent(path);
        let nearby = [&beside, &paths::parent(&beside)].map(|folder| disk::entries(folder)).concat();
        let text = |path: &Path| Some(zrf_syntax::decode(&disk::read(path).ok()?).to_lowercase());
        let mut others: Vec<(String, PathBuf)> = (nearby.into_iter())
            .filter(|other| other != path && has_extension(other, "zrf") && other.is_file())
            .filter_map(|other| Some((text(&other)?, other)))
            .collect();
        let (mut found, mut next) = (vec![path.to_owned()], 0);
        while let Some(path) = found.get(next) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            found.extend(others.extract_if(.., |(text, _)| text.contains(&name)).map(|(_, path)| path));
            next += 1;
        }
        found.split_off(1)
    }

    /// The files in the same archive as `path`, if it is in one.
    pub fn neighbours_in_archive(&self, path: &Path) -> Vec<PathBuf> {
        archive_around(path).and_then(|archive| self.files_in(archive).ok()).unwrap_or_default()
    }

    fn built_in_file(&self, path: &Path) -> Option<&BuiltIn> {
        let inside = path.strip_prefix(BUILT_IN).ok()?;
        let folded = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
        self.built_in.iter().find(|file| folded(file.path) == folded(inside))
    }

    fn with_archive<T>(&self, path: &Path, task: impl FnOnce(&mut Archive) -> T) -> Result<T, Error> {
        let mut archives = self.archives.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(task(match archives.entry(path.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Archive::open(path)?),
        }))
    }
}

fn archive_around(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|above| has_extension(above, "zip") && above.is_file())
}

/// The files that one rules file can reach.
pub struct Package<'a> {
    pub store: &'a Store,
    pub main: &'a Path,
}

impl Files for Package<'_> {
    fn include(&self, name: &str, from: &Path) -> Result<File, String> {
        if name.len() > PATH_BYTES {
            return Err(format!("its path passes the limit of {PATH_BYTES} bytes"));
        }
        let found =
            self.store.find(&paths::parent(from), name).or_else(|| self.store.find_for(self.main, name));
        let path =
            found.ok_or("there is no such file beside the rules, in the folder above or in the library")?;
        self.store.read(&path).map_err(|error| error.to_string())
    }
}

/// The files that rules can reach if they are in no file themselves.
pub struct BuiltInFiles<'a>(pub &'a Store);

impl Files for BuiltInFiles<'_> {
    fn include(&self, name: &str, _: &Path) -> Result<File, String> {
        let path: PathBuf = [BUILT_IN].into_iter().chain(paths::steps(name)).collect();
        let file =
            self.0.built_in_file(&path).ok_or("rules that are in no file can include only built-in files")?;
        Ok(File { path: Path::new(BUILT_IN).join(file.path), bytes: file.bytes.to_vec() })
    }
}
