//! What users give: numbers, and grids as text.

use std::ops::RangeInclusive;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{what} must be from {} to {}, not {given}", .allowed.start(), .allowed.end())]
    OutOfRange { what: String, allowed: RangeInclusive<usize>, given: i64 },
    #[error("line {line}: {fault}")]
    InLine { line: usize, fault: String },
    #[error("line {line}, column {column}: {fault}")]
    InCell { line: usize, column: usize, fault: String },
}

pub(crate) fn within(what: &str, given: i64, allowed: RangeInclusive<usize>) -> Result<usize, Error> {
    let number = usize::try_from(given).ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| Error::OutOfRange { what: what.to_owned(), allowed, given })
}

/// A line of a grid that is not blank.
pub(crate) struct Row<'a> {
    line: usize,
    text: &'a str,
}

/// One cell of a grid, as it was typed.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub line: usize,
    pub column: usize,
    pub text: &'a str,
}

pub(crate) fn rows(grid: &str, allowed: RangeInclusive<usize>) -> Result<Vec<Row<'_>>, Error> {
    let lines = (1..).zip(grid.lines()).filter(|(_, text)| !text.trim().is_empty());
    let rows: Vec<Row> = lines.map(|(line, text)| Row { line, text }).collect();
    within("the number of rows", rows.len() as i64, allowed).map(|_| rows)
}

impl<'a> Row<'a> {
    pub fn fault(&self, fault: String) -> Error {
        Error::InLine { line: self.line, fault }
    }

    pub fn characters(&self) -> impl Iterator<Item = Entry<'a>> {
        self.entries(|_| true)
    }

    pub fn words(&self) -> impl Iterator<Item = Entry<'a>> {
        self.entries(char::is_whitespace)
    }

    /// The stretches that end after each character chosen, less any white space.
    fn entries(&self, ends: fn(char) -> bool) -> impl Iterator<Item = Entry<'a>> {
        let line = self.line;
        let stretches = self.text.split_inclusive(ends).scan(1, move |next, text| {
            let column = std::mem::replace(next, *next + text.chars().count());
            Some(Entry { line, column, text: text.trim() })
        });
        stretches.filter(|entry| !entry.text.is_empty())
    }
}

impl Entry<'_> {
    pub fn fault(&self, fault: String) -> Error {
        Error::InCell { line: self.line, column: self.column, fault }
    }

    /// Short enough for a message.
    pub fn excerpt(&self) -> String {
        self.text.chars().take(20).collect()
    }
}
