//! The prompt. It reads piped commands too. A new command is a row in `table.rs`.

mod complete;
mod edit;
mod files;
mod inspect;
mod pictures;
mod play;
mod search;
mod session;
mod table;
mod terminal;
mod words;

use std::io::{self, BufRead};
use std::path::Path;

use zrf_game::Error;
use zrf_syntax::decode;

use self::session::Session;
use crate::args::{Common, Start};
use crate::output::{Failure, Outcome};

pub fn run(common: &Common, game: Option<&Path>, start: &Start) -> Outcome {
    if common.json {
        return Err(Failure::Usage("the prompt has no --json; use `zrf show --json --moves …`".to_owned()));
    }
    let mut session = Session::new(common);
    if let Some(path) = game {
        session.begin(common.open(path, start)?, Some(path))?;
    }
    if session.is_interactive { terminal::converse(&mut session) } else { read_piped(&mut session) }
}

/// A script goes on after a refused line, and its exit status says that there was one.
fn read_piped(session: &mut Session) -> Outcome {
    for line in io::stdin().lock().split(b'\n') {
        let line = line.map_err(|error| Error::new(format!("cannot read the commands: {error}"), None))?;
        session.obey(&decode(&line))?;
        if session.is_done {
            break;
        }
    }
    if session.has_failed { Err(Error(Vec::new()).into()) } else { Ok(()) }
}
