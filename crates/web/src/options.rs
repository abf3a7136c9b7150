//! How the server is set up.

use std::path::PathBuf;

use zrf_game::{Error, Loader};

pub struct Options {
    /// Where games are kept.
    pub data: PathBuf,
    /// Called for each opening of a game, since a loader remembers the archives that it has read.
    pub loader: Box<dyn Fn() -> Result<Loader, Error> + Send + Sync>,
    /// A file, package or folder of the user's, to list beside the built-in games.
    pub shelf: Option<PathBuf>,
    /// Image packs to lay over every game.
    pub packs: Vec<PathBuf>,
    /// With none, the dice cannot be foreseen.
    pub seed: Option<u64>,
    pub threads: usize,
}
