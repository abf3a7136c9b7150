//! From the name of a picture to the picture: the game's own, the library's, or a built-in one.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_package::{Missing, Purpose, Store};

use crate::figures::Figures;
use crate::tables::{Tables, folded_steps, path_below_images, shared_ending};
use crate::{Flaw, Picture, bitmap};

/// Green is clear in a piece, but not in a board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    Board,
    Piece,
}

pub(crate) struct Lookup<'a> {
    store: &'a Store,
    main: &'a Path,
    /// Every picture that the rules name.
    names: BTreeSet<String>,
    pub tables: Tables,
    pub figures: Figures,
    pub flaws: Vec<Flaw>,
    found: HashMap<(String, Role), Option<Arc<Picture>>>,
    pixels_read: u64,
}

impl<'a> Lookup<'a> {
    pub fn new(store: &'a Store, main: &'a Path, names: BTreeSet<String>) -> Lookup<'a> {
        let (tables, figures) = (Tables::new(store), Figures::new(store));
        Lookup {
            store,
            main,
            names,
            tables,
            figures,
            flaws: Vec::new(),
            found: HashMap::new(),
            pixels_read: 0,
        }
    }

    /// The picture that the rules call so. If it is missing or damaged, that is noted once.
    pub fn picture(&mut self, name: &str, role: Role) -> Option<Arc<Picture>> {
        let key = (name.to_lowercase(), role);
        if let Some(known) = self.found.get(&key) {
            return known.clone();
        }
        let (picture, cause) = match self.file(name).map(|path| self.read(&path, role)) {
            Ok(Ok(picture)) => (Some(picture), None),
            Ok(Err(cause)) => (self.built_in(name, role), Some(cause)),
            Err(missing) => (self.built_in(name, role), cause_of(missing)),
        };
        if (picture.is_none() || cause.is_some()) && self.flaws.iter().all(|flaw| flaw.name != name) {
            self.flaws.push(Flaw { name: name.to_owned(), cause });
        }
        self.found.entry(key).or_insert(picture.map(Arc::new)).clone()
    }

    fn file(&self, name: &str) -> Result<PathBuf, Missing> {
        file_of(self.store, self.main, name, &bitmap::EXTENSIONS, &self.names)
    }

    pub fn read(&mut self, path: &Path, role: Role) -> Result<Picture, String> {
        let file = self.store.read(path).map_err(|error| error.to_string())?;
        let mut image = bitmap::decode(&file.bytes, &mut self.pixels_read)?;
        if role == Role::Piece {
            bitmap::clear_green(&mut image);
        }
        Ok(Picture::bitmap(image))
    }

    pub fn built_in(&self, name: &str, role: Role) -> Option<Picture> {
        let drawn =
            |path: String| Picture::from_svg(self.store.built_in_text(&format!("images/{path}.svg"))?);
        drawn(path_below_images(name)).or_else(|| drawn(self.tables.stock_path(name))).or_else(|| {
            let (figure, colour) = self.tables.stock_piece(name).filter(|_| role == Role::Piece)?;
            self.figures.tinted(figure, colour)
        })
    }
}

/// The file that a name leads to, or else one with another of the `endings` in its place, or else the
/// one of that name in the game's archive whose path is most alike, unless a `rival` name fits it better.
pub(crate) fn file_of(
    store: &Store,
    main: &Path,
    name: &str,
    endings: &[&str],
    rivals: &BTreeSet<String>,
) -> Result<PathBuf, Missing> {
    let find = |name: &str| match store.find(main, main, name, Purpose::Media) {
        Ok(path) if Store::built_in_name(&path).is_some() => Err(Missing::Absent),
        found => found,
    };
    let stem = name
        .rsplit_once('.')
        .filter(|(_, ending)| !ending.contains(['/', '\\']))
        .map_or(name, |split| split.0);
    let other_kind = || endings.iter().find_map(|ending| find(&format!("{stem}.{ending}")).ok());
    let namesake = || {
        let file = most_alike(store.neighbours_in_archive(main), name, endings)?;
        let own = likeness(name, &file);
        rivals.iter().all(|rival| likeness(rival, &file) <= own).then_some(file)
    };
    find(name).or_else(|missing| other_kind().or_else(namesake).ok_or(missing))
}

fn cause_of(missing: Missing) -> Option<String> {
    match missing {
        Missing::Absent => None,
        Missing::OutOfReach { why, .. } => Some(why.to_owned()),
    }
}

/// Of the files with that name and one of the `endings`, the one whose folders agree best.
pub(crate) fn most_alike(files: Vec<PathBuf>, name: &str, endings: &[&str]) -> Option<PathBuf> {
    let namesakes = files.into_iter().filter(|path| ends_in(path, endings) && likeness(name, path) > 0);
    namesakes.max_by_key(|path| likeness(name, path))
}

fn likeness(name: &str, file: &Path) -> usize {
    shared_ending(&folded_steps(name), &folded_steps(&file.to_string_lossy()))
}

pub(crate) fn ends_in(path: &Path, endings: &[&str]) -> bool {
    endings.iter().any(|ending| zrf_package::has_extension(path, ending))
}

/// The files of those of a game's pictures that are not built in, by name, and what is wrong with the rest.
pub fn own_pictures(
    store: &Store,
    main: &Path,
    names: &BTreeSet<String>,
) -> (Vec<(String, Vec<u8>)>, Vec<Flaw>) {
    let (mut files, mut flaws) = (Vec::new(), Vec::new());
    let lookup = Lookup::new(store, main, names.clone());
    for name in names {
        let checked = |path: PathBuf| {
            let bytes = store.read(&path).map_err(|error| error.to_string())?.bytes;
            bitmap::decode(&bytes, &mut 0).map(|_| bytes)
        };
        match lookup.file(name).map(checked) {
            Ok(Ok(bytes)) => files.push((name.clone(), bytes)),
            Ok(Err(cause)) => flaws.push(Flaw { name: name.clone(), cause: Some(cause) }),
            Err(_) if lookup.built_in(name, Role::Piece).is_some() => {}
            Err(missing) => flaws.push(Flaw { name: name.clone(), cause: cause_of(missing) }),
        }
    }
    (files, flaws)
}
