//! Making moves, and taking them back.

use zrf_game::{Error, Game, Past};
use zrf_notation::Style;
use zrf_vm::Move;

use super::session::Session;
use super::{announce, refusal, words};
use crate::output::{Outcome, print};

/// `command` is a hint that offers the command for which the text may be a slip.
pub fn typed_move(session: &mut Session, text: &str, command: Option<String>) -> Outcome {
    let game = session.game().map_err(|mut error| {
        error.reports[0].hint = command.clone().or(error.reports[0].hint.take());
        error
    })?;
    let chain = match game.find(text) {
        Ok(chain) => chain,
        Err(error) => {
            vec![only_step(game, text).ok_or_else(|| refusal::explain(game, text, error, command))?]
        }
    };
    session.check_not_resigned()?;
    for step in chain {
        print(announce::play(session.game_to_change()?, step)?)?;
    }
    session.carry_on()?;
    session.show_change()
}

/// The name of a direction stands for the only legal move of one step that way, as suits a maze.
fn only_step(game: &mut Game, name: &str) -> Option<Move> {
    let direction = game.rules().board.directions.find_loosely(name)?;
    let mut moves = game.legal_moves().ok()?;
    let board = &game.rules().board;
    moves.retain(|chosen| matches!(chosen.key_segment(), Some((Some(from), to)) if board.link(from, direction) == Some(to)));
    if moves.len() == 1 { moves.pop() } else { None }
}

pub fn roll(session: &mut Session, _: &str) -> Outcome {
    session.check_not_resigned()?;
    let game = session.game()?;
    if !game.is_up_to_dice() {
        return Err(
            Error::new(format!("{} is to move, and is not a random player", game.to_move()), None).into()
        );
    }
    session.game_to_change()?;
    session.carry_on()?;
    session.show_change()
}

/// For a position, the moves of its piece, or if that has none, the moves that end there.
pub fn moves(session: &mut Session, position: &str) -> Outcome {
    let game = session.game()?;
    let mut moves = game.written_moves(Style::Plain)?;
    let mut none = "There are no moves.".to_owned();
    if !position.is_empty() {
        let at = words::name(&game.rules().board.positions, position)?;
        let starts_here = |chosen: &Move| chosen.key_segment().is_some_and(|(from, _)| from == Some(at));
        let ends_here = |chosen: &Move| chosen.key_segment().is_some_and(|(_, to)| to == at);
        let has_own = moves.iter().any(|(chosen, _)| starts_here(chosen));
        moves.retain(|(chosen, _)| if has_own { starts_here(chosen) } else { ends_here(chosen) });
        none = format!("There are no moves from or to {}.", &game.rules().board.positions[at]);
    }
    let texts: Vec<String> = moves.into_iter().map(|(_, text)| text).collect();
    match &texts[..] {
        [] => print(none),
        _ if session.is_interactive => print(in_columns(&texts, session.width)),
        _ => print(texts.join("\n")),
    }
}

/// Keeps a long list from pushing the board off the screen.
fn in_columns(texts: &[String], width: usize) -> String {
    const GAP: usize = 3;
    const LEAST_ROWS: usize = 8;
    let column = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0) + GAP;
    let rows = texts.len().div_ceil(((width + GAP) / column).max(1)).max(texts.len().min(LEAST_ROWS));
    let row = |first| {
        let cells: String =
            texts[first..].iter().step_by(rows).map(|text| format!("{text:column$}")).collect();
        cells.trim_end().to_owned() + "\n"
    };
    (0..rows).map(row).collect()
}

pub fn undo(session: &mut Session, count: &str) -> Outcome {
    repeat(session, count, "there is no move to take back", |session| {
        if session.resignation.take().is_some() {
            return Ok(true);
        }
        session.game()?;
        let Some(mut game) = session.game.take() else { return Ok(false) };
        // It goes back to before the last thing that the user did, past any moves of others since.
        let undone = game.take_back(|game| session.waits_for_user(game));
        session.game = Some(game);
        let Some(undone) = undone? else { return Ok(false) };
        session.undone.push(undone);
        session.before_reload = None;
        Ok(true)
    })
}

pub fn redo(session: &mut Session, count: &str) -> Outcome {
    session.check_not_resigned()?;
    repeat(session, count, "there is nothing to redo", |session| {
        let Some(undone) = session.undone.pop() else { return Ok(false) };
        session.is_unsaved = true;
        session.game()?.redo(undone).map(|()| true)
    })
}

/// Takes up to `count` steps, and complains only if there was none to take.
fn repeat(
    session: &mut Session,
    count: &str,
    complaint: &str,
    step: fn(&mut Session) -> Result<bool, Error>,
) -> Outcome {
    for taken in 0..if count.is_empty() { 1 } else { words::count(count)? } {
        match step(session)? {
            true => {}
            false if taken == 0 => return Err(Error::new(complaint, None).into()),
            false => break,
        }
    }
    session.show_change()
}

pub fn history(session: &mut Session, _: &str) -> Outcome {
    let line = |past: Past| match past {
        Past::Move { round, played } => format!("{round}. {played}"),
        Past::SetUp => "The position was set up.".to_owned(),
    };
    let mut lines: Vec<String> = session.game()?.history(Style::Plain)?.into_iter().map(line).collect();
    lines.dedup_by(|a, b| a == b && !a.starts_with(|letter: char| letter.is_ascii_digit()));
    lines.extend(session.resignation.clone());
    print(if lines.is_empty() { "No move has been played.".to_owned() } else { lines.join("\n") })
}
