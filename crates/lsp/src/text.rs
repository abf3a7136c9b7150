//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use std::ops::Range;

use lsp_types::Position;

/// Where the lines of a decoded text begin.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Lines {
        Lines([0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let line = self.0.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, units(&text[self.0[line]..offset]))
    }

    pub fn range(&self, text: &str, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(text, bytes.start), self.position(text, bytes.end))
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.0.get(position.line as usize) else { return text.len() };
        let mut column = 0;
        let is_there = |&(_, letter): &(usize, char)| {
            column += letter.len_utf16();
            letter == '\n' || column > position.character as usize
        };
        text[start..].char_indices().find(is_there).map_or(text.len(), |(at, _)| start + at)
    }
}

pub(crate) fn units(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.encode_utf16().count() as u32 }
}
