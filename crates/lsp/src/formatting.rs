//! `zrf fmt`, as an edit.

use std::path::Path;

use lsp_types::{Position, Range, TextEdit};
use zrf_rules::RulesFile;

use crate::parsed::{MOST_BYTES, too_large};
use crate::text::units;
use crate::workspace::Workspace;

/// Replaces only the lines from the first change to the last, so that the cursor and marks elsewhere stay.
pub(crate) fn format(workspace: &Workspace, path: &Path) -> Result<Vec<TextEdit>, String> {
    let (Some(buffer), Some(file)) = (workspace.buffers.get(path), workspace.read(path)) else {
        return Ok(Vec::new());
    };
    if file.bytes.len() > MOST_BYTES {
        return Err(too_large());
    }
    let files = workspace.files_for(&buffer.main);
    let is_part = || {
        let main = workspace.read(&buffer.main).filter(|main| main.path != path);
        main.is_some_and(|main| RulesFile::read(main, &files).is_ok())
    };
    let formatted = zrf_format::format(&file, &files, is_part).map_err(|report| report.to_string())?;
    let formatted = String::from_utf8_lossy(&formatted.bytes);

    let (old, new) = (lines(&buffer.text), lines(&formatted));
    if old == new {
        return Ok(Vec::new());
    }
    // The last line is the one with no end, from which an edit may start but not go on.
    let same = old[..old.len() - 1].iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail =
        old[same..].iter().rev().zip(new[same..].iter().rev()).take_while(|(old, new)| old == new).count();
    let end = match tail {
        0 => Position::new(old.len() as u32 - 1, units(old[old.len() - 1])),
        _ => Position::new((old.len() - tail) as u32, 0),
    };
    Ok(vec![TextEdit::new(
        Range::new(Position::new(same as u32, 0), end),
        new[same..new.len() - tail].concat(),
    )])
}

/// Each line with its end, and lastly whatever follows the last end.
fn lines(text: &str) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (at, end) in text.match_indices(['\r', '\n']) {
        if end == "\n" || !text[at + 1..].starts_with('\n') {
            lines.push(&text[start..=at]);
            start = at + 1;
        }
    }
    lines.push(&text[start..]);
    lines
}
