//! The prompt. It reads piped commands too. A new command is a row in `table.rs`.

mod announce;
mod complete;
mod computer;
mod edit;
mod files;
mod graphics;
mod inspect;
mod pictures;
mod play;
mod refusal;
mod resign;
mod screen;
mod search;
mod seats;
mod session;
mod table;
mod terminal;
mod words;

use std::io::{self, BufRead};
use std::path::Path;

use clap::Args;
use zrf_game::Error;
use zrf_syntax::decode;

use self::seats::Computer;
use self::session::Session;
use crate::args::{Common, GameArgs, Start};
use crate::interrupt;
use crate::opponent::{LimitArgs, OpponentArgs};
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct PlayArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The side that you play; may be repeated [default: the one to move]
    #[arg(long = "as", visible_alias = "side", value_name = "PLAYER")]
    sides: Vec<String>,
    /// Watch the computer play itself
    #[arg(long, conflicts_with = "sides")]
    watch: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    opponent: OpponentArgs,
}

pub fn run(common: &Common, game: Option<&Path>, start: &Start) -> Outcome {
    let mut session = open_session(common)?;
    if let Some(path) = game {
        session.begin(common.open(path, start)?, Some(path))?;
    }
    listen(&mut session)
}

/// The prompt, with the computer in the other seats.
pub fn play(common: &Common, args: &PlayArgs) -> Outcome {
    let (mut session, game) = (open_session(common)?, args.game.open(common)?);
    let (rules, to_move) = (game.rules(), game.machine().turn().actor);
    let mut humans = args.sides.iter().map(|name| game.contestant(name)).collect::<Result<Vec<_>, _>>()?;
    if humans.is_empty() && !args.watch {
        humans.extend(if rules.is_random(to_move) {
            rules.contestants().first().copied()
        } else {
            Some(to_move)
        });
    }
    session.computer = Computer::new(args.limits, args.opponent);
    session.computer.oppose(&game, &humans);
    if !session.computer.seats.is_empty() {
        computer::describe(&session)?;
    }
    session.begin(game, Some(&args.game.game))?;
    listen(&mut session)
}

fn open_session(common: &Common) -> Result<Session<'_>, Failure> {
    if common.json {
        return Err(Failure::Usage("the prompt has no --json; use `zrf show --json --moves …`".to_owned()));
    }
    let session = Session::new(common);
    if session.is_interactive {
        interrupt::catch().map_err(|error| Error::new(format!("cannot catch Ctrl-C: {error}"), None))?;
    }
    Ok(session)
}

fn listen(session: &mut Session) -> Outcome {
    if !session.is_interactive {
        return read_piped(session);
    }
    // The terminal may have gone away.
    let conversed = terminal::converse(session);
    files::keep_unsaved(session)?;
    conversed
}

/// A script goes on after a refused line, and its exit status says that there was one.
fn read_piped(session: &mut Session) -> Outcome {
    'input: for line in io::stdin().lock().split(b'\n') {
        let line = line.map_err(|error| Error::new(format!("cannot read the commands: {error}"), None))?;
        // Lines may also end in a carriage return alone.
        for line in decode(&line).trim_end().split('\n') {
            table::obey(session, line)?;
            if session.is_done {
                break 'input;
            }
        }
    }
    if session.has_failed { Err(Error::from(Vec::new()).into()) } else { Ok(()) }
}
