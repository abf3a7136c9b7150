//! A position as the numbers that hints weigh, from the side of the player to move.

use std::sync::Arc;

use zrf_ai::{Knowledge, Opponent, Settings, Terms};
use zrf_rules::hints::{Aspect, Hints};
use zrf_rules::keywords::Keyword;
use zrf_rules::{Id, PieceType, Player};
use zrf_vm::{Fault, Machine};

use super::Quantity;

/// After the quantities come features that are fitted but not reported: being to move, having the first
/// seat, and the author's own terms.
pub(super) const UNREPORTED: usize = 3;
/// A lead of this much that the evaluation halves is one that it knows to be hard to win with.
const CLEAR_LEAD: i32 = 150;

pub(super) struct Features {
    /// The pieces, then the aspects.
    pub quantities: Vec<Quantity>,
    /// The opponent's present values of those pieces.
    pub values: Vec<(PieceType, i32)>,
    players: Vec<Player>,
    /// With every weight at 100, and for each aspect with that one at 0.
    whole: Arc<Knowledge>,
    without: Vec<Arc<Knowledge>>,
}

impl Features {
    pub fn new(start: &Machine, hints: &Hints) -> Features {
        let study = |weights| Arc::new(Knowledge::study(start, Hints { weights, ..hints.clone() }, None));
        // The pieces' values already say what material is worth.
        let aspects =
            Aspect::WORDS.iter().filter_map(|word| Aspect::parse(word)).filter(|it| *it != Aspect::Material);
        let whole = study(Vec::new());
        let values = whole.piece_values();
        let pieces = values.iter().map(|&(piece, _)| Quantity::Value(piece));
        Features {
            quantities: pieces.chain(aspects.clone().map(Quantity::Weight)).collect(),
            values,
            players: start.rules().contestants(),
            whole,
            without: aspects.map(|aspect| study(vec![(aspect, 0)])).collect(),
        }
    }

    /// For each piece: how many more the player has than the other, on the board and in hand.
    pub fn material(&self, machine: &Machine, player: Player) -> Vec<i32> {
        let rules = machine.rules();
        let sign = |owner| if owner == player { 1 } else { -i32::from(self.players.contains(&owner)) };
        let mut on_board = vec![0; rules.piece_types.len()];
        let pieces = rules.board.positions.ids().filter_map(|at| machine.at(at));
        pieces.for_each(|found| on_board[found.piece.index()] += sign(found.owner));
        let lead = |&(piece, _): &(PieceType, i32)| {
            let held = self.players.iter().map(|&owner| sign(owner) * machine.reserve(owner, piece) as i32);
            held.fold(on_board[piece.index()], i32::saturating_add)
        };
        self.values.iter().map(lead).collect()
    }

    /// `None` where the evaluation is not the sum of its parts.
    pub fn of(&self, machine: &Machine) -> Result<Option<Vec<f32>>, Fault> {
        let judge = |knowledge: &Arc<Knowledge>| {
            Opponent::new(knowledge.clone(), Settings::default()).evaluate(machine)
        };
        let (whole, mover) = (judge(&self.whole)?, machine.turn().actor);
        if sum(whole).abs() > CLEAR_LEAD.max(2 * whole.total.abs()) {
            return Ok(None);
        }
        let mut features: Vec<f32> =
            self.material(machine, mover).into_iter().map(|lead| lead as f32).collect();
        for knowledge in &self.without {
            features.push((sum(whole) - sum(judge(knowledge)?)) as f32 / 100.0);
        }
        let unreported: [f32; UNREPORTED] =
            [1.0, if mover == self.players[0] { 1.0 } else { -1.0 }, whole.hinted as f32 / 100.0];
        features.extend(unreported);
        Ok(Some(features))
    }
}

fn sum(terms: Terms) -> i32 {
    terms.material
        + terms.placement
        + terms.holdings
        + terms.patterns
        + terms.activity
        + terms.space
        + terms.hinted
}
