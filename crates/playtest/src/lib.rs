//! Plays many games unattended and tallies them.

mod player;

use std::ops::Add;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use zrf_ai::{Knowledge, Opponent, Settings};
use zrf_rules::Player;
use zrf_rules::hints::Hints;
use zrf_vm::{Fault, Machine, Playout, Verdict};

pub use self::player::Contender;

#[derive(Clone, Debug)]
pub struct Playtest {
    /// For each player who can win or lose, in order of first turn.
    pub seats: Vec<Contender>,
    /// Moves at the start that are made at random.
    pub opening: u64,
    pub games: u64,
    /// A game that is still going after this many moves is stopped, which is not a draw.
    pub max_moves: u64,
    /// The same seed gives the same games, on any number of threads.
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    pub finished: u64,
    pub moves: u64,
    /// For each player who can win or lose, in order of first turn.
    pub scores: Vec<(Player, Score)>,
}

impl Playtest {
    /// Plays from the machine's position. With no number of threads, it uses every core.
    pub fn run(&self, start: &Machine, threads: Option<usize>) -> Result<Tally, Fault> {
        let scores =
            start.rules().contestants().into_iter().map(|player| (player, Score::default())).collect();
        let empty = Tally { games: 0, finished: 0, moves: 0, scores };
        let study = |seat: &Contender| {
            let Contender::Ai { uses_hints, .. } = seat else { return None };
            let hints = if *uses_hints { start.rules().hints.clone() } else { Hints::default() };
            Some(Arc::new(Knowledge::study(start, hints, None)))
        };
        let studies: Vec<_> = self.seats.iter().map(study).collect();
        let play_all = || {
            let games = (0..self.games).into_par_iter();
            let tallies = games.map_init(
                || start.clone(),
                |machine, game| self.play(machine, &studies, game, empty.clone()),
            );
            tallies.try_reduce(|| empty.clone(), |a, b| Ok(a + b))
        };
        match rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build() {
            Ok(pool) => pool.install(play_all),
            Err(error) => Err(Fault { message: format!("cannot start the threads: {error}"), span: None }),
        }
    }

    fn play(
        &self,
        machine: &mut Machine,
        studies: &[Option<Arc<Knowledge>>],
        game: u64,
        mut tally: Tally,
    ) -> Result<Tally, Fault> {
        let mut dice = dice(self.seed, game);
        let playout = match studies.iter().all(Option::is_none) {
            true => machine.playout(self.max_moves, &mut dice)?,
            false => self.play_with_thought(machine.clone(), studies, &mut dice)?,
        };
        (tally.games, tally.moves) = (1, playout.moves);
        if let Some(outcome) = playout.outcome {
            tally.finished = 1;
            for (player, score) in &mut tally.scores {
                *match outcome.verdict(*player) {
                    Verdict::Win => &mut score.wins,
                    Verdict::Loss => &mut score.losses,
                    Verdict::Draw => &mut score.draws,
                } = 1;
            }
        }
        Ok(tally)
    }

    fn play_with_thought(
        &self,
        mut machine: Machine,
        studies: &[Option<Arc<Knowledge>>],
        dice: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Playout, Fault> {
        let mut thinkers = Vec::new();
        for ((player, seat), study) in machine.rules().contestants().into_iter().zip(&self.seats).zip(studies)
        {
            if let (Contender::Ai { budget, settings, .. }, Some(study)) = (seat, study) {
                let settings = Settings { seed: dice(u32::MAX as usize) as u64, ..settings.clone() };
                thinkers.push((player, *budget, Opponent::new(study.clone(), settings)));
            }
        }
        let mut moves = 0;
        while moves < self.max_moves {
            let actor = machine.turn().actor;
            let has_moved =
                match thinkers.iter_mut().find(|thinker| thinker.0 == actor && moves >= self.opening) {
                    Some((_, budget, opponent)) => {
                        let thought =
                            opponent.think(&machine, *budget, &AtomicBool::new(false), &mut |_| ())?;
                        thought.map(|thought| machine.play(&thought.line[0])).transpose()?.is_some()
                    }
                    None => machine.play_random(dice)?,
                };
            if !has_moved {
                break;
            }
            moves += 1;
        }
        Ok(Playout { moves, outcome: machine.outcome()? })
    }
}

/// Picks a number below a count. Each seed has many independent streams, the same on every machine.
pub fn dice(seed: u64, stream: u64) -> impl FnMut(usize) -> usize {
    let base: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(stream));
    move |count| generator.random_range(0..count as u32) as usize
}

impl Add for Tally {
    type Output = Tally;

    fn add(mut self, other: Tally) -> Tally {
        self.games += other.games;
        self.finished += other.finished;
        self.moves += other.moves;
        for ((_, score), (_, more)) in self.scores.iter_mut().zip(other.scores) {
            score.wins += more.wins;
            score.losses += more.losses;
            score.draws += more.draws;
        }
        self
    }
}
