//! What the prompt remembers from one line to the next.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_ai::Opponent;
use zrf_game::{Error, Game, LONGEST_ROLL};
use zrf_session::{Ending, Session};
use zrf_vm::Program;

use super::announce;
use super::graphics::Pictures;

use crate::args::Common;
use crate::opponent::{LimitArgs, OpponentArgs};
use crate::output::{Outcome, print, print_board, takes_colour};
use crate::{reports, view};

const USUAL_WIDTH: usize = 80;

/// A saved game as this prompt last saw it.
pub struct OwnFile {
    pub path: PathBuf,
    pub bytes: Option<Vec<u8>>,
}

impl OwnFile {
    pub fn as_it_is(path: &Path) -> OwnFile {
        OwnFile { path: path.to_owned(), bytes: fs::read(path).ok() }
    }
}

/// How the computer plays.
#[derive(Default)]
pub struct Computer {
    pub limits: LimitArgs,
    pub options: OpponentArgs,
    /// It knows one compiled game, and is replaced when that is.
    pub opponent: Option<(Arc<Program>, Opponent)>,
}

pub struct Prompt<'a> {
    pub common: &'a Common,
    pub session: Option<Session>,
    /// What `redo` brings back after `restart`.
    pub abandoned: Option<Session>,
    /// The saved games that were read or written here, the latest last. `save` may replace these.
    pub own_files: Vec<OwnFile>,
    /// Whether the game has changed since it was opened or saved.
    pub is_unsaved: bool,
    /// The lines that `more` has yet to print.
    pub unread: VecDeque<String>,
    /// Whether the board is drawn from the far side.
    pub is_flipped: bool,
    /// Whether hidden information is shown, and whether the screen has been erased for the next person.
    pub is_revealed: bool,
    pub is_blank: bool,
    pub pictures: Pictures,
    pub computer: Computer,
    /// For the dice of the next game.
    pub seed: u64,
    pub is_interactive: bool,
    /// The terminal's columns.
    pub width: usize,
    pub has_failed: bool,
    pub is_done: bool,
}

impl<'a> Prompt<'a> {
    pub fn new(common: &'a Common) -> Self {
        Prompt {
            common,
            session: None,
            abandoned: None,
            own_files: Vec::new(),
            is_unsaved: false,
            unread: VecDeque::new(),

            is_flipped: false,
            is_revealed: false,
            is_blank: false,
            pictures: Pictures::new(),
            computer: Computer::default(),
            seed: common.seed(),
            is_interactive: io::stdin().is_terminal(),
            width: USUAL_WIDTH,
            has_failed: false,
            is_done: false,
        }
    }

    pub fn session(&mut self) -> Result<&mut Session, Error> {
        self.session
            .as_mut()
            .ok_or_else(|| Error::new("no game is open", "open one, as in `load chess`".to_owned()))
    }

    /// For questions about the position.
    pub fn game(&mut self) -> Result<&mut Game, Error> {
        Ok(self.session()?.record.examined())
    }

    pub fn session_to_change(&mut self) -> Result<&mut Session, Error> {
        (self.abandoned, self.is_unsaved) = (None, true);
        self.session()
    }

    /// How the game has ended here, in words, if that was not by its rules.
    pub fn ending(&mut self) -> Result<Option<String>, Error> {
        let session = self.session()?;
        let Some(ending) = session.ending.filter(|_| session.record.at() == session.record.end()) else {
            return Ok(None);
        };
        let (rules, mut others) = (session.rules(), session.rules().contestants());
        let (seat, deed, is_drawn) = match ending {
            Ending::Resigned { seat } => (seat, "resigned", false),
            Ending::OutOfTime { seat, is_drawn } => (seat, "ran out of time", is_drawn),
            Ending::Agreed => return Ok(Some("Drawn by agreement.".to_owned())),
        };
        let name = |player| rules.about.translated(&rules.players[player]);
        Ok(Some(match (name(others.remove(seat)), &others[..]) {
            (loser, &[winner]) if !is_drawn => format!("{loser} {deed}, and {} won.", name(winner)),
            (loser, _) => format!("{loser} {deed}."),
        }))
    }

    pub fn check_not_resigned(&mut self) -> Result<(), Error> {
        let hint = "`undo` takes that back, and `restart` begins another game".to_owned();
        if self.ending()?.is_some() { Err(Error::new("the game was resigned", hint)) } else { Ok(()) }
    }

    pub fn roll(&mut self) -> Outcome {
        for _ in 0..LONGEST_ROLL {
            let session = self.session()?;
            let Some(chosen) = session.throw()? else { break };
            // Dice that are not thrown are no news.
            if chosen.is_pass() {
                session.play(chosen, false)?
            } else {
                print(announce::play(session, chosen)?)?
            }
        }
        Ok(())
    }

    /// A person who plays the computer need not type a pass that is the only move. Someone who tests
    /// rules may want to ask why it is, and a script lists every move.
    pub fn passes_for_user(&self) -> bool {
        self.is_interactive && self.session.as_ref().is_some_and(Session::is_mixed)
    }

    pub fn show(&mut self) -> Outcome {
        let (flip, ending) = (self.is_flipped, self.ending()?);
        let drawn = self
            .session
            .as_mut()
            .map_or(Ok(None), |it| self.pictures.draw(self.common, it.record.examined(), flip));
        let picture = drawn.unwrap_or_else(|error| {
            reports::print(&error.reports);
            None
        });
        let game = self.game()?;
        let board = match picture {
            Some(picture) => format!("{picture}\n"),
            None => view::board(game, takes_colour(io::stdout()), flip)?,
        };
        print_board(view::around(game, &board, ending)?)?;
        self.is_blank = false;
        self.awaited().map_or(Ok(()), |name| print(format!("Press Enter to hand the screen to {name}.")))
    }

    /// After a change a person sees the board, and a script just the state of play.
    pub fn show_change(&mut self) -> Outcome {
        if self.is_interactive { self.show() } else { print(view::status(self.game()?)?) }
    }
}
