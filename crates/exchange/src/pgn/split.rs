//! Cuts a stream of bytes where the tags of a game begin, so that no more than one game is ever held.

use std::io::{self, BufReader, Bytes, Read};
use std::iter::Peekable;

/// Bytes in one game.
pub(crate) const LONGEST: usize = 8 << 20;

pub(crate) struct Splitter<R: Read> {
    bytes: Peekable<Bytes<BufReader<R>>>,
    line: usize,
}

impl<R: Read> Splitter<R> {
    pub fn new(reader: R) -> Splitter<R> {
        Splitter { bytes: BufReader::new(reader).bytes().peekable(), line: 1 }
    }
}

impl<R: Read> Iterator for Splitter<R> {
    /// Each part with its first line.
    type Item = io::Result<(usize, Vec<u8>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let (first_line, mut part) = (self.line, Vec::new());
        // What ends the comment or tag that is open, and whether the tags are over.
        let (mut closer, mut has_moves, mut is_quoted) = (None, false, false);
        while let Some(byte) =
            self.bytes.next_if(|byte| !(matches!(byte, Ok(b'[')) && closer.is_none() && has_moves))
        {
            let (last, Ok(byte)) = (part.last().copied(), byte) else {
                return Some(Err(io::Error::other("it cannot be read")));
            };
            let ends_line = byte == b'\r' || byte == b'\n' && last != Some(b'\r');
            self.line += usize::from(ends_line);
            match (closer, byte) {
                (Some(b']'), b'"') if last != Some(b'\\') => is_quoted ^= true,
                (Some(b']' | b'\n'), b'\r' | b'\n') => (closer, is_quoted) = (None, false),
                (Some(wanted), _) => closer = closer.filter(|_| byte != wanted || is_quoted),
                (None, b'[') => closer = Some(b']'),
                (None, b'{') => closer = Some(b'}'),
                (None, b';') => closer = Some(b'\n'),
                (None, b'%') if last.is_none_or(|last| last.is_ascii_whitespace()) => closer = Some(b'\n'),
                (None, _) => has_moves |= byte.is_ascii_graphic(),
            }
            part.push(byte);
            if part.len() > LONGEST {
                return Some(Err(io::Error::other(format!(
                    "the game at line {first_line} passes the limit of {} MB",
                    LONGEST >> 20
                ))));
            }
        }
        (!part.is_empty()).then_some(Ok((first_line, part)))
    }
}
