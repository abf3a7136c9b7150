//! The files that a user opens from the page. A browser gives their content but not their place, so those that were
//! chosen together get a folder among the kept games.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use zrf_game::Error;
use zrf_package::{Existing, write_atomically};
use zrf_syntax::excerpt;

use crate::kept::{is_plain_name, make_folder};

/// A game's files are also looked for in the folder above it, which should not be another game's.
const INNER: &str = "opened";

pub fn root(data: &Path) -> PathBuf {
    data.join("files")
}

pub fn keep(data: &Path, batch: u64, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
    if !is_plain_name(name) {
        return Err(Error::new(format!("`{}` is not the name of a file", excerpt(name)), None));
    }
    let folder = root(data).join(batch.to_string()).join(INNER);
    make_folder(&folder)?;
    Ok(write_atomically(&folder.join(name), bytes, Existing::Replace)?)
}

/// A message in which such a file goes by its name, as its folder means nothing to the user.
pub fn with_bare_names(message: &str) -> String {
    let mark = [MAIN_SEPARATOR_STR, INNER, MAIN_SEPARATOR_STR].concat();
    let Some((before, after)) = message.split_once(&mark) else { return message.to_owned() };
    let start = before.rfind([' ', '"', '`']).map_or(0, |gap| gap + 1);
    [&before[..start], &with_bare_names(after)].concat()
}

/// What the page needs to write a file again.
#[derive(serde::Serialize)]
pub struct Editable {
    batch: String,
    name: String,
    text: String,
}

/// A rules file that was opened from the page, and is in no package.
pub fn loose_rules(data: &Path, rules: &Path) -> Option<Editable> {
    let steps: Vec<&str> =
        rules.strip_prefix(root(data)).ok()?.iter().filter_map(|step| step.to_str()).collect();
    let [batch, INNER, name] = steps[..] else { return None };
    Some(Editable {
        batch: batch.to_owned(),
        name: name.to_owned(),
        text: zrf_syntax::decode(&std::fs::read(rules).ok()?),
    })
}
