//! Moves as the XBoard protocol writes them: `e2e4`, `b7a8j`, `P@d4`, `@@@@` for a pass.

use zrf_rules::letters;
use zrf_rules::{Id, Pos, Rules};
use zrf_vm::{Action, Fault, Machine, Move, Setup};

use crate::short::promotion;
use crate::{Error, Style, find_move, write_moves};

const PASS: &str = "@@@@";

/// The variant's name: the one that the rules declare, or else one made of the title.
pub fn xboard_variant(rules: &Rules) -> String {
    let from_title = || {
        let words = rules.about.title.split(|letter: char| !letter.is_ascii_alphanumeric());
        let words: Vec<&str> = ["zrf"].into_iter().chain(words.filter(|word| !word.is_empty())).collect();
        words.join("-").to_ascii_lowercase()
    };
    rules.fen.name.clone().unwrap_or_else(from_title)
}

/// The text of one legal move.
pub fn xboard_move(machine: &mut Machine, chosen: &Move) -> Result<String, Fault> {
    let found = xboard_moves(machine)?.into_iter().find(|(legal, _)| legal == chosen);
    Ok(found.map(|(_, text)| text).unwrap_or_default())
}

/// The legal moves, with their texts. Where coordinates cannot tell two moves apart, the later is
/// written as in a saved game.
fn xboard_moves(machine: &mut Machine) -> Result<Vec<(Move, String)>, Fault> {
    let (moves, before, rules) = (machine.legal_moves()?, machine.setup(), machine.rules());
    let writer = Coordinates {
        rules,
        before: &before,
        letters: letters(rules),
        ranks_from_zero: has_ten_ranks(rules),
    };
    let (mut written, mut seen, mut in_full) = (Vec::new(), std::collections::HashSet::new(), None);
    for (index, chosen) in moves.iter().enumerate() {
        let text = writer.write(chosen).filter(|text| seen.insert(text.clone())).unwrap_or_else(|| {
            in_full.get_or_insert_with(|| write_moves(rules, &before, &moves, Style::Saved))[index].clone()
        });
        written.push((chosen.clone(), text));
    }
    Ok(written)
}

/// The moves of one turn, whose legs stand between commas. A chain that could go on is ended by a pass.
pub fn find_xboard_turn(machine: &mut Machine, text: &str) -> Result<Vec<Move>, Error> {
    let (before, mut moves) = (machine.moves_played(), Vec::new());
    let mut play = |machine: &mut Machine, leg: &str| {
        if !moves.is_empty() && machine.partial().is_none() {
            return Err(Error::new(format!("the turn is over before `{}`", zrf_syntax::excerpt(leg))));
        }
        let chosen = find_leg(machine, leg)?;
        machine.play(&chosen)?;
        moves.push(chosen);
        Ok(())
    };
    let played = (text.split(',').try_for_each(|leg| play(machine, leg)))
        .and_then(|()| if machine.partial().is_some() { play(machine, PASS) } else { Ok(()) });
    machine.undo_to(before);
    played.map(|()| moves)
}

/// Our own notations are understood too.
fn find_leg(machine: &mut Machine, text: &str) -> Result<Move, Error> {
    // `=` declines a promotion.
    let text = text.trim().trim_end_matches('=');
    match xboard_moves(machine)?.into_iter().find(|(_, written)| written.eq_ignore_ascii_case(text)) {
        Some((chosen, _)) => Ok(chosen),
        None if has_ten_ranks(machine.rules()) && !text.contains(' ') => {
            Err(Error::new(format!("`{}` is not a legal move", zrf_syntax::excerpt(text))))
        }
        None => find_move(machine, text).map(|found| found.chosen),
    }
}

/// XBoard counts the ranks of such a board from 0.
fn has_ten_ranks(rules: &Rules) -> bool {
    let has = |name| rules.board.positions.find(name).is_some();
    has("a10") && !has("a11") && !has("a0")
}

struct Coordinates<'a> {
    rules: &'a Rules,
    before: &'a Setup,
    letters: Vec<Option<String>>,
    ranks_from_zero: bool,
}

impl Coordinates<'_> {
    fn write(&self, chosen: &Move) -> Option<String> {
        let Some((from, to)) = chosen.key_segment() else { return chosen.is_pass().then(|| PASS.to_owned()) };
        let Some(from) = from else {
            let Action::Drop { piece, .. } = chosen.actions()[0] else { return None };
            return Some(format!("{}@{}", self.letters[piece.index()].as_ref()?, self.square(to)));
        };
        let suffix = match promotion(self.before, chosen) {
            Some(piece) => self.letters[piece.index()].as_ref()?.get(..1)?.to_ascii_lowercase(),
            None => String::new(),
        };
        Some(format!("{}{}{suffix}", self.square(from), self.square(to)))
    }

    fn square(&self, at: Pos) -> String {
        let name = &self.rules.board.positions[at];
        let file = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match name[file.len()..].parse::<u32>() {
            Ok(rank) if self.ranks_from_zero && rank > 0 => format!("{file}{}", rank - 1),
            _ => name.to_owned(),
        }
    }
}
