//! Finds moves in the tables. When only their number is wanted, or one of them, most are never built.

use zrf_rules::Pos;

use super::checks::{Clearance, narrow};
use super::compiled::Fast;
use super::interpret::GeneralVm;
use super::runs::MoverRuns;
use super::safety::{Need, Safety};
use super::tables::{Content, Group, List, Nature, Plan, Plane, Planes, Side, Sweep};
use crate::board::{Shape, State, bit_of, members, page_of};
use crate::execute::{Found, Purpose, Request, Vm};
use crate::fault::Result;
use crate::moves::{Batch, MoveList, Mover, Runs, Source, Tickets};

/// With more types that move, it is quicker to go through the pieces.
const FEW_TYPES: usize = 12;

/// One request being answered.
struct Search<'a> {
    request: &'a Request,
    safety: Safety,
    found: Found,
    planes: Planes,
    clearance: Option<Clearance>,
    /// Moves that need less care than this go straight into batches, unless their piece is pinned.
    carefree: Nature,
    /// Whether moves may be the same as those of other movers, so that each needs a handle.
    lists_all: bool,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new<S: Shape>(vm: &Vm<Fast<S>>, request: &'a Request, lists_all: bool) -> Search<'a> {
        let carefree = match request.purpose {
            _ if lists_all => Nature::Simple,
            _ if request.screens => Nature::Royal,
            Purpose::Count => Nature::Partial,
            _ => Nature::Special,
        };
        let (safety, found) = (Safety::default(), Found { may_repeat: lists_all, ..Found::default() });
        Search {
            request,
            safety,
            found,
            planes: Planes::new::<S>(vm.state, request.side),
            clearance: None,
            carefree,
            lists_all,
        }
    }

    #[inline(always)]
    fn accept(&mut self, batch: Batch, list: &mut MoveList) {
        self.found.unlisted += batch.chosen.count_ones() as usize;
        if self.request.purpose != Purpose::Count {
            list.add_batch(batch);
        }
    }
}

#[inline(always)]
pub(super) fn generate<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    request: &Request,
    list: &mut MoveList,
) -> Result<Found> {
    vm.shape.enter(
        #[inline(always)]
        || {
            let (side, wanted) = (vm.code.tables.side(request.side), request.wanted.bits());
            let mut lists_all = false;
            for unruly in &side.unruly {
                lists_all |= unruly.types & wanted != 0 && unruly.is_in_play::<S>(vm.state, request.side);
            }
            loop {
                let mut search = Search::new(vm, request, lists_all);
                if request.screens {
                    search.safety.assess(vm);
                }
                look_up_all(vm, &mut search, side, wanted, list)?;
                if search.lists_all == lists_all {
                    let Found { unlisted, any, may_repeat, .. } = search.found;
                    let is_screened = request.screens && !list.is_empty() && !vm.game.rules.options.stacks;
                    let safe = if is_screened { bring_harmless_forward(vm, &search.safety, list) } else { 0 };
                    return Ok(Found { unlisted, safe, any: any || unlisted + list.len() > 0, may_repeat });
                }
                list.clear();
                lists_all = true;
            }
        },
    )
}

/// Returns their number.
#[inline(always)]
fn bring_harmless_forward<S: Shape>(vm: &Vm<Fast<S>>, safety: &Safety, list: &mut MoveList) -> usize {
    let mut harmless = 0;
    for index in 0..list.len() {
        if safety.is_harmless(vm, vm.actions(list, list.handles[index])) {
            list.handles.swap(harmless, index);
            harmless += 1;
        }
    }
    harmless
}

#[inline(always)]
fn look_up_all<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    search: &mut Search,
    side: &Side,
    wanted: u64,
    list: &mut MoveList,
) -> Result<()> {
    let request = search.request;
    let (mut unswept, mut swept_drop) = ([u64::MAX; 2], None);
    if request.only.is_none() && search.carefree != Nature::Simple && S::PAGES > 0 {
        for swept in side.swept.iter().filter(|swept| swept.list.types & wanted != 0) {
            let mut starts = if request.screens { swept.simple_starts } else { swept.starts };
            if swept.list.source == Source::Moves {
                for page in 0..S::PAGES {
                    starts[page] &= vm.state.pieces::<S>(request.side, swept.list.piece, page)
                        & !search.safety.pinned.page(page);
                    unswept[page] &= !starts[page];
                }
            } else if swept_drop.is_none() && !request.screens && vm.can_drop(request, swept.list.piece) {
                swept_drop = Some(swept.list.piece);
            } else {
                continue;
            }
            if starts[..S::PAGES].iter().any(|&page| page != 0) {
                for (_, sweeps) in swept.sweeps.iter().filter(|sweeps| request.wanted.contains(sweeps.0)) {
                    sweep::<S>(vm.state, search, sweeps, starts, list);
                }
            }
        }
    }
    // Type by type, the processor can guess how many groups each piece has.
    if request.only.is_none() && side.mobile.len() <= FEW_TYPES {
        for moving in side.mobile.iter().filter(|it| it.types & wanted != 0) {
            for page in 0..vm.state.pages::<S>() {
                let pieces = vm.state.pieces::<S>(request.side, moving.piece, page);
                for at in members(page, pieces & unswept[page % 2]) {
                    look_up(vm, search, moving, Some(at), list)?;
                }
            }
        }
    } else {
        look_up_by_position(vm, search, unswept, list)?;
    }
    for dropped in &side.droppable {
        if dropped.types & wanted != 0
            && Some(dropped.piece) != swept_drop
            && vm.can_drop(request, dropped.piece)
        {
            look_up(vm, search, dropped, None, list)?;
        }
    }
    Ok(())
}

#[inline(always)]
fn look_up_by_position<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    search: &mut Search,
    unswept: [u64; 2],
    list: &mut MoveList,
) -> Result<()> {
    let (tables, request, wanted) = (&vm.code.tables, search.request, search.request.wanted.bits());
    for page in request.only.map_or(0..vm.state.pages::<S>(), |only| page_of(only)..page_of(only) + 1) {
        let chosen = request.only.map_or(unswept[page % 2], bit_of);
        for at in members(page, vm.state.owned::<S>(request.side, page) & chosen) {
            let mover = Mover { piece: vm.state.cell(at).piece(), at: Some(at) };
            if let Some(moving) = tables.list(request.side, mover).filter(|it| it.types & wanted != 0) {
                look_up(vm, search, moving, Some(at), list)?;
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn sweep<S: Shape>(
    state: &State,
    search: &mut Search,
    sweeps: &[Sweep],
    starts: [u64; 2],
    list: &mut MoveList,
) {
    let (is_counted, mut count) = (search.request.purpose == Purpose::Count, 0);
    for sweep in sweeps {
        let mut moving = [starts[0] & sweep.starts[0], starts[1] & sweep.starts[1]];
        for (distance, cells) in sweep.tests {
            let [low, high] = [0, 1].map(|page| search.planes.get::<S>(state, Plane { cells, page }));
            if S::PAGES == 1 {
                moving[0] &= low.rotate_right(distance.into());
            } else {
                let shifted = (u128::from(high) << 64 | u128::from(low)).rotate_right(distance.into());
                moving = [moving[0] & shifted as u64, moving[1] & (shifted >> 64) as u64];
            }
        }
        for (page, chosen) in moving.into_iter().enumerate().take(S::PAGES) {
            let batch = Batch { keys: sweep.starts[page], chosen, templates: sweep.templates[page] as usize };
            if sweep.is_partial && is_counted {
                batch.spell_out(&mut list.handles);
                continue;
            }
            count += chosen.count_ones();
            if !is_counted {
                list.add_batch(batch);
            }
        }
    }
    search.found.unlisted += count as usize;
}

#[inline(always)]
fn look_up<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    search: &mut Search,
    own: &List,
    at: Option<Pos>,
    list: &mut MoveList,
) -> Result<()> {
    let (code, request, mover) = (vm.code, search.request, Mover { piece: own.piece, at });
    let plan = code.tables.plan(own, at);
    let pinned = |at: Pos| search.safety.pinned.page(S::page(page_of(at))) & bit_of(at) != 0;
    let is_pinned = at.map_or(search.safety.is_pressed, pinned);
    let carefree = if is_pinned { Nature::Simple } else { search.carefree };
    let (wanted, wants_all) = (request.wanted, request.wanted.contains_all(own.types));
    for group in &code.tables.groups[plan.groups.range()] {
        if !wants_all && !wanted.contains(group.block_type) {
            continue;
        }
        let onto = match group.onto {
            basic if basic.is_basic() => {
                search.planes.get::<S>(vm.state, Plane { cells: basic.0 as u8, page: group.page })
            }
            onto => code.sets.cells::<S>(vm.state, request.side, onto, S::page(group.page.into())),
        };
        // A capture seldom has a victim, and a table is seldom in the processor's cache.
        if group.care == Nature::Special && group.keys & onto == 0 {
            continue;
        }
        let keys = code.tables.open_keys::<S>(vm.state, &search.planes, group) & onto;
        if group.care < carefree {
            search.accept(group.batch(keys), list);
        } else if keys == 0 {
            continue;
        } else if group.is_plain_below(carefree)
            && let Some(clearance) = &search.clearance
            && let (checks, page) = (&code.tables.checks[group.checks.range()], S::page(group.page.into()))
            && clearance.covers(checks, mover, page, vm.state.occupied::<S>(page), keys)
        {
            search.accept(group.batch(keys), list);
        } else {
            examine(vm, search, (mover, carefree), group, keys, list)?;
        }
    }
    if plan.open.is_empty() { Ok(()) } else { run_open(&mut vm.general(), search, mover, plan, list) }
}

/// For the keys of a group that cannot go straight into a batch.
#[inline(always)]
fn examine<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    search: &mut Search,
    (mover, carefree): (Mover, Nature),
    group: &Group,
    mut keys: u64,
    list: &mut MoveList,
) -> Result<()> {
    vm.shape.enter(
        #[inline(always)]
        || {
            let (request, is_ready) = (search.request, group.content == Content::Ready);
            let is_listed = search.lists_all || group.strays;
            let draws = request.purpose == Purpose::Draw && !is_listed;
            let mut is_in_doubt = false;
            if !group.checks.is_empty() {
                keys = narrow(vm, request.side, mover, group, keys, |check| !(draws && check.is_dear()))?;
                is_in_doubt = draws && vm.code.tables.checks[group.checks.range().end - 1].is_dear();
            }
            if keys == 0 {
                return Ok(());
            }
            if group.is_plain_below(carefree) && !is_in_doubt {
                let checks = &vm.code.tables.checks[group.checks.range()];
                search.clearance = Clearance::of(&mut vm.general(), request.side, mover.piece, checks)?;
                search.accept(group.batch(keys), list);
                return Ok(());
            }
            search.found.any |= !is_in_doubt && (is_ready || group.content == Content::Deferred);
            if draws && (is_in_doubt || !is_ready || group.may_repeat) {
                let each = match group.content {
                    Content::Ready | Content::Deferred => 1,
                    Content::Doubtful(most) => most,
                    Content::Bounded(block) => vm.code.blocks[block as usize]
                        .bound
                        .as_ref()
                        .map_or(0, |it| it.in_position(vm.state, request.side)),
                };
                let index = vm.code.tables.groups.element_offset(group).expect("it is one of them");
                list.tickets.push(Tickets { mover, runs: Runs::Group(index as u32), keys, each });
                return Ok(());
            }
            let (mut safe, mut listed) = search.safety.screen(vm, mover, group, keys);
            let is_sure = is_ready || group.content == Content::Deferred;
            // A doubtful move that check rules out still keeps lower priorities from coming back.
            if !is_sure && !search.found.any && vm.game.rules.priorities > 0 {
                listed |= keys & !safe;
            }
            let may_repeat = is_listed || group.may_repeat;
            search.found.may_repeat |= may_repeat || !is_sure;
            let is_counted = request.purpose == Purpose::Count;
            if may_repeat || is_counted && group.nature == Nature::Partial || !is_ready && !is_counted {
                (safe, listed) = (0, safe | listed);
            }
            if is_ready {
                group.batch(listed).spell_out(&mut list.handles);
                search.accept(group.batch(safe), list);
                return Ok(());
            }
            let runs = &mut MoverRuns { request, mover, list };
            if is_sure {
                search.found.unlisted += safe.count_ones() as usize;
            } else if safe != 0 {
                // What is listed of these is tested for check all the same.
                runs.list_group(&mut vm.general(), group, safe, Some(&mut search.found))?;
            }
            if listed == 0 { Ok(()) } else { runs.list_group(&mut vm.general(), group, listed, None) }
        },
    )
}

#[inline(never)]
fn run_open(
    vm: &mut GeneralVm,
    search: &mut Search,
    mover: Mover,
    plan: Plan,
    list: &mut MoveList,
) -> Result<()> {
    let (code, request) = (vm.code, search.request);
    let (blocks, mut runs) = (&code.tables.open[plan.open.range()], MoverRuns { request, mover, list });
    let is_worth_counting = || {
        search.safety.need == Need::Nothing
            && plan.groups.is_empty()
            && blocks.iter().any(|&it| code.blocks[it as usize].is_sliced())
    };
    if !search.lists_all
        && (request.purpose == Purpose::Draw || request.purpose == Purpose::Count && is_worth_counting())
    {
        search.lists_all = !runs.guard_blocks(vm, plan, &mut search.found)?;
        return Ok(());
    }
    search.found.may_repeat = true;
    runs.list_blocks(vm, blocks.iter().copied(), None)
}

/// Lists the moves of one mover, or at least those to one destination.
pub(super) fn moves_of(
    vm: &mut GeneralVm,
    request: &Request,
    mover: Mover,
    to: Option<Pos>,
    list: &mut MoveList,
) -> Result<()> {
    let request = &Request { purpose: Purpose::List, screens: false, ..*request };
    match vm.code.tables.list(request.side, mover) {
        Some(own) if to.is_none() || mover.at.is_some() => {
            look_up(vm, &mut Search::new(vm, request, true), own, mover.at, list)?
        }
        _ => MoverRuns { request, mover, list }.list_blocks(
            vm,
            vm.code.blocks_of(mover.piece, mover.source()),
            to,
        )?,
    }
    list.spell_out();
    Ok(())
}
