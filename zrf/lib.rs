//! Plays board games and puzzles written in ZRF, the rules language of Zillions of Games.
//!
//! Open a built-in game, a `.zrf` file, a `.zip` package or a `.zsg` saved game, and play it:
//!
//! ```
//! use zrf::{Game, Verdict};
//!
//! let mut game = Game::open("chess")?;
//! assert_eq!(game.moves().len(), 20);
//!
//! for text in ["f3", "e5", "g4", "Qh4"] {
//!     game.play_text(text)?;
//! }
//! assert_eq!(game.verdict("Black"), Some(Verdict::Win));
//!
//! game.undo()?;
//! assert!(!game.is_over());
//! # Ok::<(), zrf::Error>(())
//! ```
//!
//! Or choose among the legal moves:
//!
//! ```
//! let mut game = zrf::Game::open("janus")?;
//! let first = game.moves()[0].clone();
//! game.play(&first)?;
//! assert_eq!(game.to_move(), "Black");
//! # Ok::<(), zrf::Error>(())
//! ```

#![warn(missing_docs)]

mod built_in;
mod game;

use std::fmt;

pub use game::{Game, Move, Piece, Verdict};

/// Why a game could not be opened, or a move not be played. It displays the cause and the place.
#[derive(Clone, Debug)]
pub struct Error(zrf_game::Error);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}
