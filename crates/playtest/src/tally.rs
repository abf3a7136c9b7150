//! What is counted of every game. It is all sums, so the order of the games does not matter.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};
use zrf_vm::{Cause, Verdict};

use crate::{Estimate, Histogram};

/// The forfeits whose reasons are kept.
const FORFEITS_KEPT: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// At the cap on moves.
    pub stopped: u64,
}

impl Score {
    pub fn games(self) -> u64 {
        self.wins + self.losses + self.draws + self.stopped
    }

    pub fn win_rate(self) -> Estimate {
        Estimate::of_share(self.wins, self.games())
    }

    /// The share of the points, with a half for a game that is drawn or stopped.
    pub fn points(self) -> Estimate {
        let (wins, games, halves) =
            (self.wins as f64, self.games() as f64, (self.draws + self.stopped) as f64);
        // Draws vary less than a coin does, and so count as more trials. One more win and loss are
        // imagined, lest a few draws be taken for certainty.
        let mean = (wins + 1.0 + halves / 2.0) / (games + 2.0);
        let of_coin = mean * (1.0 - mean);
        let trials = games * of_coin / (of_coin - halves / (games + 2.0) / 4.0);
        Estimate::wilson(if games == 0.0 { 0.5 } else { (wins + halves / 2.0) / games }, trials)
    }
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        Score {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            stopped: self.stopped + other.stopped,
        }
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Score>>(scores: I) -> Score {
        scores.fold(Score::default(), Score::add)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Goal,
    Checkmate,
    Stalemate,
    Repetition,
    Resignation,
    Forfeit,
    Stopped,
}

impl From<Cause> for Ending {
    fn from(cause: Cause) -> Ending {
        match cause {
            Cause::Goal => Ending::Goal,
            Cause::Checkmate => Ending::Checkmate,
            Cause::Stalemate => Ending::Stalemate,
            Cause::Repetition => Ending::Repetition,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Ending::Goal => "a goal",
            Ending::Checkmate => "checkmate",
            Ending::Stalemate => "having no move",
            Ending::Repetition => "repetition",
            Ending::Resignation => "resignation",
            Ending::Forfeit => "forfeit",
            Ending::Stopped => "the cap on moves",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Forfeit {
    /// From 1.
    pub game: u64,
    pub player: String,
    pub seat: String,
    /// The moves that had been played.
    pub moves: u64,
    pub reason: String,
}

impl fmt::Display for Forfeit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Forfeit { game, player, seat, moves, reason } = self;
        write!(
            out,
            "{player} forfeits game {game} as {seat}, at move {}: it {reason}",
            moves.saturating_add(1)
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub moves: u64,
    /// Games that ended in a draw.
    pub drawn: u64,
    /// By contender, then seat.
    pub scores: Vec<Vec<Score>>,
    /// By contender.
    pub forfeited: Vec<u64>,
    /// Of the finished games, in moves.
    pub lengths: Histogram,
    /// The same in turns, for those of the games whose turns were counted.
    #[serde(default)]
    turns: Histogram,
    pub endings: BTreeMap<Ending, u64>,
    /// Those of them that have a name, by that.
    #[serde(default)]
    named: BTreeMap<Ending, BTreeMap<String, u64>>,
    /// The first few.
    pub forfeits: Vec<Forfeit>,
}

/// Who sits where in one game.
#[derive(Clone, Copy)]
pub(crate) struct Seating {
    pub seats: usize,
    /// The first contender's seat.
    pub shift: usize,
}

impl Seating {
    pub fn contender(self, seat: usize) -> usize {
        if seat >= self.shift { seat - self.shift } else { seat + self.seats - self.shift }
    }
}

impl Tally {
    pub(crate) fn new(seats: usize) -> Tally {
        Tally {
            moves: 0,
            drawn: 0,
            scores: vec![vec![Score::default(); seats]; seats],
            forfeited: vec![0; seats],
            lengths: Histogram::default(),
            turns: Histogram::default(),
            endings: BTreeMap::new(),
            named: BTreeMap::new(),
            forfeits: Vec::new(),
        }
    }

    /// `verdict` is asked of each seat, and has none for a game that was stopped.
    pub(crate) fn count(
        &mut self,
        seating: Seating,
        (moves, turns): (u64, u64),
        (ending, name): (Ending, Option<&str>),
        verdict: impl Fn(usize) -> Option<Verdict>,
    ) {
        self.moves += moves;
        *self.endings.entry(ending).or_default() += 1;
        if let Some(name) = name {
            self.count_name(ending, name, 1);
        }
        if ending != Ending::Stopped {
            self.lengths.count(moves);
            self.turns.count(turns);
        }
        self.drawn += u64::from((0..seating.seats).any(|seat| verdict(seat) == Some(Verdict::Draw)));
        for seat in 0..seating.seats {
            let score = &mut self.scores[seating.contender(seat)][seat];
            *match verdict(seat) {
                Some(Verdict::Win) => &mut score.wins,
                Some(Verdict::Loss) => &mut score.losses,
                Some(Verdict::Draw) => &mut score.draws,
                None => &mut score.stopped,
            } += 1;
        }
    }

    fn count_name(&mut self, ending: Ending, name: &str, games: u64) {
        *self.named.entry(ending).or_default().entry(name.to_owned()).or_default() += games;
    }

    /// The games that ended in each way that has a name.
    pub fn named_endings(&self) -> BTreeMap<&str, u64> {
        let mut all = BTreeMap::new();
        self.named
            .values()
            .flatten()
            .for_each(|(name, games)| *all.entry(name.as_str()).or_default() += games);
        all
    }

    /// The finished games that ended in each way, as people are told: by its name if it has one.
    pub(crate) fn told_endings(&self) -> Vec<(String, u64)> {
        let unnamed = self.endings.range(..Ending::Stopped).map(|(ending, &games)| {
            let named = self.named.get(ending).into_iter().flat_map(BTreeMap::values);
            (ending.to_string(), named.fold(games, |rest, &games| rest.saturating_sub(games)))
        });
        let named = self.named_endings().into_iter().map(|(name, games)| (name.to_owned(), games));
        named.chain(unnamed).filter(|&(_, games)| games > 0).collect()
    }

    /// The lengths of the finished games in turns, if they are known for all.
    pub fn turns(&self) -> Option<&Histogram> {
        (self.turns.total() == self.lengths.total()).then_some(&self.turns)
    }

    pub(crate) fn add(&mut self, other: &Tally) {
        self.moves += other.moves;
        self.drawn += other.drawn;
        let pairs = self.scores.iter_mut().flatten().zip(other.scores.iter().flatten());
        pairs.for_each(|(score, more)| *score = *score + *more);
        add_each(&mut self.forfeited, &other.forfeited);
        self.lengths.add(&other.lengths);
        self.turns.add(&other.turns);
        for (&ending, names) in &other.named {
            names.iter().for_each(|(name, &games)| self.count_name(ending, name, games));
        }
        other.endings.iter().for_each(|(&ending, count)| *self.endings.entry(ending).or_default() += count);
        self.forfeits.extend(other.forfeits.iter().cloned());
        self.forfeits.sort();
        self.forfeits.truncate(FORFEITS_KEPT);
    }

    pub fn games(&self) -> u64 {
        self.endings.values().sum()
    }

    pub fn ended_by(&self, ending: Ending) -> u64 {
        self.endings.get(&ending).copied().unwrap_or(0)
    }

    pub fn finished(&self) -> u64 {
        self.games() - self.ended_by(Ending::Stopped)
    }

    pub fn of_seat(&self, seat: usize) -> Score {
        self.scores.iter().map(|by_seat| by_seat[seat]).sum()
    }

    pub fn of_contender(&self, contender: usize) -> Score {
        self.scores[contender].iter().copied().sum()
    }
}

pub(crate) fn add_each(sums: &mut [u64], more: &[u64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

#[test]
fn draws_narrow_the_interval_but_never_close_it() {
    let width = |wins, draws| {
        let Estimate { low, high, .. } = Score { wins, losses: wins, draws, stopped: 0 }.points();
        high - low
    };
    // With a quarter each of wins and losses, the standard error of 10,000 games is 0.354%.
    assert!((width(2500, 5000) - 2.0 * 1.96 * 0.003_54).abs() < 1e-4);
    assert!(width(50, 0) > width(25, 50) && width(25, 50) > width(0, 100) && width(0, 4) > 0.4);
}
