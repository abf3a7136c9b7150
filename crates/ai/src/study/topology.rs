//! The shape of the board, as its links give it.

use std::collections::BTreeMap;

use zrf_rules::Board;
use zrf_rules::graph::steps_from;
use zrf_rules::{Id, Player, Pos, Rules};
use zrf_vm::Bits;
use zrf_vm::Setup;

/// Boards past this many positions are mapped from a sample of them.
const LANDMARKS: usize = 128;

pub(crate) struct Topology {
    /// By position: 0 at the most remote, and 1 at the most central.
    pub centrality: Vec<f32>,
}

impl Topology {
    pub fn new(rules: &Rules) -> Topology {
        let positions = rules.board.positions.len();
        let landmarks = rules.board.positions.ids().step_by(positions.div_ceil(LANDMARKS).max(1));
        let steps: Vec<_> = landmarks.map(|at| Topology::steps_from(rules, [at])).collect();
        let remoteness = |at: usize| {
            let known: Vec<f32> = steps.iter().filter_map(|from| from[at]).map(f32::from).collect();
            // A position that few links lead to is not part of the playing area.
            (4 * known.len() > steps.len()).then(|| -known.iter().sum::<f32>() / known.len() as f32)
        };
        Topology { centrality: stretched((0..positions).map(remoteness).collect()) }
    }

    pub fn steps_from(rules: &Rules, starts: impl IntoIterator<Item = Pos>) -> Vec<Option<u16>> {
        let board = &rules.board;
        let next = |at| board.neighbours(Pos::new(at)).filter(|&to| !board.is_dummy(to)).map(Id::index);
        steps_from(board.positions.len(), starts.into_iter().map(Id::index), next)
    }

    /// By position: 0 deepest among the player's starting pieces, and 1 among the others'.
    pub fn advancement(rules: &Rules, start: &Setup, player: Player) -> Vec<f32> {
        let distances = |wanted: &dyn Fn(Player) -> bool| {
            let homes: Vec<Pos> =
                start.pieces().filter(|(_, found)| wanted(found.owner)).map(|(at, _)| at).collect();
            let sample = homes.iter().step_by(homes.len().div_ceil(32).max(1));
            sample.map(|&home| Topology::steps_from(rules, [home])).collect::<Vec<_>>()
        };
        let mean = |maps: &[Vec<Option<u16>>], at: usize| {
            let known: Vec<f32> = maps.iter().filter_map(|steps| steps[at]).map(f32::from).collect();
            (known.len() > 1).then(|| known.iter().sum::<f32>() / known.len() as f32)
        };
        let (own, others) = (distances(&|owner| owner == player), distances(&|owner| owner != player));
        stretched((0..start.board.len()).map(|at| Some(mean(&own, at)? - mean(&others, at)?)).collect())
    }
}

/// Scales values to run from 0 to 1. Those unknown become 0.
fn stretched(values: Vec<Option<f32>>) -> Vec<f32> {
    let known = || values.iter().flatten().copied();
    let (least, most) = (known().fold(f32::MAX, f32::min), known().fold(f32::MIN, f32::max));
    values.iter().map(|value| value.map_or(0.0, |value| (value - least) / (most - least).max(1.0))).collect()
}

/// The links as shifts of sets: each distance, with the positions from which a link leads that far.
pub(crate) fn shifts<B: Bits>(board: &Board) -> Vec<(i32, B)> {
    let mut shifts = BTreeMap::new();
    for from in board.positions.ids() {
        for to in board.neighbours(from).filter(|&to| to != from) {
            let origins = shifts.entry(to.index() as i32 - from.index() as i32);
            origins.or_insert_with(|| B::none(board.positions.len().div_ceil(64))).insert(from);
        }
    }
    shifts.into_iter().collect()
}
