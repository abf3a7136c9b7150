//! A board of letters, and how an author types one.

use std::ops::RangeInclusive;

use crate::input::{self, Entry, Error};

pub(super) const SIDES: RangeInclusive<usize> = 5..=10;

/// The stones are numbered in reading order, so A is on the first and Z on the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    pub fn stones(self) -> usize {
        self.columns * self.rows
    }

    pub fn last(self) -> usize {
        self.stones() - 1
    }

    /// The stones on a route with no detour.
    pub fn shortest(self) -> usize {
        self.columns + self.rows - 1
    }

    pub fn steps_to_last(self, stone: usize) -> usize {
        self.shortest() - 1 - stone / self.columns - stone % self.columns
    }

    pub fn neighbours(self, stone: usize) -> impl Iterator<Item = usize> {
        let (row, column) = (stone / self.columns, stone % self.columns);
        let sides = [
            (column + 1 < self.columns).then(|| stone + 1),
            (row + 1 < self.rows).then(|| stone + self.columns),
            (column > 0).then(|| stone - 1),
            (row > 0).then(|| stone - self.columns),
        ];
        sides.into_iter().flatten()
    }

    pub fn file(column: usize) -> char {
        char::from(b'a' + column as u8)
    }

    pub fn name(self, stone: usize) -> String {
        format!("{}{}", Size::file(stone % self.columns), self.rows - stone / self.columns)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) size: Size,
    /// By stone, in upper-case ASCII.
    pub(super) letters: Vec<u8>,
}

impl Board {
    /// Reads a row of letters from each line, in either case and with or without spaces.
    pub fn parse(grid: &str) -> Result<Board, Error> {
        let rows = input::rows(grid, SIDES)?;
        let size = Size { columns: rows[0].characters().count(), rows: rows.len() };
        let mut entries = Vec::new();
        for row in &rows {
            if let Some(entry) =
                row.characters().find(|entry| !entry.text.as_bytes()[0].is_ascii_alphabetic())
            {
                return Err(entry.fault(format!("`{}` is not a letter from A to Z", entry.text)));
            }
            let count = row.characters().count();
            input::within("the number of letters in a row", count as i64, SIDES)
                .map_err(|error| row.fault(error.to_string()))?;
            if count != size.columns {
                return Err(
                    row.fault(format!("this row has {count} letters, but the first has {}", size.columns))
                );
            }
            entries.extend(row.characters());
        }
        let letter = |(stone, entry): (usize, &Entry)| {
            let letter = entry.text.as_bytes()[0].to_ascii_uppercase();
            for (end, home, corner) in [('A', 0, "top left"), ('Z', size.last(), "bottom right")] {
                if (char::from(letter) == end) != (stone == home) {
                    return Err(entry.fault(format!("{end} must be at the {corner}, and nowhere else")));
                }
            }
            Ok(letter)
        };
        Ok(Board { size, letters: entries.iter().enumerate().map(letter).collect::<Result<_, _>>()? })
    }

    /// The letters, from the top row down.
    pub fn rows(&self) -> Vec<String> {
        self.letters
            .chunks(self.size.columns)
            .map(|row| row.iter().copied().map(char::from).collect())
            .collect()
    }

    /// As in "6×5".
    pub fn dimensions(&self) -> String {
        format!("{}×{}", self.size.columns, self.size.rows)
    }

    /// Turned half round, so that its routes are those from Z towards A.
    pub(super) fn reversed(&self) -> Board {
        Board { size: self.size, letters: self.letters.iter().rev().copied().collect() }
    }
}
