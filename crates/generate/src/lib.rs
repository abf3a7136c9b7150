//! Makes puzzles, reads those of authors, and writes both as rules text. It never runs that text.
//!
//! Every choice is made in integers and every effort is counted in steps, so a seed gives the same
//! puzzle on any machine.
//!
//! ```
//! use zrf_generate::a_to_z;
//!
//! let board = a_to_z::generate(6, 5, 14, None, 1)?;
//! assert_eq!(board.analyse().solutions, 1);
//! # Ok::<(), zrf_generate::Error>(())
//! ```

pub mod a_to_z;
pub mod built_in;
mod chance;
mod difficulty;
mod input;
pub mod maze;
mod text;

pub use difficulty::Difficulty;
pub use input::Error;
