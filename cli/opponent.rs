//! The computer opponent, as the commands set it up and report on it.

use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use zrf_ai::{Budget, Knowledge, Level, Opponent, Settings, Thought};
use zrf_game::{Error, Game};
use zrf_notation::Style;
use zrf_rules::hints::{Hints, Method};
use zrf_vm::Move;

use crate::args::Common;

/// For a search that is given no limit.
const USUAL_TIME: Duration = Duration::from_secs(1);
/// The moves of a line that are shown while thinking.
const SHOWN_MOVES: usize = 5;

#[derive(Args, Clone, Copy, Default)]
pub struct LimitArgs {
    /// Think for this long, as in 500ms or 10s [default: 1s, if there is no other limit]
    #[arg(long, value_parser = humantime::parse_duration)]
    pub time: Option<Duration>,
    /// Look this many turns ahead
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100))]
    pub depth: Option<u32>,
    /// Try this many moves; with --seed and one thread the answer is then repeatable
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
}

#[derive(Args, Clone, Copy)]
pub struct OpponentArgs {
    /// Skill, from 1, the weakest, to 10
    #[arg(long, value_name = "N", default_value_t = Level::BEST)]
    pub level: Level,
    /// The kind of search [default: the one that suits the game]
    #[arg(long)]
    search: Option<SearchArg>,
    /// The most megabytes for the search's table or tree
    #[arg(long, value_name = "MB", default_value_t = MEMORY, value_parser = value_parser!(u32).range(1..))]
    pub memory: u32,
    /// Ignore the hints in the rules file
    #[arg(long)]
    no_hints: bool,
}

const MEMORY: u32 = 256;

#[derive(Clone, Copy, ValueEnum)]
enum SearchArg {
    /// Looks ahead, and judges positions by an evaluation
    AlphaBeta,
    /// Judges moves by playing games out
    Mcts,
}

impl Default for OpponentArgs {
    fn default() -> OpponentArgs {
        OpponentArgs { level: Level::BEST, search: None, memory: MEMORY, no_hints: false }
    }
}

impl LimitArgs {
    pub fn is_given(&self) -> bool {
        self.time.is_some() || self.depth.is_some() || self.nodes.is_some()
    }

    pub fn budget(&self) -> Budget {
        let time = if self.is_given() { self.time } else { Some(USUAL_TIME) };
        Budget { time, usual_time: None, depth: self.depth, nodes: self.nodes }
    }
}

impl OpponentArgs {
    pub fn settings(&self, common: &Common) -> Settings {
        Settings {
            method: self.search.map(|search| [Method::AlphaBeta, Method::Mcts][search as usize]),
            level: self.level,
            threads: common.threads(),
            lines: 1,
            memory: (self.memory as usize).saturating_mul(1 << 20),
            seed: common.seed(),
            without: Vec::new(),
        }
    }

    /// Studies the game, for no longer than `time`.
    pub fn seat(&self, common: &Common, game: &Game, time: Option<Duration>) -> Result<Opponent, Error> {
        let hints = if self.no_hints { Hints::default() } else { game.rules().hints.clone() };
        let knowledge = Knowledge::study(game.machine(), hints, time).with_learnt(game)?;
        Ok(Opponent::new(Arc::new(knowledge), self.settings(common)))
    }
}

/// The texts of a line of play. The game is left as it was.
pub fn write_line(game: &mut Game, line: &[Move], style: Style) -> Result<Vec<String>, Error> {
    let mut texts = Vec::new();
    let written = line.iter().try_for_each(|chosen| {
        let text = game.describe(chosen, style)?.text;
        game.play(chosen.clone()).map(|()| texts.push(text))
    });
    texts.iter().for_each(|_| _ = game.undo());
    written.map(|()| texts)
}

/// A thought in one line.
pub fn summary(game: &mut Game, thought: &Thought) -> Result<String, Error> {
    let line = write_line(game, &thought.line[..thought.line.len().min(SHOWN_MOVES)], Style::Plain)?;
    Ok(format!(
        "{}, depth {}, {:.2} s: {}",
        thought.judgement,
        thought.depth,
        thought.elapsed.as_secs_f64(),
        line.join("; ")
    ))
}

/// The complaint that there is nothing to choose.
pub fn no_move(game: &mut Game) -> Error {
    match crate::view::status(game) {
        Ok(status) => Error::new("there is no move to choose", status),
        Err(error) => error,
    }
}
