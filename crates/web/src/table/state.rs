//! A table: the game, its settings, and what it waits for.

use super::watch::Watch;
use super::{Art, Record, Settings};
use crate::Options;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use zrf_game::{Error, Game};
use zrf_rules::Player;
use zrf_syntax::Report;
use zrf_vm::Move;

/// What a search shares with the requests that arrive meanwhile.
#[derive(Default)]
pub struct Search {
    pub stop: AtomicBool,
    pub progress: Mutex<String>,
}

impl Search {
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }
}

/// Counts up from 0, to vary a seed.
pub fn serial_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// What the game waits for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Next {
    Person,
    Computer,
    /// A person's throw of the dice.
    Throw,
    /// Dice that need nobody to throw them, as in a random set-up.
    Chance,
    /// There is no move but to pass.
    Pass,
    Nothing,
}

pub struct Table {
    pub record: Record,
    pub art: Arc<Art>,
    pub settings: Settings,
    pub is_paused: bool,
    pub is_editing: bool,
    /// Counts every change, so that the page can tell the later of two answers.
    pub revision: u64,
    /// Counts the changes after which a move or a search no longer applies.
    pub moment: u64,
    /// Counts the changes of artwork and of rules.
    pub edition: u64,
    /// The last move that was played, and whether it was taken back. It is there only to be animated.
    pub motion: Option<(Move, bool)>,
    pub hint: Option<Move>,
    pub note: Option<String>,
    /// Why the rules file cannot be used as it is now.
    pub errors: Vec<Report>,
    pub search: Arc<Search>,
    pub(super) watch: Watch,
    pub(super) dice: Xoshiro256PlusPlus,
}

impl Table {
    pub fn new(options: &Options, game: Game, settings: Settings) -> Result<Table, Error> {
        // Each game gets other dice, yet the same seed gives the same games.
        let seed = options.seed.wrapping_add(serial_number());
        Ok(Table {
            art: Arc::new(Art::new(options, &game, settings.set)?),
            watch: Watch::new(&game),
            record: Record::new(game)?,
            settings,
            is_paused: false,
            is_editing: false,
            revision: 0,
            moment: 0,
            edition: 0,
            motion: None,
            hint: None,
            note: None,
            errors: Vec::new(),
            search: Arc::default(),
            dice: Xoshiro256PlusPlus::seed_from_u64(seed),
        })
    }

    pub fn is_human(&self, player: Player) -> bool {
        let seat = self.record.game().rules().contestants().iter().position(|&other| other == player);
        seat.is_some_and(|seat| self.settings.humans.get(seat) == Some(&true))
    }

    /// `moves` are the legal ones.
    pub fn next(&self, moves: &[Move]) -> Next {
        let game = self.record.game();
        match moves {
            [] => Next::Nothing,
            // Where nobody can do more than pass, passing for them would never end.
            [only] if only.is_pass() && !self.record.ends_in_passes(game.rules().turns.len()) => Next::Pass,
            _ if game.is_up_to_dice() && moves.len() > 1 && self.is_own_throw() => Next::Throw,
            _ if game.is_up_to_dice() => Next::Chance,
            _ if self.is_human(game.machine().turn().actor) => Next::Person,
            _ => Next::Computer,
        }
    }

    /// Rules do not say whose the dice are. They are taken to be thrown by whoever moves next, unless
    /// they only set the board up, serve a puzzle or are meant to go unnoticed.
    fn is_own_throw(&self) -> bool {
        let (rules, turn) = (self.record.game().rules(), self.record.game().machine().turn_index());
        let later = std::iter::successors(Some(turn), |&turn| Some(rules.turn_after(turn)));
        let mut actors = later.take(rules.turns.len()).map(|turn| rules.turns[turn].actor);
        turn >= rules.repeat_from
            && rules.contestants().len() > 1
            && !rules.interface.silent_random_moves
            && actors.find(|&actor| !rules.is_random(actor)).is_some_and(|actor| self.is_human(actor))
    }

    /// Ends any search, and forgets what was said of the last position.
    pub(super) fn begin_moment(&mut self) {
        std::mem::take(&mut self.search).stop();
        (self.motion, self.hint, self.note) = (None, None, None);
        self.moment += 1;
        self.revision += 1;
    }

    pub(super) fn play(&mut self, chosen: Move) -> Result<(), Error> {
        self.begin_moment();
        self.record.play(chosen.clone())?;
        self.motion = Some((chosen, false));
        Ok(())
    }
}
