//! Other programs' files of games. Each format is read into a *script*, which knows no rules, and a script is then played
//! into a [`Record`](zrf_game::Record). `docs/exchange.md` describes the formats.

mod choice;
mod file;
mod format;
mod kif;
mod line;
mod pgn;
mod play;
mod script;
mod sgf;

pub use choice::open_sized;
pub use file::{Games, How, open, write};
pub use format::Format;
pub use line::play_line;
