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
//! Choose among the legal [moves](Move), or ask the built-in [`Opponent`]:
//!
//! ```
//! use zrf::{Game, Limit, Opponent};
//!
//! let mut game = Game::open("tic-tac-toe")?;
//! let first = game.moves()[0].clone();
//! game.play(&first)?;
//!
//! if let Some(reply) = Opponent::new().choose(&game, Limit::Nodes(1000))? {
//!     game.play(&reply)?;
//! }
//! assert_eq!(game.pieces().len(), 2);
//! # Ok::<(), zrf::Error>(())
//! ```
//!
//! [`Game::playout`] plays random games at the full speed of the engine. The default feature, `cli`, only
//! builds the `zrf` command: depend on this crate with `default-features = false`.

#![warn(missing_docs, missing_debug_implementations)]

mod chance;
mod error;
mod game;
mod moves;
mod opponent;
mod position;

pub use chance::{Playout, Random};
pub use error::{Error, ErrorKind};
pub use game::{Game, Verdict};
pub use moves::Move;
pub use opponent::{Limit, Opponent};
pub use position::{Piece, Reserve};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
