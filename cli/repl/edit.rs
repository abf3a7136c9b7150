//! Changing the position by hand.

use zrf_game::Error;
use zrf_notation::{apply_clause, write_fen, write_position};
use zrf_rules::Pos;
use zrf_rules::Rules;
use zrf_vm::{Occupant, Setup};

use super::session::Session;
use super::words;
use crate::output::{Failure, Outcome, print};
use crate::reports;

pub fn put(session: &mut Session, text: &str) -> Outcome {
    let [owner, piece, ref places @ ..] = words::split(text)[..] else { return Err(Failure::Misused) };
    if places.is_empty() {
        return Err(Failure::Misused);
    }
    change(session, |rules, setup| {
        let (owner, piece) = (words::name(&rules.players, owner)?, words::name(&rules.piece_types, piece)?);
        let places = positions(rules, places)?;
        places.into_iter().for_each(|at| setup.land(rules, at, Occupant::new(rules, owner, piece)));
        Ok(())
    })
}

pub fn remove(session: &mut Session, text: &str) -> Outcome {
    change(session, |rules, setup| {
        positions(rules, &words::split(text))
            .map(|places| places.into_iter().for_each(|at| _ = setup.lift(at)))
    })
}

fn positions(rules: &Rules, names: &[&str]) -> Result<Vec<Pos>, Error> {
    names.iter().map(|name| words::name(&rules.board.positions, name)).collect()
}

pub fn clear(session: &mut Session, _: &str) -> Outcome {
    apply(session, |_, setup| {
        setup.board.fill(None);
        setup.beneath.clear();
        (setup.last_from, setup.last_to) = (None, None);
        Ok(())
    })?;
    // Most games are over on an empty board, which is no news to someone who is setting up.
    print("The board is empty. `put PLAYER PIECE POSITION…` places pieces.")
}

pub fn attribute(session: &mut Session, text: &str) -> Outcome {
    match words::split(text)[..] {
        [_, "true" | "false", _, ..] => clause(session, "attribute", text),
        _ => Err(Failure::Misused),
    }
}

pub fn reserve(session: &mut Session, text: &str) -> Outcome {
    let [owner, piece, count] = words::split(text)[..] else { return Err(Failure::Misused) };
    change(session, |rules, setup| {
        let (owner, piece) = (words::name(&rules.players, owner)?, words::name(&rules.piece_types, piece)?);
        setup.reserves.remove(&(owner, piece));
        setup.add_to_reserve(owner, piece, words::count(count)?);
        Ok(())
    })
}

pub fn counter(session: &mut Session, text: &str) -> Outcome {
    match words::split(text).len() {
        2 | 3 => clause(session, "counter", text),
        _ => Err(Failure::Misused),
    }
}

pub fn turn(session: &mut Session, text: &str) -> Outcome {
    match words::split(text).len() {
        0 => {}
        1 => return clause(session, "turn", text),
        _ => return Err(Failure::Misused),
    }
    let game = session.game()?;
    let (rules, mut lines) = (game.rules(), Vec::new());
    for (index, turn) in rules.turns.iter().enumerate() {
        let mark = if index == game.machine().turn_index() { '*' } else { ' ' };
        let mut line = format!("{mark} {:>2} {}", index + 1, &rules.players[turn.actor]);
        if turn.side != turn.actor {
            line.push_str(&format!(" for {}", &rules.players[turn.side]));
        }
        line.extend(turn.move_type.map(|only| format!(", only `{}` moves", &rules.move_types[only])));
        if index > 0 && index == rules.repeat_from {
            line.push_str(" (repeats from here)");
        }
        lines.push(line);
    }
    print(lines.join("\n"))
}

pub fn position(session: &mut Session, text: &str) -> Outcome {
    let mut game = session.game()?.clone();
    if text.is_empty() {
        let view = game.view()?;
        return print(write_position(game.rules(), &view));
    }
    let known = game.warnings().len();
    game.edit_position(if text.starts_with('"') { text.trim_matches('"') } else { text })?;
    reports::print_briefly(&game.warnings()[known..]);
    *session.game_to_change()? = game;
    session.show_change()
}

pub fn fen(session: &mut Session, text: &str) -> Outcome {
    if !text.is_empty() {
        return position(session, text);
    }
    let game = session.game()?;
    let legal = if game.plug_in().is_none() { game.legal_moves()? } else { Vec::new() };
    let view = game.view()?;
    let fen = write_fen(game.rules(), &view, &legal, game.round());
    let hint = "`position` works for any game".to_owned();
    print(fen.ok_or_else(|| Error::new("this position cannot be written as FEN", hint))?)
}

/// An edit that is written like a clause of position text.
fn clause(session: &mut Session, head: &str, text: &str) -> Outcome {
    let words = [vec![head], words::split(text)].concat();
    change(session, |rules, setup| {
        apply_clause(rules, &words, setup).map_err(|error| Error::new(&error, error.hint()))
    })
}

fn change(session: &mut Session, edit: impl FnOnce(&Rules, &mut Setup) -> Result<(), Error>) -> Outcome {
    apply(session, edit)?;
    session.show_change()
}

/// A faulty edit changes nothing. Any other ends a chain that is under way.
fn apply(session: &mut Session, edit: impl FnOnce(&Rules, &mut Setup) -> Result<(), Error>) -> Outcome {
    session.check_revealed()?;
    let game = session.game()?;
    let mut setup = Setup { partial: None, captured: Vec::new(), ..game.machine().setup() };
    edit(game.rules(), &mut setup)?;
    session.game_to_change()?.edit(setup);
    Ok(())
}
