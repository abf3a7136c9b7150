//! The stable face of the computer opponent.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use zrf_ai::{Budget, Knowledge, Level, Settings};
use zrf_vm::Program;

use crate::error::ErrorKind;
use crate::error::failure;
use crate::{Error, Game, Move};

/// As on the command line.
const MOST_DEPTH: u32 = 100;
const MOST_THREADS: usize = 1024;

/// How much an [`Opponent`] may think about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// This long by the clock.
    Time(Duration),
    /// This many turns ahead, kept between 1 and 100.
    Depth(u32),
    /// This many moves tried. On one thread the choices are then repeatable.
    Nodes(u64),
}

/// The computer opponent, for any game and any of its players.
///
/// It studies a game when it first meets it, and remembers its earlier searches, so keep one for the whole
/// game. Clones of a [`Game`] count as the same game.
///
/// ```
/// use zrf::{Game, Limit, Opponent};
///
/// let mut game = Game::open("chess")?;
/// game.set_position("6k1/5ppp/8/8/8/8/8/R3K3 w")?;
/// let mate = Opponent::new().choose(&game, Limit::Depth(2))?.unwrap();
/// assert_eq!((mate.origin(), mate.destination()), (Some("a1"), Some("a8")));
/// # Ok::<(), zrf::Error>(())
/// ```
#[derive(Default)]
pub struct Opponent {
    settings: Settings,
    /// The rules that it has studied, and the player of those.
    seat: Option<(Arc<Program>, zrf_ai::Opponent)>,
}

impl Opponent {
    /// One that plays its best, on one thread, with the seed 0.
    pub fn new() -> Opponent {
        Opponent::default()
    }

    /// Sets its skill, kept between 1, which a child can beat, and 10.
    #[must_use]
    pub fn with_level(self, level: u8) -> Opponent {
        Opponent::with(Settings { level: Level::new(level.max(1)).unwrap_or(Level::BEST), ..self.settings })
    }

    /// Sets the seed of its random choices.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Opponent {
        Opponent::with(Settings { seed, ..self.settings })
    }

    /// Sets the number of threads that search, kept between 1 and 1024.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Opponent {
        Opponent::with(Settings { threads: threads.clamp(1, MOST_THREADS), ..self.settings })
    }

    fn with(settings: Settings) -> Opponent {
        Opponent { settings, seat: None }
    }

    /// Chooses one of the game's [`moves`](Game::moves), if it has any, but does not play it. For dice it
    /// makes a fair throw.
    pub fn choose(&mut self, game: &Game, limit: Limit) -> Result<Option<Move>, Error> {
        let (began, machine, mut budget) = (Instant::now(), game.inner.machine(), limit.budget());
        self.seat.take_if(|(studied, _)| !Arc::ptr_eq(studied, machine.program()));
        let (_, player) = match &mut self.seat {
            Some(seat) => seat,
            none => {
                let knowledge = Knowledge::of_game(&game.inner, budget.time.map(|time| time / 3));
                let knowledge = Arc::new(knowledge.map_err(|error| ErrorKind::File.or_cause(error))?);
                none.insert((
                    machine.program().clone(),
                    zrf_ai::Opponent::new(knowledge, self.settings.clone()),
                ))
            }
        };
        budget.time = budget.time.map(|time| time.saturating_sub(began.elapsed()));
        let thought = player.think(machine, budget, &AtomicBool::new(false), &mut |_| ());
        let thought = thought.map_err(|fault| failure(game.inner.fault(fault)))?;
        Ok(thought.and_then(|thought| game.listed(&thought.line[0])))
    }
}

impl Limit {
    fn budget(self) -> Budget {
        match self {
            Limit::Time(time) => Budget::of_time(time),
            Limit::Depth(depth) => Budget { depth: Some(depth.clamp(1, MOST_DEPTH)), ..Budget::default() },
            Limit::Nodes(nodes) => Budget::of_nodes(nodes.max(1)),
        }
    }
}

impl fmt::Debug for Opponent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Settings { level, seed, threads, .. } = &self.settings;
        out.debug_struct("Opponent")
            .field("level", level)
            .field("seed", seed)
            .field("threads", threads)
            .finish_non_exhaustive()
    }
}
