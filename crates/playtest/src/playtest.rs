//! A series of games.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use zrf_ai::Knowledge;
use zrf_game::{Error, Game};
use zrf_rules::Player;
use zrf_vm::Machine;

use crate::contender::Kind;
use crate::opening::Openings;
use crate::referee::{End, Record, Referee};
use crate::tally::Seating;
use crate::xboard::Briefing;
use crate::{Contender, Ending, Forfeit, Harness, Notice, Tally, TimeControl, dice};

/// Random games are handed out in batches of at most this many, so that threads seldom meet.
const LARGEST_BATCH: u64 = 2048;

#[derive(Clone, Debug)]
pub struct Playtest {
    /// One for each player who can win or lose, in order of first turn.
    pub contenders: Vec<Contender>,
    /// Whether they move on by one seat after each game. The games of one round share an opening.
    pub rotates: bool,
    /// Turns at the start that are made at random.
    pub opening: u64,
    pub games: u64,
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
}

/// What all the games of a playtest share.
pub(crate) struct Venue<'a> {
    pub playtest: &'a Playtest,
    pub harness: Harness<'a>,
    pub start: &'a Game,
    /// By seat.
    pub players: Vec<Player>,
    /// By contender, for each `ai`.
    pub studies: Vec<Option<Arc<Knowledge>>>,
    pub openings: Option<Openings>,
    /// If an engine plays.
    pub briefing: Option<Briefing>,
}

impl Playtest {
    /// Two turns each where nobody varies the games by playing at random, and none in a puzzle.
    pub fn usual_opening(contenders: &[Contender]) -> u64 {
        let is_varied = contenders.len() < 2 || contenders.iter().any(Contender::is_random);
        if is_varied { 0 } else { 2 * contenders.len() as u64 }
    }

    pub fn is_all_random(&self) -> bool {
        self.contenders.iter().all(Contender::is_random)
    }

    /// Plays from the game's position.
    pub fn run(&self, start: &Game, task: &str, harness: Harness) -> Result<Tally, Error> {
        let venue = Venue::new(self, start, harness)?;
        let is_quick = self.is_all_random() && self.save_in.is_none();
        let batch = if is_quick { (self.games / 256).clamp(1, LARGEST_BATCH) } else { 1 };
        let total = Mutex::new(Tally::new(venue.players.len()));
        let lock = || total.lock().unwrap_or_else(PoisonError::into_inner);
        let new_worker = || {
            let (mut machine, mut referee, venue) = (start.machine().clone(), Referee::new(&venue), &venue);
            move |numbers: Range<u64>| {
                let mut tally = Tally::new(venue.players.len());
                for number in numbers.take_while(|_| !harness.is_stopped()) {
                    if is_quick {
                        venue.play_out(&mut machine, number, &mut tally)?;
                    } else if let Some(record) = referee.play(number)? {
                        venue.keep(&record, number, &mut tally)?;
                    }
                }
                lock().add(&tally);
                Ok(())
            }
        };
        harness.spread(self.games, batch, new_worker, || {
            let tally = lock().clone();
            let (done, games) = (tally.games(), self.games);
            (harness.listen)(Notice::Progress { task, done, games, standings: Some(&tally) });
        })?;
        Ok(lock().clone())
    }
}

impl<'a> Venue<'a> {
    fn new(playtest: &'a Playtest, start: &'a Game, harness: Harness<'a>) -> Result<Venue<'a>, Error> {
        if let Some(report) = start.plug_in() {
            return Err(report.clone().into());
        }
        let study = |contender: &Contender| {
            let Kind::Ai(ai) = &contender.kind else { return None };
            let hints = ai.hints.as_ref().unwrap_or(&start.rules().hints);
            Some(Arc::new(Knowledge::study(start.machine(), hints.clone(), None)))
        };
        let openings = (playtest.opening > 0 && !playtest.is_all_random())
            .then(|| Openings::new(start.machine(), playtest.opening).map_err(|fault| start.fault(fault)));
        let has_engines = playtest.contenders.iter().any(Contender::is_engine);
        Ok(Venue {
            playtest,
            harness,
            start,
            players: start.rules().contestants(),
            studies: playtest.contenders.iter().map(study).collect(),
            openings: openings.transpose()?,
            briefing: has_engines.then(|| Briefing::new(playtest, start)).transpose()?,
        })
    }

    /// Which round a game belongs to, and who sits where in it.
    pub fn seating(&self, number: u64) -> (u64, Seating) {
        let seats = self.players.len();
        match self.playtest.rotates && seats > 0 {
            true => (number / seats as u64, Seating { seats, shift: (number % seats as u64) as usize }),
            false => (number, Seating { seats, shift: 0 }),
        }
    }

    /// A random game that never leaves the VM's hot path.
    fn play_out(&self, machine: &mut Machine, number: u64, tally: &mut Tally) -> Result<(), Error> {
        let playout = machine.playout(self.playtest.max_moves, &mut dice(self.playtest.seed, number));
        let zrf_vm::Playout { moves, outcome } = playout.map_err(|fault| self.start.fault(fault))?;
        let ending = outcome.map_or(Ending::Stopped, |outcome| outcome.cause.into());
        tally.count(self.seating(number).1, moves, ending, |seat| Some(outcome?.verdict(self.players[seat])));
        Ok(())
    }

    fn keep(&self, record: &Record, number: u64, tally: &mut Tally) -> Result<(), Error> {
        let (seating, moves) = (self.seating(number).1, record.moves.len() as u64);
        tally.count(seating, moves, record.end.ending(), |seat| record.end.verdict(seat, self.players[seat]));
        if let End::Forfeit { seat, reason } = &record.end {
            let contender = seating.contender(*seat);
            let forfeit = Forfeit {
                game: number + 1,
                player: self.playtest.contenders[contender].name.clone(),
                seat: self.start.rules().players[self.players[*seat]].to_owned(),
                moves,
                reason: reason.clone(),
            };
            (self.harness.listen)(Notice::Forfeit(&forfeit));
            tally.forfeited[contender] += 1;
            tally.forfeits.push(forfeit);
        }
        let Some(folder) = &self.playtest.save_in else { return Ok(()) };
        let digits = self.playtest.games.to_string().len();
        record.game.save(&folder.join(format!(
            "seed-{}-game-{:0digits$}.zsg",
            self.playtest.seed,
            number + 1
        )))
    }
}
