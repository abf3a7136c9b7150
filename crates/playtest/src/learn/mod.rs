//! Trains the opponent by self-play. A run has a few rounds, and each ends in a match against the weights that it began with.

mod episode;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use zrf_ai::{Budget, Knowledge, Trainer, Weights};
use zrf_game::{Error, Game};
use zrf_rules::hints::{Hints, Method};

use self::episode::Episode;
use crate::chance::{Purpose, derived, dice};
use crate::contender::{Agent, Ai, Contender, Learnt};
use crate::playtest::Playtest;
use crate::pool::{Harness, Notice};
use crate::tally::Score;
use crate::tournament::Tournament;

const MOST_ROUNDS: u32 = 4;
const SHORTEST_ROUND: Duration = Duration::from_secs(20);
/// Of a round's time.
const SELF_PLAY_SHARE: f32 = 0.82;
/// A move of a match gets the time that leaves room for this many games, within bounds. With no clock it goes by count.
const MATCH_GAMES: f32 = 100.0;
const MOVE_TIMES: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(50)];
/// A match of fewer games shows nothing.
const FEWEST_GAMES: u64 = 8;
const MOVE_NODES: u64 = 2000;
const LAST_MATCH: Duration = Duration::from_secs(5);
/// Games that a thread plays with one copy of the weights.
const FRESH_EVERY: u64 = 8;

/// What is asked of a run.
pub struct Learning {
    pub hints: Hints,
    /// It ends at the first of these two limits.
    pub time: Option<Duration>,
    pub games: Option<u64>,
    /// For each move of self-play.
    pub nodes: Option<u64>,
    pub max_moves: u64,
    /// The most games in each match.
    pub trial_games: u64,
    pub seed: u64,
}

pub struct Round {
    pub elapsed: Duration,
    pub weights: Weights,
    /// Against the weights that the run began with.
    pub score: Score,
}

impl Round {
    /// Whether the score lies above a half by most of its margin of error, as equals' does about one time in ten.
    pub fn gains(&self) -> bool {
        let points = self.score.points();
        self.score.games() >= FEWEST_GAMES && points.value - 0.65 * (points.value - points.low) > 0.5
    }
}

struct Run<'a> {
    learning: &'a Learning,
    game: &'a Game,
    harness: Harness<'a>,
    old: Option<Weights>,
    knowledge: Knowledge,
    trainer: Mutex<Trainer>,
    played: AtomicU64,
    moves: AtomicU64,
    began: Instant,
}

impl Learning {
    /// Goes on from any `old` weights, and hands each round to `conclude`.
    pub fn run(
        &self,
        game: &Game,
        old: Option<Weights>,
        harness: Harness,
        conclude: &mut dyn FnMut(Round) -> Result<(), Error>,
    ) -> Result<(), Error> {
        game.check_playable()?;
        let start = old
            .clone()
            .map_or_else(|| Weights::neutral(game.rules()), Ok)
            .map_err(|why| Error::new(why, None))?;
        if game.rules().hiding.is_some() {
            return Err(Error::new("a game with hidden information cannot be learnt", None));
        }
        let (began, knowledge) = (Instant::now(), Knowledge::study(game.machine(), self.hints.clone(), None));
        let trainer = Mutex::new(Trainer::new(game.machine(), start, self.seed));
        let run = Run {
            learning: self,
            game,
            harness,
            old,
            knowledge,
            trainer,
            played: AtomicU64::new(0),
            moves: AtomicU64::new(0),
            began,
        };
        let rounds =
            self.time.map_or(1, |time| (time.div_duration_f32(SHORTEST_ROUND) as u32).clamp(1, MOST_ROUNDS));
        for round in 1..=rounds {
            let moment = |share: f32| {
                self.time.and_then(|time| {
                    began.checked_add(time.mul_f32((round as f32 - 1.0 + share) / rounds as f32))
                })
            };
            run.self_play(
                moment(SELF_PLAY_SHARE),
                self.games.map(|games| games.saturating_mul(round.into()) / u64::from(rounds)),
            )?;
            let judged = run.judge(round, moment(1.0))?;
            conclude(judged)?;
            if harness.is_stopped() {
                break;
            }
        }
        Ok(())
    }
}

impl Run<'_> {
    fn trainer(&self) -> std::sync::MutexGuard<'_, Trainer> {
        self.trainer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn progress(&self) -> f32 {
        let by_time = self.learning.time.map(|time| self.began.elapsed().div_duration_f32(time));
        let by_games = self.learning.games.map(|games| self.played.load(Relaxed) as f32 / games as f32);
        by_time.unwrap_or(0.0).max(by_games.unwrap_or(0.0)).min(1.0)
    }

    /// Runs a task that is stopped at the deadline, under the bar of the whole run.
    fn until<T>(&self, deadline: Option<Instant>, heeds_stop: bool, task: impl FnOnce(Harness) -> T) -> T {
        let stop = AtomicBool::new(false);
        let listen = |_: Notice| {
            let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            stop.store(is_late || heeds_stop && self.harness.is_stopped(), Relaxed);
            (self.harness.listen)(Notice::Learning {
                share: self.progress(),
                games: self.played.load(Relaxed),
            });
        };
        task(Harness { stop: &stop, listen: &listen, ..self.harness })
    }

    fn self_play(&self, deadline: Option<Instant>, games: Option<u64>) -> Result<(), Error> {
        let Learning { nodes, max_moves, seed, .. } = *self.learning;
        let (nodes, before) =
            (nodes.unwrap_or(70 + 5 * self.knowledge.branching() as u64), self.played.load(Relaxed));
        self.until(deadline, true, |harness| {
            let worker = |numbers: Range<u64>| {
                let weights = self.trainer().weights();
                let knowledge = Arc::new(self.knowledge.with_weights(Some(weights.clone())));
                let episode = Episode { knowledge, weights: &weights, nodes, max_moves, stop: harness.stop };
                for number in numbers.take_while(|_| !harness.is_stopped()) {
                    let mut machine = self.game.machine().clone();
                    let samples = episode.play(&mut machine, &mut dice(seed, before + number));
                    self.moves.fetch_add(machine.moves_played() as u64, Relaxed);
                    self.trainer().learn(samples.map_err(|fault| self.game.fault(fault))?, self.progress());
                    self.played.fetch_add(1, Relaxed);
                }
                Ok(())
            };
            let tick = || (harness.listen)(Notice::Learning { share: 0.0, games: 0 });
            harness.spread(
                games.map_or(u64::MAX, |games| games.saturating_sub(before)),
                FRESH_EVERY,
                || worker,
                tick,
                || false,
            )
        })
    }

    /// Where the study chose MCTS, both searches are tried with the new weights. After Ctrl-C there is one short match.
    fn judge(&self, round: u32, deadline: Option<Instant>) -> Result<Round, Error> {
        let is_last_chance = self.harness.is_stopped();
        let deadline = if is_last_chance { Instant::now().checked_add(LAST_MATCH) } else { deadline };
        let methods =
            &[Method::AlphaBeta, Method::Mcts][..if self.knowledge.method() == Method::Mcts { 2 } else { 1 }];
        let mut best: Option<Round> = None;
        for (tried, &method) in methods.iter().enumerate() {
            let mut weights = self.trainer().weights();
            weights.method = Some(method);
            let now = Instant::now();
            let deadline =
                deadline.map(|end| now + end.saturating_duration_since(now) / (methods.len() - tried) as u32);
            let score = self.until(deadline, !is_last_chance, |harness| {
                self.play_old(&weights, round, deadline, harness)
            })?;
            if best.as_ref().is_none_or(|best| score.points().value > best.score.points().value) {
                best = Some(Round { elapsed: Duration::ZERO, weights, score });
            }
        }
        Ok(Round { elapsed: self.began.elapsed(), ..best.expect("there is a method") })
    }

    fn play_old(
        &self,
        new: &Weights,
        round: u32,
        deadline: Option<Instant>,
        harness: Harness,
    ) -> Result<Score, Error> {
        let Learning { hints, max_moves, trial_games, seed, .. } = self.learning;
        let length = (self.moves.load(Relaxed) + 1) as f32 / (self.played.load(Relaxed) + 1) as f32;
        let move_time = |end: Instant| {
            end.saturating_duration_since(Instant::now())
                .mul_f32(harness.threads as f32 / (MATCH_GAMES * length.max(1.0)))
        };
        let limit = Some(deadline.map_or(Budget::of_nodes(MOVE_NODES), |end| {
            Budget::of_time(move_time(end).clamp(MOVE_TIMES[0], MOVE_TIMES[1]))
        }));
        let contender = |(name, weights): (&str, Option<Weights>)| Contender {
            name: name.to_owned(),
            agent: Agent::Ai(Box::new(Ai {
                limit,
                hints: Some(hints.clone()),
                learnt: Learnt::These(weights),
                ..Ai::default()
            })),
        };
        let playtest = Playtest {
            contenders: [("new", Some(new.clone())), ("old", self.old.clone())].map(contender).into(),
            rotates: true,
            games: *trial_games,
            max_moves: *max_moves,
            seed: derived(*seed, Purpose::Trial).wrapping_add(round.into()),
            ..Playtest::default()
        };
        Ok(Tournament::new(&playtest, self.game, harness)?.play("", None)?.0.of_contender(0))
    }
}
