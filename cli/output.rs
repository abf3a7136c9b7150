//! Standard output, and the ways in which a command can fail.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use serde_json::Value;
use zrf_game::Error;
pub use zrf_game::words::counted;
use zrf_notation::Style;

use crate::args::Common;

pub enum Failure {
    /// Exit status 1.
    Input(Error),
    /// Exit status 2.
    Usage(String),
    /// Whoever reads the output has seen enough, which is no fault.
    PipeClosed,
    /// The arguments do not fit a command of the prompt. Its table says what would.
    Misused,
}

pub type Outcome = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Input(error)
    }
}

impl From<zrf_package::Error> for Failure {
    fn from(error: zrf_package::Error) -> Failure {
        Failure::Input(error.into())
    }
}

impl Failure {
    /// Exit status 1, when all that there is to say has been printed.
    pub fn reported() -> Failure {
        Failure::Input(Error::from(Vec::new()))
    }

    pub fn from_writing(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => Error::new(format!("cannot write the output: {error}"), None).into(),
        }
    }
}

/// Whether a stream is a terminal whose user has not set `NO_COLOR`.
pub fn takes_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A path as it would be typed in a shell.
pub fn as_typed(path: &Path) -> String {
    let path = path.display().to_string();
    if path.contains(' ') { format!("\"{path}\"") } else { path }
}

/// Spells out control characters, so that no file's name or content can steer the terminal. In a JSON string the
/// spelling means the same character.
pub fn as_text(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && !matches!(letter, '\n' | '\t') {
            plain += &format!("\\u{:04x}", u32::from(letter));
        } else {
            plain.push(letter);
        }
    }
    plain
}

/// Prints text as whole lines.
pub fn print(text: impl Display) -> Outcome {
    print_board(as_text(&text.to_string()))
}

/// Prints with escape sequences left in. A board shows only text from the rules, which decoding has rid of them.
pub fn print_board(mut text: String) -> Outcome {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    io::stdout().write_all(text.as_bytes()).map_err(Failure::from_writing)
}

impl Common {
    /// How moves are written in an answer.
    pub fn style(&self) -> Style {
        if self.json { Style::Saved } else { Style::Plain }
    }

    /// Prints an answer in the form that was asked for.
    pub fn answer(&self, json: Value, text: impl Display) -> Outcome {
        if self.json { print(json) } else { print(text) }
    }
}
