//! A sheet of characters to draw lines and words on.

use crate::ink::Width;

/// A column and a row.
pub(crate) type Place = (usize, usize);

pub(crate) struct Canvas {
    /// By row and column. A word is held by its first column, and its others hold nothing.
    rows: Vec<Vec<String>>,
}

impl Canvas {
    pub fn new(columns: usize, rows: usize) -> Canvas {
        Canvas { rows: vec![vec![" ".to_owned(); columns]; rows] }
    }

    pub fn is_blank(&self, (column, row): Place) -> bool {
        self.rows[row][column] == " "
    }

    pub fn write(&mut self, (column, row): Place, text: &str) {
        let covered = &mut self.rows[row][column..column + text.width()];
        covered.iter_mut().for_each(String::clear);
        if let Some(first) = covered.first_mut() {
            first.push_str(text);
        }
    }

    /// The same characters, whichever end comes first.
    pub fn line(&mut self, from: Place, to: Place) {
        let (left, right) = (from.min(to), from.max(to));
        let (across, down) = (right.0 - left.0, right.1.abs_diff(left.1));
        let (stroke, steps) = match () {
            _ if across > 3 * down => ("-", across),
            _ if down > 2 * across => ("|", down),
            _ if right.1 > left.1 => ("\\", down),
            _ => ("/", down),
        };
        for step in 1..steps {
            let between =
                |start: usize, end: usize| (start * (steps - step) + end * step + steps / 2) / steps;
            self.write((between(left.0, right.0), between(left.1, right.1)), stroke);
        }
    }

    pub fn into_lines(self) -> Vec<String> {
        self.rows.into_iter().map(|row| row.concat()).collect()
    }
}
