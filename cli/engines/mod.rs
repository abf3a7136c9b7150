//! zrf as an engine for other programs, in each of their protocols.

mod gtp;
mod input;
mod uci;
mod xboard;

use clap::Args;
use zrf_ai::Thought;
use zrf_game::{Error, Game};
use zrf_notation::Dialect;
use zrf_vm::Move;

pub use self::gtp::gtp;
pub use self::uci::{UciArgs, uci};
pub use self::xboard::xboard;
use crate::args::GameArgs;
use crate::opponent::OpponentArgs;

#[derive(Args)]
pub struct EngineArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    opponent: OpponentArgs,
}

/// The moves of one whole turn, or none if `think` has none. It is told whether a chain is under way.
fn choose_turn(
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

fn write_line(game: &mut Game, dialect: Dialect, line: &[Move]) -> Result<String, Error> {
    Ok(game.examine(|machine| dialect.write_line(machine, line))?.join(" "))
}

/// Plays a turn that the other program has sent. Returns whether it is legal.
fn follow(game: &mut Game, dialect: Dialect, text: &str) -> Result<bool, Error> {
    // It is for the other program to say when a repetition has ended the game.
    let mut resumed = game.resumed();
    let Some(legs) = resumed.examine(|machine| Ok(dialect.find_turn(machine, text).ok()))? else {
        return Ok(false);
    };
    legs.into_iter().try_for_each(|leg| game.play(leg)).map(|()| true)
}

fn take_back_turn(game: &mut Game) -> bool {
    let has_moved = game.undo().is_some();
    while game.machine().partial().is_some() && game.undo().is_some() {}
    has_moved
}

fn first_message(error: &Error) -> &str {
    error.reports.first().map_or("", |report| &report.message)
}
