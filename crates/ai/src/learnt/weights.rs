//! The network, as a search uses it.

use zrf_rules::hints::Method;
use zrf_rules::{Player, Pos, Rules};
use zrf_vm::Machine;

use super::inputs::{Inputs, ONE};
use crate::kinds::PieceKind;
use crate::thought::LEAD_PER_LOGIT;

pub(super) const HIDDEN: usize = 64;

/// One number for each hidden unit.
pub(crate) type Lanes = [f32; HIDDEN];

/// What has been learnt of a game for two.
#[derive(Clone)]
pub struct Weights {
    pub(super) inputs: Inputs,
    /// Whose prospects the network gives.
    pub(crate) first: Player,
    /// By input, and last the hidden units' biases.
    pub(super) rows: Vec<Lanes>,
    /// By output, with its bias.
    pub(super) outputs: Vec<(Lanes, f32)>,
    /// How much the evaluation that is derived from the rules counts.
    pub(super) trust: f32,
    /// The search that did best with them, if they were shown to gain.
    pub method: Option<Method>,
    /// Of self-play, in all runs together.
    pub games: u64,
}

impl Weights {
    /// Weights that change nothing, or why the rules can have none.
    pub fn neutral(rules: &Rules) -> Result<Weights, String> {
        let inputs = Inputs::new(rules);
        let [first, _] = rules.contestants()[..] else {
            return Err(format!(
                "learning needs a game for two players, and this one has {}",
                rules.contestants().len()
            ));
        };
        if inputs.count() >= usize::from(u16::MAX) {
            return Err(format!(
                "its pieces, positions and counters make {} inputs, and the limit is {}",
                inputs.count(),
                u16::MAX - 1
            ));
        }
        let (rows, outputs) =
            (vec![[0.0; HIDDEN]; inputs.count() + 1], vec![([0.0; HIDDEN], 0.0); inputs.outputs]);
        Ok(Weights { inputs, first, rows, outputs, trust: 1.0, method: None, games: 0 })
    }

    pub(crate) fn of_empty_board(&self) -> Lanes {
        self.rows[self.inputs.count()]
    }

    pub(crate) fn change(&self, sums: &mut Lanes, at: Pos, old: PieceKind, new: PieceKind) {
        for (kind, sign) in [(old, -1.0), (new, 1.0)] {
            if let Some(row) = self.inputs.of_piece(kind, at) {
                add(sums, &self.rows[row], sign);
            }
        }
    }

    /// The first player's lead. `derived` is that by the rest of the evaluation, and `sums` are those of the pieces.
    pub(crate) fn lead(&self, machine: &Machine, mut sums: Lanes, derived: i32) -> i32 {
        self.inputs.visit_numbers(machine, |row, value| {
            add(&mut sums, &self.rows[row], f32::from(value) / f32::from(ONE))
        });
        let (weights, bias) =
            &self.outputs[Inputs::output(machine.turn_index(), machine.partial().is_some())];
        (self.trust * derived as f32 + LEAD_PER_LOGIT * (bias + weighted(&sums, weights))) as i32
    }
}

#[inline]
pub(super) fn add(sums: &mut Lanes, row: &Lanes, factor: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * factor);
}

pub(super) fn activation(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0).powi(2)
}

pub(super) fn weighted(sums: &Lanes, weights: &Lanes) -> f32 {
    // Separate totals can be added side by side.
    let mut totals = [0.0; 8];
    for (sums, weights) in sums.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0) {
        (0..8).for_each(|lane| totals[lane] += activation(sums[lane]) * weights[lane]);
    }
    totals.iter().sum()
}
