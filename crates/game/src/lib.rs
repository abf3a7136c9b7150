//! A game in progress: opening it, its history, undo, and saving. Every front end goes through this
//! crate, which never knows who is playing.

mod catalogue;
mod check;
mod corrections;
mod error;
mod game;
mod history;
mod looks;
mod open;
mod replay;
mod rules_of_save;
mod save;
pub mod words;

pub use catalogue::{Contents, choose_variant};
pub use check::check_rules;
pub use error::Error;
pub use game::{Game, LONGEST_ROLL, Played};
pub use history::{Past, Reloaded, Undone};
pub use looks::shown_numbers;
pub use open::Loader;
pub use replay::Replay;
pub use save::with_zsg_ending;
