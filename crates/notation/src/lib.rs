//! Moves, positions and saved games as text. `docs/notation.md` describes each form.

mod error;
mod fen;
mod find;
mod grammar;
mod limits;
mod position;
mod primitives;
mod saved;
mod short;
mod wish;
mod write;
mod xboard;

use zrf_rules::Rules;
use zrf_vm::Setup;

pub use error::Error;
pub use fen::write_fen;
pub use find::{Match, find_move, find_moves, find_seen};
use grammar::{Grammar, Rule, lookup, number};
pub use position::{apply_clause, quoted, slot_words, write_position};
pub use primitives::literal_move;
pub use saved::{Edit, Entry, Line, RulesSource, SavedGame, is_part_of_move};
pub use wish::{Wish, describes, read_wishes};
pub use write::{Style, write_moves};
pub use xboard::{find_xboard_turn, xboard_move, xboard_variant};

/// Reads FEN or position text. A FEN may give the move number too.
pub fn read_position(rules: &Rules, text: &str) -> Result<(Setup, Option<usize>), Error> {
    limits::check_length("the position", text, limits::TEXT_BYTES)?;
    let text = text.trim();
    if text.starts_with('(') { Ok((position::read(rules, text)?, None)) } else { fen::read(rules, text) }
}
