//! What the prompt remembers from one line to the next.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use zrf_game::{Error, Game, LONGEST_ROLL, Undone};
use zrf_vm::Move;

use super::announce;
use super::graphics::Pictures;
use super::seats::Computer;
use crate::args::Common;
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

pub struct Session<'a> {
    pub common: &'a Common,
    pub game: Option<Game>,
    /// What `redo` brings back, the next one last.
    pub undone: Vec<Undone>,
    /// The game before a `reload` that lost moves, so that mending the rules brings them back.
    pub before_reload: Option<Game>,
    /// The saved games that were read or written here, the latest last. `save` may replace these.
    pub own_files: Vec<OwnFile>,
    /// Whether the game has changed since it was opened or saved.
    pub is_unsaved: bool,
    /// The lines that `more` has yet to print.
    pub unread: VecDeque<String>,
    /// Who resigned, in words. It ends the game until that is changed in some other way than by a move.
    pub resignation: Option<String>,
    /// Whether the board is drawn from the far side.
    pub is_flipped: bool,
    /// Whether hidden information is shown, and whether the screen has been erased for the next person.
    pub is_revealed: bool,
    pub is_blank: bool,
    pub pictures: Pictures,
    pub computer: Computer,
    dice: Box<dyn FnMut(usize) -> usize>,
    pub is_interactive: bool,
    /// The terminal's columns.
    pub width: usize,
    pub has_failed: bool,
    pub is_done: bool,
}

impl<'a> Session<'a> {
    pub fn new(common: &'a Common) -> Self {
        Session {
            common,
            game: None,
            undone: Vec::new(),
            before_reload: None,
            own_files: Vec::new(),
            is_unsaved: false,
            unread: VecDeque::new(),
            resignation: None,
            is_flipped: false,
            is_revealed: false,
            is_blank: false,
            pictures: Pictures::new(),
            computer: Computer::default(),
            dice: Box::new(zrf_playtest::dice(common.seed(), 0)),
            is_interactive: io::stdin().is_terminal(),
            width: USUAL_WIDTH,
            has_failed: false,
            is_done: false,
        }
    }

    pub fn game(&mut self) -> Result<&mut Game, Error> {
        self.game
            .as_mut()
            .ok_or_else(|| Error::new("no game is open", "open one, as in `load chess`".to_owned()))
    }

    /// The game, for a change after which there is nothing to redo.
    pub fn game_to_change(&mut self) -> Result<&mut Game, Error> {
        self.undone.clear();
        self.before_reload = None;
        self.resignation = None;
        self.is_unsaved = true;
        self.game()
    }

    pub fn check_not_resigned(&self) -> Result<(), Error> {
        let hint = "`undo` takes that back, and `restart` begins another game".to_owned();
        if self.resignation.is_some() { Err(Error::new("the game was resigned", hint)) } else { Ok(()) }
    }

    pub fn roll(&mut self) -> Outcome {
        let Some(game) = &mut self.game else { return Ok(()) };
        for _ in 0..LONGEST_ROLL {
            let Some(chosen) = game.throw(&mut self.dice)? else { break };
            // Dice that are not thrown are no news.
            if chosen.is_pass() { game.play(chosen)? } else { print(announce::play(game, chosen)?)? }
        }
        Ok(())
    }

    /// A person who plays the computer need not type a pass that is the only move. Someone who tests
    /// rules may want to ask why it is, and a script lists every move.
    pub fn passes_for_user(&self, game: &Game) -> Result<bool, Error> {
        let plays_computer = self.is_interactive && !self.computer.seats.is_empty();
        if !plays_computer || game.plug_in().is_some() || self.computer.is_to_move(game) {
            return Ok(false);
        }
        Ok(game.clone().legal_moves()? == [Move::default()])
    }

    /// Whether the next move is for the user to choose. `undo` stops only at such a position.
    pub fn waits_for_user(&self, game: &Game) -> Result<bool, Error> {
        let plays_itself = self.computer.seats.len() == game.rules().contestants().len();
        let is_users = !game.is_up_to_dice() && (plays_itself || !self.computer.is_to_move(game));
        Ok(is_users && !self.passes_for_user(game)?)
    }

    pub fn show(&mut self) -> Outcome {
        let (flip, ending) = (self.is_flipped, self.resignation.clone());
        let drawn = self.game.as_mut().map_or(Ok(None), |game| self.pictures.draw(self.common, game, flip));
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
