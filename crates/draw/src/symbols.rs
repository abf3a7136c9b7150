//! A short symbol for each piece of each player.

use std::collections::{HashMap, HashSet};

use zrf_rules::letters;
use zrf_rules::{Id, PieceType, Player, Rules};

pub(crate) struct Symbols {
    /// By piece type.
    pieces: Vec<String>,
    /// By player.
    owners: Vec<String>,
    /// The players told apart by case alone: upper, then lower.
    cased: Vec<Player>,
    /// With one type of piece, only the owner matters.
    has_one_type: bool,
}

impl Symbols {
    pub fn new(rules: &Rules) -> Symbols {
        let is_seen = |piece: &PieceType| rules.piece(*piece).appears && is_drawn(rules, *piece);
        let seen = rules.piece_types.ids().filter(is_seen).count();
        // With many types, an arbitrary letter says less than the start of a name.
        let is_telling = |piece: PieceType, letter: &String| {
            seen <= 12
                || !rules.fen.letters.is_empty()
                || rules.piece_types[piece].to_uppercase().starts_with(letter)
        };
        let lettered = letters(rules)
            .into_iter()
            .zip(rules.piece_types.ids())
            .map(|(letter, piece)| letter.filter(|letter| is_telling(piece, letter)));
        let contestants = rules.contestants();
        Symbols {
            pieces: abbreviate(rules.piece_types.names().zip(lettered).collect()),
            owners: abbreviate(rules.players.names().map(|name| (name, None)).collect()),
            cased: if contestants.len() <= 2 { contestants } else { Vec::new() },
            has_one_type: seen == 1,
        }
    }

    pub fn of(&self, rules: &Rules, owner: Player, piece: PieceType) -> String {
        if let Some(symbol) = rules.piece(piece).looks.symbol_of(owner) {
            return symbol.to_owned();
        }
        let (player, symbol) = (&self.owners[owner.index()], &self.pieces[piece.index()]);
        match self.cased.iter().position(|&cased| cased == owner) {
            _ if self.has_one_type && rules.piece(piece).appears => player.clone(),
            Some(0) => symbol.clone(),
            Some(_) => symbol.to_lowercase(),
            None => player.to_lowercase() + symbol,
        }
    }
}

/// A dummy piece is drawn only if it has a picture.
pub(crate) fn is_drawn(rules: &Rules, piece: PieceType) -> bool {
    let piece = rules.piece(piece);
    !piece.is_dummy || !piece.images.is_empty()
}

/// Distinct abbreviations in upper case, for the names that have none yet. Each has a letter in it,
/// so that case can show an owner.
fn abbreviate(names: Vec<(&str, Option<String>)>) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().filter_map(|(_, given)| given.clone()).collect();
    // By initial. Counting from 2 each time would take long for thousands of like names.
    let mut numbers = HashMap::new();
    let mut invent = |name: &str| {
        let mut letters: Vec<char> =
            name.to_uppercase().chars().filter(|letter| letter.is_alphanumeric()).take(40).collect();
        if !letters.first().is_some_and(|first| first.is_uppercase()) {
            letters.insert(0, 'N');
        }
        let initial = letters[0];
        let ending: String = name.chars().filter(char::is_ascii_digit).take(3).collect();
        let pairs = letters[1..].iter().map(|second| format!("{initial}{second}"));
        let mut candidates = [format!("{initial}{ending}")]
            .into_iter()
            .chain(pairs)
            .chain(numbers.entry(initial).or_insert(2..).map(|number| format!("{initial}{number}")));
        candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
    };
    names.into_iter().map(|(name, given)| given.unwrap_or_else(|| invent(name))).collect()
}
