//! From what a user names to one rules file and one variant.

use std::path::{Path, PathBuf};

use zrf_package::{Purpose, Store, file_name, has_extension};
use zrf_syntax::{did_you_mean, excerpt};

use crate::titles::listing;
use crate::{Error, Loader};

/// The rules files in a folder or package.
#[derive(Default)]
pub struct Contents {
    /// Those that have a game, with its title.
    pub games: Vec<(PathBuf, String)>,
    /// Those that could not be read, and that no other file includes.
    pub faulty: Vec<(PathBuf, Error)>,
    /// Those that another file includes or extends.
    included: Vec<PathBuf>,
}

impl Loader {
    /// The path that a GAME argument stands for: a file's own, or a built-in game's.
    pub fn locate(&self, game: &Path) -> Result<PathBuf, Error> {
        let name = game.to_string_lossy();
        if !game.is_file()
            && let Some(built_in) = self.store.built_in_game(&name)
        {
            return Ok(built_in);
        }
        if game.exists() || game.extension().is_some() || game.components().count() > 1 {
            return Ok(game.to_owned());
        }
        let hint = did_you_mean(&name, self.store.built_in_games())
            .unwrap_or_else(|| "`zrf list` shows the built-in games".into());
        let beside = self.store.find_here(&format!("{name}.zrf"));
        beside.ok_or_else(|| {
            Error::new(format!("there is no file or built-in game called `{}`", excerpt(&name)), hint)
        })
    }

    /// The game that the rules file `main` names in `open` or `solution`, by its path or else its last step.
    pub fn find_named(&self, main: &Path, name: &str) -> Option<PathBuf> {
        [name, file_name(name)]
            .into_iter()
            .find_map(|name| self.store.find(main, main, name, Purpose::Game).ok())
    }

    /// Looks through a folder or package, and through the packages in a folder.
    pub fn contents(&self, container: &Path) -> Result<Contents, Error> {
        let mut contents = Contents::default();
        let mut included = Vec::new();
        for path in self.store.files_in(container)? {
            if has_extension(&path, "zip") && path.is_file() {
                let inner = self
                    .contents(&path)
                    .unwrap_or_else(|error| Contents { faulty: vec![(path, error)], ..Contents::default() });
                contents.games.extend(inner.games);
                contents.faulty.extend(inner.faulty);
            } else if has_extension(&path, "zrf") {
                match self.read_rules(&path) {
                    Ok(file) => {
                        included.extend(file.sources().included().map(Path::to_owned));
                        let title = file
                            .variants()
                            .get(file.default_variant())
                            .map(|variant| variant.shown_title.clone());
                        contents.games.extend(title.map(|title| (path, title)));
                    }
                    Err(error) => contents.faulty.push((path, error)),
                }
            }
        }
        contents.faulty.retain(|(path, _)| !included.contains(path));
        Ok(Contents { included, ..contents })
    }

    /// The rules file that a path opens. For a package that is its only game, or its selection screen, or
    /// else the one game that builds on all the others.
    pub fn main_file(&self, path: &Path) -> Result<PathBuf, Error> {
        if !Store::holds_files(path) {
            return Ok(path.to_owned());
        }
        let Contents { games, faulty, included } = self.contents(path)?;
        let mut paths: Vec<PathBuf> = games.into_iter().map(|(path, _)| path).collect();
        let outermost: Vec<PathBuf> = paths.iter().filter(|path| !included.contains(path)).cloned().collect();
        let builder = outermost.first().filter(|_| outermost.len() == 1 && faulty.is_empty()).cloned();
        // A file that cannot be read may be the one that was meant, so it is never passed over.
        match (&paths[..], faulty.first()) {
            ([], None) => {
                let inner = self.store.files_in(path)?.into_iter().find(|file| has_extension(file, "zip"));
                let hint = inner.map(|zip| {
                    format!("{} is an archive inside an archive: unpack the outer one first", zip.display())
                });
                return Err(Error::new(format!("{} holds no rules file with a game", path.display()), hint));
            }
            ([], Some((_, error))) => return Err(error.clone()),
            ([only], None) => return Ok(only.clone()),
            _ => paths.extend(faulty.into_iter().map(|(path, _)| path)),
        }
        let choices = listing(paths.iter().map(|path| path.display().to_string()));
        paths.sort_by_key(|path| path.components().count());
        let screen = paths.into_iter().find(|path| self.is_selection_screen(path));
        screen.or(builder).ok_or_else(|| {
            Error::new(
                format!("{} holds several games", path.display()),
                format!("name one of them:{choices}"),
            )
        })
    }

    fn is_selection_screen(&self, path: &Path) -> bool {
        let rules = self.read_rules(path).ok().and_then(|mut file| file.load(file.default_variant()).0);
        rules.is_some_and(|rules| rules.options.selection_screen)
    }
}
