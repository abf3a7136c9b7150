//! Who sits in a seat.

use std::path::PathBuf;
use std::str::FromStr;

use zrf_ai::Weights;
use zrf_ai::{Budget, Level, Settings};
use zrf_rules::hints::{Hints, Method};
use zrf_rules::keywords::Keyword;

/// For an `ai` that is given no limit. Being a count, it lets a seed repeat the games.
const USUAL_NODES: u64 = 20_000;

#[derive(Clone)]
pub struct Contender {
    /// As the user wrote it.
    pub name: String,
    pub(crate) agent: Agent,
}

#[derive(Clone)]
pub(crate) enum Agent {
    Random,
    Ai(Box<Ai>),
    /// A program and its arguments.
    Engine(Protocol, Vec<String>),
}

#[derive(Clone, Copy)]
pub(crate) enum Protocol {
    XBoard,
    Uci,
    Gtp,
}

#[derive(Clone, Default)]
pub(crate) struct Ai {
    /// With none, it plays by the clock if there is one.
    pub limit: Option<Budget>,
    pub settings: Settings,
    /// In place of the game's own.
    pub hints: Option<Hints>,
    pub learnt: Learnt,
}

/// The weights that an `ai` plays with.
#[derive(Clone, Default)]
pub(crate) enum Learnt {
    /// Any that were found with the game.
    #[default]
    Found,
    File(PathBuf),
    These(Option<Weights>),
}

impl Contender {
    pub fn is_random(&self) -> bool {
        matches!(self.agent, Agent::Random)
    }

    pub fn is_engine(&self) -> bool {
        matches!(self.agent, Agent::Engine(..))
    }
}

/// `random`, `xboard:COMMAND`, or `ai` with options, as in `ai:100ms` and `ai:nodes=5000,search=mcts`.
impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> Result<Contender, String> {
        let engine = |protocol, command| {
            let words = split_command(command, cfg!(windows)).filter(|words| !words.is_empty());
            words
                .map(|words| Agent::Engine(protocol, words))
                .ok_or("an engine needs a command, with its quotes closed, as in `xboard:fairymax`")
        };
        let agent = match text.split_once(':').unwrap_or((text, "")) {
            ("random", "") => Agent::Random,
            ("ai", options) => Agent::Ai(Box::new(options.parse()?)),
            ("xboard", command) => engine(Protocol::XBoard, command)?,
            ("uci", command) => engine(Protocol::Uci, command)?,
            ("gtp", command) => engine(Protocol::Gtp, command)?,
            _ => return Err(
                "a player is `random`, `ai`, `ai:OPTIONS`, `xboard:COMMAND`, `uci:COMMAND` or `gtp:COMMAND`"
                    .to_owned(),
            ),
        };
        Ok(Contender { name: text.to_owned(), agent })
    }
}

impl Ai {
    /// For each move, where no clock applies. A level has a count of nodes of its own.
    pub fn budget(&self) -> Budget {
        let nodes = if self.settings.level == Level::BEST { USUAL_NODES } else { u64::MAX };
        self.limit.unwrap_or(Budget::of_nodes(nodes))
    }
}

impl FromStr for Ai {
    type Err = String;

    fn from_str(options: &str) -> Result<Ai, String> {
        let (mut budget, mut settings, mut hints) = (Budget::default(), Settings::default(), None);
        let mut learnt = Learnt::Found;
        for option in options.split(',').filter(|option| !option.is_empty()) {
            let bad = || {
                format!(
                    "`{option}` is not a time, `nodes=N`, `depth=N`, `level=N`, `search=KIND`, `without=PART`, `weights=FILE`, `no-weights` or `no-hints`"
                )
            };
            match option.split_once('=') {
                Some(("nodes", count)) => budget.nodes = Some(count.parse().map_err(|_| bad())?),
                Some(("depth", depth)) => budget.depth = Some(depth.parse().map_err(|_| bad())?),
                Some(("level", level)) => settings.level = level.parse()?,
                Some(("search", method)) => {
                    settings.method = Some(Method::parse(method).ok_or("a search is `alpha-beta` or `mcts`")?)
                }
                Some(("without", feature)) => settings.without.push(feature.parse()?),
                Some(("weights", file)) => learnt = Learnt::File(file.into()),
                None if option == "no-weights" => learnt = Learnt::These(None),
                None if option == "no-hints" => hints = Some(Hints::default()),
                _ => budget.time = Some(humantime::parse_duration(option).map_err(|_| bad())?),
            }
        }
        Ok(Ai { limit: (budget != Budget::default()).then_some(budget), settings, hints, learnt })
    }
}

/// Splits at spaces outside quotes. On Windows a backslash is part of a path, and escapes nothing.
fn split_command(command: &str, is_windows: bool) -> Option<Vec<String>> {
    if is_windows { shlex::split(&command.replace('\\', r"\\")) } else { shlex::split(command) }
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let words = split_command(r#""C:\Program Files\max.exe" data\fmax.ini"#, true).unwrap();
    assert_eq!(words, [r"C:\Program Files\max.exe", r"data\fmax.ini"]);
}
