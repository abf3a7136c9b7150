//! Telling the interface which game this is.

use zrf_game::{Error, Game};
use zrf_notation::write_fen;
use zrf_notation::xboard_variant;
use zrf_rules::Id;
use zrf_rules::goal::Goal;
use zrf_rules::letters;

/// XBoard's pictures, in its order, by their usual letters. The king's comes after them.
const PICTURES: &str = "PNBRQFEACWMOHIJGDVLSU";

/// The variants that XBoard sets up by itself.
const KNOWN: [&str; 26] = [
    "normal",
    "wildcastle",
    "nocastle",
    "fischerandom",
    "bughouse",
    "crazyhouse",
    "losers",
    "suicide",
    "giveaway",
    "twokings",
    "atomic",
    "3check",
    "shatranj",
    "xiangqi",
    "shogi",
    "courier",
    "capablanca",
    "gothic",
    "knightmate",
    "cylinder",
    "janus",
    "caparandom",
    "berolina",
    "makruk",
    "spartan",
    "grand",
];

/// The `setup` command that defines a game that XBoard does not know, if its board is a rectangle.
pub fn setup(game: &mut Game) -> Result<Option<String>, Error> {
    let (legal, rules) = (game.legal_moves()?, game.rules());
    let Some(fen) = write_fen(rules, &game.machine().setup(), &legal, game.round())
        .map(on_one_board)
        .filter(|_| !KNOWN.contains(&&*xboard_variant(rules)))
    else {
        return Ok(None);
    };
    let mut royal = None;
    for condition in &rules.end_conditions {
        condition.goal.leaves(&mut |goal| {
            if let Goal::Checkmated(pieces) | Goal::Captured(pieces) = goal {
                royal = royal.or(pieces.first().map(|piece| piece.index()));
            }
        });
    }
    let mut letters: Vec<Option<char>> =
        letters(rules).iter().map(|letter| letter.as_ref()?.parse().ok()).collect();
    let king = royal.and_then(|royal| letters[royal].take()).unwrap_or('.');
    let mut table: Vec<char> =
        PICTURES.chars().map(|usual| if letters.contains(&Some(usual)) { usual } else { '.' }).collect();
    let others = letters.into_iter().flatten().filter(|letter| !PICTURES.contains(*letter));
    table
        .iter_mut()
        .skip(5)
        .filter(|slot| **slot == '.')
        .zip(others)
        .for_each(|(slot, letter)| *slot = letter);
    let table: String = table.into_iter().chain([king]).collect();
    let rows: Vec<&str> = fen.split([' ', '[']).next().unwrap_or_default().split('/').collect();
    let gaps: usize = rows[0]
        .split(|it: char| !it.is_ascii_digit())
        .filter_map(|digits| digits.parse::<usize>().ok())
        .sum();
    let (files, ranks) = (gaps + rows[0].chars().filter(char::is_ascii_alphabetic).count(), rows.len());
    // XBoard refuses every drop unless there are holdings, and has a place in them for each letter.
    let drops = rules.piece_types.ids().any(|piece| !rules.piece(piece).drops.is_empty());
    let holdings = if drops { table.chars().filter(|&letter| letter != '.').count().min(ranks) } else { 0 };
    Ok(Some(format!("setup ({table}{}) {files}x{ranks}+{holdings}_fairy {fen}", table.to_ascii_lowercase())))
}

/// XBoard has one board. It can show a game on several if they begin empty, and no square is ever taken on two of them.
fn on_one_board(fen: String) -> String {
    match (fen.find('|'), fen.find([' ', '['])) {
        (Some(second), Some(end)) => [&fen[..second], &fen[end..]].concat(),
        _ => fen,
    }
}
