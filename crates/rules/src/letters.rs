//! The letter that stands for each piece type, in FEN and in short moves.

use crate::{Id, Rules};

/// By piece type, in upper case. Letters come from the `fen` section, else from `notation`, else from
/// the piece's name. A type gets none if all of its name's letters are taken.
pub fn letters(rules: &Rules) -> Vec<Option<String>> {
    let mut letters = vec![None; rules.piece_types.len()];
    for (piece, letter) in &rules.fen.letters {
        letters[piece.index()] = Some(letter.clone());
    }
    let mut types: Vec<_> = rules
        .piece_types
        .ids()
        .filter(|&piece| Some(piece) != rules.chooser && !rules.is_stand_in(piece))
        .collect();
    types.sort_by_key(|&piece| (!rules.piece(piece).appears, rules.piece(piece).is_dummy));
    let notation = |piece| {
        rules.piece(piece).notation.as_deref().filter(|notation| notation.len() == 1).unwrap_or_default()
    };
    let name = |piece| &rules.piece_types[piece];
    // Of two names with one initial the shorter keeps it, as King does against Knight.
    let mut by_length = types.clone();
    by_length.sort_by_key(|&piece| (!rules.piece(piece).appears, name(piece).len()));
    let wishes = (types.iter().map(|&piece| (piece, notation(piece))))
        .chain(by_length.iter().map(|&piece| (piece, name(piece).get(..1).unwrap_or_default())))
        .chain(types.iter().map(|&piece| (piece, name(piece))));
    for (piece, wish) in wishes {
        if letters[piece.index()].is_none() {
            let mut candidates = wish
                .chars()
                .filter(char::is_ascii_alphabetic)
                .map(|letter| Some(letter.to_ascii_uppercase().to_string()));
            letters[piece.index()] = candidates.find(|candidate| !letters.contains(candidate)).flatten();
        }
    }
    letters
}
