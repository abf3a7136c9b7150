//! Code that has no graph still runs faster than on the plain tier. Each common instruction has a *quick* form
//! that finds its place and its answer with no further dispatch, and some whole loops are one. The interpreter
//! runs quick forms until it comes to an instruction that has none, and then runs that itself.

use zrf_rules::code::{Effect, End, Place, Query, Set, Test};
use zrf_rules::{
    Attribute, Direction, Flag, FormulaId, Id, PieceType, Player, Pos, PositionFlag, Rules, Zone,
};

use super::graph::implied;
use super::net::class;
use super::residual::is_firm;
use super::tables::{ANYTHING, Contents};
use crate::cell::Cell;
use crate::list::MoveList;
use crate::plain::{AFTER_CALL, Add, Bytecode, Context, Extension, Op, Registers, Source};
use crate::sets::bit_on;
use crate::shape::{General, Shape};
use crate::state::State;
use crate::{Action, limits};

const NOWHERE: u16 = u16::MAX;
/// Tests of one piece's type in a row, from which they become one look-up.
const SWITCH_CASES: usize = 4;
/// The entries of all those look-ups.
const SWITCH_ENTRIES: usize = 1 << 20;

/// A place as a row of the table of links and a column, which is the current position unless it is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Link {
    row: u16,
    fixed: u16,
}

/// A test of a cell: what it may hold, and its type counted from 1, or 0 for any.
#[derive(Clone, Copy, Debug)]
struct Probe {
    contents: Contents,
    piece: u16,
    /// The answer with which the loop goes on.
    goes_on: bool,
}

/// As in the bytecode, a test jumps to its address if its answer is the one beside that.
#[derive(Clone, Copy, Debug)]
enum Quick {
    None,
    Jump(u32),
    Loop(u32),
    Go(Link, u32),
    Back(u32),
    Mark(Link),
    To,
    Queue(Link, Effect),
    SetFlag(Flag, bool),
    SetPositionFlag(Link, PositionFlag, bool),
    Flag(Flag, bool, u32),
    Holds(Link, Contents, bool, u32),
    Is(Link, PieceType, bool, u32),
    Has(Link, Attribute, bool, u32),
    OnBoard(Link, bool, u32),
    InZone(Link, Zone, bool, u32),
    Marked(Link, bool, u32),
    PositionFlag(Link, PositionFlag, bool, u32),
    WasLast(Link, End, bool, u32),
    NextToEnemy(bool, u32),
    /// The call of a named condition, if that has a graph.
    Call(Link, FormulaId),
    Next(u32),
    /// An `add` with no promotions, if nothing can make its move void.
    Add,
    /// Any other instruction that needs nothing but the registers.
    Plain,
    /// The first of its addresses, one for an empty cell and then one for each type.
    Switch(Link, u32),
    /// `(while test step)`, which ends three instructions on.
    Ray {
        tested: Link,
        probe: Probe,
        step: u16,
    },
    /// `(while empty? add step)`, which ends four instructions on.
    Slide(u16),
    /// `(while (on-board? step) step (if test …))`, as far as its first look at a piece that matters.
    Seek {
        step: u16,
        probe: Probe,
        end: u32,
    },
}

pub(crate) struct QuickCode {
    /// By address.
    ops: Vec<Quick>,
    /// Rows of positions: each position itself, then for each direction its links and those that lead back.
    links: Vec<u16>,
    /// By side and then by row as the side sees it, where that row begins.
    rows: Vec<Vec<u32>>,
    addresses: Vec<u32>,
    /// By position, on a board of one or two pages.
    neighbours: Vec<[u64; 2]>,
}

fn link(place: Place) -> Option<Link> {
    let row = |row: usize| Link { row: row as u16, fixed: NOWHERE };
    match place {
        Place::Here => Some(row(0)),
        Place::At(pos) => Some(Link { row: 0, fixed: pos.index() as u16 }),
        Place::Step(direction) => Some(row(1 + 2 * direction.index())),
        Place::StepBack(direction) => Some(row(2 + 2 * direction.index())),
        _ => None,
    }
}

/// The row of a step to a neighbour.
fn step_row(place: Place) -> Option<u16> {
    link(place).map(|link| link.row).filter(|&row| row > 0)
}

fn probe(test: Test, goes_on: bool) -> Option<Probe> {
    match test {
        Test::State(query @ (Query::Empty | Query::Friend | Query::Enemy)) => {
            Some(Probe { contents: implied(query).0, piece: 0, goes_on })
        }
        Test::State(Query::Piece(piece)) => {
            Some(Probe { contents: ANYTHING, piece: piece.index() as u16 + 1, goes_on })
        }
        _ => None,
    }
}

impl Probe {
    #[inline(always)]
    fn goes_on(self, cell: Option<Cell>, side: Player) -> bool {
        let holds = |cell: Cell| {
            (self.contents >> class(cell, side) & 1 != 0)
                & ((self.piece == 0) | (cell.codes().1 == self.piece.into()))
        };
        cell.is_some_and(holds) == self.goes_on
    }
}

impl QuickCode {
    pub fn new(rules: &Rules, code: &Bytecode) -> QuickCode {
        let (board, mut links) = (&rules.board, Vec::new());
        let mut add_row = |step: &dyn Fn(Pos) -> Option<Pos>| {
            links.extend(board.positions.ids().map(|pos| step(pos).map_or(NOWHERE, |to| to.index() as u16)));
        };
        add_row(&Some);
        for direction in board.directions.ids() {
            add_row(&|pos| board.link(pos, direction));
            add_row(&|pos| board.back_link(pos, direction));
        }
        let rows_of = |side| {
            let both =
                |direction: Direction| [1, 2].map(|way| way + 2 * board.seen_by(side, direction).index());
            let rows = [0].into_iter().chain(board.directions.ids().flat_map(both));
            rows.map(|row| (row * board.positions.len()) as u32).collect()
        };
        let rows = rules.players.ids().map(rows_of).collect();
        let is_narrow = board.positions.len() <= 128;
        let around =
            |pos| [0, 1].map(|page| board.neighbours(pos).fold(0, |set, next| set | bit_on(page, next)));
        let neighbours = board.positions.ids().filter(|_| is_narrow).map(around).collect();
        let mut quick = QuickCode {
            ops: Vec::with_capacity(code.ops.len()),
            links,
            rows,
            addresses: Vec::new(),
            neighbours,
        };
        let mut is_in_switch = vec![false; code.ops.len()];
        for pc in 0..code.ops.len() {
            let fused =
                whole_loop(&code.ops, pc).or_else(|| quick.switch(rules, &code.ops, pc, &mut is_in_switch));
            quick.ops.push(fused.or_else(|| single(code, pc, is_narrow)).unwrap_or(Quick::None));
        }
        quick
    }

    /// Tests of types on one position, each of which is where the last goes if it fails.
    fn switch(
        &mut self,
        rules: &Rules,
        ops: &[Op],
        first: usize,
        is_in_switch: &mut [bool],
    ) -> Option<Quick> {
        let Op::Branch { test: Test::State(Query::Piece(_)), at: place, .. } = ops[first] else {
            return None;
        };
        let (mut cases, mut pc) = (smallvec::SmallVec::<[_; SWITCH_CASES]>::new(), first);
        while let Op::Branch { test: Test::State(Query::Piece(piece)), at, when, to } = ops[pc]
            && at == place
            && !std::mem::replace(&mut is_in_switch[pc], true)
        {
            let (yes, no) = if when { (to as usize, pc + 1) } else { (pc + 1, to as usize) };
            cases.push((piece, yes as u32));
            pc = no;
        }
        let table = self.addresses.len();
        let link = link(place).filter(|_| cases.len() >= SWITCH_CASES && table < SWITCH_ENTRIES)?;
        self.addresses.resize(table + 1 + rules.piece_types.len(), pc as u32);
        cases.iter().rev().for_each(|&(piece, yes)| self.addresses[table + 1 + piece.index()] = yes);
        Some(Quick::Switch(link, table as u32))
    }

    /// On a board of one or two pages.
    #[inline(always)]
    pub fn is_next_to_enemy<S: Shape>(&self, state: &State, side: Player, at: Pos) -> bool {
        let enemies = |page| state.occupied::<S>(page) & !state.owned::<S>(side, page);
        let [low, high] = self.neighbours[at.index()];
        low & enemies(0) | high & enemies(state.pages::<S>() - 1) != 0
    }

    /// Runs until an instruction has no quick form. The interpreter is left to find out a loop that does not end.
    #[inline(always)]
    pub fn hurry(&self, context: &Context, state: &State, registers: &mut Registers, moves: &mut MoveList) {
        if !matches!(self.ops[registers.pc], Quick::None) {
            self.run(context, state, registers, moves);
        }
    }

    #[inline(never)]
    fn run(&self, context: &Context, state: &State, registers: &mut Registers, moves: &mut MoveList) {
        let program = context.program;
        let (ops, links, side) = (&self.ops[..], &self.links[..], registers.side());
        let (rows, cells) = (&self.rows[side.index()][..], state.cells());
        let (mut pc, mut here, mut fuel) = (registers.pc, registers.cursor.here.index(), registers.fuel);
        let step = |row: u16, from: usize| usize::from(links[rows[usize::from(row)] as usize + from]);
        let pos = |at: usize| (at != NOWHERE.into()).then(|| Pos::new(at));
        loop {
            let find =
                |link: Link| if link.fixed == NOWHERE { step(link.row, here) } else { link.fixed.into() };
            let cell = |link: Link| cells.get(find(link)).copied();
            let branch =
                |answer: bool, when: bool, to: u32| if answer == when { to as usize } else { pc + 1 };
            fuel -= 1;
            pc = match ops[pc] {
                Quick::Jump(to) => to as usize,
                Quick::Loop(to) if fuel > limits::FUEL / 2 => {
                    registers.suspect_loop = Some(pc);
                    to as usize
                }
                Quick::Go(link, or) => match pos(find(link)) {
                    Some(to) => {
                        here = to.index();
                        pc + 1
                    }
                    None => or as usize,
                },
                Quick::Back(or) => match registers.cursor.mark {
                    Some(mark) => {
                        here = mark.index();
                        pc + 1
                    }
                    None => or as usize,
                },
                Quick::Mark(link) => {
                    registers.cursor.mark = pos(find(link));
                    pc + 1
                }
                Quick::To => {
                    registers.cursor.to = Some(Pos::new(here));
                    pc + 1
                }
                Quick::Queue(link, effect) => {
                    pos(find(link)).into_iter().for_each(|at| registers.queue(effect, at));
                    pc + 1
                }
                Quick::SetFlag(flag, value) => {
                    registers.set_flag(flag, value);
                    pc + 1
                }
                Quick::SetPositionFlag(link, flag, value) => {
                    pos(find(link)).into_iter().for_each(|at| registers.set_position_flag(at, flag, value));
                    pc + 1
                }
                Quick::Flag(flag, when, to) => branch(registers.has_flag(flag), when, to),
                Quick::Holds(link, contents, when, to) => {
                    branch(cell(link).is_some_and(|cell| contents >> class(cell, side) & 1 != 0), when, to)
                }
                Quick::Is(link, piece, when, to) => {
                    branch(cell(link).is_some_and(|cell| cell.is(piece)), when, to)
                }
                Quick::Has(link, attribute, when, to) => {
                    branch(cell(link).is_some_and(|cell| cell.has(attribute)), when, to)
                }
                Quick::OnBoard(link, when, to) => branch(pos(find(link)).is_some(), when, to),
                Quick::InZone(link, zone, when, to) => {
                    branch(pos(find(link)).is_some_and(|at| program.player(side).in_zone(zone, at)), when, to)
                }
                Quick::Marked(link, when, to) => {
                    branch(pos(find(link)).is_some_and(|at| registers.cursor.mark == Some(at)), when, to)
                }
                Quick::PositionFlag(link, flag, when, to) => {
                    branch(registers.has_position_flag(Pos::new(find(link)), flag), when, to)
                }
                Quick::WasLast(link, end, when, to) => {
                    branch(pos(find(link)).is_some_and(|at| state.header.last(end) == Some(at)), when, to)
                }
                Quick::NextToEnemy(when, to) => {
                    branch(self.is_next_to_enemy::<General>(state, side, Pos::new(here)), when, to)
                }
                Quick::Call(link, formula) => {
                    let recall = |at| program.tables().conditions.recall(program, state, formula, side, at);
                    let Some(answer) = pos(find(link)).map_or(Some(false), recall) else { break };
                    pc + AFTER_CALL[usize::from(answer)]
                }
                Quick::Next(end) => match registers.next_member() {
                    Some(member) => {
                        here = member.index();
                        pc + 1
                    }
                    None => end as usize,
                },
                Quick::Add => {
                    (registers.cursor.here, registers.fuel) = (Pos::new(here), fuel);
                    if !add(context, registers, pc, moves) {
                        break;
                    }
                    fuel = registers.fuel;
                    pc + 1
                }
                Quick::Plain => {
                    (registers.pc, registers.cursor.here, registers.fuel) = (pc, Pos::new(here), fuel + 1);
                    step_plainly(context, registers);
                    if registers.side() != side {
                        return;
                    }
                    (here, fuel) = (registers.cursor.here.index(), registers.fuel);
                    registers.pc
                }
                Quick::Switch(link, table) => {
                    self.addresses[table as usize + cell(link).map_or(0, |cell| cell.codes().1)] as usize
                }
                Quick::Ray { tested, probe, step: row } => loop {
                    if !probe.goes_on(cells.get(step(tested.row, here)).copied(), side) {
                        break pc + 3;
                    }
                    match pos(step(row, here)) {
                        Some(next) if fuel > limits::FUEL / 2 => (here, fuel) = (next.index(), fuel - 3),
                        _ => break pc + 1,
                    }
                },
                Quick::Slide(_) if !cells[here].is_empty() => pc + 4,
                Quick::Slide(row) if context.source == Source::Moves && registers.is_bare_step() => loop {
                    // On a board that goes round, the interpreter finds which limit is passed.
                    if moves.len() >= limits::MOVES / 2 || fuel <= limits::FUEL / 2 {
                        break pc + 1;
                    }
                    moves.add(Action::Shift { from: registers.cursor.start, to: Pos::new(here) });
                    let next = step(row, here);
                    let Some(cell) = cells.get(next) else { break pc + 2 };
                    (here, fuel) = (next, fuel - 4);
                    if !cell.is_empty() {
                        break pc + 4;
                    }
                },
                Quick::Slide(_) => pc + 1,
                Quick::Seek { step: row, probe, end } => loop {
                    let next = step(row, here);
                    let Some(&cell) = cells.get(next) else { break end as usize };
                    here = next;
                    if !probe.goes_on(Some(cell), side) || fuel <= limits::FUEL / 2 {
                        break pc + 2;
                    }
                    fuel -= 4;
                },
                Quick::None | Quick::Loop(_) => break,
            };
        }
        (registers.pc, registers.cursor.here, registers.fuel) = (pc, Pos::new(here), fuel + 1);
    }
}

#[inline(never)]
fn step_plainly(context: &Context, registers: &mut Registers) {
    let event = registers.step(context);
    debug_assert!(event.is_none(), "only an instruction that needs nothing else is `Plain`");
}

/// Returns false, and does nothing, if the interpreter has to: the move may be void, or pass a limit.
#[inline(never)]
fn add(context: &Context, registers: &mut Registers, pc: usize, moves: &mut MoveList) -> bool {
    let Op::Add(add) = context.program.code.ops[pc] else { return false };
    let (first, at) =
        (moves.actions.len(), (context.source == Source::Moves).then_some(registers.cursor.start));
    registers.build(context, add, None, &mut moves.actions);
    let has_room = moves.len() < limits::MOVES && moves.actions.len() <= limits::ACTIONS;
    if !has_room || !is_firm(context.program, at, &moves.actions[first..]) {
        moves.actions.truncate(first);
        return false;
    }
    moves.seal(first);
    registers.after_add(context);
    true
}

/// Where a jump ends up.
fn past_jumps(ops: &[Op], mut to: u32) -> u32 {
    while let Op::Jump(further) = ops[to as usize] {
        to = further;
    }
    to
}

fn whole_loop(ops: &[Op], pc: usize) -> Option<Quick> {
    if let [Op::Branch { test, at, when, to }, Op::Add(Add::PLAIN), Op::Go { place, .. }, Op::Loop(top), ..] =
        ops[pc..]
        && (test, at, when) == (Test::State(Query::Empty), Place::Here, false)
        && (top as usize, to as usize) == (pc, pc + 4)
    {
        return step_row(place).map(Quick::Slide);
    }
    let [Op::Branch { test, at, when, to: end }, Op::Go { place, .. }, third, ..] = ops[pc..] else {
        return None;
    };
    let step = step_row(place)?;
    let comes_round = |to: u32| ops[past_jumps(ops, to) as usize] == Op::Loop(pc as u32);
    match third {
        Op::Loop(top) if top as usize == pc && end as usize == pc + 3 => Some(Quick::Ray {
            tested: link(at).filter(|link| link.fixed == NOWHERE)?,
            probe: probe(test, !when)?,
            step,
        }),
        Op::Branch { test: sought, at: Place::Here, when: goes_on, to }
            if (test, at, when) == (Test::OnBoard, place, false) && comes_round(to) =>
        {
            Some(Quick::Seek { step, probe: probe(sought, goes_on)?, end })
        }
        _ => None,
    }
}

fn single(code: &Bytecode, pc: usize, is_narrow: bool) -> Option<Quick> {
    let ops = &code.ops[..];
    if let [Op::Extension(Extension::Save), Op::Go { place, .. }, Op::Extension(Extension::Call(to)), ..] =
        ops[pc..]
    {
        return Some(Quick::Call(link(place)?, code.formula_at(to)));
    }
    Some(match ops[pc] {
        Op::Add(Add { promotions: 0, .. }) => Quick::Add,
        Op::From | Op::Cascade | Op::Go { place: Place::From | Place::To, .. } => Quick::Plain,
        Op::Extension(Extension::Next { end }) => Quick::Next(end),
        Op::Extension(
            Extension::Save
            | Extension::Restore { .. }
            | Extension::Begin(Set::Board | Set::Zone(_) | Set::Neighbours)
            | Extension::Abandon
            | Extension::Push(_)
            | Extension::Load(_)
            | Extension::Store(_)
            | Extension::Table(..)
            | Extension::Apply(_)
            | Extension::Compare { .. },
        ) => Quick::Plain,
        Op::Jump(to) => Quick::Jump(past_jumps(ops, to)),
        Op::Loop(to) => Quick::Loop(to),
        Op::Go { place: Place::Mark, or } => Quick::Back(or),
        Op::Go { place, or } => Quick::Go(link(place)?, or),
        Op::Mark(place) => Quick::Mark(link(place)?),
        Op::To => Quick::To,
        Op::Queue(effect, place) => Quick::Queue(link(place)?, effect),
        Op::SetFlag(flag, value) => Quick::SetFlag(flag, value),
        Op::SetPositionFlag(flag, value, place) => Quick::SetPositionFlag(link(place)?, flag, value),
        Op::BranchFlag { flag, when, to } => Quick::Flag(flag, when, past_jumps(ops, to)),
        Op::Branch { test, at, when, to } => {
            let (link, to) = (link(at)?, past_jumps(ops, to));
            match test {
                Test::State(query @ (Query::Empty | Query::Friend | Query::Enemy)) => {
                    Quick::Holds(link, implied(query).0, when, to)
                }
                Test::State(Query::Piece(piece)) => Quick::Is(link, piece, when, to),
                Test::State(Query::Attribute(attribute)) => Quick::Has(link, attribute, when, to),
                Test::State(Query::Last(end)) => Quick::WasLast(link, end, when, to),
                Test::State(Query::AdjacentToEnemy) if is_narrow && at == Place::Here => {
                    Quick::NextToEnemy(when, to)
                }
                Test::OnBoard => Quick::OnBoard(link, when, to),
                Test::InZone(zone) => Quick::InZone(link, zone, when, to),
                Test::Marked => Quick::Marked(link, when, to),
                Test::PositionFlag(flag) => Quick::PositionFlag(link, flag, when, to),
                _ => return None,
            }
        }
        _ => return None,
    })
}

#[test]
fn a_quick_form_is_twelve_bytes() {
    assert_eq!(size_of::<Quick>(), 12);
}
