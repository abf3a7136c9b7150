//! Games from uneven starts, and the quiet positions in them.

use std::sync::Arc;

use zrf_ai::{Budget, Judgement, Knowledge, Opponent, Settings};
use zrf_rules::{Id, Player};
use zrf_vm::{Fault, Machine};

use super::Tuning;
use super::features::Features;
use super::regression::Sample;
use crate::chance::{Dice, new_seed};
use crate::opening::{play_at_random, points};
use crate::{Harness, dice};

/// One piece in so many is taken off the board, if that leaves neither side too far ahead.
const REMOVED: usize = 5;
const LARGEST_LEAD: i32 = 250;
const TRIES: usize = 50;
const OPENING: u64 = 4;
/// Neighbouring positions say the same, so only one in so many is kept.
const STRIDE: usize = 3;

pub(super) struct SelfPlay<'a> {
    pub tuning: &'a Tuning,
    pub start: &'a Machine,
    pub knowledge: Arc<Knowledge>,
    pub features: &'a Features,
    pub harness: Harness<'a>,
}

impl SelfPlay<'_> {
    /// `None` if it was interrupted. A game that reaches the cap counts as drawn.
    pub fn play(&self, number: u64) -> Result<Option<Vec<Sample>>, Fault> {
        let mut dice = dice(self.tuning.seed, number);
        let mut machine = self.uneven_start(&mut dice)?;
        play_at_random(&mut machine, OPENING, &mut dice)?;
        let settings = Settings { seed: new_seed(&mut dice), ..Settings::default() };
        let (mut opponent, budget) =
            (Opponent::new(self.knowledge.clone(), settings), Budget::of_nodes(self.tuning.nodes));
        let (first, mut seen) = (self.start.rules().contestants()[0], Vec::<(Player, Vec<f32>)>::new());
        let (mut material, mut was_calm, mut quiet) = (self.features.material(&machine, first), false, 0);
        for _ in 0..self.tuning.max_moves {
            let Some(thought) = opponent.think(&machine, budget, self.harness.stop, &mut |_| ())? else {
                break;
            };
            if self.harness.is_stopped() {
                return Ok(None);
            }
            let is_open = matches!(thought.judgement, Judgement::Lead(_) | Judgement::Chance(_));
            let is_plain =
                is_open && !machine.is_up_to_dice() && machine.partial().is_none() && !machine.in_check()?;
            machine.play(&thought.line[0])?;
            // In the middle of an exchange, the count of pieces says little.
            let before = std::mem::replace(&mut material, self.features.material(&machine, first));
            let is_calm = before == material;
            if is_plain && is_calm && was_calm {
                quiet += 1;
                if quiet % STRIDE == 1 {
                    machine.undo();
                    seen.extend(self.features.of(&machine)?.map(|features| (machine.turn().actor, features)));
                    machine.play(&thought.line[0])?;
                }
            }
            was_calm = is_calm;
        }
        let outcome = machine.outcome()?;
        let score = |player| outcome.map_or(0.5, |outcome| points(outcome.verdict(player)) as f32);
        Ok(Some(seen.into_iter().map(|(mover, features)| Sample { features, score: score(mover) }).collect()))
    }

    /// Even starts would seldom show a piece against several lesser ones.
    fn uneven_start(&self, dice: Dice) -> Result<Machine, Fault> {
        let (values, first) = (&self.features.values, self.start.rules().contestants()[0]);
        let lead = |machine: &Machine| -> i64 {
            let leads = self.features.material(machine, first).into_iter().zip(values);
            leads.map(|(lead, (_, value))| i64::from(lead) * i64::from(*value)).sum()
        };
        for _ in 0..TRIES {
            let mut setup = self.start.setup();
            for (at, found) in self.start.setup().pieces() {
                if values.iter().any(|(piece, _)| *piece == found.piece) && dice(REMOVED) == 0 {
                    setup.board[at.index()] = None;
                }
            }
            let mut machine = Machine::from_setup(self.start.program().clone(), &setup);
            let is_close = (lead(&machine) - lead(self.start)).abs() <= LARGEST_LEAD.into();
            if is_close && !machine.was_left_in_check()? && machine.outcome()?.is_none() {
                return Ok(machine);
            }
        }
        Ok(self.start.clone())
    }
}
