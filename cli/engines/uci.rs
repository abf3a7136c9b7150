//! `zrf uci`: the Universal Chess Interface.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use zrf_ai::{Budget, Judgement, Opponent, Settings, Thought};
use zrf_game::{Error, Game};
use zrf_notation::Dialect;
use zrf_syntax::excerpt;

use super::input::{Effect, Input, split};
use super::turns::{choose_turn, first_message, follow, write_line};
use crate::args::{Common, Start};
use crate::opponent::OpponentArgs;
use crate::output::{Failure, Outcome, print};

/// For the later steps of a chain, which the search of the first has mostly seen.
const LEG_TIME: Duration = Duration::from_millis(10);

#[derive(Args)]
pub struct UciArgs {
    /// The game that it plays unless UCI_Variant names another
    #[arg(default_value = "chess")]
    game: PathBuf,
    #[command(flatten)]
    opponent: OpponentArgs,
}

struct Engine<'a> {
    common: &'a Common,
    args: &'a UciArgs,
    start: Game,
    /// None after a position that was refused.
    game: Option<Game>,
    opponent: Opponent,
    dialect: Dialect,
    input: Input,
}

pub fn uci(common: &Common, args: &UciArgs) -> Outcome {
    let start = common.open(&args.game, &Start::default())?;
    let (opponent, game) = (args.opponent.seat(common, &start, None)?, Some(start.clone()));
    let mut engine =
        Engine { common, args, start, game, opponent, dialect: Dialect::Uci, input: Input::open()? };
    while let Some(line) = engine.input.next().filter(|line| split(line).0 != "quit") {
        match engine.obey(&line) {
            Err(Failure::Input(error)) => print(format!("info string error: {}", first_message(&error)))?,
            outcome => outcome?,
        }
    }
    Ok(())
}

/// XBoard's `normal` is UCI's `chess`.
fn variant_name(game: &Game) -> String {
    Some(zrf_notation::xboard_variant(game.rules()))
        .filter(|name| name != "normal")
        .unwrap_or_else(|| "chess".to_owned())
}

impl Engine<'_> {
    fn obey(&mut self, line: &str) -> Outcome {
        match split(line) {
            ("uci", _) => self.introduce(),
            ("isready", _) => print("readyok"),
            ("setoption", text) => Ok(self.set_option(text)?),
            ("ucinewgame", _) => Ok(self.configure(|_| Some(()))?),
            ("position", text) => Ok(self.set_position(text)?),
            ("go", text) => self.go(text),
            ("" | "stop" | "ponderhit" | "debug" | "register", _) => Ok(()),
            (command, _) => Err(Error::new(format!("`{}` is not a command", excerpt(command)), None).into()),
        }
    }

    /// The game that was asked for, and the built-in ones that have a name among engines.
    fn variants(&self) -> Result<Vec<(String, Game)>, Error> {
        let loader = zrf_game::Loader { tier: zrf_vm::Tier::Plain, ..self.common.loader()? };
        let mut games = vec![loader.open(&self.args.game, self.common.variant.as_deref())?];
        for name in loader.store.built_in_games() {
            let game = loader.open(Path::new(name), None)?;
            let is_new = games.iter().all(|known| variant_name(known) != variant_name(&game));
            games.extend((is_new && game.rules().fen.name.is_some()).then_some(game));
        }
        Ok(games.into_iter().map(|game| (variant_name(&game), game)).collect())
    }

    fn introduce(&self) -> Outcome {
        let names: Vec<String> = self.variants()?.into_iter().map(|(name, _)| name).collect();
        let Settings { threads, memory, level, .. } = self.opponent.settings();
        let options = [
            format!("UCI_Variant type combo default {} var {}", names[0], names.join(" var ")),
            "UCI_Chess960 type check default false".to_owned(),
            "Ponder type check default false".to_owned(),
            "MultiPV type spin default 1 min 1 max 255".to_owned(),
            format!("Threads type spin default {threads} min 1 max 1024"),
            format!("Hash type spin default {} min 1 max 1048576", memory >> 20),
            format!("Level type spin default {level} min 1 max 10"),
        ];
        let (version, options) = (env!("CARGO_PKG_VERSION"), options.join("\noption name "));
        print(format!("id name zrf {version}\nid author the zrf project\noption name {options}\nuciok"))
    }

    fn set_option(&mut self, text: &str) -> Result<(), Error> {
        let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
        let unknown = || Error::new(format!("`{}` sets no option", excerpt(text)), None);
        let [_, name, _, value] = &words[..] else { return Err(unknown()) };
        let number = |most| value.parse::<usize>().ok().filter(|number| (1..=most).contains(number));
        match name.as_str() {
            "uci_variant" => self.choose_variant(value),
            "uci_chess960" => {
                self.dialect = if value == "true" { Dialect::Uci960 } else { Dialect::Uci };
                let is_chess = ["chess", "fischerandom"].contains(&&*variant_name(&self.start));
                if is_chess { self.choose_variant("chess") } else { Ok(()) }
            }
            "ponder" => Ok(()),
            "multipv" => self.configure(|it| number(255).map(|lines| it.lines = lines)),
            "threads" => self.configure(|it| number(1024).map(|threads| it.threads = threads)),
            "hash" => self.configure(|it| number(1 << 20).map(|megabytes| it.memory = megabytes << 20)),
            "level" => self.configure(|it| value.parse().ok().map(|level| it.level = level)),
            _ => Err(unknown()),
        }
    }

    /// Seats a new opponent, which remembers no search.
    fn configure(&mut self, change: impl FnOnce(&mut Settings) -> Option<()>) -> Result<(), Error> {
        let mut settings = self.opponent.settings().clone();
        change(&mut settings).ok_or_else(|| Error::new("that option cannot have that value", None))?;
        self.opponent = Opponent::new(self.opponent.knowledge().clone(), settings);
        Ok(())
    }

    fn choose_variant(&mut self, name: &str) -> Result<(), Error> {
        let name = if name == "chess" && self.dialect == Dialect::Uci960 { "fischerandom" } else { name };
        if name == variant_name(&self.start) {
            return Ok(());
        }
        let found = self.variants()?.into_iter().find(|(known, _)| known == name);
        let (_, game) = found.ok_or_else(|| {
            Error::new(format!("`{}` is not a variant of this engine", excerpt(name)), None)
        })?;
        self.start = self.common.loader()?.open(game.path(), Some(&(game.variant() + 1).to_string()))?;
        let knowledge = self.args.opponent.seat(self.common, &self.start, None)?.knowledge().clone();
        (self.opponent, self.game) =
            (Opponent::new(knowledge, self.opponent.settings().clone()), Some(self.start.clone()));
        Ok(())
    }

    fn set_position(&mut self, text: &str) -> Result<(), Error> {
        let (mut game, (start, moves)) = (self.start.clone(), text.split_once("moves").unwrap_or((text, "")));
        self.game = None;
        match split(start) {
            ("fen" | "sfen", fen) => game.set_position(fen)?,
            // Where chance sets the board up, the interface means the usual array.
            ("startpos", _) if game.is_up_to_dice() => game.set_position(&self.usual_array()?)?,
            ("startpos", _) => {}
            _ => return Err(Error::new("a position begins with `startpos` or `fen`", None)),
        }
        for text in moves.split_whitespace() {
            if !follow(&mut game, self.dialect, text)? {
                return Err(Error::new(format!("`{}` is not a legal move", excerpt(text)), None));
            }
        }
        self.game = Some(game.resumed());
        Ok(())
    }

    fn usual_array(&self) -> Result<String, Error> {
        let game = self.common.loader()?.open(&self.args.game, None)?;
        Ok(zrf_notation::write_fen(game.rules(), &game.machine().setup(), &[], 1).unwrap_or_default())
    }

    fn go(&mut self, text: &str) -> Outcome {
        let Some(mut game) = self.game.clone() else { return print("bestmove (none)") };
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut budget = budget(&game, &words);
        let listed = words.iter().skip_while(|&&word| word != "searchmoves").skip(1);
        self.opponent.only = game.examine(|machine| {
            Ok(listed
                .map_while(|text| self.dialect.find_turn(machine, text).ok()?.into_iter().next())
                .collect())
        })?;
        if words.contains(&"infinite") || words.contains(&"ponder") || words.is_empty() {
            // No move may be given before the interface asks. The table keeps what has been found.
            self.think(&mut game, None)?;
            let mut command = self.input.next();
            while command.as_deref() == Some("isready") {
                print("readyok")?;
                command = self.input.next();
            }
            if command.as_deref() != Some("ponderhit") {
                budget = Budget::of_time(LEG_TIME);
            }
            self.input.put_back(command);
        }
        let mut reply = None;
        let legs = choose_turn(&game, |game, in_chain| {
            let thought =
                self.think(game, Some(if in_chain { Budget::of_time(LEG_TIME) } else { budget }))?;
            Ok(thought.inspect(|thought| reply = thought.line.get(1).cloned()))
        });
        let Some(legs) = legs? else { return print("bestmove (none)") };
        let line = write_line(&mut game, self.dialect, &legs.into_iter().chain(reply).collect::<Vec<_>>())?;
        print(format!("bestmove {}", line.replacen(' ', " ponder ", 1)))
    }

    /// With no budget, it thinks until it is told to stop.
    fn think(&mut self, game: &mut Game, budget: Option<Budget>) -> Result<Option<Thought>, Error> {
        let (mut scratch, dialect, opponent) = (game.clone(), self.dialect, &mut self.opponent);
        let mut report = move |thought: &Thought| _ = inform(&mut scratch, dialect, thought);
        if budget.is_none() && !self.input.is_idle() {
            return Ok(None);
        }
        self.input.during(
            |stop| {
                game.examine(|machine| opponent.think(machine, budget.unwrap_or_default(), stop, &mut report))
            },
            |command| match command {
                Some("isready") => print("readyok").map_or(Effect::Stops, |()| Effect::Answered),
                Some("stop" | "quit") => Effect::Stops,
                _ if budget.is_none() => Effect::Stops,
                _ => Effect::Waits,
            },
        )
    }
}

fn budget(game: &Game, words: &[&str]) -> Budget {
    let number = |name: &str| {
        words
            .windows(2)
            .find(|pair| pair[0] == name)
            .and_then(|pair| pair[1].parse::<i64>().ok())
            .map(|it| it.clamp(0, 1 << 31) as u32)
    };
    let time = |name: &str| number(name).map(|millis| Duration::from_millis(millis.into()));
    let side =
        if game.rules().contestants().first() == Some(&game.machine().turn().actor) { 'w' } else { 'b' };
    let timed = match (time("movetime"), time(&format!("{side}time"))) {
        (Some(time), _) => Budget::of_time(time),
        (_, Some(left)) => {
            Budget::of_clock(left, time(&format!("{side}inc")).unwrap_or_default(), number("movestogo"))
        }
        _ => Budget::default(),
    };
    Budget {
        depth: number("depth").or(number("mate").map(|moves| moves.saturating_mul(2))),
        nodes: number("nodes").map(u64::from),
        ..timed
    }
}

fn inform(game: &mut Game, dialect: Dialect, thought: &Thought) -> Outcome {
    let (Thought { depth, nodes, .. }, millis) = (thought, thought.elapsed.as_millis());
    for (index, (line, judgement)) in thought.lines().enumerate() {
        let score = match judgement {
            Judgement::WinIn(moves) => format!("mate {}", moves.div_ceil(2)),
            Judgement::LossIn(moves) => format!("mate -{}", moves / 2),
            other => format!("cp {}", other.score()),
        };
        let (rank, speed, line) =
            (index + 1, u128::from(*nodes) * 1000 / millis.max(1), write_line(game, dialect, line)?);
        print(format!(
            "info depth {depth} multipv {rank} score {score} nodes {nodes} nps {speed} time {millis} pv {line}"
        ))?;
    }
    Ok(())
}
