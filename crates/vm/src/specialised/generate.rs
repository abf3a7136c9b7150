//! Finds moves in the tables. Step 5: when only their number is wanted, most are never built.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use zrf_rules::{Id, Player};

use super::graph::Evaluator;
use super::residual::{Refusals, Residual};
use super::safety::Safety;
use super::tables::{Contents, Coverage, EMPTY, ENEMY, FRIEND, Group, Nature, Tables};
use crate::fault::Result;
use crate::flow::Found;
use crate::moves::{Handle, MoveList};
use crate::plain::{Context, Mover, Source};
use crate::runner::{Request, Runner};
use crate::sets::{bit_of, members, rank};
use crate::shape::{General, Shape};
use crate::state::State;

/// The board as one side sees it. On a narrow board, every set that a group can ask for is ready.
struct View {
    side: Player,
    occupied: [u64; 2],
    holding: [[u64; 8]; 2],
}

#[inline(always)]
fn holding<S: Shape>(state: &State, side: Player, page: usize, contents: Contents) -> u64 {
    let (occupied, friends) = (state.occupied::<S>(page), state.owned::<S>(side, page));
    let only_if = |wanted: Contents, set: u64| if contents & wanted != 0 { set } else { 0 };
    only_if(EMPTY, !occupied) | only_if(FRIEND, friends) | only_if(ENEMY, occupied & !friends)
}

impl View {
    #[inline(always)]
    fn new<S: Shape>(state: &State, side: Player) -> View {
        let mut view = View { side, occupied: [0; 2], holding: [[0; 8]; 2] };
        for page in 0..S::PAGES {
            view.occupied[page] = state.occupied::<S>(page);
            for contents in 0..8 {
                view.holding[page][contents] = holding::<S>(state, side, page, contents as Contents);
            }
        }
        view
    }
}

/// One request being answered.
struct Search<'a> {
    tables: &'a Tables,
    request: &'a Request,
    safety: &'a Safety,
    view: View,
    found: Found,
}

impl<'a, S: Shape> Runner<'a, S> {
    /// Whether no move of the side can equal one of its templates, as was proved at load.
    #[inline(always)]
    pub fn templates_are_distinct(&self, side: Player) -> bool {
        let Some(tables) = &self.program.tables else { return false };
        for &(piece, source) in &tables.side(side).repeaters {
            let in_play = match source {
                Source::Moves => self.state.count::<S>(Some(side), Some(piece)),
                Source::Drops => self.state.reserve(side, piece),
            };
            if in_play > 0 {
                return false;
            }
        }
        true
    }

    /// Adds the safe moves of a request to the list, or with `COUNT` to the count where it can.
    #[inline(always)]
    pub fn look_up_moves<const COUNT: bool>(
        &mut self,
        tables: &Tables,
        request: &Request,
        safety: &Safety,
        list: &mut MoveList,
    ) -> Result<Found> {
        let view = View::new::<S>(self.state, request.side);
        let mut search = Search { tables, request, safety, view, found: Found::default() };
        self.for_each_mover(
            request,
            #[inline(always)]
            |runner, mover| runner.look_up_mover::<COUNT>(&mut search, mover, list),
        )?;
        Ok(Found { any: search.found.any || search.found.counted > 0, ..search.found })
    }

    #[inline(always)]
    fn look_up_mover<const COUNT: bool>(
        &mut self,
        search: &mut Search,
        mover: Mover,
        list: &mut MoveList,
    ) -> Result<()> {
        let (tables, request, safety) = (search.tables, search.request, search.safety);
        let first = match tables.coverage(request.side, mover.piece, mover.source()) {
            Coverage::Planned(first) => *first as usize,
            Coverage::NoBlocks => return Ok(()),
            _ => return self.run_untabulated(search, mover, None, list),
        };
        let plan = &tables.plans[first + mover.at.map_or(0, Id::index)];
        // Moves of a lesser nature than this are sure to be safe.
        let doubt_from = match safety.is_needed() {
            false => Nature::Partial,
            true if safety.concerns(mover.at) => Nature::Simple,
            true => Nature::Royal,
        };
        for group in &tables.groups[plan.groups.range()] {
            if !request.wanted.contains(group.kind) {
                continue;
            }
            let targets = self.targets(search, group);
            if group.nature < doubt_from {
                accept::<COUNT>(group, targets, &mut search.found, list);
            } else if targets != 0 {
                search.found.any = true;
                search.found.counted += self.screen::<COUNT>(tables, safety, mover, group, targets, list)?;
            }
        }
        match &plan.residual {
            Some(residual) => self.run_untabulated(search, mover, Some(residual), list),
            None => Ok(()),
        }
    }

    /// The keys of a group's possible moves.
    #[inline(always)]
    fn targets(&self, Search { tables, view, .. }: &Search, group: &Group) -> u64 {
        let page = S::page(group.page as usize);
        let onto = match S::PAGES {
            0 => holding::<S>(self.state, view.side, page, group.onto),
            _ => view.holding[page][group.onto as usize % 8],
        };
        self.open_keys(tables, group, view.occupied) & onto
    }

    /// The keys that the other positions allow. `occupied` is read only on a narrow board.
    #[inline(always)]
    pub(super) fn open_keys(&self, tables: &Tables, group: &Group, mut occupied: [u64; 2]) -> u64 {
        if !group.gate.is_empty() && !tables.satisfies::<S>(self.state, group.gate, None) {
            return 0;
        }
        if S::PAGES == 0 {
            occupied = [0, 1].map(|read| self.state.occupied::<S>(group.read_pages[read] as usize));
        }
        let mut occupancy = self.shape.extract(occupied[0], group.reads[0]);
        if S::PAGES != 1 {
            occupancy |=
                self.shape.extract(occupied[1], group.reads[1]) << (group.reads[0].count_ones() % 64);
        }
        tables.masks[group.table as usize + occupancy as usize]
    }

    /// Lists or counts the safe ones among a group's moves.
    #[inline(always)]
    fn screen<const COUNT: bool>(
        &mut self,
        tables: &Tables,
        safety: &Safety,
        mover: Mover,
        group: &Group,
        mut targets: u64,
        list: &mut MoveList,
    ) -> Result<u64> {
        self.shape.enter(
            #[inline(always)]
            || {
                let (page, mut found) = (S::page(group.page as usize), Found::default());
                let mut to_test = targets;
                if group.nature <= Nature::Royal && !safety.must_test_all() {
                    targets &= safety.destinations(tables, mover.at, page);
                    to_test = 0;
                    for to in members(page, if group.nature == Nature::Royal { targets } else { 0 }) {
                        let verdict = self.royal_may_step(tables, mover, to);
                        targets &= if verdict == Some(true) { u64::MAX } else { !bit_of(to) };
                        to_test |= if verdict.is_none() { bit_of(to) } else { 0 };
                    }
                    accept::<COUNT>(group, targets, &mut found, list);
                }
                let first = list.len();
                accept::<false>(group, to_test, &mut found, list);
                self.keep_safe(safety, list, first)?;
                Ok(found.counted)
            },
        )
    }

    /// Runs a plan's residual, or with none, all of a mover that has no plan.
    #[inline(always)]
    fn run_untabulated(
        &mut self,
        search: &mut Search,
        mover: Mover,
        residual: Option<&Residual>,
        list: &mut MoveList,
    ) -> Result<()> {
        let (tables, request, safety) = (search.tables, search.request, search.safety);
        search.found.any |= self.shape.enter(
            #[inline(always)]
            || {
                let context = Context {
                    program: self.program,
                    side: request.side,
                    piece: mover.piece,
                    source: mover.source(),
                };
                let first = list.len();
                match residual.or_else(|| tables.on_demand(&context, mover)) {
                    Some(residual) => self.run_residual(&context, residual, request.wanted, list)?,
                    None => self.general().interpret(request, mover, list)?,
                }
                let any = list.len() > first;
                self.keep_safe(safety, list, first).map(|()| any)
            },
        )?;
        Ok(())
    }
}

#[inline(always)]
fn accept<const COUNT: bool>(group: &Group, targets: u64, found: &mut Found, list: &mut MoveList) {
    if COUNT {
        found.counted += u64::from(targets.count_ones());
        return;
    }
    found.any |= targets != 0;
    for key in members(0, targets) {
        list.handles.push(Handle::template(group.templates as usize + rank(group.keys, key)));
    }
}

impl Runner<'_, General> {
    /// All the moves of one mover, with no thought of check.
    pub fn generate_unscreened(
        &mut self,
        request: &Request,
        mover: Mover,
        list: &mut MoveList,
    ) -> Result<()> {
        let Some(tables) = &self.program.tables else { return self.interpret(request, mover, list) };
        let (safety, view) = (&Safety::default(), View::new::<General>(self.state, request.side));
        self.look_up_mover::<false>(
            &mut Search { tables, request, safety, view, found: Found::default() },
            mover,
            list,
        )
    }
}

impl Tables {
    /// Step 1 for a mover that the budget did not reach. Its moves come in the plain tier's order, so
    /// nothing but speed depends on which movers were met first.
    #[inline(never)]
    fn on_demand(&self, context: &Context, mover: Mover) -> Option<&Residual> {
        let Coverage::OnDemand(starts) = self.coverage(context.side, context.piece, context.source) else {
            return None;
        };
        let count = if mover.at.is_some() { context.program.rules.board.positions.len() } else { 1 };
        let slot = &starts.get_or_init(|| (0..count).map(|_| OnceLock::new()).collect())
            [mover.at.map_or(0, Id::index)];
        let steps_left = self.on_demand_steps.load(Ordering::Relaxed);
        if steps_left <= 0 {
            return slot.get();
        }
        Some(slot.get_or_init(|| {
            let mut evaluator = Evaluator::default();
            let (runs, templates) =
                evaluator.evaluate_mover(context, mover.at, &mut Refusals::new(context), steps_left);
            self.on_demand_steps.fetch_sub(evaluator.steps, Ordering::Relaxed);
            Residual::new(runs, templates, |_| true)
        }))
    }
}
