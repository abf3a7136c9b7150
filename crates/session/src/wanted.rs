//! What the player to move is to do, in the game's own words.

use std::collections::BTreeSet;

use zrf_game::words::capitalised;
use zrf_notation::promotion;
use zrf_rules::{PieceType, Rules};
use zrf_vm::{Action, Move, Setup, Word};

/// More types than this are just "a piece".
const MOST_NAMED: usize = 3;

/// `moves` are the legal ones, as their player sees them in `view`.
pub fn wanted(rules: &Rules, view: &Setup, moves: &[Move]) -> String {
    let (mut moved, mut placed, mut chosen) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for offered in moves {
        let Some(&first) = offered.actions().first() else { continue };
        let promoted = promotion(view, offered);
        let piece_on = |at| view.at(at).map(|it| it.piece);
        match first {
            Action::Shift { from, to } if from == to => chosen.extend(piece_on(from)),
            Action::Shift { from, .. } => moved.extend(piece_on(from)),
            Action::Drop { piece, .. } => _ = placed.insert(promoted.unwrap_or(piece)),
            Action::Copy { from, .. } => placed.extend(promoted.or(piece_on(from))),
            _ => {}
        }
    }
    let named: BTreeSet<&str> = moves.iter().filter_map(|it| choice_name(rules, it)).collect();
    let going_on = view
        .partial
        .and_then(|partial| partial.at)
        .filter(|_| !moved.is_empty())
        .map(|at| format!("go on from {}", rules.about.translated(&rules.board.positions[at])));
    let parts = [
        going_on.or_else(|| phrase(rules, "move", &moved)),
        phrase(rules, "place", &placed),
        phrase(rules, "choose", &chosen),
        (1..=MOST_NAMED)
            .contains(&named.len())
            .then(|| format!("choose {}", any_of(named.iter().map(|name| format!("“{name}”"))))),
    ];
    let mut parts: Vec<String> = parts.into_iter().flatten().collect();
    parts.extend(
        (parts.is_empty() && moves.iter().any(|it| !it.is_pass())).then(|| "make a choice".to_owned()),
    );
    parts.extend(
        moves
            .iter()
            .any(Move::is_pass)
            .then(|| if view.partial.is_some() { "end the move" } else { "pass" }.to_owned()),
    );
    let sentence = parts.join(", or ");
    match place_in_run(rules, view.turn) {
        (_, 1) => capitalised(&sentence) + ".",
        (number, count) => format!("Action {number} of {count}: {sentence}."),
    }
}

/// The first word of a move that neither moves nor places a piece.
fn choice_name<'a>(rules: &'a Rules, chosen: &Move) -> Option<&'a str> {
    let word = |action: &Action| match *action {
        Action::Name(Word::Text(name)) => Some(rules.move_names[name].trim()),
        _ => None,
    };
    chosen.actions().iter().find_map(word).filter(|_| chosen.actions()[0].segment().is_none())
}

fn any_of(things: impl Iterator<Item = String>) -> String {
    let mut things: Vec<String> = things.collect();
    let last = things.pop().unwrap_or_default();
    if things.is_empty() { last } else { format!("{} or {last}", things.join(", ")) }
}

fn phrase(rules: &Rules, verb: &str, types: &BTreeSet<PieceType>) -> Option<String> {
    let named = |&piece: &PieceType| {
        let name = rules.about.translated(&rules.piece_types[piece]);
        format!("{} {name}", if name.starts_with(['A', 'E', 'I', 'O', 'U']) { "an" } else { "a" })
    };
    let is_vague = types.len() > MOST_NAMED || types.iter().any(|&piece| rules.is_stand_in(piece));
    let object = if is_vague { "a piece".to_owned() } else { any_of(types.iter().map(named)) };
    (!types.is_empty()).then(|| format!("{verb} {object}"))
}

/// Which of a player's turns in a row this is, and how many there are.
fn place_in_run(rules: &Rules, turn: usize) -> (usize, usize) {
    let is_own = |&index: &usize| rules.turns[index].actor == rules.turns[turn].actor;
    let first = if turn < rules.repeat_from { 0 } else { rules.repeat_from };
    let (earlier, later) = (
        (first..turn).rev().take_while(is_own).count(),
        (turn..rules.turns.len()).take_while(is_own).count(),
    );
    if rules.contestants().len() > 1 { (earlier + 1, earlier + later) } else { (1, 1) }
}
