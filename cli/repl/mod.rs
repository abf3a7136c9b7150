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
mod prompt;
mod refusal;
mod resign;
mod screen;
mod search;
mod table;
mod terminal;
mod words;

use std::io::{self, BufRead};
use std::path::Path;

use clap::Args;
use zrf_game::Error;
use zrf_session::Session;
use zrf_syntax::decode;

use self::prompt::Computer;
use self::prompt::Prompt;
use crate::args::{Common, GameArgs, Start};
use crate::interrupt;
use crate::opponent::{LimitArgs, OpponentArgs};
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct PlayArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The side that you play; may be repeated [default: as the game was saved, or else the one to move]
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
    let mut prompt = open_prompt(common)?;
    if let Some(path) = game {
        let session = prompt.seat(common.open_record(path, start)?);
        prompt.begin(session, Some(path))?;
    }
    listen(&mut prompt)
}

/// The prompt, with the computer in the other seats.
pub fn play(common: &Common, args: &PlayArgs) -> Outcome {
    let mut prompt = open_prompt(common)?;
    let mut session = Session::new(common.open_record(&args.game.game, &args.game.start)?, prompt.seed);
    let people =
        args.sides.iter().map(|name| session.game().contestant(name)).collect::<Result<Vec<_>, _>>()?;
    if args.watch || !people.is_empty() {
        session.oppose(&people);
    } else if !session.is_mixed() {
        session.oppose(session.opener().as_slice());
    }
    prompt.computer = Computer { limits: args.limits, options: args.opponent, opponent: None };
    prompt.session = Some(session.clone());
    if !computer::sides(&session).is_empty() {
        computer::describe(&prompt)?;
    }
    prompt.begin(session, Some(&args.game.game))?;
    listen(&mut prompt)
}

fn open_prompt(common: &Common) -> Result<Prompt<'_>, Failure> {
    if common.json {
        return Err(Failure::Usage("the prompt has no --json; use `zrf show --json --moves …`".to_owned()));
    }
    let prompt = Prompt::new(common);
    if prompt.is_interactive {
        interrupt::catch().map_err(|error| Error::new(format!("cannot catch Ctrl-C: {error}"), None))?;
    }
    Ok(prompt)
}

fn listen(prompt: &mut Prompt) -> Outcome {
    if !prompt.is_interactive {
        return read_piped(prompt);
    }
    // The terminal may have gone away.
    let conversed = terminal::converse(prompt);
    files::keep_unsaved(prompt)?;
    conversed
}

/// A script goes on after a refused line, and its exit status says that there was one.
fn read_piped(prompt: &mut Prompt) -> Outcome {
    'input: for line in io::stdin().lock().split(b'\n') {
        let line = line.map_err(|error| Error::new(format!("cannot read the commands: {error}"), None))?;
        // Lines may also end in a carriage return alone.
        for line in decode(&line).trim_end().split('\n') {
            table::obey(prompt, line)?;
            if prompt.is_done {
                break 'input;
            }
        }
    }
    if prompt.has_failed { Err(Error::from(Vec::new()).into()) } else { Ok(()) }
}
