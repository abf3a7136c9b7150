//! The parser of `notation.pest`, and the numbers and names in what it finds.

use zrf_rules::{Id, Names};
use zrf_syntax::{did_you_mean, excerpt};

use crate::Error;

#[derive(pest_derive::Parser)]
#[grammar = "notation.pest"]
pub(crate) struct Grammar;

pub(crate) fn number<T: std::str::FromStr>(text: &str) -> Result<T, Error> {
    text.parse().map_err(|_| Error::new(format!("`{}` is not a number, or is out of range", excerpt(text))))
}

pub(crate) fn lookup<I: Id>(names: &Names<I>, name: &str) -> Result<I, Error> {
    let unknown = || {
        Error::with_hint(
            format!("unknown {} `{}`", I::NOUN, excerpt(name)),
            did_you_mean(name, names.names()),
        )
    };
    names.find_loosely(name).ok_or_else(unknown)
}

impl Error {
    /// Says where the grammar gave up, and what the text should look like.
    pub(crate) fn syntax(what: &str, text: &str, error: pest::error::Error<Rule>, example: &str) -> Error {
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
