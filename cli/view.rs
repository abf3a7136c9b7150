//! A position as text and as JSON.

use std::io;

use serde_json::{Value, json};
use zrf_game::words::counted;
use zrf_game::words::listed;
use zrf_game::{Error, Game};
use zrf_notation::{Style, slot_words};
use zrf_rules::{Pos, Rules};
use zrf_vm::Setup;
use zrf_vm::{Action, Cause, Move, Outcome, Verdict};

use crate::output::takes_colour;

/// The title, the board and whose turn it is.
pub fn text(game: &mut Game) -> Result<String, Error> {
    drawn(game, false)
}

/// [`text`] for standard output: on a terminal it is in colour, with the last move marked.
pub fn for_output(game: &mut Game) -> Result<String, Error> {
    drawn(game, takes_colour(io::stdout()))
}

/// Where the last move took pieces from, put them, or captured.
fn last_touched(game: &Game, view: &Setup) -> Vec<Pos> {
    if game.hides() {
        return view.last_from.into_iter().chain(view.last_to).collect();
    }
    let touched = |action: &Action| match (*action, action.segment()) {
        (_, Some((from, to))) => [from, Some(to)],
        (Action::Capture { at } | Action::Create { at, .. }, _) => [None, Some(at)],
        _ => [None, None],
    };
    game.last_move().into_iter().flat_map(Move::actions).flat_map(touched).flatten().collect()
}

fn drawn(game: &mut Game, is_coloured: bool) -> Result<String, Error> {
    let board = board(game, is_coloured, false)?;
    around(game, &board, None)
}

pub fn board(game: &mut Game, is_coloured: bool, is_flipped: bool) -> Result<String, Error> {
    let (view, numbers) = (game.view()?, game.shown_numbers()?);
    let marked = is_coloured.then(|| last_touched(game, &view));
    Ok(zrf_draw::text_board(game.rules(), &view, &numbers, marked.as_deref(), is_flipped))
}

/// A board that has been drawn, between the title and the state of play, or an `ending` in its place.
pub fn around(game: &mut Game, board: &str, ending: Option<String>) -> Result<String, Error> {
    let status = [game.status_lines()?, vec![ending.map_or_else(|| status(game), Ok)?]].concat().join("\n");
    let about = &game.rules().about;
    Ok(format!("{}\n\n{board}\n{status}", about.translated(&about.title)))
}

/// Whose turn it is, or how the game has ended.
pub fn status(game: &mut Game) -> Result<String, Error> {
    if game.plug_in().is_some() {
        return Ok("This game cannot be played: its moves are in a Windows plug-in.".to_owned());
    }
    if game.rules().options.selection_screen {
        let mut targets: Vec<&str> = game
            .rules()
            .piece_types
            .ids()
            .filter_map(|piece| game.rules().piece(piece).opens.as_deref())
            .collect();
        targets.dedup();
        return Ok(format!(
            "This is a selection screen, with no moves of its own. It opens:\n  {}",
            targets.join("\n  ")
        ));
    }
    if let Some(outcome) = game.outcome()? {
        let points = game.points()?.map(|points| format!(", for {}", counted(points, "point")));
        return Ok(format!("{}{}.", result(game.rules(), outcome), points.unwrap_or_default()));
    }
    let going_on = game.view()?.partial.and_then(|partial| partial.at);
    let check = if game.in_check()? { ", in check" } else { "" };
    let (rules, turn) = (game.rules(), game.machine().turn());
    let name = |player| rules.about.translated(&rules.players[player]);
    let whose = if turn.side == turn.actor { String::new() } else { format!(" for {}", name(turn.side)) };
    let chain = going_on.map(|at| format!(", going on from {}", &rules.board.positions[at]));
    Ok(format!("{} to move{whose}{}{check}.", name(turn.actor), chain.unwrap_or_default()))
}

fn result(rules: &Rules, outcome: Outcome) -> String {
    let those_who = |verdict: Verdict| -> Vec<&str> {
        let players = rules.contestants().into_iter().filter(|&player| outcome.verdict(player) == verdict);
        players.map(|player| rules.about.translated(&rules.players[player])).collect()
    };
    // Many puzzles call their player "You".
    let does = |name: &str, verb| {
        format!("{name} {verb}{}", if name.eq_ignore_ascii_case("you") { "" } else { "s" })
    };
    // Players who left the game have lost, however it ends for the rest.
    let [winners, losers, drawn] = [Verdict::Win, Verdict::Loss, Verdict::Draw].map(those_who);
    let ending = match (&winners[..], &losers[..]) {
        ([winner], _) => does(winner, "win"),
        ([], []) => "Drawn".to_owned(),
        _ if !drawn.is_empty() => format!("Drawn between {}", listed(drawn, usize::MAX)),
        (_, [loser]) => does(loser, "lose"),
        ([], _) => "Everyone loses".to_owned(),
        _ => format!("{} win", listed(&winners, usize::MAX)),
    };
    let cause = match outcome.cause {
        Cause::Goal => "",
        Cause::Repetition => " by repetition",
        Cause::Stalemate => ", with no move left to play",
        Cause::Checkmate => " by checkmate",
    };
    outcome.name(rules).map_or(format!("{ending}{cause}"), |name| format!("{ending} by {name}"))
}

pub fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Win => "win",
        Verdict::Loss => "loss",
        Verdict::Draw => "draw",
    }
}

pub fn move_texts(game: &mut Game, style: Style) -> Result<Vec<String>, Error> {
    Ok(game.written_moves(style)?.into_iter().map(|(_, text)| text).collect())
}

pub fn json(game: &mut Game) -> Result<Value, Error> {
    let moves = if game.plug_in().is_some() { Vec::new() } else { move_texts(game, Style::Saved)? };
    let (outcome, status) = (game.outcome()?, game.status_lines()?);
    let (setup, points, rules) = (game.view()?, game.points()?, game.rules());
    let hiding = rules.hiding.as_ref();
    let owner_name = |owner| hiding.is_none_or(|it| it.nobody != owner).then(|| &rules.players[owner]);
    let piece_name = |piece| (!rules.is_stand_in(piece)).then(|| &rules.piece_types[piece]);
    let (unseen, seen): (Vec<_>, Vec<_>) =
        setup.pieces().partition(|(_, it)| hiding.is_some_and(|hiding| hiding.unseen == it.piece));
    let pieces = seen.iter().flat_map(|&(at, _)| {
setup.stack(at).map(move |it| json!({"at": &rules.board.positions[at], "owner": owner_name(it.owner), "piece": piece_name(it.piece)}))
});
    let reserves = setup.reserves.iter().map(|(&(owner, piece), count)| {
json!({"owner": owner_name(owner), "piece": piece_name(piece), "count": count})
});
    let counters = setup.counters.iter().enumerate().map(|(slot, value)| {
        let words = slot_words(rules, slot);
        json!({"name": words[0], "of": words.get(1), "value": value})
    });
    let result = outcome.map(|outcome| {
        let verdicts = rules
            .contestants()
            .into_iter()
            .map(|player| (&rules.players[player], verdict_word(outcome.verdict(player))));
        Value::from_iter(verdicts)
    });
    let mut json = json!({
        "title": rules.about.title,
        "to_move": game.to_move(),
        "pieces": Value::from_iter(pieces),
        "reserves": Value::from_iter(reserves),
        "counters": Value::from_iter(counters),
        "status": status,
        "moves": moves,
        "result": result,
    });
    if hiding.is_some() {
        json["unseen"] = unseen.iter().map(|&(at, _)| &rules.board.positions[at]).collect();
    }
    if rules.stake.is_some() {
        json["points"] = points.into();
    }
    Ok(json)
}
