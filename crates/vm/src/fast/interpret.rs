//! The register interpreter.

use zrf_rules::code::{Query, Then, Who};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos};

use super::attacks::note_threats;
use super::code::{AddInfo, Frame, HERE, Instruction, Key, Location, MARK, Output, Repeat, SPARE};
use super::compiled::{Answer, Cache, Compiled, Entry, Fast};
use super::reads::Reads;
use super::sets::Evaluator;
use crate::board::{General, State, bit_of, page_of};
use crate::execute::{Game, Limit, Meter, Vm, answer, stand_in};
use crate::fault::Result;
use crate::ir::InvariantId;
use crate::limits;
use crate::moves::{Action, Add, MoveList, Mover, Runs, Site, Tickets};

/// The address of an instruction that ends a run.
pub(super) const RETURN: usize = 0;

pub(super) type GeneralVm<'a> = Vm<'a, Fast<General>>;

/// Lends a task a frame. One that a fault has left in use is not lent again.
#[inline(always)]
pub(super) fn with_frame<T>(
    vm: &mut GeneralVm,
    task: impl FnOnce(&mut GeneralVm, &mut Frame) -> Result<T>,
) -> Result<T> {
    let mut frame = vm.cache.frames.pop().unwrap_or_else(|| Box::new(Frame::new(vm.game, &vm.code.bytecode)));
    let result = task(vm, &mut frame)?;
    vm.cache.frames.push(frame);
    Ok(result)
}

/// A condition's value is 1 or 0.
pub(super) fn evaluate(vm: &mut GeneralVm, formula: FormulaId, side: Player, at: Pos) -> Result<i32> {
    let entry = vm.code.formulas[formula.index()];
    with_frame(vm, |vm, frame| {
        frame.begin(
            entry.address,
            side,
            Mover { piece: PieceType::new(0), at: Some(at) },
            Site { block: 0, start: at },
        );
        frame.result = 1;
        Ok(if run(vm, frame, entry, None, &mut MoveList::default())? { frame.result } else { 0 })
    })
}

/// What an invariant's answer depends on.
#[inline(always)]
fn key_for(state: &State, side: Player, in_attack_test: bool) -> u64 {
    state.fingerprint()
        ^ (2 * side.index() as u64 + u64::from(in_attack_test)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Answer {
    #[inline(always)]
    fn serves(&self, key: u64, asker: PieceType) -> bool {
        self.key == key && self.asker.is_none_or(|known| known == asker)
    }
}

#[inline(always)]
fn assumed(vm: &GeneralVm, id: InvariantId, side: Player) -> Option<bool> {
    vm.cache.assumed.get(id as usize * vm.game.rules.players.len() + side.index()).copied()
}

/// A cache with which every invariant keeps the answer that it has now.
pub(crate) fn assume_invariants(vm: &mut GeneralVm) -> Result<Cache> {
    let mut cache = Cache::default();
    for id in 0..vm.code.invariants.len() as InvariantId {
        for side in vm.game.rules.players.ids() {
            cache.assumed.push(invariant(vm, id, side, PieceType::new(0))?);
        }
    }
    Ok(cache)
}

/// Whether an invariant holds, which is worked out once in a position.
#[inline(always)]
pub(super) fn invariant(vm: &mut GeneralVm, id: InvariantId, side: Player, asker: PieceType) -> Result<bool> {
    if let Some(holds) = assumed(vm, id, side) {
        return Ok(holds);
    }
    let key = key_for(vm.state, side, vm.scratch.in_attack_test);
    if let Some(Some(known)) = vm.cache.answers.get(id as usize)
        && known.serves(key, asker)
    {
        return Ok(known.holds);
    }
    let (answer, _) = work_out(vm, vm.code.invariants[id as usize].entry, key, side, asker, None)?;
    vm.cache.answers.resize(vm.code.invariants.len(), None);
    vm.cache.answers[id as usize] = Some(answer);
    Ok(answer.holds)
}

/// The same, with the moves that could change the answer.
#[inline(always)]
pub(super) fn read_invariant(
    vm: &mut GeneralVm,
    id: InvariantId,
    side: Player,
    asker: PieceType,
) -> Result<(bool, Reads)> {
    if let Some(holds) = assumed(vm, id, side) {
        return Ok((holds, Reads::default()));
    }
    let Some(entry) = vm.code.invariants[id as usize].reading else { return Ok((false, Reads::EVERYTHING)) };
    let key = key_for(vm.state, side, vm.scratch.in_attack_test);
    if let Some(Some((known, reads))) = vm.cache.readings.get(id as usize)
        && known.serves(key, asker)
    {
        return Ok((known.holds, *reads));
    }
    let (answer, reads) = work_out(vm, entry, key, side, asker, Some(Reads::default()))?;
    vm.cache.readings.resize(vm.code.invariants.len(), None);
    vm.cache.readings[id as usize] = Some((answer, reads));
    Ok((answer.holds, reads))
}

#[inline(never)]
fn work_out(
    vm: &mut GeneralVm,
    entry: Entry,
    key: u64,
    side: Player,
    piece: PieceType,
    reads: Option<Reads>,
) -> Result<(Answer, Reads)> {
    let stand_ins = vm.cache.stand_ins;
    with_frame(vm, |vm, frame| {
        frame.begin(entry.address, side, Mover { piece, at: None }, Site::default());
        frame.reads = reads;
        let holds = run(vm, frame, entry, Some(piece), &mut MoveList::default())?;
        let asker = (vm.cache.stand_ins != stand_ins).then_some(piece);
        Ok((Answer { key, holds, asker }, frame.reads.take().unwrap_or_default()))
    })
}

/// Runs a frame that has been begun, and returns whether the code reached its end.
pub(super) fn run(
    vm: &mut GeneralVm,
    frame: &mut Frame,
    entry: Entry,
    piece: Option<PieceType>,
    list: &mut MoveList,
) -> Result<bool> {
    let (game, code) = (vm.game, vm.code);
    let limit = loop {
        let instruction = match advance(game, code, vm.state, frame, list) {
            Ok(instruction) => instruction,
            Err(limit) => break limit,
        };
        let (here, asker) =
            (Pos::new(frame.positions[HERE as usize].into()), (frame.side, frame.builder.draft.mover.piece));
        let (holds, when, to) = match instruction {
            Instruction::Return(has_ended) => {
                frame.builder.leave_all(vm);
                match frame.meter.settle(vm.scratch) {
                    Ok(()) => return Ok(has_ended),
                    Err(limit) => break limit,
                }
            }
            Instruction::Add { add: index, .. } => {
                match add(vm, frame, &code.bytecode.adds[index as usize], here, list) {
                    Ok(()) => continue,
                    Err(limit) => break limit,
                }
            }
            Instruction::EnterAfter => {
                frame.meter.fuel -= 10 + frame.builder.draft.len() as i64;
                frame.builder.enter_after(vm, here);
                continue;
            }
            Instruction::LeaveAfter => {
                frame.builder.leave_after(vm);
                continue;
            }
            Instruction::IfInvariant { invariant: id, when, to } => {
                (invariant(vm, id, asker.0, asker.1)?, when, to)
            }
            Instruction::IfAsked { query, when, to } => (ask(vm, frame, query, asker)?, when, to),
            _ => unreachable!("`advance` runs all others"),
        };
        if holds == when {
            frame.address = to as usize;
        }
    };
    if matches!(limit, Limit::Moves | Limit::Actions | Limit::CallDepth) {
        let is_round = |repeat: &&Repeat| match code.bytecode.instructions[repeat.address as usize] {
            Instruction::Loop { to } => (to as usize..=repeat.address as usize).contains(&frame.address),
            _ => repeat.address as usize + 1 == frame.address,
        };
        let innermost = code.bytecode.repeats.iter().find(is_round);
        innermost
            .into_iter()
            .for_each(|it| frame.meter.suspect_once(it.span, !matches!(limit, Limit::CallDepth)));
    }
    frame.meter.fault(limit, &game.rules, entry.span, piece, frame.site.start)
}

fn ask(vm: &mut GeneralVm, frame: &mut Frame, query: Query, asker: (Player, PieceType)) -> Result<bool> {
    let at = usize::from(frame.positions[SPARE as usize]);
    if at == vm.game.rules.board.positions.len() {
        return Ok(false);
    }
    let at = Pos::new(at);
    frame.meter.fuel -= Meter::ATTACK / 10;
    if matches!(query, Query::Attacked(_) | Query::Defended(_))
        && stand_in(vm, query, asker, at) != Some(vm.state.cell(at))
    {
        vm.cache.stand_ins += 1;
    }
    if let Some(reads) = &mut frame.reads {
        let is_own = asker.0 == frame.builder.side();
        note_threats(vm, if is_own { query } else { Query::CanMove }, asker.0, at, reads);
    }
    answer(vm, query, asker, at)
}

fn add(
    vm: &mut GeneralVm,
    frame: &mut Frame,
    info: &AddInfo,
    here: Pos,
    list: &mut MoveList,
) -> std::result::Result<(), Limit> {
    let (builder, add) =
        (&mut frame.builder, Add { promotions: &info.promotions, copy: info.copy, then: info.then });
    let (_, to) = builder.draft.key(here);
    frame.meter.fuel -= builder.draft.len() as i64;
    if frame.aim.is_none_or(|aim| aim.contains(to)) {
        if frame.output == Output::Moves {
            builder.add(vm, here, add, list)?;
        } else {
            frame.has_strayed |= !builder.draft.is_regular(here);
            let choices =
                add.choices().filter(|choice| choice.is_none_or(|piece| builder.may_promote(vm, piece)));
            frame.keys.extend(choices.map(|_| Key {
                to,
                site: frame.site,
                is_partial: info.then != Then::EndTurn,
            }));
            if frame.keys.len() > limits::MOVES {
                return Err(Limit::Moves);
            }
        }
        if list.len() >= frame.most_moves {
            frame.address = RETURN;
        }
    }
    builder.draft.clear_queue(vm.game.rules.options.discard_cascades);
    Ok(())
}

/// Runs until an instruction needs more than a look at the position, and returns that.
#[inline(always)]
fn advance(
    game: &Game,
    code: &Compiled,
    state: &State,
    frame: &mut Frame,
    list: &mut MoveList,
) -> std::result::Result<Instruction, Limit> {
    let (bytecode, pages, cells, links) = (&code.bytecode, game.pages, state.cells(), &code.links.links[..]);
    let (instructions, off_board) = (&bytecode.instructions[..], cells.len() - 1);
    let (mut address, mut fuel, mut view) =
        (frame.address, frame.meter.fuel, &code.links.views[frame.side.index()]);
    let paused = loop {
        let instruction = &instructions[address];
        (address, fuel) = (address + 1, fuel - 1);
        let here = usize::from(frame.positions[HERE as usize]);
        let find = |at: Location| {
            let from = usize::from(frame.positions[usize::from(at.register) % 4]);
            usize::from(links[view.rows[usize::from(at.row)] as usize + from])
        };
        let class = |at: usize| view.classes[cells[at].codes().0];
        let is_flagged =
            |flag: usize, at: usize| frame.flagged[flag * (pages + 1) + at / 64] >> (at % 64) & 1 != 0;
        let number = |slot: u16| frame.numbers[usize::from(slot)];
        let mut jump_if = |jumps: bool, to: u32| {
            if jumps {
                // A conditional move would make each instruction wait for the answer to the one before.
                std::hint::black_box(());
                address = to as usize;
            }
        };
        match *instruction {
            Instruction::Jump { to } => address = to as usize,
            Instruction::Loop { to } => {
                if fuel < limits::FUEL / 2
                    && let Err(limit) = suspect(code, frame, address, fuel)
                {
                    break Err(limit);
                }
                address = to as usize;
            }
            Instruction::Go { at, classes, to } => {
                let at = find(at);
                jump_if(class(at) & classes != 0, to);
                frame.positions[HERE as usize] = at as u16;
            }
            Instruction::Locate { register, at } => {
                frame.positions[usize::from(register) % 4] = find(at) as u16
            }
            Instruction::Point { register, position } => {
                frame.positions[usize::from(register) % 4] = position
            }
            Instruction::Save { register, slot } => {
                frame.numbers[usize::from(slot)] = frame.positions[usize::from(register) % 4].into()
            }
            Instruction::Restore { register, slot } => {
                frame.positions[usize::from(register) % 4] = number(slot) as u16
            }
            Instruction::LocateFrom => {
                frame.positions[SPARE as usize] = frame.builder.draft.ends.from.index() as u16
            }
            Instruction::LocateTo => {
                frame.positions[SPARE as usize] =
                    frame.builder.draft.destination(Pos::new(here)).index() as u16
            }
            Instruction::LocateLast(end) => {
                frame.positions[SPARE as usize] = state.header.last(end).map_or(off_board, Id::index) as u16
            }
            Instruction::SaveSide(slot) => frame.numbers[usize::from(slot)] = frame.side.index() as i32,
            Instruction::TakeSide { who: Who::Owner, to } if cells[here].is_empty() => address = to as usize,
            Instruction::TakeSide { .. } | Instruction::RestoreSide(_) => {
                frame.side = match *instruction {
                    Instruction::TakeSide { who, .. } if who != Who::Owner => game.seen_by(who, frame.side),
                    Instruction::RestoreSide(slot) => Player::new(number(slot) as usize),
                    _ => cells[here].owner(),
                };
                view = &code.links.views[frame.side.index()];
            }
            Instruction::Skip { scan, looks_ahead, table } => {
                let lines = view.lines(game, bytecode, &code.sets.ir, frame.side, scan);
                let classes = &bytecode.class_tables[table as usize..];
                let line = &lines.order[lines.places[here] as usize..];
                let steps =
                    skipped(line, looks_ahead, off_board, |at| classes[cells[at].codes().1] & class(at) != 0);
                (frame.positions[HERE as usize], fuel) = (line[steps], fuel - steps as i64 / 2);
            }
            Instruction::SkipUnflagged { scan, looks_ahead, flag } => {
                let lines = view.lines(game, bytecode, &code.sets.ir, frame.side, scan);
                let line = &lines.order[lines.places[here] as usize..];
                let steps = skipped(line, looks_ahead, off_board, |at| !is_flagged(flag.index(), at));
                (frame.positions[HERE as usize], fuel) = (line[steps], fuel - steps as i64 / 2);
            }

            Instruction::IfHere { classes, to } => jump_if(class(here) & classes != 0, to),
            Instruction::IfClass { at, classes, to } => jump_if(class(find(at)) & classes != 0, to),
            Instruction::IfCells { at, table, when, to } => {
                let at = find(at);
                jump_if(
                    (bytecode.class_tables[table as usize + cells[at].codes().1] & class(at) != 0) == when,
                    to,
                )
            }
            Instruction::IfAttribute { at, attribute, when, to } => {
                jump_if(cells[find(at)].has(attribute) == when, to)
            }
            Instruction::IfZone { at, zone, when, to } => {
                jump_if(game.player(frame.side).zone(zone).contains(Pos::new(find(at))) == when, to)
            }
            Instruction::IfSame { at, register, when, to } => {
                let at = find(at);
                jump_if(
                    (at != off_board && at == usize::from(frame.positions[usize::from(register) % 4]))
                        == when,
                    to,
                )
            }
            Instruction::IfFlagged { at, flag, when, to } => {
                jump_if(is_flagged(flag.index(), find(at)) == when, to)
            }
            Instruction::IfIn { at, set, when, to } => {
                let at = find(at);
                let mut sets = evaluator(game, code, state, frame);
                jump_if((at != off_board && sets.contains(set, Pos::new(at))) == when, to);
                fuel -= sets.steps;
            }
            Instruction::IfFlag { flag, when, to } => jump_if(frame.flags[flag.index() % 256] == when, to),
            Instruction::Compare { left, right, orders, to } => {
                jump_if(is_ordered(number(left), number(right), orders), to)
            }
            Instruction::CompareWith { left, right, orders, to } => {
                jump_if(is_ordered(number(left), right, orders), to)
            }
            Instruction::Switch { at, table } => {
                let at = find(at);
                let entry = 4 * cells[at].codes().1 + class(at).trailing_zeros() as usize;
                address = bytecode.switch_tables[table as usize + entry] as usize;
            }

            Instruction::SetFlag(flag, value) => frame.flags[flag.index() % 256] = value,
            Instruction::SetFlagged { at, flag, value } => {
                let at = find(at);
                let page = &mut frame.flagged[flag.index() * (pages + 1) + at / 64];
                *page = *page & !(1 << (at % 64)) | u64::from(value && at != off_board) << (at % 64);
            }
            Instruction::Next { slot, page, to } => {
                let (set, first) = (
                    &mut frame.sets[usize::from(slot) * pages..][..pages],
                    &mut frame.numbers[usize::from(page)],
                );
                match (*first as usize..pages).find(|&page| set[page] != 0) {
                    Some(page) => {
                        frame.positions[HERE as usize] =
                            (64 * page) as u16 + set[page].trailing_zeros() as u16;
                        (set[page], *first) = (set[page] & (set[page] - 1), page as i32);
                    }
                    None => address = to as usize,
                }
            }

            Instruction::Load { slot, value } => frame.numbers[usize::from(slot)] = value,
            Instruction::Copy { slot, from } => frame.numbers[usize::from(slot)] = number(from),
            Instruction::Apply { operator, slot, left, right } => {
                frame.numbers[usize::from(slot)] = operator.apply(number(left), number(right))
            }
            Instruction::ApplyWith { operator, slot, left, right } => {
                frame.numbers[usize::from(slot)] = operator.apply(number(left), right)
            }
            Instruction::AddTo { slot, left, right } => {
                frame.numbers[usize::from(slot)] = number(left).saturating_add(right)
            }
            Instruction::Bits { slot, left, shift, mask } => {
                frame.numbers[usize::from(slot)] = number(left) >> shift & mask
            }
            Instruction::ReadTable { table, at, slot } => {
                frame.numbers[usize::from(slot)] =
                    game.rules.table_values[table.index()].get(find(at)).copied().unwrap_or(0)
            }
            Instruction::ReadCounter { counter, at, slot } => {
                let (counter, at) = (&game.rules.counters[counter.index()], find(at));
                frame.numbers[usize::from(slot)] =
                    if at == off_board { 0 } else { state.counter(counter.slot(frame.side, Pos::new(at))) };
            }
            Instruction::ReadLayers { layer, top, at, slot } => {
                let at = find(at);
                frame.numbers[usize::from(slot)] = if at == off_board {
                    0
                } else {
                    state.count_layers(Pos::new(at), layer, top, frame.side)
                };
            }

            Instruction::From => frame.builder.draft.take_up(Pos::new(here)),
            Instruction::To => frame.builder.draft.ends.to = Some(Pos::new(here)),
            Instruction::Cascade => frame.builder.draft.cascade(Pos::new(here)),
            Instruction::Queue { at, effect } => {
                let at = find(at);
                if at != off_board {
                    frame.builder.draft.queue(effect, Pos::new(at), frame.side);
                }
            }
            Instruction::Tally { tally, at, value } => {
                let at = Some(find(at)).filter(|&at| at != off_board).map(Pos::new);
                let action = Action::of_tally(&game.rules, tally, number(value), frame.side, at);
                frame.builder.draft.changes.extend(action);
            }
            // An `add` with nothing queued changes no register.
            Instruction::Add { is_bare: true, .. }
                if frame.output == Output::Moves
                    && frame.aim.is_none()
                    && frame.builder.draft.is_blank()
                    && list.len() < limits::MOVES =>
            {
                list.actions.push(frame.builder.draft.segment(
                    frame.builder.draft.start,
                    Pos::new(here),
                    false,
                ));
                list.seal(list.actions.len() - 1);
            }
            Instruction::Return(_) if frame.calls.is_empty() => break Ok(*instruction),
            Instruction::Add { .. }
            | Instruction::EnterAfter
            | Instruction::LeaveAfter
            | Instruction::IfInvariant { .. }
            | Instruction::IfAsked { .. } => break Ok(*instruction),
            _ => {
                (frame.address, frame.meter.fuel) = (address, fuel);
                let outcome = run_rare(game, code, state, frame, *instruction, list);
                (address, fuel) = (frame.address, frame.meter.fuel);
                if let Err(limit) = outcome {
                    break Err(limit);
                }
            }
        }
    };
    (frame.address, frame.meter.fuel) = (address, fuel);
    paused
}

/// Runs the instructions that are too rare or too long to be worth a place in [`advance`].
#[inline(never)]
fn run_rare(
    game: &Game,
    code: &Compiled,
    state: &State,
    frame: &mut Frame,
    instruction: Instruction,
    list: &mut MoveList,
) -> std::result::Result<(), Limit> {
    let (bytecode, pages, here) =
        (&code.bytecode, game.pages, Pos::new(frame.positions[HERE as usize].into()));
    let pages_of = |slot: u16| usize::from(slot) * pages..(usize::from(slot) + 1) * pages;
    let variables = game.rules.variables.len();
    match instruction {
        Instruction::Select { selection, slot, page } => {
            let ((region, set), mut sets) =
                (bytecode.selections[selection as usize], std::mem::take(&mut frame.sets));
            let mut evaluator = evaluator(game, code, state, frame);
            evaluator
                .collect(region, set, here, |page, members| sets[usize::from(slot) * pages + page] = members);
            frame.meter.fuel -= evaluator.steps + pages as i64;
            (frame.sets, frame.numbers[usize::from(page)]) = (sets, 0);
        }
        Instruction::Count { selection, slot } => {
            let ((region, set), mut count) = (bytecode.selections[selection as usize], 0);
            let mut evaluator = evaluator(game, code, state, frame);
            evaluator.collect(region, set, here, |_, members| count += members.count_ones());
            frame.meter.fuel -= evaluator.steps + pages as i64;
            frame.numbers[usize::from(slot)] = count as i32;
        }
        Instruction::Aim { slot, bound } => {
            let each = match (bound, frame.output) {
                (Some(bound), Output::Tickets) => {
                    Some(bytecode.bounds[usize::from(bound)].in_position(state, frame.side))
                }
                _ => None,
            };
            for (page, members) in frame.sets[pages_of(slot)].iter_mut().enumerate() {
                *members &=
                    frame.aim.map_or(u64::MAX, |aim| if aim.page == page { aim.positions } else { 0 });
                if let Some(each) = each
                    && *members != 0
                {
                    let runs = Runs::Aimed { site: frame.site, page: page as u16, may_repeat: true };
                    list.tickets.push(Tickets {
                        mover: frame.builder.draft.mover,
                        runs,
                        keys: std::mem::take(members),
                        each,
                    });
                }
            }
        }
        Instruction::BeginChain { slot, page } => {
            frame.sets[pages_of(slot).start..pages_of(slot + 2).end].fill(0);
            [1, 2]
                .into_iter()
                .for_each(|set| frame.sets[pages_of(slot + set).start + page_of(here)] = bit_of(here));
            (frame.numbers[usize::from(page)], frame.meter.fuel) = (0, frame.meter.fuel - pages as i64);
        }
        Instruction::JoinChain { slot, page } => {
            let word = |set: u16, at: Pos| pages_of(slot + set).start + page_of(at);
            frame.sets[word(0, here)] |= bit_of(here);
            for next in game.rules.board.neighbours(here) {
                frame.sets[word(2, next)] |= bit_of(next) & !frame.sets[word(1, next)];
                frame.sets[word(1, next)] |= bit_of(next);
                let first = &mut frame.numbers[usize::from(page)];
                *first = (*first).min(page_of(next) as i32);
            }
        }
        Instruction::SetAllFlagged { flag, slot } => {
            for page in 0..pages {
                let (within, on) =
                    (frame.sets[pages_of(slot).start + page], frame.sets[pages_of(slot + 1).start + page]);
                let flagged = &mut frame.flagged[flag.index() * (pages + 1) + page];
                *flagged = *flagged & !within | on;
            }
        }
        Instruction::ClearFlagged(flag) => frame.flagged[flag.index() * (pages + 1)..][..pages].fill(0),
        Instruction::Call { formula, numbers, sets } => {
            if frame.meter.is_low() {
                suspect(code, frame, frame.address, frame.meter.fuel)?;
            }
            if frame.calls.len() >= limits::CALL_DEPTH {
                return Err(Limit::CallDepth);
            }
            frame.calls.push(frame.address as u32);
            frame.spilt_numbers.extend_from_slice(&frame.numbers[variables..numbers.into()]);
            frame.spilt_sets.extend_from_slice(&frame.sets[..pages_of(sets).start]);
            frame.address = bytecode.calls[usize::from(formula)] as usize;
        }
        Instruction::Return(holds) => {
            let caller = frame.calls.pop().unwrap_or_default() as usize;
            if let Instruction::Call { numbers, sets, .. } = bytecode.instructions[caller - 1] {
                take_back(&mut frame.spilt_numbers, &mut frame.numbers[variables..numbers.into()]);
                take_back(&mut frame.spilt_sets, &mut frame.sets[..pages_of(sets).start]);
            }
            frame.address = caller + usize::from(!holds);
        }
        Instruction::ReadReserve { piece, slot } => {
            frame.numbers[usize::from(slot)] = state.reserve(frame.side, piece) as i32
        }
        Instruction::ReadPasses(slot) => frame.numbers[usize::from(slot)] = state.header.passes.into(),
        Instruction::ReadClock(slot) => frame.numbers[usize::from(slot)] = state.header.clock.into(),
        Instruction::Result(slot) => frame.result = frame.numbers[usize::from(slot)],
        Instruction::ReadEverything => frame.reads.iter_mut().for_each(|reads| *reads = Reads::EVERYTHING),
        Instruction::SaveDraft => frame.savepoints.push(frame.builder.draft.save()),
        Instruction::RestoreDraft => {
            frame.savepoints.pop().into_iter().for_each(|saved| frame.builder.draft.restore(saved))
        }
        _ => unreachable!("`advance` and `run` take all others"),
    }
    Ok(())
}

#[inline(always)]
fn evaluator<'a>(
    game: &'a Game,
    code: &'a Compiled,
    state: &'a State,
    frame: &'a mut Frame,
) -> Evaluator<'a> {
    let (mark, mover) = (usize::from(frame.positions[MARK as usize]), frame.builder.side());
    Evaluator {
        mark: (mark < state.cells().len() - 1).then(|| Pos::new(mark)),
        flagged: &frame.flagged,
        reads: frame.reads.as_mut().map(|reads| (reads, mover)),
        ..Evaluator::new(game, &code.sets, state, frame.side)
    }
}

/// For the loop or call just before an address.
#[cold]
fn suspect(code: &Compiled, frame: &mut Frame, address: usize, fuel: i64) -> std::result::Result<(), Limit> {
    let repeats = &code.bytecode.repeats;
    let repeat = &repeats[repeats.partition_point(|repeat| repeat.address as usize + 1 < address)];
    let is_loop = matches!(code.bytecode.instructions[address - 1], Instruction::Loop { .. });
    frame.meter.fuel = fuel;
    frame.meter.suspect(repeat.span, is_loop, repeat.depth + 1_000 * frame.calls.len())
}

/// How many steps along a line do nothing.
#[inline(always)]
fn skipped(line: &[u16], looks_ahead: bool, off_board: usize, is_idle: impl Fn(usize) -> bool) -> usize {
    let is_busy =
        |step: &[u16]| usize::from(step[1]) == off_board || !is_idle(step[usize::from(looks_ahead)].into());
    line.windows(2).position(is_busy).unwrap_or(0)
}

#[inline(always)]
fn is_ordered(left: i32, right: i32, orders: u8) -> bool {
    orders >> (left.cmp(&right) as i8 + 1) & 1 != 0
}

fn take_back<T: Copy>(spilt: &mut Vec<T>, slots: &mut [T]) {
    let first = spilt.len() - slots.len();
    slots.copy_from_slice(&spilt[first..]);
    spilt.truncate(first);
}
