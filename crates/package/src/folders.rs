//! Where things are kept from one run to the next.

use std::env;
use std::path::PathBuf;

/// `ZRF_HISTORY` names the file, or if it is empty, says to keep none.
pub fn history() -> Option<PathBuf> {
    match env::var_os("ZRF_HISTORY") {
        Some(named) => (!named.is_empty()).then(|| named.into()),
        None => Some(own_folder()?.join("history")),
    }
}

/// The folder for games that were not saved by name.
pub fn kept_games() -> Option<PathBuf> {
    named_folder().or_else(|| Some(own_folder()?.join("games")))
}

/// The folder for what the opponent has learnt.
pub fn weights() -> Option<PathBuf> {
    Some(named_folder().or_else(own_folder)?.join("weights"))
}

fn named_folder() -> Option<PathBuf> {
    env::var_os("ZRF_DATA").filter(|named| !named.is_empty()).map(PathBuf::from)
}

fn own_folder() -> Option<PathBuf> {
    let stated = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" });
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let folder = stated.map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(folder.or_else(|| Some(env::home_dir()?.join(usual)))?.join("zrf"))
}
