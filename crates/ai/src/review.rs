//! Judging the moves of a game that has been played.

use std::sync::atomic::AtomicBool;

use zrf_rules::Player;
use zrf_vm::{Fault, Machine, Move, Verdict};

use crate::budget::Budget;
use crate::opponent::Opponent;

/// The throws that stand for all, where the dice follow a move.
const THROWS: usize = 6;
/// Moves of chance in a row that are followed.
const LONGEST_ROLL: usize = 50;

/// What one move gave away.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub best: Move,
    /// The mover's expected score after the move that was played, from 0 for a loss to 1 for a win.
    pub chance: f32,
    /// How much higher that would be after the best move.
    pub loss: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub fn word(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

impl Review {
    pub fn mark(&self) -> Option<Mark> {
        let limits = [(0.3, Mark::Blunder), (0.2, Mark::Mistake), (0.1, Mark::Inaccuracy)];
        limits.into_iter().find(|&(least, _)| self.loss >= least).map(|(_, mark)| mark)
    }
}

impl Opponent {
    /// Judges a legal move that is about to be played, in a game for two. The dice are not judged.
    pub fn review(
        &mut self,
        machine: &Machine,
        played: &Move,
        budget: Budget,
        stop: &AtomicBool,
    ) -> Result<Option<Review>, Fault> {
        if machine.is_up_to_dice() {
            return Ok(None);
        }
        let Some(mut thought) = self.think(machine, budget, stop, &mut |_| ())? else { return Ok(None) };
        let best = thought.line.swap_remove(0);
        if best == *played {
            return Ok(Some(Review { best, chance: thought.judgement.chance(), loss: 0.0 }));
        }
        // Both are searched alike, since scores swing from one depth to the next.
        let mut after = |chosen: &Move| {
            let mut next = machine.clone();
            next.play(chosen)?;
            self.prospects(next, machine.turn().actor, budget, stop)
        };
        let (chance, at_best) = (after(played)?, after(&best)?);
        Ok(Some(Review { best, chance, loss: (at_best - chance).max(0.0) }))
    }

    fn prospects(
        &mut self,
        machine: Machine,
        player: Player,
        budget: Budget,
        stop: &AtomicBool,
    ) -> Result<f32, Fault> {
        let (throws, mut sum) = (if machine.is_up_to_dice() { THROWS } else { 1 }, 0.0);
        let budget = Budget { time: budget.time.map(|time| time / throws as u32), ..budget };
        for throw in 0..throws {
            let mut next = machine.clone();
            for _ in 0..LONGEST_ROLL {
                if !next.is_up_to_dice()
                    || !next.play_random(&mut |count| (2 * throw + 1) * count / (2 * throws))?
                {
                    break;
                }
            }
            sum += match (
                next.outcome()?.map(|outcome| outcome.verdict(player)),
                self.think(&next, budget, stop, &mut |_| ())?,
            ) {
                (Some(Verdict::Win), _) => 1.0,
                (Some(Verdict::Loss), _) => 0.0,
                (None, Some(thought)) if next.turn().actor == player => thought.judgement.chance(),
                (None, Some(thought)) => 1.0 - thought.judgement.chance(),
                _ => 0.5,
            };
        }
        Ok(sum / throws as f32)
    }
}
