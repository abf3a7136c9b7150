//! Lays out a rules file in the standard style. Only white space changes: names, strings, comments, the
//! encoding and the kind of line end stay, and so do most of the author's line breaks.

mod encoding;
mod item;
mod layout;

use std::sync::Arc;

use zrf_rules::RulesFile;
use zrf_syntax::{File, Files, Location, Report, Source, Token, comments, decode, limits, tokens};

use crate::encoding::Stored;
use crate::item::{Fault, Measured};

/// A line that a pass splits may call for another split, which a few more passes settle.
const MOST_PASSES: usize = 8;

pub struct Formatted {
    pub bytes: Vec<u8>,
    /// A surplus `)`, which the rules tolerate but which may have misled the layout.
    pub warnings: Vec<Report>,
}

/// Formats one file. If its brackets do not balance, they must do so with what it includes through
/// `files`, or else `is_part` must find that it is included by rules that do: indenting by the wrong
/// brackets would wipe out the best clue to where one is missing.
pub fn format(
    file: &File,
    files: &dyn Files,
    is_part: impl FnOnce() -> bool,
) -> Result<Formatted, Box<Report>> {
    let refusal =
        |why: &str| Box::new(Report::error(format!("cannot format {}: {why}", file.path.display())));
    let (stored, mut text) = Stored::read(&file.bytes).ok_or_else(|| refusal("its encoding is damaged"))?;
    let read = || RulesFile::read(file.clone(), files);
    let explain = |fault| read().err().unwrap_or_else(|| Box::new(unreadable(file, fault)));

    let mut warnings = Vec::new();
    let mut tree = Measured::read(&text).map_err(explain)?;
    if !tree.is_balanced {
        // The search for the bracket needs the memory.
        drop(tree);
        let complaints = read().map(|rules| {
            let warnings = rules.document().warnings().iter();
            warnings.map(|warning| rules.sources().report(warning.clone())).collect::<Vec<_>>()
        });
        if !complaints.as_ref().is_ok_and(Vec::is_empty) && !is_part() {
            warnings = complaints?;
        }
        tree = Measured::read(&text).map_err(explain)?;
    }
    for _ in 0..MOST_PASSES {
        let next = layout::write(&tree);
        // Two trees at once would double the memory.
        drop(tree);
        if next == text {
            break;
        }
        if next.len() > limits::FILE_BYTES {
            return Err(refusal(&format!(
                "it would pass the limit of {} MB for a file",
                limits::FILE_BYTES >> 20
            )));
        }
        text = next;
        tree = Measured::read(&text).map_err(explain)?;
    }
    let bytes = stored.write(&text);
    // Without some odd white space, the rest of a file can pass for another encoding.
    if bytes != file.bytes && !says_the_same(&decode(&file.bytes), &decode(&bytes)) {
        return Err(refusal("it would be read differently afterwards; save it as UTF-8 first"));
    }
    Ok(Formatted { bytes, warnings })
}

/// For when the reader stops at nothing before the fault, or does not mind it.
fn unreadable(file: &File, fault: Fault) -> Report {
    let source = Arc::new(Source { path: file.path.clone(), text: decode(&file.bytes) });
    let message = match fault {
        Fault::UnclosedString => "a string in this file is never closed".to_owned(),
        Fault::TooDeep => format!("brackets pass the limit of {} levels", limits::NESTING),
        Fault::TooLong => {
            format!("with its comments, this file passes the limit of {} tokens", limits::SOURCE_TOKENS)
        }
    };
    Report::error(message).at(Location { source, bytes: 0..0 })
}

fn says_the_same(before: &str, after: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        // A closing bracket may have moved in front of a comment.
        let code = tokens(text).filter(|(token, _)| *token != Token::Comment).map(|(_, bytes)| bytes);
        code.chain(comments(text)).map(|bytes| &text[bytes])
    }
    words(before).eq(words(after))
}
