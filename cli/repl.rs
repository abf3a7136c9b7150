//! The prompt. It reads piped commands too.

use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use zrf_game::{Error, Game};
use zrf_notation::Style;
use zrf_syntax::{decode, did_you_mean};
use zrf_vm::Move;

use crate::args::{Common, Start};
use crate::output::{Failure, Outcome, print};
use crate::{reports, view};

const COMMANDS: [(&str, &str, &str); 7] = [
    ("show", "", "draw the board"),
    ("moves", "", "list the legal moves"),
    ("undo", "", "take back the last move"),
    ("save", "FILE", "save the game as .zsg"),
    ("load", "GAME", "open a built-in game, rules file, package or saved game"),
    ("help", "", "print this list"),
    ("quit", "", "leave; so does Ctrl-D"),
];

struct Session<'a> {
    common: &'a Common,
    game: Option<Game>,
    dice: Box<dyn FnMut(usize) -> usize>,
    is_interactive: bool,
    has_failed: bool,
}

pub fn run(common: &Common, game: Option<&Path>, start: &Start) -> Outcome {
    if common.json {
        return Err(Failure::Usage("the prompt has no --json; use `zrf show --json --moves …`".to_owned()));
    }
    let mut session = Session {
        common,
        game: game.map(|game| common.open(game, start)).transpose()?,
        dice: Box::new(zrf_playtest::dice(common.seed(), 0)),
        is_interactive: io::stdin().is_terminal(),
        has_failed: false,
    };
    if session.game.is_some() {
        session.begin()?;
    }
    if session.is_interactive { session.converse() } else { session.read_piped() }
}

impl Session<'_> {
    fn converse(&mut self) -> Outcome {
        let broken =
            |error| Failure::from(Error::new(format!("cannot read from the terminal: {error}"), None));
        let mut editor = DefaultEditor::new().map_err(broken)?;
        print(if self.game.is_some() {
            "Type a move, or `help`."
        } else {
            "Type `load chess` to begin, or `help`."
        })?;
        loop {
            let prompt = format!("{}> ", self.game.as_ref().map_or("zrf", Game::to_move));
            match editor.readline(&prompt) {
                // Pasted text may be several lines.
                Ok(lines) => {
                    for line in lines.lines() {
                        editor.add_history_entry(line).map_err(broken)?;
                        if !self.obey(line)? {
                            return Ok(());
                        }
                    }
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(broken(error)),
            }
        }
    }

    /// A script goes on after a refused line, and its exit status says that there was one.
    fn read_piped(&mut self) -> Outcome {
        for line in io::BufRead::split(io::stdin().lock(), b'\n') {
            let line =
                line.map_err(|error| Error::new(format!("cannot read the commands: {error}"), None))?;
            if !self.obey(&decode(&line))? {
                break;
            }
        }
        if self.has_failed { Err(Error(Vec::new()).into()) } else { Ok(()) }
    }

    /// Returns whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool, Failure> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let outcome = match (word.to_ascii_lowercase().as_str(), rest.trim().trim_matches('"')) {
            ("", _) => Ok(()),
            ("quit" | "exit", "") => return Ok(false),
            ("help" | "?", "") => help(),
            ("show", "") => self.show(),
            ("moves", "") => self.moves(),
            ("undo", "") => self.undo(),
            ("save" | "load", "") => Err(Error::new(format!("`{word}` needs a file name"), None).into()),
            ("save", file) => self.save(Path::new(file)),
            ("load", game) => self.load(Path::new(game)),
            _ => self.play(line, word),
        };
        match outcome {
            Err(Failure::Input(error)) => {
                reports::print(&error.0);
                self.has_failed = true;
                Ok(true)
            }
            other => other.map(|()| true),
        }
    }

    fn game(&mut self) -> Result<&mut Game, Error> {
        self.game
            .as_mut()
            .ok_or_else(|| Error::new("no game is open", "open one, as in `load chess`".to_owned()))
    }

    fn load(&mut self, game: &Path) -> Outcome {
        let game = self.common.loader()?.open(game, None)?;
        reports::print_briefly(game.warnings());
        self.game = Some(game);
        self.begin()
    }

    fn begin(&mut self) -> Outcome {
        self.roll()?;
        if self.is_interactive { self.show() } else { Ok(()) }
    }

    fn show(&mut self) -> Outcome {
        print(view::text(self.game()?)?)
    }

    /// After a change a person sees the board, and a script just the state of play.
    fn show_change(&mut self) -> Outcome {
        if self.is_interactive { self.show() } else { print(view::status(self.game()?)?) }
    }

    fn moves(&mut self) -> Outcome {
        let texts = view::move_texts(self.game()?, Style::Plain)?;
        print(if texts.is_empty() { "There are no moves.".to_owned() } else { texts.join("\n") })
    }

    fn play(&mut self, text: &str, first_word: &str) -> Outcome {
        let chain = self.game()?.find(text).map_err(|mut error| {
            let command = did_you_mean(first_word, COMMANDS.map(|(name, ..)| name));
            error.0[0].hint = command.or(error.0[0].hint.take());
            error
        })?;
        chain.into_iter().try_for_each(|step| self.announce_and_play(step))?;
        self.roll()?;
        self.show_change()
    }

    fn announce_and_play(&mut self, chosen: Move) -> Outcome {
        let game = self.game()?;
        let played = game.describe(&chosen, Style::Plain)?;
        game.play(chosen)?;
        print(played)
    }

    fn roll(&mut self) -> Outcome {
        let Some(game) = &mut self.game else { return Ok(()) };
        game.roll(&mut self.dice, Style::Plain)?.into_iter().try_for_each(print)
    }

    /// Goes back to the last choice that a person made, past any rolls since.
    fn undo(&mut self) -> Outcome {
        let mut earlier = self.game()?.clone();
        while earlier.undo().is_some() {
            if !earlier.is_up_to_dice() {
                self.game = Some(earlier);
                return self.show_change();
            }
        }
        Err(Error::new("there is no move to take back", None).into())
    }

    fn save(&mut self, file: &Path) -> Outcome {
        print(format!("Saved {}.", self.game()?.save_as_zsg(file)?.display()))
    }
}

fn help() -> Outcome {
    let commands =
        COMMANDS.map(|(name, argument, meaning)| format!("  {:<10} {meaning}", format!("{name} {argument}")));
    print(format!(
        "Type a move as `moves` lists it, or in short: e2-e4, Nf3, O-O, b7-a8=Queen, @d4, c3-e5-g7, pass.\n{}",
        commands.join("\n")
    ))
}
