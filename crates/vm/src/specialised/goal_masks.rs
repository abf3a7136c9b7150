//! The commonest goals, in forms that are tested in a few instructions.

use zrf_rules::code::{Comparison, Condition, FormulaBody, Number};
use zrf_rules::goal::{Goal, Occupant, Whose, trace_pattern};
use zrf_rules::{Id, PieceType, Player, Pos, Rules};

use super::goal_watch::{Claim, Met};
use crate::shape::Shape;
use crate::state::State;

/// Testing so many sets takes no longer than a wrong guess at their number.
const EVEN_SETS: usize = 16;

/// Something that must hold for a goal to be met.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gate {
    Open,
    Clock(Comparison, i32),
    Passes(Comparison, i32),
    Capture,
    /// At most so many are on the board.
    Few {
        count: u32,
        piece: Option<PieceType>,
        are_own: bool,
    },
}

impl Gate {
    pub fn of(rules: &Rules, goal: &Goal) -> Gate {
        match *goal {
            Goal::All(ref parts) => parts
                .iter()
                .map(|part| Gate::of(rules, part))
                .find(|gate| *gate != Gate::Open)
                .unwrap_or(Gate::Open),
            Goal::PiecesRemaining(count, piece) => Gate::Few { count, piece, are_own: true },
            Goal::TotalPieceCount(count, piece) => Gate::Few { count, piece, are_own: false },
            Goal::Captured(_) | Goal::Checkmated(_) => Gate::Capture,
            Goal::Formula(formula) => match &rules.formulas[formula.index()].body {
                FormulaBody::Condition(Condition::Compare(comparison, numbers)) => match **numbers {
                    [Number::Clock, Number::Constant(limit)] => Gate::Clock(*comparison, limit),
                    [Number::Passes, Number::Constant(limit)] => Gate::Passes(*comparison, limit),
                    _ => Gate::Open,
                },
                _ => Gate::Open,
            },
            _ => Gate::Open,
        }
    }

    #[inline(always)]
    pub fn is_open<S: Shape>(self, state: &State, player: Player) -> bool {
        match self {
            Gate::Open => true,
            Gate::Clock(comparison, limit) => comparison.holds(state.header.clock.into(), limit),
            Gate::Passes(comparison, limit) => comparison.holds(state.header.passes.into(), limit),
            Gate::Capture => !state.captured_this_turn().is_empty(),
            Gate::Few { count, piece, are_own } => {
                state.count::<S>(are_own.then_some(player), piece) <= count
            }
        }
    }
}

/// Goals that are met when a player's pieces of one type fill one of some sets of positions: rows, or
/// the single positions of a zone. They serve boards of one or two pages.
#[derive(Default)]
pub(super) struct Formations(Vec<Formation>);

struct Formation {
    claim: Claim,
    piece: PieceType,
    /// By position, the sets that hold it. Some are repeated, so that the processor can guess their number.
    sets: Vec<Vec<[u64; 2]>>,
}

impl Formations {
    /// If the goal is of this kind, returns the size of its sets.
    pub fn add(&mut self, rules: &Rules, goal: &Goal, claim: Claim) -> Option<usize> {
        let positions = rules.board.positions.len();
        let (wanted, sets) = (positions <= 128).then(|| sets_of(rules, goal, claim.1))??;
        if wanted.negated || wanted.whose != Whose::Own {
            return None;
        }
        let known = self.0.iter().position(|known| (known.claim, known.piece) == (claim, wanted.piece));
        let index = known.unwrap_or_else(|| {
            self.0.push(Formation { claim, piece: wanted.piece, sets: vec![Vec::new(); positions] });
            self.0.len() - 1
        });
        for set in &sets {
            let bits = set.iter().fold(0_u128, |bits, at| bits | 1 << at.index());
            set.iter().for_each(|at| self.0[index].sets[at.index()].push([bits as u64, (bits >> 64) as u64]));
        }
        Some(sets.iter().map(Vec::len).sum())
    }

    pub fn even_out(&mut self) {
        for Formation { sets, .. } in &mut self.0 {
            let most = sets.iter().map(Vec::len).max().unwrap_or(0).min(EVEN_SETS);
            for sets in sets.iter_mut().filter(|sets| (1..most).contains(&sets.len())) {
                sets.resize(most, sets[0]);
            }
        }
    }

    /// Notes those that this turn has completed.
    #[inline(always)]
    pub fn find<S: Shape>(&self, state: &State, met: &mut Met) {
        for &(pos, _) in if self.0.is_empty() { &[] } else { state.touched_this_turn() } {
            for formation in &self.0 {
                if formation.is_filled_at::<S>(state, pos) {
                    met.add(formation.claim);
                }
            }
        }
    }

    pub fn are_unmet<S: Shape>(&self, state: &State) -> bool {
        let is_met = |formation: &Formation| {
            (0..formation.sets.len()).any(|at| formation.is_filled_at::<S>(state, Pos::new(at)))
        };
        !self.0.iter().any(is_met)
    }
}

impl Formation {
    #[inline(always)]
    fn is_filled_at<S: Shape>(&self, state: &State, pos: Pos) -> bool {
        let (cell, owner) = (state.cell(pos), self.claim.1);
        cell.belongs_to(owner) && cell.is(self.piece) && {
            let lacking = |page| !state.pieces::<S>(owner, self.piece, page);
            let (low, high) = (lacking(0), if state.pages::<S>() > 1 { lacking(1) } else { 0 });
            self.sets[pos.index()]
                .iter()
                .fold(false, |is_filled, set| is_filled | (set[0] & low | set[1] & high == 0))
        }
    }
}

/// The one occupant that a goal asks for, and the sets of positions that it may fill.
fn sets_of(rules: &Rules, goal: &Goal, player: Player) -> Option<(Occupant, Vec<Vec<Pos>>)> {
    let board = &rules.board;
    match goal {
        Goal::AbsoluteConfig(occupants, areas) => {
            let ([wanted], areas) = (
                <[Occupant; 1]>::try_from(&occupants[..]).ok()?,
                areas.iter().map(|area| area.positions(board, player)),
            );
            match areas.collect::<Vec<_>>()[..] {
                [] => None,
                [zone] => Some((wanted, zone.iter().map(|&at| vec![at]).collect())),
                ref places => {
                    places.iter().all(|place| place.len() == 1).then(|| (wanted, vec![places.concat()]))
                }
            }
        }
        Goal::RelativeConfig(pattern) => {
            let (mut wanted, mut is_uniform, mut sets) = (None, true, Vec::new());
            for start in board.positions.ids() {
                let mut set = Vec::new();
                let note = |at, occupant| {
                    is_uniform &= *wanted.get_or_insert(occupant) == occupant;
                    set.push(at);
                    true
                };
                if trace_pattern(board, pattern, player, start, note) {
                    sets.push(set);
                }
            }
            Some((wanted?, sets)).filter(|_| is_uniform)
        }
        _ => None,
    }
}
