//! Making moves, and taking them back.

use zrf_game::{Error, Game, Past};
use zrf_notation::{Style, read_wishes};
use zrf_syntax::excerpt;
use zrf_vm::Move;

use super::session::Session;
use super::{table, words};
use crate::output::{Outcome, print};

pub fn typed_move(session: &mut Session, text: &str) -> Outcome {
    let command = table::suggest(text.split_whitespace().next().unwrap_or_default());
    let game = session.game().map_err(|mut error| {
        error.0[0].hint = command.clone().or(error.0[0].hint.take());
        error
    })?;
    let chain = game.find(text).map_err(|mut error| {
        let is_a_move = !read_wishes(game.rules(), &game.machine().setup(), text).is_empty();
        let refusal =
            error.0.first_mut().filter(|report| is_a_move && report.message.contains("not a legal move"));
        if let Some(hint) = refusal.and_then(|report| report.hint.as_mut()) {
            *hint += &format!(". `why {}` says what stops it", excerpt(text));
            return error;
        }
        // Position names are short enough to resemble any short command.
        if let Some(report) = error
            .0
            .first_mut()
            .filter(|_| !text.contains(|letter: char| letter.is_ascii_digit()) || text.contains(' '))
        {
            let usual = report.hint.take().map(|hint| format!("{hint}. `help` lists the commands"));
            report.hint = command.or(usual);
        }
        error
    })?;
    chain.into_iter().try_for_each(|step| announce_and_play(session, step))?;
    session.carry_on()?;
    session.show_change()
}

pub fn announce_and_play(session: &mut Session, chosen: Move) -> Outcome {
    let game = session.game_to_change()?;
    let played = game.describe(&chosen, Style::Plain)?;
    game.play(chosen)?;
    print(played)
}

pub fn roll(session: &mut Session, _: &str) -> Outcome {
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
    print(if texts.is_empty() { none } else { texts.join("\n") })
}

pub fn undo(session: &mut Session, count: &str) -> Outcome {
    repeat(session, count, "there is no move to take back", |session| {
        let now = session.game()?.clone();
        let Some(earlier) = before_last_choice(session, now.clone())? else { return Ok(false) };
        session.undone.push(now);
        session.before_reload = None;
        session.game = Some(earlier);
        Ok(true)
    })
}

/// Goes back to before the last thing that the user did, past any moves of others since.
fn before_last_choice(session: &Session, mut game: Game) -> Result<Option<Game>, Error> {
    while game.undo().is_some() {
        if session.waits_for_user(&game) {
            return Ok(Some(game));
        }
    }
    Ok(game.undo_edit()?.then_some(game))
}

pub fn redo(session: &mut Session, count: &str) -> Outcome {
    repeat(session, count, "there is nothing to redo", |session| {
        Ok(session.undone.pop().map(|later| session.game = Some(later)).is_some())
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
    print(if lines.is_empty() { "No move has been played.".to_owned() } else { lines.join("\n") })
}
