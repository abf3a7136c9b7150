//! Which rules a game of a file is played by.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use zrf_game::{Error, Game, Loader};
use zrf_notation::Squares;
use zrf_package::Store;
use zrf_syntax::excerpt;

use crate::format::Format;
use crate::script::{Script, VARIANT_TAG};
use crate::{kif, sgf};

/// What PGN calls the game that needs no tag.
const STANDARD: &str = "Standard";

fn folded(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The tags by which a game's rules are found again.
pub(crate) fn naming_tags(game: &Game, format: Format) -> Result<Vec<(String, String)>, Error> {
    let (rules, known) = (game.rules(), game.rules().notation.names(format.word()).next());
    let name = match format {
        Format::Pdn => (
            "GameType",
            known.ok_or_else(|| {
                Error::new(
                    format!("PDN has no number for {}", rules.about.title),
                    "write it as .pgn, which holds any game".to_owned(),
                )
            })?,
        ),
        _ => (
            "Variant",
            known
                .or(Store::built_in_name(game.path()))
                .or(rules.fen.name.as_deref())
                .unwrap_or(&rules.about.title),
        ),
    };
    let variant = (game.variant() != game.rules_file()?.default_variant())
        .then_some((VARIANT_TAG, rules.about.title.as_str()));
    Ok((name.1 != STANDARD)
        .then_some(name)
        .into_iter()
        .chain(variant)
        .map(|(tag, value)| (tag.to_owned(), value.to_owned()))
        .collect())
}

/// Finds rules, and compiles each only once.
pub(crate) struct Chooser<'a> {
    pub loader: &'a Loader,
    pub format: Format,
    pub rules: Option<&'a Path>,
    pub variant: Option<&'a str>,
    pub opened: HashMap<(PathBuf, Option<String>), Game>,
}

impl Chooser<'_> {
    fn open(&mut self, game: &Path, variant: Option<&str>) -> Result<Game, Error> {
        let key = (game.to_owned(), variant.map(str::to_owned));
        if !self.opened.contains_key(&key) {
            self.opened.insert(key.clone(), self.loader.open(game, variant)?);
        }
        Ok(self.opened[&key].clone())
    }

    /// The games that a script may be of, the likeliest first. There is at least one.
    pub fn candidates(&mut self, script: &Script) -> Result<Vec<Game>, Error> {
        let files = match self.rules {
            Some(rules) => vec![rules.to_owned()],
            None => self.built_in(script)?,
        };
        let variant = self.variant.or(script.tag(VARIANT_TAG));
        match (self.format, variant) {
            (Format::Sgf, None) => self.of_size(
                &files[0],
                sgf::board_size(script).ok_or_else(|| Error::new("`SZ` is not the size of a board", None))?,
            ),
            _ => files.iter().map(|file| self.open(file, variant)).collect(),
        }
    }

    fn built_in(&mut self, script: &Script) -> Result<Vec<PathBuf>, Error> {
        let name = match self.format {
            Format::Pgn => script.tag("Variant").or(Some(STANDARD)),
            Format::Pdn => script.tag("GameType").and_then(|kind| kind.split(',').next()),
            Format::Sgf => script.tag("GM").or(Some("1")),
            Format::Kif => script.tag(kif::HANDICAP).or(Some("平手")),
        };
        let (store, word, wanted) = (&self.loader.store, self.format.word(), name.map(folded));
        let games = store.built_in_games();
        let namesake = games
            .iter()
            .find(|game| self.format == Format::Pgn && wanted == Some(folded(game)))
            .map(PathBuf::from);
        let mut found =
            Vec::from_iter(namesake.or_else(|| store.built_in_game(name.filter(|name| name.contains('-'))?)));
        // Only the files that speak of the format are worth compiling.
        let mentions = |game: &&str| {
            store
                .built_in_text(&format!("{game}.zrf"))
                .is_some_and(|text| text.contains(&format!("(known-as \"{word}\"")))
        };
        for game in games.into_iter().filter(mentions).map(Path::new) {
            let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| folded(name) == *wanted);
            if (found.is_empty() || wanted.is_none())
                && self.open(game, None)?.rules().notation.names(word).any(is_wanted)
            {
                found.push(game.to_owned());
            }
        }
        let unknown = || {
            Error::new(
                format!(
                    "no built-in game is `{}` in {}",
                    excerpt(name.unwrap_or_default()),
                    word.to_uppercase()
                ),
                "name its rules with --rules".to_owned(),
            )
        };
        if found.is_empty() { Err(unknown()) } else { Ok(found) }
    }

    /// The variants on a board of that size, or else a built-in game that is made to fit.
    fn of_size(&mut self, file: &Path, (files, ranks): (usize, usize)) -> Result<Vec<Game>, Error> {
        let mut fitting = Vec::new();
        for number in 1..=self.open(file, None)?.variant_titles()?.len() {
            let game = self.open(file, Some(&number.to_string()))?;
            fitting.extend(
                Squares::new(game.rules())
                    .is_some_and(|squares| squares.size() == (files, ranks))
                    .then_some(game),
            );
        }
        if fitting.is_empty() {
            let resized = self.loader.store.built_in_game(&format!("{}-{files}x{ranks}", file.display()));
            fitting.push(self.open(
                &resized.ok_or_else(|| {
                    Error::new(format!("these rules have no board of {files} by {ranks}"), None)
                })?,
                None,
            )?);
        }
        Ok(fitting)
    }
}

/// A game on a board of so many files and ranks.
pub fn open_sized(loader: &Loader, game: &Path, size: (usize, usize)) -> Result<Game, Error> {
    let mut chooser =
        Chooser { loader, format: Format::Sgf, rules: None, variant: None, opened: HashMap::new() };
    Ok(chooser.of_size(game, size)?.swap_remove(0))
}
