//! Moves, positions and saved games as text. `docs/notation.md` describes each form.

mod fen;
mod find;
mod letters;
mod limits;
mod position;
mod primitives;
mod saved;
mod short;
mod wish;
mod write;
mod xboard;

use zrf_rules::{Id, Names, Rules};
use zrf_syntax::{did_you_mean, excerpt};
use zrf_vm::{Fault, Setup};

pub use fen::write_fen;
pub use find::{Match, find_move, find_moves};
pub use letters::letters;
pub use position::{apply_clause, quoted, slot_words, write_position};
pub use primitives::literal_move;
pub use saved::{Edit, Entry, Line, RulesSource, SavedGame, is_part_of_move};
pub use wish::{Wish, describes, read_wishes};
pub use write::{Style, write_moves};
pub use xboard::{find_xboard_turn, xboard_move, xboard_variant};

#[derive(pest_derive::Parser)]
#[grammar = "notation.pest"]
struct Grammar;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is at fault.
    #[error("{message}")]
    Text { message: String, hint: Option<String> },
    #[error(transparent)]
    Rules(#[from] Fault),
}

impl Error {
    pub fn hint(&self) -> Option<String> {
        if let Error::Text { hint, .. } = self { hint.clone() } else { None }
    }

    fn new(message: impl Into<String>) -> Error {
        Error::Text { message: message.into(), hint: None }
    }

    fn with_hint(message: impl Into<String>, hint: impl Into<Option<String>>) -> Error {
        Error::Text { message: message.into(), hint: hint.into() }
    }

    /// Says where the grammar gave up, and what the text should look like.
    fn syntax(what: &str, text: &str, error: pest::error::Error<Rule>, example: &str) -> Error {
        let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) =
            error.location;
        let place = if at == text.len() {
            "it ends too soon".to_owned()
        } else {
            format!("see `{}`", excerpt(&text[at..]))
        };
        Error::with_hint(format!("this is not {what}: {place}"), format!("it should look like {example}"))
    }
}

/// Reads FEN or position text. A FEN may give the move number too.
pub fn read_position(rules: &Rules, text: &str) -> Result<(Setup, Option<usize>), Error> {
    limits::check_length("the position", text, limits::TEXT_BYTES)?;
    let text = text.trim();
    if text.starts_with('(') { Ok((position::read(rules, text)?, None)) } else { fen::read(rules, text) }
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, Error> {
    text.parse().map_err(|_| Error::new(format!("`{}` is not a number, or is out of range", excerpt(text))))
}

fn lookup<I: Id>(names: &Names<I>, name: &str) -> Result<I, Error> {
    let unknown = || {
        Error::with_hint(
            format!("unknown {} `{}`", I::NOUN, excerpt(name)),
            did_you_mean(name, names.names()),
        )
    };
    names.find_loosely(name).ok_or_else(unknown)
}
