//! Changing the position by hand.

use zrf_game::Error;
use zrf_notation::write_draughts_fen;
use zrf_notation::{apply_clause, write_fen, write_position};
use zrf_rules::Pos;
use zrf_rules::Rules;
use zrf_vm::{Occupant, Setup};

use super::prompt::Prompt;
use super::words;
use crate::output::{Failure, Outcome, print};
use crate::reports;

pub fn put(prompt: &mut Prompt, text: &str) -> Outcome {
    let [owner, piece, ref places @ ..] = words::split(text)[..] else { return Err(Failure::Misused) };
    if places.is_empty() {
        return Err(Failure::Misused);
    }
    change(prompt, |rules, setup| {
        let (owner, piece) = (words::name(&rules.players, owner)?, words::name(&rules.piece_types, piece)?);
        let places = positions(rules, places)?;
        places.into_iter().for_each(|at| setup.land(rules, at, Occupant::new(rules, owner, piece)));
        Ok(())
    })
}

pub fn remove(prompt: &mut Prompt, text: &str) -> Outcome {
    change(prompt, |rules, setup| {
        positions(rules, &words::split(text))
            .map(|places| places.into_iter().for_each(|at| _ = setup.lift(at)))
    })
}

fn positions(rules: &Rules, names: &[&str]) -> Result<Vec<Pos>, Error> {
    names.iter().map(|name| words::name(&rules.board.positions, name)).collect()
}

pub fn clear(prompt: &mut Prompt, _: &str) -> Outcome {
    apply(prompt, |_, setup| {
        setup.board.fill(None);
        setup.beneath.clear();
        (setup.last_from, setup.last_to) = (None, None);
        Ok(())
    })?;
    // Most games are over on an empty board, which is no news to someone who is setting up.
    print("The board is empty. `put PLAYER PIECE POSITION…` places pieces.")
}

pub fn attribute(prompt: &mut Prompt, text: &str) -> Outcome {
    match words::split(text)[..] {
        [_, "true" | "false", _, ..] => clause(prompt, "attribute", text),
        _ => Err(Failure::Misused),
    }
}

pub fn reserve(prompt: &mut Prompt, text: &str) -> Outcome {
    let [owner, piece, count] = words::split(text)[..] else { return Err(Failure::Misused) };
    change(prompt, |rules, setup| {
        let (owner, piece) = (words::name(&rules.players, owner)?, words::name(&rules.piece_types, piece)?);
        setup.reserves.remove(&(owner, piece));
        setup.add_to_reserve(owner, piece, words::count(count)?);
        Ok(())
    })
}

pub fn counter(prompt: &mut Prompt, text: &str) -> Outcome {
    match words::split(text).len() {
        2 | 3 => clause(prompt, "counter", text),
        _ => Err(Failure::Misused),
    }
}

pub fn turn(prompt: &mut Prompt, text: &str) -> Outcome {
    match words::split(text).len() {
        0 => {}
        1 => return clause(prompt, "turn", text),
        _ => return Err(Failure::Misused),
    }
    let game = prompt.game()?;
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

pub fn position(prompt: &mut Prompt, text: &str) -> Outcome {
    if text.is_empty() {
        let game = prompt.game()?;
        let view = game.view()?;
        return print(write_position(game.rules(), &view));
    }
    reports::print_briefly(&prompt.session()?.edit_position(if text.starts_with('"') {
        text.trim_matches('"')
    } else {
        text
    })?);
    prompt.session_to_change()?;
    prompt.show_change()
}

pub fn fen(prompt: &mut Prompt, text: &str) -> Outcome {
    if !text.is_empty() {
        return position(prompt, text);
    }
    let game = prompt.game()?;
    let legal = if game.plug_in().is_none() { game.legal_moves()? } else { Vec::new() };
    let view = game.view()?;
    let fen = write_draughts_fen(game.rules(), &view)
        .or_else(|| write_fen(game.rules(), &view, &legal, game.round()));
    let hint = "`position` works for any game".to_owned();
    print(fen.ok_or_else(|| Error::new("this position cannot be written as FEN", hint))?)
}

/// An edit that is written like a clause of position text.
fn clause(prompt: &mut Prompt, head: &str, text: &str) -> Outcome {
    let words = [vec![head], words::split(text)].concat();
    change(prompt, |rules, setup| {
        apply_clause(rules, &words, setup).map_err(|error| Error::new(&error, error.hint()))
    })
}

fn change(prompt: &mut Prompt, edit: impl FnOnce(&Rules, &mut Setup) -> Result<(), Error>) -> Outcome {
    apply(prompt, edit)?;
    prompt.show_change()
}

fn apply(prompt: &mut Prompt, edit: impl FnOnce(&Rules, &mut Setup) -> Result<(), Error>) -> Outcome {
    prompt.check_revealed()?;
    prompt.session()?.edit(edit)?;
    Ok(prompt.session_to_change().map(drop)?)
}
