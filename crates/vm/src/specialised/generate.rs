//! Finds moves in the tables. Step 5: when only their number is wanted, most are never built.

use zrf_rules::{Id, PieceType, Player};

use super::residual::Residual;
use super::safety::Safety;
use super::sweeps::Swept;
use super::tables::{Contents, Coverage, EMPTY, ENEMY, FRIEND, Group, Nature, Tables};
use super::types::Types;
use crate::fault::Result;
use crate::flow::Found;
use crate::list::{Batch, MoveList};
use crate::plain::{Context, Mover, Source};
use crate::runner::{Request, Runner};
use crate::sets::{bit_of, bit_on, members};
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

    #[inline(always)]
    fn holding<S: Shape>(&self, state: &State, page: usize, contents: Contents) -> u64 {
        match S::PAGES {
            0 => holding::<S>(state, self.side, page, contents),
            _ => self.holding[page % 2][contents as usize % 8],
        }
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

    /// Adds the safe moves of a request to the list, in batches where it can. With `COUNT` those are only counted.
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
        let side = tables.side(request.side);
        let chosen = |page| request.only.map_or(u64::MAX, |only| bit_on(page, only));
        let (mut swept_starts, mut swept_drops) = ([0; 2], None);
        for swept in &side.swept {
            let mut starts = [0; 2];
            if swept.source == Source::Moves {
                for page in 0..self.state.pages::<S>().min(2) {
                    let unafraid = match safety.is_needed() {
                        true => swept.simple_starts[page] & safety.free_origins(page),
                        false => swept.starts[page],
                    };
                    starts[page] =
                        self.state.pieces::<S>(request.side, swept.piece, page) & unafraid & chosen(page);
                    swept_starts[page] |= starts[page];
                }
            } else if swept_drops.is_none() && !safety.is_needed() && self.can_drop(request, swept.piece) {
                (starts, swept_drops) = (swept.starts, Some(swept.piece));
            }
            if starts != [0; 2] {
                self.sweep::<COUNT>(&mut search, swept, starts, list);
            }
        }
        for page in 0..self.state.pages::<S>() {
            let mut movers =
                self.state.owned::<S>(request.side, page) & chosen(page) & !swept_starts[page % 2];
            for &piece in &tables.immobile {
                movers &= !self.state.typed::<S>(piece, page);
            }
            for at in members(page, movers) {
                self.look_up_mover::<COUNT>(
                    &mut search,
                    Mover { piece: self.state.cell(at).piece(), at: Some(at) },
                    list,
                )?;
            }
        }
        for &piece in &self.program.droppable {
            if Some(piece) != swept_drops && self.can_drop(request, piece) {
                self.look_up_mover::<COUNT>(&mut search, Mover { piece, at: None }, list)?;
            }
        }
        Ok(Found { any: search.found.any || search.found.counted > 0, ..search.found })
    }

    /// Lists in batches the moves of a turn that has none but swept drops of one type, and returns their number.
    #[inline(always)]
    pub fn sweep_drops(&mut self, piece: PieceType, list: &mut MoveList) -> usize {
        let (tables, turn) = (self.tables(), self.turn());
        let (request, safety) = (&Request::new(turn.side, turn.move_types), &Safety::default());
        let view = View::new::<S>(self.state, turn.side);
        let mut search = Search { tables, request, safety, view, found: Found::default() };
        if let Some(swept) = tables.swept_drops(turn.side, piece)
            && self.state.header.outcome.is_none()
            && self.can_drop(request, piece)
        {
            self.sweep::<false>(&mut search, swept, swept.starts, list);
        }
        self.scratch.work += search.found.counted;
        search.found.counted as usize
    }

    #[inline(always)]
    fn sweep<const COUNT: bool>(
        &self,
        search: &mut Search,
        swept: &Swept,
        starts: [u64; 2],
        list: &mut MoveList,
    ) {
        let is_narrow = self.state.pages::<S>() == 1;
        for sweep in swept.sweeps.iter().filter(|sweep| search.request.wanted.contains(sweep.kind)) {
            let mut moving = [starts[0] & sweep.starts[0], starts[1] & sweep.starts[1]];
            for (distance, contents) in sweep.tests {
                let low = search.view.holding::<S>(self.state, 0, contents);
                if is_narrow {
                    moving[0] &= low.rotate_right(distance.into());
                } else {
                    let high = search.view.holding::<S>(self.state, 1, contents);
                    let shifted = (u128::from(high) << 64 | u128::from(low)).rotate_right(distance.into());
                    moving = [moving[0] & shifted as u64, moving[1] & (shifted >> 64) as u64];
                }
            }
            for (page, chosen) in moving.into_iter().enumerate().take(if is_narrow { 1 } else { 2 }) {
                let batch = Batch { keys: sweep.starts[page], chosen, templates: sweep.templates[page] };
                if COUNT && sweep.is_partial {
                    search.found.any |= batch.chosen != 0;
                    batch.spell_out(&mut list.handles);
                } else {
                    accept::<COUNT>(batch, &mut search.found, list);
                }
            }
        }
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
                accept::<COUNT>(group.batch(targets), &mut search.found, list);
            } else if targets != 0 {
                search.found.any = true;
                let safe = self.screen(tables, safety, mover, group, targets, list)?;
                accept::<COUNT>(group.batch(safe), &mut search.found, list);
            }
        }
        match &plan.residual {
            Some(residual) if residual.may_have_moves::<S>(self.state, request) => {
                self.run_untabulated(search, mover, Some(residual), list)
            }
            _ => Ok(()),
        }
    }

    /// The keys of a group's possible moves.
    #[inline(always)]
    fn targets(&self, Search { tables, view, .. }: &Search, group: &Group) -> u64 {
        let page = S::page(group.page as usize);
        let targets =
            self.open_keys(tables, group, view.occupied) & view.holding::<S>(self.state, page, group.onto);
        if group.types == Types::ALL {
            targets
        } else {
            targets & group.types.admitted::<S>(self.state, page)
        }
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

    /// Returns the keys of a group's moves that the tables show to be safe, and lists those that a test does.
    #[inline(always)]
    fn screen(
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
                let page = S::page(group.page as usize);
                let (mut safe, mut to_test) = (0, targets);
                if group.nature <= Nature::Royal && !safety.must_test_all() {
                    let cleared = safety.destinations(tables, mover.at, page);
                    (targets, to_test) =
                        (targets & cleared, if safety.has_doubts() { targets & !cleared } else { 0 });
                    for to in members(page, if group.nature == Nature::Royal { targets } else { 0 }) {
                        let verdict = self.royal_may_step(tables, mover, to);
                        targets &= if verdict == Some(true) { u64::MAX } else { !bit_of(to) };
                        to_test |= if verdict.is_none() { bit_of(to) } else { 0 };
                    }
                    safe = targets;
                }
                let first = list.len();
                group.batch(to_test).spell_out(&mut list.handles);
                self.keep_safe(safety, list, first).map(|()| safe)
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
                if let Some(residual) = residual.or_else(|| tables.residual(&context, mover)) {
                    self.run_residual(&context, mover, residual, request, list)?;
                }
                let any = list.len() > first;
                self.keep_safe(safety, list, first).map(|()| any)
            },
        )?;
        Ok(())
    }
}

#[inline(always)]
fn accept<const COUNT: bool>(batch: Batch, found: &mut Found, list: &mut MoveList) {
    found.counted += u64::from(batch.chosen.count_ones());
    if !COUNT {
        list.add_batch(batch);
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
        )?;
        list.spell_out();
        Ok(())
    }
}
