//! `zrf new`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;
use zrf_game::Error;
use zrf_game::words::capitalised;
use zrf_package::{Existing, has_extension, write_atomically};

use crate::args::Common;
use crate::output::{Failure, Outcome, as_typed};

/// What the templates are titled, so that each is a working file as it stands.
const PLACEHOLDER: &str = "Untitled";

#[derive(Args)]
pub struct NewArgs {
    /// The game's name, which gives its title and the file NAME.zrf; no file is ever replaced
    name: PathBuf,
    /// The kind of game to start from
    #[arg(long, short, value_enum, default_value_t = Template::Stones)]
    template: Template,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// Placing stones to make a line
    Stones,
    /// Pieces that step, slide, capture and promote
    Pieces,
    /// Chess with a new piece
    Chess,
    /// Steps and jumps on a board of hexagons
    Hex,
    /// A puzzle for one player
    Puzzle,
}

impl Template {
    fn text(self) -> &'static str {
        match self {
            Template::Stones => include_str!("../templates/stones.zrf"),
            Template::Pieces => include_str!("../templates/pieces.zrf"),
            Template::Chess => include_str!("../templates/chess.zrf"),
            Template::Hex => include_str!("../templates/hex.zrf"),
            Template::Puzzle => include_str!("../templates/puzzle.zrf"),
        }
    }
}

pub fn new(common: &Common, NewArgs { name, template }: &NewArgs) -> Outcome {
    let (path, title) = file_and_title(name).ok_or_else(|| {
        Failure::Usage(format!("`{}` cannot name a game: try `zrf new my-game`", name.display()))
    })?;
    if path.symlink_metadata().is_ok() {
        let hint = "choose another name, or move that file away".to_owned();
        return Err(Error::new(format!("{} already exists", path.display()), hint).into());
    }
    let path =
        write_atomically(&path, template.text().replace(PLACEHOLDER, &title).as_bytes(), Existing::Keep)?;
    let (file, typed) = (path.display().to_string(), as_typed(&path));
    let advice = format!(
        "Wrote {file}, a working game to change as you like.\n\n  \
         zrf repl {typed}    plays it\n  \
         zrf check {typed}   finds mistakes\n\n\
         `zrf doc WORD` explains any keyword in it, and `zrf new --help` lists other templates."
    );
    common.answer(json!({"file": file, "title": title}), advice)
}

/// `games/big-fish` gives `games/big-fish.zrf` and "Big Fish". `None` if the name has no word.
fn file_and_title(name: &Path) -> Option<(PathBuf, String)> {
    if name.to_string_lossy().ends_with(std::path::is_separator) {
        return None;
    }
    let path = if has_extension(name, "zrf") { name.to_owned() } else { name.with_added_extension("zrf") };
    let stem = path.file_stem()?.to_string_lossy().into_owned();
    // A quote would end the title's string, and a line break the comment that repeats it.
    let words = stem.split(|letter: char| letter.is_control() || " -_\"\\".contains(letter));
    let title = words.filter(|word| !word.is_empty()).map(capitalised).collect::<Vec<_>>().join(" ");
    title.contains(char::is_alphanumeric).then_some((path, title))
}
