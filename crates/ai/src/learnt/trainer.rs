//! Fits the network to what searches and results have said of positions, by Adam on their cross-entropy.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use zrf_rules::Rules;
use zrf_vm::Machine;

use super::inputs::{Input, Inputs, ONE};
use super::symmetry::Symmetry;
use super::weights::{HIDDEN, Lanes, Weights, activation, add, weighted};
use crate::random::Generator;
use crate::thought::LEAD_PER_LOGIT;

const BATCH: usize = 256;
/// How often a position is learnt from, on average.
const USES: usize = 8;
/// The inputs of the positions that are kept, which are the latest.
const MEMORY: usize = 24_000_000;
/// At the start of a run, and at its end.
const RATES: (f32, f32) = (0.0025, 0.0001);
/// The share of the rate by which a weight shrinks at each step, which keeps rare inputs from learning noise.
const DECAY: f32 = 0.02;
/// A shared row is added once for each piece, so it counts for less.
const SHARED_INPUT: f32 = 0.25;
const LARGEST_WEIGHT: f32 = 12.0;

/// A position, and what it is worth to the first player.
pub struct Sample {
    inputs: Box<[Input]>,
    turn: usize,
    in_chain: bool,
    /// By the rest of the evaluation, in logits.
    derived: f32,
    /// From 0 for a loss to 1 for a win.
    pub target: f32,
}

impl Weights {
    /// `derived` is the first player's lead by the evaluation without these weights.
    pub fn sample(&self, machine: &Machine, derived: i32) -> Sample {
        Sample {
            inputs: self.inputs.of(machine),
            turn: machine.turn_index(),
            in_chain: machine.partial().is_some(),
            derived: (derived as f32 / LEAD_PER_LOGIT).clamp(-12.0, 12.0),
            target: 0.5,
        }
    }
}

/// Weights with the state of Adam.
#[derive(Clone)]
struct Row {
    weights: Lanes,
    gradient: Lanes,
    momentum: Lanes,
    variance: Lanes,
    steps: i32,
    is_touched: bool,
}

impl Row {
    fn new(weights: Lanes) -> Row {
        let zero = [0.0; HIDDEN];
        Row { weights, gradient: zero, momentum: zero, variance: zero, steps: 0, is_touched: false }
    }

    fn blame(&mut self, gradient: &Lanes, factor: f32) {
        add(&mut self.gradient, gradient, factor);
        self.is_touched = true;
    }

    fn step(&mut self, rate: f32, decay: f32) {
        self.steps = self.steps.saturating_add(1);
        let rate = rate * (1.0 - 0.995_f32.powi(self.steps)).sqrt() / (1.0 - 0.9_f32.powi(self.steps));
        for lane in 0..HIDDEN {
            // The small terms keep the averages out of the slow range of denormal numbers.
            let gradient = std::mem::take(&mut self.gradient[lane]) + 1e-12;
            self.momentum[lane] = 0.9 * self.momentum[lane] + 0.1 * gradient;
            self.variance[lane] = 0.995 * self.variance[lane] + 0.005 * gradient * gradient;
            let change =
                self.momentum[lane] / (self.variance[lane].sqrt() + 1e-2) + decay * self.weights[lane];
            self.weights[lane] = (self.weights[lane] - rate * change).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
        }
        self.is_touched = false;
    }
}

pub struct Trainer {
    rules: Arc<Rules>,
    start: Weights,
    /// As in [`Weights`].
    rows: Vec<Row>,
    /// By kind: what all its positions have in common, which is learnt far sooner.
    shared: Vec<Row>,
    outputs: Vec<Row>,
    /// The outputs' biases, and last the trust.
    scalars: Row,
    /// Each with the images of the inputs.
    symmetries: Vec<(Symmetry, Vec<u16>)>,
    samples: VecDeque<Sample>,
    held: usize,
    due: usize,
    generator: Generator,
}

impl Trainer {
    /// Goes on from some weights, for the game that a machine begins.
    pub fn new(machine: &Machine, mut start: Weights, seed: u64) -> Trainer {
        let (rules, mut generator) = (machine.program().rules().clone(), Generator::seed_from_u64(seed));
        if start.games == 0 {
            start.rows.iter_mut().flatten().for_each(|weight| *weight = generator.random_range(-0.05..0.05));
            start.rows[start.inputs.count()] = [0.4; HIDDEN];
        }
        let mut scalars = [start.trust; HIDDEN];
        scalars.iter_mut().zip(&start.outputs).for_each(|(scalar, (_, bias))| *scalar = *bias);
        let with_images = |symmetry: Symmetry| {
            let images = symmetry.of_inputs(&rules, &start.inputs);
            (symmetry, images)
        };
        Trainer {
            symmetries: Symmetry::all(machine, &mut generator).into_iter().map(with_images).collect(),
            rows: start.rows.iter().copied().map(Row::new).collect(),
            shared: vec![Row::new([0.0; HIDDEN]); start.inputs.pieces / start.inputs.positions.max(1)],
            outputs: start.outputs.iter().map(|(weights, _)| Row::new(*weights)).collect(),
            scalars: Row::new(scalars),
            samples: VecDeque::new(),
            held: 0,
            due: 0,
            rules,
            start,
            generator,
        }
    }

    /// Learns from one more game. `progress` runs from 0 to 1 in the course of a run.
    pub fn learn(&mut self, game: Vec<Sample>, progress: f32) {
        self.start.games += 1;
        self.due += USES * game.len();
        self.held += game.iter().map(|sample| sample.inputs.len() + 16).sum::<usize>();
        self.samples.extend(game);
        while self.held > MEMORY
            && let Some(oldest) = self.samples.pop_front()
        {
            self.held -= oldest.inputs.len() + 16;
        }
        let rate = RATES.1 + (RATES.0 - RATES.1) * (1.0 - progress.min(1.0));
        while self.due >= BATCH {
            self.due -= BATCH;
            (0..BATCH).for_each(|_| self.weigh_one());
            let rows = self.rows.iter_mut().chain(&mut self.outputs).chain(&mut self.shared);
            rows.filter(|row| row.is_touched).for_each(|row| row.step(rate, DECAY));
            self.scalars.step(rate, 0.0);
            self.scalars.weights[HIDDEN - 1] = self.scalars.weights[HIDDEN - 1].max(0.0);
        }
    }

    /// Adds the gradient of one image of one position. Later positions were judged better, and come up more often.
    fn weigh_one(&mut self) {
        let Trainer { rows, shared, outputs, scalars, samples, symmetries, generator, start, rules, .. } =
            self;
        let age = generator.random_range(0..samples.len()).min(generator.random_range(0..samples.len()));
        let sample = &samples[samples.len() - 1 - age];
        let (symmetry, images) = &symmetries[generator.random_range(0..symmetries.len())];
        let Some(turn) = symmetry.turn(rules, sample.turn) else { return };
        let (derived, target) = if symmetry.exchanged.is_some() {
            (-sample.derived, 1.0 - sample.target)
        } else {
            (sample.derived, sample.target)
        };
        let inputs = || {
            sample.inputs.iter().map(|&(row, value)| {
                (usize::from(images[usize::from(row)]), f32::from(value) / f32::from(ONE))
            })
        };
        let (bias, output) = (start.inputs.count(), Inputs::output(turn, sample.in_chain));

        let (mut sums, mut counts) = (rows[bias].weights, vec![0.0; shared.len()]);
        for (row, value) in inputs() {
            add(&mut sums, &rows[row].weights, value);
            counts.get_mut(row / start.inputs.positions).into_iter().for_each(|count| *count += SHARED_INPUT);
        }
        let present = || counts.iter().copied().enumerate().filter(|&(_, count)| count > 0.0);
        present().for_each(|(kind, count)| add(&mut sums, &shared[kind].weights, count));
        let logit = scalars.weights[HIDDEN - 1] * derived
            + scalars.weights[output]
            + weighted(&sums, &outputs[output].weights);
        let error = 1.0 / (1.0 + (-logit).exp()) - target;

        let slope = |sum: f32| if (0.0..1.0).contains(&sum) { 2.0 * sum } else { 0.0 };
        let blame: Lanes =
            std::array::from_fn(|lane| error * outputs[output].weights[lane] * slope(sums[lane]));
        outputs[output].blame(&sums.map(activation), error);
        scalars.gradient[output] += error;
        scalars.gradient[HIDDEN - 1] += error * derived;
        inputs().chain([(bias, 1.0)]).for_each(|(row, value)| rows[row].blame(&blame, value));
        present().for_each(|(kind, count)| shared[kind].blame(&blame, count));
    }

    pub fn weights(&self) -> Weights {
        let mut rows: Vec<Lanes> = self.rows.iter().map(|row| row.weights).collect();
        for (rows, shared) in rows.chunks_mut(self.start.inputs.positions).zip(&self.shared) {
            rows.iter_mut().for_each(|row| add(row, &shared.weights, SHARED_INPUT));
        }
        Weights {
            rows,
            outputs: self
                .outputs
                .iter()
                .zip(self.scalars.weights)
                .map(|(row, bias)| (row.weights, bias))
                .collect(),
            trust: self.scalars.weights[HIDDEN - 1],
            inputs: self.start.inputs.clone(),
            ..self.start
        }
    }
}
