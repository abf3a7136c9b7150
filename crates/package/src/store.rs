//! One view of the disk, archives and built-in files, and the order in which they are searched.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zrf_syntax::{File, Files};

use crate::archive::Archive;
use crate::paths::{archive_around, is_hidden};
use crate::{Error, Missing, PATH_BYTES, Purpose, disk, has_extension, paths, reach};

/// A file that is part of the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    pub path: &'static Path,
    pub bytes: &'static [u8],
}

/// The folder in which built-in files appear to be.
const BUILT_IN: &str = "<built-in>";

/// The files on disk that one or more stores have read.
#[derive(Clone, Debug, Default)]
pub struct FilesRead(Arc<Mutex<HashSet<PathBuf>>>);

impl FilesRead {
    /// By whatever path or link.
    pub fn contains(&self, path: &Path) -> bool {
        let read = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        path.canonicalize()
            .is_ok_and(|real| read.iter().any(|it| it.canonicalize().is_ok_and(|it| it == real)))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn note(&self, path: &Path) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    }
}

/// Where to find what the opponent has learnt of a game.
#[derive(Clone, Debug)]
pub enum Learnt {
    /// By the rules' fingerprint: in a folder, and then among the built-in files.
    Kept(Option<PathBuf>),
    File(PathBuf),
    Nothing,
}

/// Every file that a game can reach.
#[derive(Default)]
pub struct Store {
    built_in: Vec<BuiltIn>,
    library: Option<PathBuf>,
    archives: Mutex<HashMap<PathBuf, Archive>>,
    read: FilesRead,
    learnt: Option<Learnt>,
}

impl Store {
    /// `library` is a Zillions folder, searched for whatever a game does not bring along.
    pub fn new(built_in: Vec<BuiltIn>, library: Option<PathBuf>) -> Store {
        Store { built_in, library, ..Store::default() }
    }

    /// Makes it note what it reads in `read`.
    pub fn noting(self, read: FilesRead) -> Store {
        Store { read, ..self }
    }

    /// Without this, it finds only the built-in weights.
    pub fn with_learnt(self, learnt: Learnt) -> Store {
        Store { learnt: Some(learnt), ..self }
    }

    /// The weights for rules with this fingerprint. A file's name ends with that.
    pub fn learnt(&self, fingerprint: &str) -> Option<Result<File, Error>> {
        let kept = match &self.learnt {
            Some(Learnt::File(path)) => return Some(self.read(path)),
            Some(Learnt::Nothing) => return None,
            Some(Learnt::Kept(Some(folder))) => disk::entries(folder),
            _ => Vec::new(),
        };
        let ending = format!("-{fingerprint}.weights");
        let built_in = self.built_in.iter().map(|file| Path::new(BUILT_IN).join(file.path));
        let path = kept.into_iter().chain(built_in).find(|path| path.to_string_lossy().ends_with(&ending))?;
        Some(self.read(&path))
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
        if name.contains(['/', '\\']) {
            None
        } else {
            ["", "older/"]
                .iter()
                .find_map(|folder| self.follow(Path::new(BUILT_IN), &format!("{folder}{name}.zrf")))
                .or_else(|| self.resized(name).map(|_| Path::new(BUILT_IN).join(format!("{name}.zrf"))))
        }
    }

    /// The rules that a name such as `go-11x11` stands for: a built-in game on a board of another size.
    fn resized(&self, name: &str) -> Option<String> {
        let (game, size) = name.rsplit_once('-').filter(|(game, _)| self.built_in_games().contains(game))?;
        let (files, ranks) = size.split_once('x')?;
        let (files, ranks) = (files.parse::<u8>().ok()?, ranks.parse::<u8>().ok()?);
        Some(format!("(game (title \"{game} {files}x{ranks}\") (extends \"{game}\") (size {files} {ranks}))"))
    }

    /// The rules that a built-in game had in the first release, if what that stored does not fit today's.
    pub fn older_edition(&self, game: &Path) -> Option<PathBuf> {
        self.built_in_game(&format!("{}-0.1", Store::built_in_name(game)?))
    }

    /// The name of the built-in game at that path.
    pub fn built_in_name(path: &Path) -> Option<&str> {
        path.strip_prefix(BUILT_IN).ok()?.file_stem()?.to_str()
    }

    pub fn read(&self, path: &Path) -> Result<File, Error> {
        let bytes = if let Some(file) = self.built_in_file(path) {
            file.bytes.to_vec()
        } else if let Some(rules) = Store::built_in_name(path).and_then(|name| self.resized(name)) {
            rules.into_bytes()
        } else if let Some(archive) = archive_around(path) {
            self.with_archive(archive, |archive| archive.read(path))??
        } else {
            self.read.note(path);
            disk::read(path)?
        };
        Ok(File { path: path.to_owned(), bytes })
    }

    /// Opens a file that may be too large to read at once.
    pub fn stream(&self, path: &Path) -> Result<Box<dyn Read>, Error> {
        if !path.is_file() {
            return Ok(Box::new(Cursor::new(self.read(path)?.bytes)));
        }
        self.read.note(path);
        Ok(Box::new(disk::open(path)?))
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

    /// The file that the user means by a name, in any letter case.
    pub fn find_here(&self, name: &str) -> Option<PathBuf> {
        self.follow(Path::new(""), name)
    }

    /// Follows a path from `folder`, in any letter case and to any place.
    fn follow(&self, folder: &Path, name: &str) -> Option<PathBuf> {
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

    /// Looks for a file that `namer` names, as a part of the game `main`: beside each of the two, in the folder
    /// above `main`, at the root of its archive, in the library, and among the built-in files.
    ///
    /// Every path that comes out of a file is followed here, so that none leads out of its game.
    pub fn find(&self, main: &Path, namer: &Path, name: &str, purpose: Purpose) -> Result<PathBuf, Missing> {
        let beside = paths::parent(main);
        let mut folders = vec![paths::parent(namer)];
        // A built-in game is the same game whatever folder the program runs in.
        if !main.starts_with(BUILT_IN) {
            folders.extend([beside.clone(), paths::parent(&beside)]);
            folders.extend(archive_around(main).map(Path::to_owned));
            folders.extend(self.library_folders());
        }
        folders.push(BUILT_IN.into());
        // Only a library can restyle a built-in game.
        if main.starts_with(BUILT_IN) && purpose == Purpose::Media {
            folders = self.library_folders();
        }
        folders.dedup();
        let mut missing = Missing::Absent;
        for path in folders.iter().filter_map(|folder| self.follow(folder, name)) {
            match self.check_reach([main, namer], name, &path, purpose) {
                Ok(()) => return Ok(path),
                Err(why) if missing == Missing::Absent => missing = Missing::OutOfReach { path, why },
                Err(_) => {}
            }
        }
        Err(missing)
    }

    fn check_reach(
        &self,
        namers: [&Path; 2],
        name: &str,
        path: &Path,
        purpose: Purpose,
    ) -> Result<(), &'static str> {
        if paths::steps(name).any(is_hidden) {
            return Err(reach::HIDDEN);
        }
        let in_library = |path: &Path| self.library.as_ref().is_some_and(|it| reach::is_within(it, path));
        if path.starts_with(BUILT_IN) || in_library(path) {
            return Ok(());
        }
        let [main, namer] = namers;
        if main.starts_with(BUILT_IN) {
            return Err("it lies outside the library");
        }
        // A stock file lends none of its reach to the game that includes it.
        if namer != main && !namer.starts_with(BUILT_IN) && !in_library(namer) {
            return reach::check(main, path, purpose).or_else(|_| reach::check(namer, path, purpose));
        }
        reach::check(main, path, purpose)
    }

    /// The library's root, and its folder of rules.
    fn library_folders(&self) -> Vec<PathBuf> {
        self.library
            .iter()
            .flat_map(|root| [Some(root.clone()), disk::entry(root, "Rules")])
            .flatten()
            .collect()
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
            .filter(|other| {
                other != path && has_extension(other, "zrf") && other.is_file() && !disk::is_disguised(other)
            })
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
            Entry::Vacant(entry) => {
                self.read.note(path);
                entry.insert(Archive::open(path)?)
            }
        }))
    }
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
        let path =
            self.store.find(self.main, from, name, Purpose::Rules).map_err(|missing| match missing {
                Missing::Absent => {
                    "there is no such file beside the rules, in the folder above or in the library"
                }
                Missing::OutOfReach { why, .. } => why,
            })?;
        self.store.read(&path).map_err(|error| error.to_string())
    }

    fn built_in(&self, name: &str) -> Option<File> {
        BuiltInFiles(self.store).include(name, self.main).ok()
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
