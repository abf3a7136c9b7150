//! Playing a move aloud.

use zrf_game::{Error, Game};
use zrf_notation::Style;
use zrf_session::Session;
use zrf_vm::{Action, Move};

/// Plays a move, and returns the line that tells of it.
pub fn play(session: &mut Session, chosen: Move) -> Result<String, Error> {
    let game = session.record.examined();
    let played = game.describe(&chosen, Style::Native)?;
    let line = as_a_roll(game, &chosen, &played.text)?.unwrap_or_else(|| played.to_string());
    session.play(chosen, false)?;
    Ok(line)
}

/// A random player who only chooses which piece to drop on one position is a die, and the piece its face.
fn as_a_roll(game: &mut Game, chosen: &Move, text: &str) -> Result<Option<String>, Error> {
    let (rules, turn) = (game.rules(), game.machine().turn());
    if turn.move_type.is_none() && rules.dice.as_ref().is_some_and(|dice| dice.player == turn.actor) {
        return Ok(Some(if turn.side == turn.actor {
            format!("The dice show {text}.")
        } else {
            format!("{} rolls {text}.", &rules.players[turn.side])
        }));
    }
    let (true, Some(&Action::Drop { piece, to })) =
        (game.is_up_to_dice() && !game.hides(), chosen.actions().first())
    else {
        return Ok(None);
    };
    let moves = game.legal_moves()?;
    let is_die = moves.len() > 1 && moves.iter().all(|other| other.key_segment() == Some((None, to)));
    let rules = game.rules();
    let (side, face) = (&rules.players[game.machine().turn().side], &rules.piece_types[piece]);
    let does_no_more = text == format!("{side} {face} {}", &rules.board.positions[to]);
    Ok((is_die && does_no_more).then(|| format!("{side} rolls {face}.")))
}
