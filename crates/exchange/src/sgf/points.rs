//! What SGF's properties and points stand for.

use zrf_notation::Squares;
use zrf_rules::{PieceType, Pos, Rules};

use crate::script::Script;

/// Properties of the root, and the tags that say the same.
pub(super) const TAGS: [(&str, &str); 7] = [
    ("PB", "Black"),
    ("PW", "White"),
    ("EV", "Event"),
    ("PC", "Site"),
    ("DT", "Date"),
    ("RO", "Round"),
    ("RE", "Result"),
];
/// SGF's number for Go. It counts rows from the top, where other games name their cells.
pub(super) const GO: &str = "1";
pub(super) const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub(super) fn is_go(rules: &Rules) -> bool {
    rules.notation.names("sgf").any(|name| name == GO)
}

/// The numbers of files and ranks. The specification has a default for each game.
pub(crate) fn board_size(script: &Script) -> Option<(usize, usize)> {
    let size = script.tag("SZ").unwrap_or(if script.tag("GM").unwrap_or(GO) == GO { "19" } else { "11" });
    let (files, ranks) = size.split_once(':').unwrap_or((size, size));
    files.trim().parse().ok().zip(ranks.trim().parse().ok())
}

pub(crate) fn stone(rules: &Rules) -> Option<PieceType> {
    rules.piece_types.ids().find(|&piece| !rules.piece(piece).drops.is_empty())
}

/// A point, or a rectangle of them as in `aa:cc`.
pub(crate) fn points(rules: &Rules, text: &str) -> Option<Vec<Pos>> {
    let squares = Squares::new(rules)?;
    let place = |text: &str| match text.trim().as_bytes() {
        &[file, rank] if !rank.is_ascii_digit() => {
            let (file, rank) = (LETTERS.find(char::from(file))?, LETTERS.find(char::from(rank))?);
            Some((file, if is_go(rules) { rank } else { squares.size().1.checked_sub(rank + 1)? }))
        }
        _ => squares.place(rules.board.positions.find_loosely(text.trim())?),
    };
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let ((left, top), (right, bottom)) = (place(first)?, place(last)?);
    let files = left.min(right)..=left.max(right);
    files
        .flat_map(|file| (top.min(bottom)..=top.max(bottom)).map(move |rank| (file, rank)))
        .map(|(file, rank)| squares.at(file, rank))
        .collect()
}
