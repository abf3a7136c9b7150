//! `zrf xboard`: an engine that speaks version 2 of the XBoard protocol.

mod clock;
mod engine;
mod thinking;
mod variant;

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Sender};

use clap::Args;
use zrf_game::Error;

use self::engine::{Engine, Event};
use crate::args::{Common, GameArgs};
use crate::opponent::OpponentArgs;
use crate::output::Outcome;

#[derive(Args)]
pub struct XboardArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    opponent: OpponentArgs,
}

pub fn run(common: &Common, args: &XboardArgs) -> Outcome {
    let game = args.game.open(common)?;
    let (sender, events) = mpsc::channel();
    let for_reader = sender.clone();
    // Commands arrive during a search too.
    std::thread::Builder::new()
        .spawn(move || read_lines(&for_reader))
        .map_err(|error| Error::new(format!("cannot start a thread: {error}"), None))?;
    Engine::new(args.opponent.seat(common, &game, None)?, game, (sender, events)).run()
}

fn read_lines(events: &Sender<Event>) {
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        _ = events.send(Event::Line(String::from_utf8_lossy(&line).trim().to_owned()));
    }
    _ = events.send(Event::EndOfInput);
}
