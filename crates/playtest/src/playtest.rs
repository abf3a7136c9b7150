//! A series of games.

use std::path::PathBuf;
use std::time::Duration;

use zrf_ai::{Budget, Level};
use zrf_package::Existing;

use crate::contender::Agent;
use crate::sprt::Sprt;
use crate::{Contender, Outlines, TimeControl};

#[derive(Clone, Default)]
pub struct Playtest {
    /// One for each player who can win or lose, in order of first turn.
    pub contenders: Vec<Contender>,
    /// Whether they move on by one seat after each game. The games of one round share an opening.
    pub rotates: bool,
    /// Turns at the start that are made at random. With none, as many as it takes to vary the games.
    pub opening: Option<u64>,
    pub games: u64,
    /// Ends the match sooner, once it has decided about the first contender.
    pub sprt: Option<Sprt>,
    /// A game that is still going after this many moves is stopped, which is not a draw.
    pub max_moves: u64,
    /// The same seed gives the same games, on any number of threads, unless a player goes by time.
    pub seed: u64,
    /// For engines, and for each `ai` that has no limit of its own.
    pub clock: Option<TimeControl>,
    /// By how much a clock may be overdrawn.
    pub grace: Duration,
    /// What engines call the game, if the rules do not say.
    pub engine_variant: Option<String>,
    /// The folder for a saved game of each.
    pub save_in: Option<PathBuf>,
    /// What becomes of earlier games in it.
    pub existing: Existing,
    /// Asks for a look at every move, which makes random games several times slower.
    pub detail: Option<Outlines>,
    pub ladder: Ladder,
}

impl Playtest {
    /// What the names of its saved games begin with.
    pub fn save_prefix(&self) -> String {
        format!("seed-{}-game-", self.seed)
    }

    /// The least time that any player who goes by time has for a move.
    pub(crate) fn move_time(&self) -> Option<Duration> {
        let by_clock =
            self.time_control().and_then(|it| Budget::of_clock(it.base, it.increment, None).usual_time);
        let own = self
            .contenders
            .iter()
            .filter_map(|it| if let Agent::Ai(ai) = &it.agent { ai.limit?.time } else { None });
        own.chain(by_clock).min()
    }

    pub(crate) fn is_all_random(&self) -> bool {
        self.contenders.iter().all(Contender::is_random)
    }

    pub(crate) fn is_match(&self) -> bool {
        self.contenders.iter().any(|other| other.name != self.contenders[0].name)
    }

    /// A random player varies the games anyway, and random moves could spoil a puzzle.
    pub(crate) fn opening_turns(&self) -> u64 {
        let seats = self.contenders.len() as u64;
        let needs_one = seats > 1 && !self.contenders.iter().any(Contender::is_random);
        match self.opening {
            Some(turns) if !self.is_all_random() => turns,
            _ if needs_one => 2 * seats,
            _ => 0,
        }
    }

    pub(crate) fn time_control(&self) -> Option<TimeControl> {
        self.clock.or(self.contenders.iter().any(Contender::is_engine).then_some(TimeControl::USUAL))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ladder {
    /// From the weakest. Below that is random play.
    pub levels: Vec<Level>,
    /// For each rung.
    pub games: u64,
}
