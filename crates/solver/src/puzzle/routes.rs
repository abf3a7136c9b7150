//! For a goal of getting rid of one type of piece: the ways by which such pieces have been seen to
//! move and to vanish. The goal alone says nothing of how near a piece is to going, and the board's
//! links overlook walls and corners that no piece ever leaves.

use rustc_hash::FxHashSet;
use zrf_rules::graph::steps_from;
use zrf_rules::{Id, PieceType, Pos};
use zrf_vm::Setup;

pub(crate) struct Routes {
    pub piece: PieceType,
    /// By destination, or for vanishing one past the last position.
    origins: Vec<FxHashSet<Pos>>,
    /// By position, as last worked out.
    steps: Vec<u32>,
}

impl Routes {
    pub fn new(piece: PieceType, positions: usize) -> Routes {
        Routes { piece, origins: vec![FxHashSet::default(); positions + 1], steps: vec![0; positions] }
    }

    pub fn observe(&mut self, before: &Setup, after: &Setup) {
        let has = |setup: &Setup, pos: Pos| setup.at(pos).is_some_and(|found| found.piece == self.piece);
        let only_in = |one: &Setup, other: &Setup| -> Vec<Pos> {
            one.pieces().map(|(at, _)| at).filter(|&at| has(one, at) && !has(other, at)).collect()
        };
        let left = only_in(before, after);
        match (&left[..], &only_in(after, before)[..]) {
            ([from], [to]) => _ = self.origins[to.index()].insert(*from),
            (_, []) => self.origins[self.steps.len()].extend(left),
            _ => {}
        }
    }

    /// Works the steps out afresh. A position with no known way out counts as much worse than any other.
    pub fn update(&mut self) {
        let origins = |to: usize| self.origins[to].iter().map(|origin| origin.index());
        let steps: Vec<Option<u32>> = steps_from(self.origins.len(), [self.steps.len()], origins)
            .into_iter()
            .map(|steps| steps.map(u32::from))
            .collect();
        let longest = steps.iter().flatten().max().copied().unwrap_or(0);
        let is_ever_left = |pos: Pos| self.origins.iter().any(|origins| origins.contains(&pos));
        let unknown = |index| if is_ever_left(Pos::new(index)) { longest + 2 } else { 4 * longest + 8 };
        self.steps =
            (0..self.steps.len()).map(|index| steps[index].unwrap_or_else(|| unknown(index))).collect();
    }

    /// The steps that all such pieces are from vanishing.
    pub fn steps_left(&self, setup: &Setup) -> u32 {
        setup
            .pieces()
            .filter(|(_, found)| found.piece == self.piece)
            .map(|(at, _)| self.steps[at.index()])
            .sum()
    }
}
