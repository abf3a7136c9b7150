//! Gathers a game and all that it names.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use zrf_game::{Error, Loader};
use zrf_package::{Bundle, Package, Spot, has_extension};
use zrf_picture::{Flaw, Sound};
use zrf_rules::{Rules, RulesFile};
use zrf_syntax::{File, Files, Report};

use crate::reports;

pub(super) struct Packer {
    loader: Loader,
    pub bundle: Bundle,
    /// The names that led to no file.
    pub missing: BTreeSet<String>,
}

/// A rules file or saved game that is yet to go in.
type Pending = (PathBuf, Spot);

impl Packer {
    pub fn new(loader: Loader) -> Packer {
        Packer { loader, bundle: Bundle::default(), missing: BTreeSet::new() }
    }

    /// `named` is what the user asked for, which goes in too if it is a saved game.
    pub fn add_game(&mut self, main: &Path, named: &Path) -> Result<(), Error> {
        let at_home = |path: &Path| {
            (path.to_owned(), Spot::default().follow(&path.file_name().unwrap_or_default().to_string_lossy()))
        };
        let mut pending = vec![at_home(main)];
        if has_extension(named, "zsg") {
            pending.push(at_home(named));
        }
        let mut seen = BTreeSet::new();
        while let Some((path, spot)) = pending.pop() {
            // Files that open each other by way of other folders would otherwise go in without end.
            if self.bundle.holds(&spot) || !seen.insert(path.clone()) {
                continue;
            }
            self.bundle.add(spot.clone(), self.loader.store.read(&path)?.bytes);
            if has_extension(&path, "zrf") || path == main {
                pending.extend(self.add_needs(&path, &spot)?);
            }
        }
        Ok(())
    }

    /// Adds a rules file's includes, pictures and sounds, and returns the games that it opens.
    fn add_needs(&mut self, path: &Path, spot: &Spot) -> Result<Vec<Pending>, Error> {
        let store = &self.loader.store;
        let includes = Includes {
            package: Package { store, main: path },
            spots: RefCell::new(HashMap::from([(path.to_owned(), spot.clone())])),
            bundle: RefCell::new(&mut self.bundle),
        };
        let mut file = RulesFile::read(store.read(path)?, &includes)?;
        let mut needs = Needs::default();
        for variant in 0..file.variants().len() {
            if let (Some(rules), _) = file.load(variant) {
                needs.add(&rules);
            }
        }
        let (pictures, flaws) = zrf_picture::own_pictures(store, path, &needs.pictures);
        reports::print(&Flaw::warnings(&flaws));
        self.missing.extend(flaws.into_iter().map(|flaw| flaw.name));
        for (name, bytes) in pictures {
            self.bundle.add(spot.follow(&name), bytes);
        }
        let mut absent = Vec::new();
        for name in &needs.sounds {
            let Some(sound) = Sound::find(store, path, &[], name) else {
                absent.push(name);
                continue;
            };
            let name =
                Path::new(name).extension().map_or(format!("{name}.{}", sound.ending), |_| name.clone());
            self.bundle.add(spot.follow(&name), sound.bytes);
        }
        let mut games = Vec::new();
        for name in &needs.games {
            match self.find_game(path, spot, name) {
                Some(game) => games.push(game),
                None => absent.push(name),
            }
        }
        for name in absent.into_iter().filter(|&name| self.missing.insert(name.clone())) {
            let message = format!("\"{name}\" is left out: there is no such sound or game");
            reports::print(&[Report::warning(message)]);
        }
        Ok(games)
    }

    /// A rules file or saved game. Its name may lack the ending.
    fn find_game(&self, main: &Path, spot: &Spot, name: &str) -> Option<Pending> {
        [name.to_owned(), format!("{name}.zrf")].into_iter().find_map(|name| {
            let path = self.loader.find_named(main, &name)?;
            (has_extension(&path, "zrf") || has_extension(&path, "zsg")).then(|| (path, spot.follow(&name)))
        })
    }
}

/// The files that the variants of a rules file name.
#[derive(Default)]
struct Needs {
    pictures: BTreeSet<String>,
    sounds: BTreeSet<String>,
    games: BTreeSet<String>,
}

impl Needs {
    fn add(&mut self, rules: &Rules) {
        let is_named = |name: &&str| !name.trim().is_empty();
        let sounds = rules.about.audio.iter().map(|(_, name)| name.as_str());
        let opened = rules.piece_types.ids().filter_map(|piece| Some(rules.piece(piece).opened_file()?.0));
        self.pictures.extend(zrf_picture::picture_names(rules));
        self.sounds.extend(sounds.filter(is_named).map(str::to_owned));
        self.games.extend(opened.chain(rules.about.solution.as_deref()).filter(is_named).map(str::to_owned));
    }
}

/// Puts each include into the bundle as it is read.
struct Includes<'a> {
    package: Package<'a>,
    spots: RefCell<HashMap<PathBuf, Spot>>,
    bundle: RefCell<&'a mut Bundle>,
}

impl Files for Includes<'_> {
    fn include(&self, name: &str, from: &Path) -> Result<File, String> {
        let file = self.package.include(name, from)?;
        let spot = self.spots.borrow().get(from).cloned().unwrap_or_default().follow(name);
        self.bundle.borrow_mut().add(spot.clone(), file.bytes.clone());
        self.spots.borrow_mut().insert(file.path.clone(), spot);
        Ok(file)
    }

    fn built_in(&self, name: &str) -> Option<File> {
        self.package.built_in(name)
    }
}
