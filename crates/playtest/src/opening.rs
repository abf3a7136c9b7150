//! Random first moves, so that players who think do not play one game over and over.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use zrf_ai::{Budget, Knowledge, Opponent, Settings};
use zrf_vm::{Fault, Machine, Move, Verdict};

use crate::chance::Dice;
use crate::statistics::score_of_elo;

/// Openings that are drawn before they are halved in length. In the end the least bad is taken.
const TRIES: usize = 8;
const GLANCE: u64 = 3_000;
/// By how much an opening may change the expected score.
const TOLERANCE: f64 = 0.12;
/// Dice could roll for ever.
const LONGEST: usize = 10_000;

/// Draws openings that leave the chances about as they were, and so do not decide the game themselves.
pub(crate) struct Openings<'a> {
    knowledge: Arc<Knowledge>,
    start: Machine,
    length: u64,
    /// For judging one opening.
    budget: Budget,
    stop: &'a AtomicBool,
    prospects: f64,
}

impl<'a> Openings<'a> {
    /// `length` counts the turns of all but dice. Judging an opening takes no longer than a player's `time` for a move.
    pub fn new(
        start: &Machine,
        length: u64,
        time: Option<Duration>,
        stop: &'a AtomicBool,
    ) -> Result<Openings<'a>, Fault> {
        let knowledge = Arc::new(Knowledge::study(start, start.rules().hints.clone(), time));
        let budget = Budget { time, ..Budget::of_nodes(GLANCE) };
        let openings = Openings { knowledge, start: start.clone(), length, budget, stop, prospects: 0.5 };
        Ok(Openings { prospects: openings.prospects_of(&mut start.clone())?, ..openings })
    }

    pub fn draw(&self, dice: Dice) -> Result<Vec<Move>, Fault> {
        let mut best = (f64::INFINITY, Vec::new());
        // In a small game, few long openings leave anything to play for.
        let lengths = std::iter::successors(Some(self.length), |&length| (length > 1).then_some(length / 2));
        for length in lengths.flat_map(|length| [length; TRIES]).take_while(|_| !self.stop.load(Relaxed)) {
            let mut machine = self.start.clone();
            let moves = play_at_random(&mut machine, length, dice)?;
            if machine.outcome()?.is_some() {
                continue;
            }
            let change = (self.prospects_of(&mut machine)? - self.prospects).abs();
            if change < best.0 {
                best = (change, moves);
            }
            if change <= TOLERANCE {
                break;
            }
        }
        Ok(best.1)
    }

    /// The first seat's expected score, at a glance.
    fn prospects_of(&self, machine: &mut Machine) -> Result<f64, Fault> {
        let Some(&first) = machine.rules().contestants().first() else { return Ok(0.5) };
        if let Some(outcome) = machine.outcome()? {
            return Ok(points(outcome.verdict(first)));
        }
        let mut judge = Opponent::new(self.knowledge.clone(), Settings::default());
        let thought = judge.think(machine, self.budget, self.stop, &mut |_| ())?;
        let own = score_of_elo(thought.map_or(0, |thought| thought.judgement.score()).into());
        Ok(if machine.turn().actor == first { own } else { 1.0 - own })
    }
}

pub(crate) fn play_at_random(machine: &mut Machine, turns: u64, dice: Dice) -> Result<Vec<Move>, Fault> {
    let (mut moves, mut played) = (Vec::new(), 0);
    while played < turns
        && moves.len() < LONGEST
        && let Some(chosen) = machine.random_move(dice)?
    {
        let is_roll = machine.is_up_to_dice();
        machine.play(&chosen)?;
        played += u64::from(!is_roll && machine.partial().is_none());
        moves.push(chosen);
    }
    Ok(moves)
}

pub(crate) fn points(verdict: Verdict) -> f64 {
    match verdict {
        Verdict::Win => 1.0,
        Verdict::Draw => 0.5,
        Verdict::Loss => 0.0,
    }
}
