//! Moves as a game's own players write them, in the form that its `notation` section declares.

pub(crate) mod draughts;
mod write;

use std::collections::HashMap;

use zrf_rules::notation::MoveForm;
use zrf_rules::{Id, Rules, letters};
use zrf_vm::{Cause, Fault, Machine, Move};

use self::write::Scribe;
pub use self::write::castling;
use crate::error::Error;
use crate::write::{Style, write_moves};

const PASSES: [&str; 4] = ["--", "0000", "@@@@", "Z0"];

/// The texts of some of a position's `legal` moves. One that the form cannot tell from another is written plainly.
pub fn write_native(
    machine: &mut Machine,
    legal: &[Move],
    wanted: std::ops::Range<usize>,
) -> Result<Vec<String>, Fault> {
    let (rules, before) = (machine.program().rules().clone(), machine.setup());
    let scribe = Scribe::new(&rules, &before, legal);
    let texts: Vec<Option<String>> = legal.iter().map(|chosen| scribe.write(chosen)).collect();
    let (mut uses, mut plain) = (HashMap::new(), None);
    texts.iter().for_each(|text| *uses.entry(text).or_insert(0) += 1);
    let finish = |index: usize| match &texts[index] {
        Some(text) if uses[&texts[index]] == 1 => Ok(text.clone() + check_mark(machine, &legal[index])?),
        _ => {
            Ok(plain.get_or_insert_with(|| write_moves(&rules, &before, legal, Style::Plain))[index].clone())
        }
    };
    wanted.map(finish).collect()
}

fn check_mark(machine: &mut Machine, chosen: &Move) -> Result<&'static str, Fault> {
    if machine.rules().notation.moves != Some(MoveForm::San) {
        return Ok("");
    }
    let mover = machine.turn().actor;
    machine.play(chosen)?;
    let mut mark = || {
        let is_check = machine.in_check()?;
        let is_win =
            |it: zrf_vm::Outcome| it.cause != Cause::Repetition && it.verdict(mover) == zrf_vm::Verdict::Win;
        let outcome = if is_check { machine.outcome()? } else { machine.goal_outcome() };
        Ok(if outcome.is_some_and(is_win) {
            "#"
        } else if is_check {
            "+"
        } else {
            ""
        })
    };
    let mark = mark();
    machine.undo();
    mark
}

/// The move or chain that a text means in the declared form.
pub(crate) fn find(machine: &mut Machine, text: &str) -> Result<Option<Vec<Move>>, Error> {
    let (rules, text) = (machine.program().rules().clone(), text.split_whitespace().collect::<String>());
    let text = text.trim_end_matches(['!', '?']);
    let text = match rules.notation.moves {
        Some(MoveForm::Numbered(first)) => {
            match draughts::find_turn(machine, first, text.trim_end_matches('*'))? {
                None => text.replace(['X', ':'], "x"),
                chain => return Ok(chain),
            }
        }
        Some(MoveForm::Wxf) => in_second_letters(&rules, &text.to_uppercase().replace('=', ".")),
        // SAN has no letter for a pawn, and some leave it out of a drop too.
        Some(MoveForm::San) => {
            [if text.starts_with('@') { "P" } else { "" }, text.trim_end_matches(['+', '#'])].concat()
        }
        Some(MoveForm::Usi | MoveForm::Column) => text.to_owned(),
        Some(MoveForm::Arrow) if text.starts_with('/') => text.to_owned(),
        _ => return Ok(None),
    };
    let (before, legal) = (machine.setup(), machine.legal_moves()?);
    let scribe = Scribe::new(&rules, &before, &legal);
    // `bxc3` is not `Bxc3`.
    let has_cases = rules.notation.moves == Some(MoveForm::San);
    let is_meant = |chosen: &&Move| {
        scribe.write(chosen).is_some_and(|own| {
            own == text
                || !has_cases && own.eq_ignore_ascii_case(&text)
                || scribe.also(chosen, &own).contains(&text)
        })
    };
    Ok(if let [only] = legal.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        Some(vec![only.clone()])
    } else {
        None
    })
}

fn in_second_letters(rules: &Rules, text: &str) -> String {
    let first = letters(rules);
    let replace = |text: String, (piece, second): &(zrf_rules::PieceType, String)| {
        text.replace(first[piece.index()].as_ref().unwrap_or(second), second)
    };
    rules.notation.letters.iter().fold(text.to_owned(), replace)
}

/// Rewrites what books, word processors and other programs have signs of their own for.
pub(crate) fn in_plain_signs(rules: &Rules, text: &str) -> String {
    let figure = |sign: char| {
        "♔♕♖♗♘♙♚♛♜♝♞♟".chars().position(|it| it == sign).and_then(|index| "KQRBNP".chars().nth(index % 6))
    };
    let text: String = text
        .replace(['–', '—', '−'], "-")
        .replace('×', "x")
        .chars()
        .map(|sign| figure(sign).unwrap_or(sign))
        .collect();
    match rules.notation.moves {
        Some(MoveForm::San) => text.replace("e.p.", "").replace(['(', '/'], "=").replace([')', '†', '‡'], ""),
        Some(MoveForm::Arrow) => match text.split_once(',') {
            Some((ride, shot)) => format!(
                "{ride}-{}",
                shot.trim_start_matches(char::is_alphabetic).trim_start_matches(char::is_numeric)
            ),
            None => text.replace(['/', '(', 'x'], "-").replace(')', ""),
        },
        _ => text,
    }
}

/// What engines write: a pass in signs or as a royal piece that stays put, and castling as the king taking its rook.
pub(crate) fn find_unusual(machine: &mut Machine, text: &str) -> Result<Option<Move>, Fault> {
    let (legal, rules, squeezed) =
        (machine.legal_moves()?, machine.rules(), text.trim().replace(['-', 'x'], ""));
    let is_way = |from, to| {
        squeezed
            .eq_ignore_ascii_case(&format!("{}{}", &rules.board.positions[from], &rules.board.positions[to]))
    };
    let is_pass = PASSES.contains(&text.trim())
        || rules.board.positions.ids().any(|at| machine.at(at).is_some() && is_way(at, at));
    let is_meant = |chosen: &Move| {
        is_pass && chosen.is_pass()
            || castling(rules, chosen).is_some_and(|(king, rook, _)| is_way(king, rook))
    };
    Ok(legal.iter().find(|chosen| is_meant(chosen)).cloned())
}
