//! One game of self-play, and what it says of its positions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use zrf_ai::{Budget, Judgement, Knowledge, Opponent, Sample, Settings, Weights};
use zrf_rules::hints::Method;
use zrf_vm::{Fault, Machine, victims};

use crate::chance::{Dice, new_seed};
use crate::opening::{play_at_random, points};

/// A game begins with fewer random turns than this, and later one move in so many is random.
const OPENING: usize = 10;
const STRAYING: usize = 25;
/// How much a position's worth is that of the next one, rather than what its own search said.
const LAMBDA: f32 = 0.85;

struct Step {
    /// None for a position in the middle of an exchange, which no search stops in.
    sample: Option<Sample>,
    /// The first player's expected score, by the search. There is none where the dice are to fall.
    chance: Option<f32>,
    /// Whether what followed says anything of it.
    looks_on: bool,
}

pub(super) struct Episode<'a> {
    pub knowledge: Arc<Knowledge>,
    pub weights: &'a Weights,
    pub nodes: u64,
    pub max_moves: u64,
    pub stop: &'a AtomicBool,
}

impl Episode<'_> {
    pub fn play(&self, machine: &mut Machine, dice: Dice) -> Result<Vec<Sample>, Fault> {
        let first = machine.rules().contestants()[0];
        play_at_random(machine, dice(OPENING) as u64, dice)?;
        let settings = Settings {
            method: Some(Method::AlphaBeta),
            seed: new_seed(dice),
            memory: 1 << 20,
            ..Settings::default()
        };
        let (mut opponent, mut steps) = (Opponent::new(self.knowledge.clone(), settings), Vec::new());
        for _ in 0..self.max_moves {
            let thought = opponent.think(machine, Budget::of_nodes(self.nodes), self.stop, &mut |_| ())?;
            let Some(thought) = thought.filter(|_| !self.stop.load(Relaxed)) else { break };
            let (actor, is_chance, strays) =
                (machine.turn().actor, machine.is_up_to_dice(), dice(STRAYING) == 0);
            let takes = victims(thought.line[0].actions())
                .any(|at| machine.at(at).is_some_and(|it| it.owner != actor));
            let is_calm = !takes && !machine.in_check()?;
            let derived = |terms: zrf_ai::Terms| terms.total - terms.learnt;
            let sample = is_calm.then(|| opponent.evaluate_for(machine, first)).transpose()?;
            let sample = sample.map(|terms| self.weights.sample(machine, derived(terms)));
            let own = thought.judgement.chance();
            let chance = (!is_chance).then_some(if actor == first { own } else { 1.0 - own });
            steps.push(Step {
                sample,
                chance,
                looks_on: !strays && matches!(thought.judgement, Judgement::Lead(_)),
            });
            if strays { _ = machine.play_random(dice)? } else { machine.play(&thought.line[0])? }
        }
        let mut later = machine.outcome()?.map(|outcome| points(outcome.verdict(first)) as f32);
        let judge = |step: Step| {
            later = match (step.chance, later) {
                (Some(own), Some(later)) if step.looks_on => Some(own + LAMBDA * (later - own)),
                (own, later) => own.or(later),
            };
            let mut sample = step.sample?;
            sample.target = later?;
            Some(sample)
        };
        Ok(steps.into_iter().rev().filter_map(judge).collect())
    }
}
