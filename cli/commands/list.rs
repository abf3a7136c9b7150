//! `zrf list`.

use std::path::Path;

use serde_json::{Value, json};
use zrf_game::{Contents, Error, Loader};
use zrf_package::{Store, has_extension};

use crate::args::Common;
use crate::output::Outcome;
use crate::reports;

/// What to type to get it, its title, and its JSON.
type Row = (String, String, Value);

pub fn list(common: &Common, game: Option<&Path>) -> Outcome {
    let loader = common.loader()?;
    let rows = match game.map(|game| loader.locate(game)).transpose()? {
        None => built_in_games(&loader)?,
        Some(path) if has_extension(&path, "zsg") => variants(&loader, loader.open(&path, None)?.path())?,
        Some(path) if Store::holds_files(&path) => games_in(&loader, &path)?,
        Some(path) => variants(&loader, &path)?,
    };
    let width = rows.iter().map(|(key, ..)| key.chars().count()).max().unwrap_or(0);
    let text: String = rows.iter().map(|(key, title, _)| format!("{key:<width$}  {title}\n")).collect();
    common.answer(rows.into_iter().map(|(.., json)| json).collect(), text)
}

fn built_in_games(loader: &Loader) -> Result<Vec<Row>, Error> {
    let row = |name: &str| {
        let file = loader.read_game(&loader.store.built_in_game(name).unwrap_or_default())?;
        let title = &file.variants()[file.default_variant()].title;
        Ok((name.to_owned(), title.clone(), json!({"title": title, "name": name})))
    };
    loader.store.built_in_games().into_iter().map(row).collect()
}

fn games_in(loader: &Loader, container: &Path) -> Result<Vec<Row>, Error> {
    let Contents { games, faulty, .. } = loader.contents(container)?;
    if games.is_empty() || games.len() == 1 && faulty.is_empty() && !container.is_dir() {
        return variants(loader, &loader.main_file(container)?);
    }
    for (path, _) in faulty {
        reports::say(&format!("warning: {} cannot be read; `zrf check` says why", path.display()));
    }
    let rows = games.into_iter().map(|(path, title)| (path.display().to_string(), title));
    Ok(rows
        .map(|(path, title)| (path.clone(), title.clone(), json!({"title": title, "path": path})))
        .collect())
}

fn variants(loader: &Loader, path: &Path) -> Result<Vec<Row>, Error> {
    let file = loader.read_game(path)?;
    let row = |(index, variant): (usize, &zrf_rules::Variant)| {
        let is_default = index == file.default_variant();
        let mark = if is_default && file.variants().len() > 1 { "  (default)" } else { "" };
        let json = json!({"title": variant.title, "number": index + 1, "default": is_default});
        ((index + 1).to_string(), format!("{}{mark}", variant.shown_title), json)
    };
    Ok(file.variants().iter().enumerate().map(row).collect())
}
