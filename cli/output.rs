//! Standard output, and the ways in which a command can fail.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::Value;
use zrf_game::Error;
pub use zrf_playtest::words::counted;

use crate::args::Common;

pub enum Failure {
    /// Exit status 1.
    Input(Error),
    /// Exit status 2.
    Usage(String),
    /// Whoever reads the output has seen enough, which is no fault.
    PipeClosed,
}

pub type Outcome = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Input(error)
    }
}

impl Failure {
    pub fn from_writing(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => Error::new(format!("cannot write the output: {error}"), None).into(),
        }
    }
}

/// Prints text as whole lines.
pub fn print(text: impl Display) -> Outcome {
    let mut text = text.to_string();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    io::stdout().write_all(text.as_bytes()).map_err(Failure::from_writing)
}

impl Common {
    /// Prints an answer in the form that was asked for.
    pub fn answer(&self, json: Value, text: impl Display) -> Outcome {
        if self.json { print(json) } else { print(text) }
    }
}
