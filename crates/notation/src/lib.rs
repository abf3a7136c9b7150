//! Moves, positions and saved games as text. `docs/notation.md` describes each form.

mod engines;
mod error;
mod fen;
mod find;
mod grammar;
mod grid;
mod limits;
mod native;
mod position;
mod primitives;
mod saved;
mod short;
mod wish;
mod write;

use zrf_rules::Rules;
use zrf_vm::Setup;

pub use engines::{Dialect, xboard_variant};
pub use error::Error;
pub use fen::write_fen;
pub use find::{Match, find_move, find_moves, find_seen};
use grammar::{Grammar, Rule, lookup, number};
pub use grid::Squares;
pub use native::draughts::write_draughts_fen;
pub use native::{castling, write_native};
pub use position::{apply_clause, quoted, slot_words, write_position};
pub use primitives::literal_move;
pub use saved::{Aside, Edit, Entry, Line, RulesSource, SavedGame, is_part_of_move};
pub use short::promotion;
pub use wish::{Wish, describes, read_wishes};
pub use write::{Style, write_moves};

/// Reads FEN or position text. A FEN may give the move number too.
pub fn read_position(rules: &Rules, text: &str) -> Result<(Setup, Option<usize>), Error> {
    limits::check_length("the position", text, limits::TEXT_BYTES)?;
    let text = text.trim();
    match rules.notation.moves {
        _ if text.starts_with('(') => Ok((position::read(rules, text)?, None)),
        Some(zrf_rules::notation::MoveForm::Numbered(first)) if text.contains(':') => {
            Ok((native::draughts::read_fen(rules, first, text)?, None))
        }
        _ => fen::read(rules, text),
    }
}
