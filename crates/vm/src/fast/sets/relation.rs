//! Where some routes lead from each position, as lists and as shifts of the whole board.

use std::sync::OnceLock;

use zrf_rules::{Id, Player, Pos};

use crate::board::{Bits, bit_of, page_of};
use crate::execute::Game;
use crate::ir::{Routes, RoutesId, Sets};

/// Routes that span more distances than this, by the numbering of the positions, are followed one position at a time.
const MOST_SHIFTS: usize = 32;
/// The widest board on which each position has masks of its own.
pub(super) const MASKED_PAGES: usize = 2;

/// The routes that span one distance.
pub(super) struct Shift {
    pub distance: i32,
    /// The pages of the positions from which they start, and of those to which they lead.
    pub starts: Vec<u64>,
    ends: Vec<u64>,
}

/// What the routes from one position of a narrow board reach.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    pub ends: u128,
    /// All that taking one path again and again passes.
    pub ray: u128,
}

pub(super) struct Relation {
    /// By position, where its ends begin.
    firsts: Vec<u32>,
    ends: Vec<Pos>,
    /// `None` if there would be too many.
    pub shifts: Option<Vec<Shift>>,
    pub masks: Vec<Masks>,
    pub is_one_path: bool,
}

/// By routes, then side. Each is made on first use.
pub(super) struct Relations(Vec<OnceLock<Relation>>);

impl Relations {
    pub fn new(game: &Game, sets: &Sets) -> Relations {
        Relations((0..sets.routes.len() * game.rules.players.len()).map(|_| OnceLock::new()).collect())
    }

    #[inline(always)]
    pub fn get(&self, game: &Game, sets: &Sets, routes: RoutesId, side: Player) -> &Relation {
        self.0[routes.0 as usize * game.rules.players.len() + side.index()]
            .get_or_init(|| Relation::new(game, &sets.routes[routes.0 as usize], side))
    }
}

impl Relation {
    #[cold]
    fn new(game: &Game, routes: &Routes, side: Player) -> Relation {
        let (board, mut firsts, mut ends) = (&game.rules.board, vec![0], Vec::new());
        let mut shifts: Vec<Shift> = Vec::new();
        for from in board.positions.ids() {
            for to in routes.ends(board, side, from) {
                ends.push(to);
                let distance = to.index() as i32 - from.index() as i32;
                if shifts.len() <= MOST_SHIFTS && shifts.iter().all(|shift| shift.distance != distance) {
                    shifts.push(Shift { distance, starts: vec![0; game.pages], ends: vec![0; game.pages] });
                }
                if let Some(shift) = shifts.iter_mut().find(|shift| shift.distance == distance) {
                    shift.starts[page_of(from)] |= bit_of(from);
                    shift.ends[page_of(to)] |= bit_of(to);
                }
            }
            firsts.push(ends.len() as u32);
        }
        let is_one_path = matches!(routes, Routes::Paths(paths) if paths.len() == 1);
        let shifts = (shifts.len() <= MOST_SHIFTS).then_some(shifts);
        let mut relation = Relation { firsts, ends, shifts, masks: Vec::new(), is_one_path };
        if game.pages <= MASKED_PAGES {
            relation.masks = board.positions.ids().map(|from| relation.masks_of(from)).collect();
        }
        relation
    }

    fn masks_of(&self, from: Pos) -> Masks {
        let ray = std::iter::successors(Some(from), |&at| self.ends(at).first().copied());
        Masks { ends: u128::of(2, self.ends(from).iter().copied()), ray: u128::of(2, ray.take(128)) }
    }

    #[inline(always)]
    pub fn positions(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline(always)]
    pub fn ends(&self, from: Pos) -> &[Pos] {
        &self.ends[self.firsts[from.index()] as usize..self.firsts[from.index() + 1] as usize]
    }

    /// If all the routes span one distance: that shift, and the most steps that can be taken in a row.
    pub fn line(&self) -> Option<(&Shift, u32)> {
        let [shift] = self.shifts.as_deref()? else { return None };
        let (mut lengths, last) = (vec![0; self.positions()], self.positions() - 1);
        for from in (0..=last).map(|index| if shift.distance < 0 { index } else { last - index }) {
            lengths[from] = self.ends(Pos::new(from)).first().map_or(0, |to| 1 + lengths[to.index()]);
        }
        Some((shift, lengths.into_iter().max()?))
    }

    /// All that the routes lead to from a set, which is taken to be small.
    #[inline(always)]
    pub fn image<B: Bits>(&self, set: &B, pages: usize) -> B {
        if pages <= MASKED_PAGES {
            let ends = set.members().fold(0, |ends, from| ends | self.masks[from.index()].ends);
            return B::from_pages(pages, |page| ends.page(page));
        }
        let Some(shifts) = &self.shifts else {
            return B::of(pages, set.members().flat_map(|from| self.ends(from)).copied());
        };
        shifts.iter().fold(B::none(pages), |all, shift| {
            set.shifted(shift.distance, |page, bits| all.page(page) | bits & page_in(&shift.ends, page))
        })
    }

    /// All from which they lead into a set.
    #[inline(always)]
    pub fn preimage<B: Bits>(&self, set: &B, pages: usize) -> B {
        let Some(shifts) = &self.shifts else {
            let leads_in = |&from: &Pos| self.ends(from).iter().any(|&to| set.contains(to));
            return B::of(pages, (0..self.positions()).map(Pos::new).filter(leads_in));
        };
        shifts.iter().fold(B::none(pages), |all, shift| {
            set.shifted(-shift.distance, |page, bits| all.page(page) | bits & page_in(&shift.starts, page))
        })
    }
}

#[inline(always)]
fn page_in(pages: &[u64], page: usize) -> u64 {
    pages.get(page).copied().unwrap_or(0)
}
