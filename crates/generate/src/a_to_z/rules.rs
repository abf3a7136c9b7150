//! Writes boards as data for `lib/a-to-z.zrf`.

use super::board::{Board, Size};
use crate::text::{comment, list, preamble};

const HEADER: &str = "\
A-to-Z, by JP Ikäheimonen. The rules are from the notes to its edition for Zillions of Games, and
are stated in lib/a-to-z.zrf. None of that edition's boards is used.
Readings: there are no diagonal steps. The A counts as used. A step onto a used letter is refused.";

/// A file with a variant for each board. `origin` says in its header where they came from.
pub fn rules_file(boards: &[Board], origin: &str) -> String {
    let mut text = preamble(HEADER, origin, "a-to-z");
    for (index, board) in boards.iter().enumerate() {
        let picture: Vec<String> =
            board.rows().iter().map(|row| row.chars().flat_map(|letter| [' ', letter]).collect()).collect();
        text += &format!("\n{}", comment(&picture.join("\n")));
        text += &match index {
            0 => "(game\n  (title \"A-to-Z\")\n  (a-to-z-rules)".to_owned(),
            _ => format!("(variant\n  (title \"A-to-Z no. {} ({})\")", index + 1, board.dimensions()),
        };
        text += &format!("{})\n", sections(board));
    }
    text
}

fn sections(board: &Board) -> String {
    let size = board.size;
    let files: Vec<String> = (0..size.columns).map(|column| Size::file(column).to_string()).collect();
    let ranks: Vec<String> = (1..=size.rows).rev().map(|rank| rank.to_string()).collect();
    let stones_of = |letter: u8| {
        let stones = (0..size.stones()).filter(|&stone| board.letters[stone] == letter);
        let names: Vec<String> = stones.map(|stone| size.name(stone)).collect();
        (!names.is_empty()).then(|| (char::from(letter), names.join(" ")))
    };
    let stones: Vec<(char, String)> = (b'A'..=b'Z').filter_map(stones_of).collect();
    let grid = format!("(stone-grid \"{}\" \"{}\")", files.join("/"), ranks.join("/"));
    let places = stones.iter().map(|(letter, names)| format!("(lettered {letter} (positions {names}))"));
    let pieces = stones[1..].iter().map(|(letter, names)| format!("({letter} {names})"));
    format!(
        "{}\n  (board-setup\n    (Player (A {})){})",
        list(2, "board", [grid].into_iter().chain(places)),
        size.name(0),
        list(4, "Stones", pieces),
    )
}
