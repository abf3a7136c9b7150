//! An answer, in parts that a front end can lay out.

use std::fmt;

use zrf_rules::Pos;

use crate::SourceLine;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub is_legal: bool,
    /// The verdict, as one sentence.
    pub summary: String,
    /// The reasons, the most telling first.
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// Whole sentences, which make sense without the source.
    pub text: String,
    /// The same for a player, who has never seen the rules file. `None` if it concerns only the author.
    pub plain: Option<String>,
    /// The code that it is about, then the macro calls through which that came, innermost first.
    pub source: Vec<SourceLine>,
    /// The positions to look at: a blocker's, an attacker's.
    pub positions: Vec<Pos>,
    /// The start and number by which [`trace`](crate::trace) knows the block.
    pub block: Option<(Pos, usize)>,
}

impl Point {
    pub(crate) fn new(text: impl Into<String>) -> Point {
        Point { text: text.into(), ..Point::default() }
    }

    /// One that a player understands as it is.
    pub(crate) fn plain(text: impl Into<String>) -> Point {
        let text = text.into();
        Point::new(&text).plainly(text)
    }

    pub(crate) fn plainly(self, plain: impl Into<String>) -> Point {
        Point { plain: Some(plain.into()), ..self }
    }

    pub(crate) fn quoting(self, source: Vec<SourceLine>) -> Point {
        Point { source, ..self }
    }

    pub(crate) fn at(self, positions: impl IntoIterator<Item = Pos>) -> Point {
        Point { positions: positions.into_iter().collect(), ..self }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.summary)?;
        self.points.iter().try_for_each(|point| write!(out, "\n{point}"))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)?;
        let places: Vec<String> =
            self.source.iter().map(|line| format!("{}:{}", line.file, line.line)).collect();
        let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
        for (index, (place, line)) in places.iter().zip(&self.source).enumerate() {
            write!(out, "\n    {place:width$}  {}{}", if index == 0 { "" } else { "in " }, line.code)?;
        }
        Ok(())
    }
}
