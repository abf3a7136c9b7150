//! A line of moves as somebody typed it.

use zrf_game::{Error, Game};
use zrf_notation::Style;
use zrf_rules::notation::MoveForm;
use zrf_vm::Move;

use crate::pgn;
use crate::script::Item;

/// The words that one move may have.
const LONGEST_MOVE: usize = 12;

/// The moves that a text means. Those of its players leave out a pass that is forced, and `_` stands for a space.
pub(crate) fn find(game: &mut Game, text: &str) -> Result<Vec<Move>, Error> {
    let refusal = match game.find_regardless(text) {
        Err(refusal) => refusal,
        found => return found,
    };
    if text.contains('_') {
        let written = game.resumed().written_moves(Style::Native)?;
        return written
            .into_iter()
            .find(|(_, own)| own.replace(' ', "_") == text)
            .map(|(chosen, _)| vec![chosen])
            .ok_or(refusal);
    }
    if game.legal_moves()? != [Move::default()] {
        return Err(refusal);
    }
    let mut passed = game.clone();
    passed.play(Move::default())?;
    Ok([vec![Move::default()], passed.find(text).map_err(|_| refusal)?].concat())
}

/// Plays moves that stand between semicolons, or as in a book. An error comes with the number of its move.
pub fn play_line(game: &mut Game, line: &str) -> Result<(), (usize, Error)> {
    let is_book = line.contains('{') && line.contains('}');
    let parts: Vec<&str> = if is_book {
        vec![line]
    } else {
        line.split([';', '\n']).filter(|part| !part.trim().is_empty()).collect()
    };
    let mut number = 0;
    for part in parts {
        let refusal = match game.play_text(part) {
            Ok(()) => {
                number += 1;
                continue;
            }
            Err(refusal) => refusal,
        };
        let Some(words) = words(game, part).filter(|words| *words != [part.trim()]) else {
            return Err((number + 1, refusal));
        };
        let mut rest = &words[..];
        while let Some(word) = rest.first() {
            let found = (1..=rest.len().min(LONGEST_MOVE))
                .find_map(|count| Some((count, find(game, &rest[..count].join(" ")).ok()?)));
            let Some((count, chain)) = found else {
                // Several words are more likely one move that is written out.
                let is_one_move = rest.len() == words.len()
                    && words.len() > 1
                    && !part.contains('.')
                    && !word.contains(|it: char| it.is_ascii_digit());
                return Err((number + 1, find(game, word).err().filter(|_| !is_one_move).unwrap_or(refusal)));
            };
            (rest, number) = (&rest[count..], number + 1);
            chain.into_iter().try_for_each(|chosen| game.play(chosen)).map_err(|error| (number, error))?;
        }
    }
    Ok(())
}

/// Those of the main line. Squares may be run together, as in a transcript of Reversi.
fn words(game: &Game, text: &str) -> Option<Vec<String>> {
    let (form, mut depth, mut words) = (game.rules().notation.moves, 0, Vec::new());
    for (_, item) in pgn::read(text, 1, matches!(form, Some(MoveForm::Numbered(_))))
        .ok()?
        .into_iter()
        .flat_map(|script| script.items)
    {
        match item {
            Item::Alternative => depth += 1,
            Item::Close => depth -= 1,
            Item::Move(word) if depth == 0 && form == Some(MoveForm::Square) => {
                let squares =
                    word.as_bytes().chunk_by(|a, b| !(a.is_ascii_digit() && b.is_ascii_alphabetic()));
                words.extend(squares.map(|square| String::from_utf8_lossy(square).into_owned()));
            }
            Item::Move(word)
                if depth == 0
                    && form == Some(MoveForm::Column)
                    && word.bytes().all(|it| it.is_ascii_digit()) =>
            {
                words.extend(word.chars().map(String::from))
            }
            Item::Move(word) if depth == 0 => words.push(word.trim_end_matches(',').to_owned()),
            _ => {}
        }
    }
    Some(words)
}
