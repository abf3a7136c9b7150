//! Making moves, and taking them back.

use zrf_game::{Error, Game, Past};
use zrf_notation::Style;
use zrf_vm::Move;

use super::prompt::Prompt;
use super::{announce, refusal, words};
use crate::output::{Outcome, print};

/// `command` is a hint that offers the command for which the text may be a slip.
pub fn typed_move(prompt: &mut Prompt, text: &str, command: Option<String>) -> Outcome {
    let game = prompt.game().map_err(|mut error| {
        error.reports[0].hint = command.clone().or(error.reports[0].hint.take());
        error
    })?;
    let chain = match game.find(text) {
        Ok(chain) => chain,
        Err(error) => {
            vec![only_step(game, text).ok_or_else(|| refusal::explain(game, text, error, command))?]
        }
    };
    prompt.check_not_resigned()?;
    for step in chain {
        print(announce::play(prompt.session_to_change()?, step)?)?;
    }
    prompt.carry_on()?;
    prompt.show_change()
}

/// The name of a direction stands for the only legal move of one step that way, as suits a maze.
fn only_step(game: &mut Game, name: &str) -> Option<Move> {
    let direction = game.rules().board.directions.find_loosely(name)?;
    let mut moves = game.legal_moves().ok()?;
    let board = &game.rules().board;
    moves.retain(|chosen| matches!(chosen.key_segment(), Some((Some(from), to)) if board.link(from, direction) == Some(to)));
    if moves.len() == 1 { moves.pop() } else { None }
}

pub fn roll(prompt: &mut Prompt, _: &str) -> Outcome {
    prompt.check_not_resigned()?;
    let game = prompt.game()?;
    if !game.is_up_to_dice() {
        return Err(
            Error::new(format!("{} is to move, and is not a random player", game.to_move()), None).into()
        );
    }
    prompt.session_to_change()?;
    prompt.carry_on()?;
    prompt.show_change()
}

/// For a position, the moves of its piece, or if that has none, the moves that end there.
pub fn moves(prompt: &mut Prompt, position: &str) -> Outcome {
    let game = prompt.game()?;
    let mut moves = game.written_moves(Style::Native)?;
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
        _ if prompt.is_interactive => print(in_columns(&texts, prompt.width)),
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

pub fn undo(prompt: &mut Prompt, count: &str) -> Outcome {
    repeat(prompt, count, "there is no move to take back", |prompt| {
        let with_passes = !prompt.passes_for_user();
        if prompt.ending()?.is_some() {
            return Ok(prompt.session()?.ending.take().is_some());
        }
        let session = prompt.session()?;
        session
            .before_decision(with_passes)
            .map_or(Ok(false), |node| session.record.go_to(node).map(|()| true))
    })
}

pub fn redo(prompt: &mut Prompt, count: &str) -> Outcome {
    prompt.check_not_resigned()?;
    repeat(prompt, count, "there is nothing to redo", |prompt| {
        let with_passes = !prompt.passes_for_user();
        let session = prompt.session()?;
        match session.after_replies(with_passes) {
            Some(node) => session.record.go_to(node)?,
            None if prompt.abandoned.is_some() => prompt.session = prompt.abandoned.take(),
            None => return Ok(false),
        }
        prompt.is_unsaved = true;
        Ok(true)
    })
}

/// Takes up to `count` steps, and complains only if there was none to take.
fn repeat(
    prompt: &mut Prompt,
    count: &str,
    complaint: &str,
    step: fn(&mut Prompt) -> Result<bool, Error>,
) -> Outcome {
    for taken in 0..if count.is_empty() { 1 } else { words::count(count)? } {
        match step(prompt)? {
            true => {}
            false if taken == 0 => return Err(Error::new(complaint, None).into()),
            false => break,
        }
    }
    prompt.show_change()
}

pub fn history(prompt: &mut Prompt, _: &str) -> Outcome {
    let line = |past: Past| match past {
        Past::Move { round, played } => format!("{round}. {played}"),
        Past::SetUp => "The position was set up.".to_owned(),
    };
    let mut lines: Vec<String> = prompt.game()?.history(Style::Native)?.into_iter().map(line).collect();
    lines.dedup_by(|a, b| a == b && !a.starts_with(|letter: char| letter.is_ascii_digit()));
    lines.extend(prompt.ending()?);
    print(if lines.is_empty() { "No move has been played.".to_owned() } else { lines.join("\n") })
}
