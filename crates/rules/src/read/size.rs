//! `size`, and the labels of files and ranks.

use zrf_syntax::{Diagnostic, Form, Span};

use super::Result;
use super::args::{Args, expected_instead, too_many};
use crate::keywords::Section;
use crate::{Dimension, Id, Pos, Written};

/// What `size` or a `level` asks of a grid.
#[derive(Clone, Copy)]
pub(super) struct Size {
    files: usize,
    ranks: usize,
    pub span: Span,
}

impl Size {
    pub fn of(sections: &Written) -> Result<Option<Size>> {
        if let Some(level) = sections.get(Section::Level) {
            let rows = rows(level)?;
            let files = rows.iter().map(|row| row.chars().count()).max().unwrap_or_default();
            return Ok(Some(Size { files, ranks: rows.len(), span: level.span }));
        }
        let Some(form) = sections.get(Section::Size) else { return Ok(None) };
        let mut args = Args::of(form);
        let (files, ranks) = (args.extent("the number of files")?, args.extent("the number of ranks")?);
        args.end().map(|()| Some(Size { files, ranks, span: form.span }))
    }

    /// Gives a grid new labels, of the same kinds and in the same order. Returns whether its size changed.
    pub fn impose(self, dimensions: &mut [Dimension]) -> Result<bool> {
        let error = |message: &str| Diagnostic::error(self.span, message.to_owned());
        let Some((across, down, _)) = Dimension::axes(dimensions) else {
            return Err(error("this needs a grid of two or three dimensions"));
        };
        if self.files.saturating_mul(self.ranks) > Pos::LIMIT {
            return Err(too_many::<Pos>(self.span));
        }
        let mut is_changed = false;
        for (axis, length) in [(across, self.files), (down, self.ranks)] {
            let labels = &mut dimensions[axis].labels;
            if labels.len() != length {
                *labels = relabel(labels, length).ok_or_else(|| {
                    error("a grid can change its size only if its labels count from `a` or from `1`")
                })?;
                is_changed = true;
            }
        }
        Ok(is_changed)
    }
}

/// The letter of a file: a to z, then aa.
pub(super) fn file_label(index: usize) -> String {
    let last = char::from(b'a' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", file_label(index / 26 - 1)) }
}

pub(super) fn rank_label(index: usize) -> String {
    (index + 1).to_string()
}

fn relabel(old: &[String], length: usize) -> Option<Vec<String>> {
    let kinds: [fn(usize) -> String; 3] = [file_label, rank_label, |index| file_label(index).to_uppercase()];
    kinds.into_iter().find_map(|label| {
        let first = old.iter().position(|it| *it == label(0))?;
        match first {
            0 => Some((0..length).map(label).collect()),
            _ => (first + 1 == old.len()).then(|| (0..length).rev().map(label).collect()),
        }
    })
}

/// The rows of a `level`.
pub(super) fn rows(level: &Form) -> Result<Vec<&str>> {
    let row = |form| {
        Form::word(form).map(str::trim_end).ok_or_else(|| expected_instead(form, "a row in quotation marks"))
    };
    let rows: Vec<&str> = level.tail().iter().map(row).collect::<Result<_>>()?;
    if rows.iter().all(|row| row.is_empty()) {
        return Err(Diagnostic::error(level.span, "this level is empty"));
    }
    Ok(rows)
}
