//! `zrf gtp`: version 2 of the Go Text Protocol.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use zrf_ai::{Budget, Opponent};
use zrf_game::{Error, Game};
use zrf_notation::{Dialect, Squares};
use zrf_rules::{Id, Player, Pos};
use zrf_vm::Setup;

use super::args::EngineArgs;
use super::input::{Input, split};
use super::turns::{choose_turn, first_message, follow, write_line};
use crate::args::Common;
use crate::output::{Outcome, print_board};

const COMMANDS: [&str; 18] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "fixed_handicap",
    "place_free_handicap",
    "set_free_handicap",
    "play",
    "genmove",
    "undo",
    "showboard",
    "time_settings",
    "time_left",
];
const FILES: &str = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
const USUAL_TIME: Duration = Duration::from_secs(1);

struct Engine<'a> {
    common: &'a Common,
    args: &'a EngineArgs,
    start: Game,
    game: Game,
    /// The game before each move. One out of turn is an edit too.
    earlier: Vec<Game>,
    opponent: Opponent,
    /// In half points.
    komi: Option<i32>,
    /// For the first player and the second.
    budgets: [Budget; 2],
}

pub fn gtp(common: &Common, args: &EngineArgs) -> Outcome {
    let (game, mut input) = (args.game.open(common)?, Input::open()?);
    if game.rules().contestants().len() != 2 || Squares::new(game.rules()).is_none() {
        return Err(Error::new("GTP needs a game for two on a board of files and ranks", None).into());
    }
    let (opponent, budgets) = (args.opponent.seat(common, &game, None)?, [Budget::of_time(USUAL_TIME); 2]);
    let mut engine = Engine {
        common,
        args,
        start: game.clone(),
        game,
        earlier: Vec::new(),
        opponent,
        komi: None,
        budgets,
    };
    while let Some(line) = input.next() {
        let line = line.split('#').next().unwrap_or_default().trim();
        let (id, line) = Some(split(line)).filter(|(id, _)| id.parse::<u64>().is_ok()).unwrap_or(("", line));
        let words: Vec<&str> = line.split_whitespace().collect();
        match words.split_first().map(|(command, arguments)| engine.obey(command, arguments)) {
            Some(Ok(answer)) => print_board(format!("={id} {answer}\n\n"))?,
            Some(Err(error)) => print_board(format!("?{id} {}\n\n", first_message(&error)))?,
            None => {}
        }
        if words == ["quit"] {
            break;
        }
    }
    Ok(())
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, Error> {
    word.parse().map_err(|_| Error::new("syntax error", None))
}

/// Black moves first.
fn seat(colour: &str) -> Result<usize, Error> {
    let is_named = |name: &&str| name.eq_ignore_ascii_case(colour) || name[..1].eq_ignore_ascii_case(colour);
    ["black", "white"].iter().position(is_named).ok_or_else(|| Error::new("syntax error", None))
}

/// For `stones` moves, or with none, for the game.
fn budget(seconds: u32, stones: u32) -> Budget {
    Budget::of_clock(Duration::from_secs(seconds.into()), Duration::ZERO, (stones > 0).then_some(stones))
}

/// In the protocol's order: the corners, the sides and the centre.
fn star_points((size, ranks): (usize, usize)) -> Vec<String> {
    if size != ranks || !(7..=25).contains(&size) {
        return Vec::new();
    }
    let near = if size < 13 { 3 } else { 4 };
    let (far, middle) = (size + 1 - near, size.div_ceil(2));
    let corners = [(near, near), (far, far), (near, far), (far, near)];
    let others = [(near, middle), (far, middle), (middle, near), (middle, far), (middle, middle)];
    let vertex = |(file, rank): (usize, usize)| format!("{}{rank}", &FILES[file - 1..file]);
    corners
        .into_iter()
        .chain(others)
        .take(if size > 7 && size % 2 == 1 { 9 } else { 4 })
        .map(vertex)
        .collect()
}

/// An odd number of stones from five on has the centre.
fn handicap(points: &[String], count: usize) -> Option<Vec<String>> {
    let mut vertices = points.get(..count).filter(|_| count >= 2)?.to_vec();
    if count >= 5 && count % 2 == 1 {
        vertices[count - 1].clone_from(points.last()?);
    }
    Some(vertices)
}

impl Engine<'_> {
    fn obey(&mut self, command: &str, arguments: &[&str]) -> Result<String, Error> {
        match (command, arguments) {
            ("protocol_version", _) => return Ok("2".to_owned()),
            ("name", _) => return Ok("zrf".to_owned()),
            ("version", _) => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ("known_command", [name]) => return Ok(COMMANDS.contains(name).to_string()),
            ("list_commands", _) => return Ok(COMMANDS.join("\n")),
            ("showboard", _) => {
                return Ok(format!(
                    "\n{}",
                    crate::view::board(&mut self.game, false, false)?.replace("\n\n", "\n").trim_end()
                ));
            }
            ("genmove", [colour]) => return self.generate(seat(colour)?),
            ("quit", _) => {}
            ("boardsize", [size]) => self.resize((number(size)?, number(size)?))?,
            ("boardsize", [files, ranks]) => self.resize((number(files)?, number(ranks)?))?,
            ("clear_board", _) => self.clear(),
            ("komi", [points]) => self.komi = Some((2.0 * number::<f64>(points)?).round() as i32),
            ("fixed_handicap" | "place_free_handicap", [count]) => {
                let size = Squares::new(self.start.rules()).map_or((0, 0), |squares| squares.size());
                let (count, points) = (number(count)?, star_points(size));
                // A free handicap may have fewer stones than were asked for.
                let count = if command == "fixed_handicap" { count } else { points.len().min(count) };
                let vertices =
                    handicap(&points, count).ok_or_else(|| Error::new("invalid number of stones", None))?;
                self.place_handicap(&vertices.iter().map(String::as_str).collect::<Vec<_>>())?;
                return Ok(vertices.join(" "));
            }
            ("set_free_handicap", vertices) => self.place_handicap(vertices)?,
            ("play", [colour, vertex]) => self.play(seat(colour)?, vertex)?,
            ("undo", _) => self.game = self.earlier.pop().ok_or_else(|| Error::new("cannot undo", None))?,
            ("time_settings", [main, period, stones]) => {
                self.budgets = [match (number(main)?, number(period)?, number(stones)?) {
                    (_, 1.., 0) => Budget::of_time(USUAL_TIME),
                    (0, period, stones) => budget(period, stones),
                    (main, ..) => budget(main, 0),
                }; 2];
            }
            ("time_left", [colour, seconds, stones]) => {
                self.budgets[seat(colour)?] = budget(number(seconds)?, number(stones)?)
            }
            _ => {
                return Err(Error::new(
                    if COMMANDS.contains(&command) { "syntax error" } else { "unknown command" },
                    None,
                ));
            }
        }
        Ok(String::new())
    }

    fn play(&mut self, seat: usize, vertex: &str) -> Result<(), Error> {
        let mut game = self.with_turn(seat);
        if !follow(&mut game, Dialect::Gtp, vertex)? {
            return Err(Error::new("illegal move", None));
        }
        self.earlier.push(std::mem::replace(&mut self.game, game));
        Ok(())
    }

    /// The stones are no moves, and so cannot be undone.
    fn place_handicap(&mut self, vertices: &[&str]) -> Result<(), Error> {
        if self.game.machine().setup().pieces().next().is_some() {
            return Err(Error::new("board not empty", None));
        }
        let are_stones = vertices.len() >= 2 && !vertices.iter().any(|it| it.eq_ignore_ascii_case("pass"));
        if !are_stones || vertices.iter().any(|vertex| self.play(0, vertex).is_err()) {
            self.clear();
            return Err(Error::new("bad vertex list", None));
        }
        self.earlier.clear();
        Ok(())
    }

    fn clear(&mut self) {
        (self.game, self.earlier) = (self.start.clone(), Vec::new());
    }

    fn resize(&mut self, size: (usize, usize)) -> Result<(), Error> {
        if Squares::new(self.start.rules()).is_none_or(|squares| squares.size() != size) {
            let sized = zrf_exchange::open_sized(&self.common.loader()?, &self.args.game.game, size);
            self.start = sized.map_err(|_| Error::new("unacceptable size", None))?;
            self.opponent = self.args.opponent.seat(self.common, &self.start, None)?;
        }
        self.clear();
        Ok(())
    }

    /// The game with that seat to move, and the komi in force. Either side may move at any time, after two passes too.
    fn with_turn(&self, seat: usize) -> Game {
        let (mut game, rules) = (self.game.resumed(), self.start.rules());
        let (players, mut setup): (Vec<Player>, Setup) = (rules.contestants(), game.machine().setup());
        if rules.turns[setup.turn].actor != players[seat] {
            setup.turn =
                rules.turns.iter().rposition(|turn| turn.actor == players[seat]).unwrap_or(setup.turn);
        }
        if let Some((komi, counter)) = self.komi.zip(rules.notation.komi) {
            setup.counters[usize::from(rules.counters[counter.index()].slot(players[1], Pos::default()))] =
                komi;
        }
        if setup != game.machine().setup() {
            game.edit(setup);
        }
        game
    }

    fn generate(&mut self, seat: usize) -> Result<String, Error> {
        let (mut game, budget, never) = (self.with_turn(seat), self.budgets[seat], AtomicBool::new(false));
        let think = |game: &mut Game, _| {
            game.examine(|machine| self.opponent.think(machine, budget, &never, &mut |_| ()))
        };
        let Some(legs) = choose_turn(&game, think)? else { return Ok("resign".to_owned()) };
        let text = write_line(&mut game, Dialect::Gtp, &legs)?;
        legs.into_iter().try_for_each(|leg| game.play(leg))?;
        self.earlier.push(std::mem::replace(&mut self.game, game));
        Ok(text)
    }
}
