//! Telling the interface which game this is.

use zrf_game::{Error, Game};
use zrf_notation::write_fen;
use zrf_rules::Id;
use zrf_rules::goal::Goal;
use zrf_rules::letters;

/// XBoard's pictures, in its order, by their usual letters. The king's comes after them.
const PICTURES: &str = "PNBRQFEACWMOHIJGDVLSU";

/// The `setup` command that defines a game that XBoard does not know, if its board is a rectangle.
pub fn setup(game: &mut Game) -> Result<Option<String>, Error> {
    let (legal, rules) = (game.legal_moves()?, game.rules());
    let Some(fen) =
        write_fen(rules, &game.machine().setup(), &legal, game.round()).filter(|_| rules.fen.name.is_none())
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
    let ranks = fen.split([' ', '[']).next().unwrap_or_default().split('/').count();
    let files = rules.board.positions.ids().filter(|&at| !rules.board.is_dummy(at)).count().div_ceil(ranks);
    Ok(Some(format!("setup ({table}{}) {files}x{ranks}+0_fairy {fen}", table.to_ascii_lowercase())))
}
