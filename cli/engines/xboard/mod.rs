//! `zrf xboard`: version 2 of the XBoard protocol.

mod clock;
mod thinking;
mod variant;

use zrf_ai::{Opponent, Settings};
use zrf_game::Game;
use zrf_notation::{Dialect, xboard_variant};
use zrf_rules::Player;
use zrf_syntax::excerpt;
use zrf_vm::{Cause, Verdict};

use self::clock::Clock;
use super::args::EngineArgs;
use super::input::{Input, split};
use super::turns::{first_message, follow, take_back_turn};
use crate::args::Common;
use crate::output::{Outcome, print};

const FEATURES: &str = "ping=1 setboard=1 playother=1 usermove=1 analyze=1 colors=0 sigint=0 sigterm=0 draw=0 memory=1 smp=1 nps=0";
/// Commands that need nothing done.
const IGNORED: [&str; 15] = [
    "", "xboard", "accepted", "rejected", "random", "otim", "computer", "name", "rating", "ics", "draw", "?",
    ".", "lift", "put",
];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// It only follows the moves.
    Force,
    Plays(Player),
    Analyses,
}

struct Engine {
    start: Game,
    game: Game,
    opponent: Opponent,
    mode: Mode,
    clock: Clock,
    posts: bool,
    /// Whether the last `setboard` was refused, so that no move can be legal.
    is_lost: bool,
    /// Whether it thinks in the other side's time.
    ponders: bool,
    /// The `setup` command that it has sent.
    declared: Option<String>,
    input: Input,
}

pub fn xboard(common: &Common, args: &EngineArgs) -> Outcome {
    let game = args.game.open(common)?;
    let (opponent, mode, input) =
        (args.opponent.seat(common, &game, None)?, second_player(&game), Input::open()?);
    let (start, clock) = (game.clone(), Clock::default());
    let mut engine = Engine {
        start,
        game,
        opponent,
        mode,
        clock,
        posts: false,
        is_lost: false,
        ponders: false,
        declared: None,
        input,
    };
    while let Some(line) = engine.input.next().filter(|line| split(line).0 != "quit") {
        let (command, arguments) = split(&line);
        if engine.obey(command, arguments)?.is_none() {
            print(format!("Error (bad arguments): {}", excerpt(&line)))?;
        }
        let uses_pause = engine.mode == Mode::Analyses || engine.ponders && engine.mode != Mode::Force;
        if uses_pause && engine.input.is_idle() && !engine.is_lost {
            engine.analyse()?;
        }
    }
    Ok(())
}

impl Engine {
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
            // XBoard tells of the other side's pass by sending the position.
            "setboard" if self.awaits_pass()? => self.follow("@@@@")?,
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
            "undo" => _ = take_back_turn(&mut self.game),
            "remove" => _ = take_back_turn(&mut self.game) && take_back_turn(&mut self.game),
            "hard" | "easy" => self.ponders = command == "hard",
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
        self.declared = variant::setup(&mut self.start)?;
        self.declared.as_ref().map_or(Ok(()), print)
    }

    fn awaits_pass(&mut self) -> Result<bool, zrf_game::Error> {
        let is_waiting = self.mode == second_player(&self.game) && self.game.machine().moves_played() > 0;
        Ok(is_waiting && self.game.legal_moves()?.iter().any(zrf_vm::Move::is_pass))
    }

    fn set_board(&mut self, fen: &str) -> Outcome {
        self.game = self.start.clone();
        // XBoard hands the second engine the board that the first has declared, which may leave something out.
        let is_declared = fen.split(' ').next().is_some_and(|board| {
            self.declared.as_deref().and_then(|setup| setup.split(' ').nth(3)) == Some(board)
        });
        let refusal = self.game.set_position(fen).err().filter(|_| !is_declared);
        self.is_lost = refusal.is_some();
        refusal.map_or(Ok(()), |error| {
            print(format!("tellusererror Illegal position: {}", first_message(&error)))
        })
    }

    /// Plays a move that the interface sends. The legs of a chain come between commas.
    fn follow(&mut self, text: &str) -> Outcome {
        if self.is_lost || !follow(&mut self.game, Dialect::XBoard, text)? {
            return print(format!("Illegal move: {}", excerpt(text)));
        }
        self.move_if_due()
    }

    /// Moves for as long as it is the engine's turn, and claims the result of a game that is over.
    fn move_if_due(&mut self) -> Outcome {
        while self.mode == Mode::Plays(self.game.machine().turn().actor) && self.make_move()? {
            if self.input.has_ended() {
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
