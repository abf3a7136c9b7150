//! Dead ends that are learnt. A *corral* is ground that loads shut the walker out of. If they cannot be pushed aside or settled even
//! with all other loads gone, the puzzle is lost. A small search finds that out, and its answer is kept for that fence.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};

use super::model::{Cell, Kind, Model};
use super::survey::{OWN, Survey};

/// A fence that is longer, or that takes more positions to judge, is taken to be harmless.
const LONGEST_FENCE: usize = 10;
const MOST_POSITIONS: usize = 200;

#[derive(Default)]
pub(super) struct DeadEnds {
    /// By a fence, and the sides from which the walker can touch it: whether it is a dead end.
    known: FxHashMap<u64, bool>,
    survey: Survey,
    fence: Vec<Cell>,
}

impl DeadEnds {
    pub fn bytes(&self) -> usize {
        32 * self.known.len()
    }

    /// Whether a corral beside the load that has just been pushed is a dead end. `survey` has all the regions of the board.
    pub fn is_beside(
        &mut self,
        (model, board, survey): (&Model, &[Kind], &Survey),
        [walker, pushed]: [Cell; 2],
        is_dead: impl Fn(Kind, Cell) -> bool + Copy,
    ) -> bool {
        let regions = &survey.regions;
        for corral in model.around(pushed).map(|cell| regions[cell]).filter(|&region| region > OWN) {
            let borders = |load: Cell| model.around(load).any(|cell| regions[cell] == corral);
            let holds = |&load: &Cell| {
                borders(load) || model.around(load).any(|next| model.is_load(board[next]) && borders(next))
            };
            self.fence.clear();
            self.fence.extend(survey.loads.iter().copied().filter(holds));
            if self.fence.len() > LONGEST_FENCE
                || !self.fence.iter().any(|&load| model.is_unsettled(board, load))
            {
                continue;
            }
            let mut hasher = FxHasher::default();
            for &load in &self.fence {
                (load, board[load]).hash(&mut hasher);
                model.around(load).for_each(|cell| {
                    hasher.write_u8(u8::from(regions[cell] == OWN) + 2 * u8::from(regions[cell] == corral))
                });
            }
            let DeadEnds { known, survey: inner, fence } = self;
            let judge = || {
                let mut bare = board.to_vec();
                for &load in survey.loads.iter().filter(|load| !fence.contains(load)) {
                    bare[load] = model.ground_under(board[load]);
                }
                let inside: Vec<Cell> = (0..board.len()).filter(|&cell| regions[cell] == corral).collect();
                !can_open(model, inner, (bare, walker), [fence, &inside], is_dead)
            };
            if *known.entry(hasher.finish()).or_insert_with(judge) {
                return true;
            }
        }
        false
    }
}

/// Whether the walker may get inside, or be left with no load to settle. A load that leaves the corral and its fence vanishes.
fn can_open(
    model: &Model,
    survey: &mut Survey,
    start: (Vec<Kind>, Cell),
    [fence, inside]: [&[Cell]; 2],
    is_dead: impl Fn(Kind, Cell) -> bool + Copy,
) -> bool {
    let (mut open, mut seen) = (vec![start], FxHashSet::default());
    while let Some((board, walker)) = open.pop() {
        let region = survey.walk(model, &board, walker);
        if !seen.insert(FxBuildHasher.hash_one((region, &survey.loads)))
            || survey.is_frozen(model, &board, is_dead)
        {
            continue;
        }
        if seen.len() > MOST_POSITIONS
            || inside.iter().any(|&cell| survey.regions[cell] == OWN)
            || !survey.loads.iter().any(|&load| model.is_unsettled(&board, load))
        {
            return true;
        }
        for (load, way) in survey.reachable_pushes(model, &board, is_dead) {
            let (mut next, to) = (board.clone(), model.ahead(load, way));
            let [left, moved] = model.push(&board, load, way).expect("it was listed");
            next[load] = left;
            if fence.contains(&to) || inside.contains(&to) {
                next[to] = moved;
            }
            open.push((next, load));
        }
    }
    false
}
