//! Random first moves, so that players who think do not play one game over and over.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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
pub(crate) struct Openings {
    knowledge: Arc<Knowledge>,
    start: Machine,
    length: u64,
    prospects: f64,
}

impl Openings {
    /// `length` counts the turns of all but dice.
    pub fn new(start: &Machine, length: u64) -> Result<Openings, Fault> {
        let knowledge = Arc::new(Knowledge::study(start, start.rules().hints.clone(), None));
        let prospects = prospects(&knowledge, &mut start.clone())?;
        Ok(Openings { knowledge, start: start.clone(), length, prospects })
    }

    pub fn draw(&self, dice: Dice) -> Result<Vec<Move>, Fault> {
        let mut best = (f64::INFINITY, Vec::new());
        // In a small game, few long openings leave anything to play for.
        let lengths = std::iter::successors(Some(self.length), |&length| (length > 1).then_some(length / 2));
        for length in lengths.flat_map(|length| [length; TRIES]) {
            let mut machine = self.start.clone();
            let moves = play_at_random(&mut machine, length, dice)?;
            if machine.outcome()?.is_some() {
                continue;
            }
            let change = (prospects(&self.knowledge, &mut machine)? - self.prospects).abs();
            if change < best.0 {
                best = (change, moves);
            }
            if change <= TOLERANCE {
                break;
            }
        }
        Ok(best.1)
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

/// The first seat's expected score, at a glance.
fn prospects(knowledge: &Arc<Knowledge>, machine: &mut Machine) -> Result<f64, Fault> {
    let Some(&first) = machine.rules().contestants().first() else { return Ok(0.5) };
    if let Some(outcome) = machine.outcome()? {
        return Ok(points(outcome.verdict(first)));
    }
    let mut judge = Opponent::new(knowledge.clone(), Settings::default());
    let thought = judge.think(machine, Budget::of_nodes(GLANCE), &AtomicBool::new(false), &mut |_| ())?;
    let own = score_of_elo(thought.map_or(0, |thought| thought.judgement.score()).into());
    Ok(if machine.turn().actor == first { own } else { 1.0 - own })
}

pub(crate) fn points(verdict: Verdict) -> f64 {
    match verdict {
        Verdict::Win => 1.0,
        Verdict::Draw => 0.5,
        Verdict::Loss => 0.0,
    }
}
