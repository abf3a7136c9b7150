//! The commands of the protocol.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender};

use zrf_ai::{Opponent, Settings};
use zrf_game::{Error, Game};
use zrf_notation::{find_xboard_turn, xboard_variant};
use zrf_rules::Player;
use zrf_syntax::excerpt;
use zrf_vm::{Cause, Verdict};

use super::clock::Clock;
use super::variant;
use crate::output::{Outcome, print};

/// What the engine waits for.
pub enum Event {
    Line(String),
    EndOfInput,
    SearchEnded,
}

const FEATURES: &str = "ping=1 setboard=1 playother=1 usermove=1 analyze=1 colors=0 sigint=0 sigterm=0 draw=0 memory=1 smp=1 nps=0";
/// Commands that need nothing done.
const IGNORED: [&str; 17] = [
    "", "xboard", "accepted", "rejected", "random", "otim", "hard", "easy", "computer", "name", "rating",
    "ics", "draw", "?", ".", "lift", "put",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It only follows the moves.
    Force,
    Plays(Player),
    Analyses,
}

pub struct Engine {
    start: Game,
    pub game: Game,
    pub opponent: Opponent,
    pub mode: Mode,
    pub clock: Clock,
    pub posts: bool,
    /// Whether the last `setboard` was refused, so that no move can be legal.
    is_lost: bool,
    pub sender: Sender<Event>,
    pub events: Receiver<Event>,
    /// What arrived during a search.
    pub waiting: VecDeque<Event>,
}

impl Engine {
    pub fn new(opponent: Opponent, game: Game, (sender, events): (Sender<Event>, Receiver<Event>)) -> Engine {
        Engine {
            opponent,
            mode: second_player(&game),
            start: game.clone(),
            game,
            clock: Clock::default(),
            posts: false,
            is_lost: false,
            sender,
            events,
            waiting: VecDeque::new(),
        }
    }

    pub fn run(mut self) -> Outcome {
        while let Some(Event::Line(line)) = self.waiting.pop_front().or_else(|| self.events.recv().ok()) {
            let (command, arguments) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            if command == "quit" {
                break;
            }
            if self.obey(command, arguments.trim())?.is_none() {
                print(format!("Error (bad arguments): {}", excerpt(&line)))?;
            }
            if self.mode == Mode::Analyses && self.waiting.is_empty() && !self.is_lost {
                self.analyse()?;
            }
        }
        Ok(())
    }

    /// `None` if the arguments make no sense.
    fn obey(&mut self, command: &str, arguments: &str) -> Result<Option<()>, crate::output::Failure> {
        match command {
            "level" => return Ok(self.clock.set_level(arguments)),
            "st" => return Ok(self.clock.set_per_move(arguments)),
            "time" => return Ok(self.clock.set_left(arguments)),
            "sd" => return Ok(arguments.parse().ok().map(|depth| self.clock.depth = Some(depth))),
            "memory" | "cores" | "option" => return Ok(self.configure(command, arguments)),
            "protover" => self.introduce()?,
            "new" => self.restart(),
            "variant" => self.choose_variant(arguments)?,
            "setboard" => self.set_board(arguments)?,
            "force" | "result" | "exit" => self.mode = Mode::Force,
            "analyze" => self.mode = Mode::Analyses,
            "playother" => self.mode = second_player(&self.game),
            "go" if self.is_lost => print("Error (no position): go")?,
            "go" => {
                self.mode = Mode::Plays(self.game.machine().turn().actor);
                self.move_if_due()?;
            }
            "usermove" => self.follow(arguments)?,
            "undo" => self.take_back(1),
            "remove" => self.take_back(2),
            "hint" => self.hint()?,
            "post" | "nopost" => self.posts = command == "post",
            "ping" => print(format!("pong {arguments}"))?,
            _ if IGNORED.contains(&command) => {}
            // An interface that refuses `usermove=1` sends bare moves.
            _ if arguments.is_empty()
                && command.contains(|letter: char| letter.is_ascii_digit() || letter == '@') =>
            {
                self.follow(command)?
            }
            _ => print(format!("Error (unknown command): {}", excerpt(command)))?,
        }
        Ok(Some(()))
    }

    fn introduce(&self) -> Outcome {
        let (name, level) = (xboard_variant(self.start.rules()), self.opponent.settings().level);
        print(format!(
            "feature {FEATURES}\nfeature myname=\"zrf {}\" variants=\"{name}\"\nfeature option=\"Level -spin {level} 1 10\"\nfeature done=1",
            env!("CARGO_PKG_VERSION")
        ))
    }

    fn configure(&mut self, command: &str, arguments: &str) -> Option<()> {
        let old = self.opponent.settings().clone();
        let settings = match command {
            "memory" => Settings { memory: arguments.parse::<usize>().ok()?.saturating_mul(1 << 20), ..old },
            "cores" => Settings { threads: arguments.parse::<usize>().ok()?.clamp(1, 1024), ..old },
            _ => Settings { level: arguments.strip_prefix("Level=")?.parse().ok()?, ..old },
        };
        self.opponent = Opponent::new(self.opponent.knowledge().clone(), settings);
        Some(())
    }

    fn restart(&mut self) {
        (self.game, self.is_lost) = (self.start.clone(), false);
        if self.mode != Mode::Analyses {
            self.mode = second_player(&self.game);
        }
        self.clock.reset();
    }

    fn choose_variant(&mut self, name: &str) -> Outcome {
        if name != xboard_variant(self.start.rules()) {
            return print(format!(
                "Error (this engine plays {}): variant {}",
                xboard_variant(self.start.rules()),
                excerpt(name)
            ));
        }
        variant::setup(&mut self.start)?.map_or(Ok(()), print)
    }

    fn set_board(&mut self, fen: &str) -> Outcome {
        self.game = self.start.clone();
        let refusal = self.game.set_position(fen).err();
        self.is_lost = refusal.is_some();
        refusal.map_or(Ok(()), |error| {
            print(format!("tellusererror Illegal position: {}", first_message(&error)))
        })
    }

    /// Plays a move that the interface sends. The legs of a chain come between commas.
    fn follow(&mut self, text: &str) -> Outcome {
        let found = self.game.examine(|machine| Ok(find_xboard_turn(machine, text).ok()));
        let Some(moves) = found.ok().flatten().filter(|_| !self.is_lost) else {
            return print(format!("Illegal move: {}", excerpt(text)));
        };
        moves.into_iter().try_for_each(|chosen| self.game.play(chosen))?;
        self.move_if_due()
    }

    fn take_back(&mut self, turns: usize) {
        for _ in 0..turns {
            while self.game.undo().is_some() && self.game.machine().partial().is_some() {}
        }
    }

    /// Moves for as long as it is the engine's turn, and claims the result of a game that is over.
    fn move_if_due(&mut self) -> Outcome {
        while self.mode == Mode::Plays(self.game.machine().turn().actor) && self.make_move()? {
            if self.waiting.iter().any(|event| matches!(event, Event::EndOfInput)) {
                break;
            }
        }
        let Some(outcome) = self.game.outcome()?.filter(|_| matches!(self.mode, Mode::Plays(_))) else {
            return Ok(());
        };
        let score = match outcome.verdict(self.game.rules().turns[0].actor) {
            Verdict::Win => "1-0",
            Verdict::Loss => "0-1",
            Verdict::Draw => "1/2-1/2",
        };
        let cause = match outcome.cause {
            Cause::Checkmate => "checkmate",
            Cause::Stalemate => "stalemate",
            Cause::Repetition => "repetition",
            _ => "by the rules",
        };
        print(format!("{score} {{{cause}}}"))
    }
}

/// The engine plays whoever is not to move.
fn second_player(game: &Game) -> Mode {
    Mode::Plays(game.rules().rival(game.machine().turn().actor))
}

fn first_message(error: &Error) -> &str {
    error.reports.first().map_or("", |report| &report.message)
}
