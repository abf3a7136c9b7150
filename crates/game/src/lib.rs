//! A game in progress: opening it, its history, undo, and saving. Every front end goes through this
//! crate, which never knows who is playing.

mod catalogue;
mod check;
mod error;
mod game;
mod history;
mod open;
mod replay;
mod save;

pub use catalogue::{Contents, choose_variant};
pub use check::{check_rules, check_variant};
pub use error::Error;
pub use game::{Game, Played};
pub use history::{Past, Reloaded};
pub use open::Loader;
pub use replay::Replay;
pub use save::with_zsg_ending;
