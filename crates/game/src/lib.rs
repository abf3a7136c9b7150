//! A game in progress: opening it, its history, undo, and saving. Every front end goes through this
//! crate, which never knows who is playing.

mod catalogue;
mod check;
mod corrections;
mod error;
mod game;
mod history;
mod loader;
mod looks;
mod open;
mod record;
mod reload;
mod replay;
mod rules_of_save;
mod save;
mod seen;
mod titles;
pub mod words;

pub use catalogue::Contents;
pub use check::check_rules;
pub use error::{Error, ErrorCause};
pub use game::{Game, LONGEST_ROLL, Played, Viewer};
pub use history::{Past, joined_step};
pub use loader::Loader;
pub use looks::shown_numbers;
pub use record::{Node, NodeId, Record, START, Step};
pub use reload::Reloaded;
pub use replay::Replay;
pub use save::with_zsg_ending;
pub use titles::choose_variant;
pub use zrf_syntax::Report;
