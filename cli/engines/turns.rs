//! Whole turns, which is what the protocols speak in.

use zrf_ai::Thought;
use zrf_game::{Error, Game};
use zrf_notation::Dialect;
use zrf_vm::Move;

/// The moves of one whole turn, or none if `think` has none. It is told whether a chain is under way.
pub fn choose_turn(
    game: &Game,
    mut think: impl FnMut(&mut Game, bool) -> Result<Option<Thought>, Error>,
) -> Result<Option<Vec<Move>>, Error> {
    let (mut game, mut legs) = (game.clone(), Vec::new());
    while legs.is_empty() || game.machine().partial().is_some() {
        let Some(thought) = think(&mut game, !legs.is_empty())? else { return Ok(None) };
        game.play(thought.line[0].clone())?;
        legs.push(thought.line[0].clone());
    }
    Ok(Some(legs))
}

pub fn write_line(game: &mut Game, dialect: Dialect, line: &[Move]) -> Result<String, Error> {
    Ok(game.examine(|machine| dialect.write_line(machine, line))?.join(" "))
}

/// Plays a turn that the other program has sent. Returns whether it is legal.
pub fn follow(game: &mut Game, dialect: Dialect, text: &str) -> Result<bool, Error> {
    // It is for the other program to say when a repetition has ended the game.
    let mut resumed = game.resumed();
    let Some(legs) = resumed.examine(|machine| Ok(dialect.find_turn(machine, text).ok()))? else {
        return Ok(false);
    };
    legs.into_iter().try_for_each(|leg| game.play(leg)).map(|()| true)
}

pub fn take_back_turn(game: &mut Game) -> bool {
    let has_moved = game.undo().is_some();
    while game.machine().partial().is_some() && game.undo().is_some() {}
    has_moved
}

pub fn first_message(error: &Error) -> &str {
    error.reports.first().map_or("", |report| &report.message)
}
