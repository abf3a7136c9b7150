//! Code that has no graph still runs faster than on the plain tier. Each common instruction has a *quick* form
//! that finds its place and its answer with no further dispatch, and some whole loops are one. The interpreter
//! runs quick forms until it comes to an instruction that has none, and then runs that itself.

mod compile;

use zrf_rules::code::{Effect, End};
use zrf_rules::{Attribute, Flag, FormulaId, Id, PieceType, Player, Pos, PositionFlag, Zone};

use super::net::class;
use super::residual::moves_only_own_piece;
use super::tables::Contents;
use crate::cell::Cell;
use crate::list::MoveList;
use crate::plain::{AFTER_CALL, Context, Op, Registers, Source};
use crate::sets::members;
use crate::shape::{General, Shape};
use crate::state::State;
use crate::{Action, limits};

const NOWHERE: u16 = u16::MAX;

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
    /// On a board of one or two pages.
    #[inline(always)]
    pub fn is_next_to_enemy<S: Shape>(&self, state: &State, side: Player, at: Pos) -> bool {
        let enemies = |page| state.occupied::<S>(page) & !state.owned::<S>(side, page);
        let [low, high] = self.neighbours[at.index()];
        low & enemies(0) | high & enemies(state.pages::<S>() - 1) != 0
    }

    /// Likewise, for a set whose bits may go past the end of the board.
    #[inline(always)]
    pub fn keep_next_to_enemy<S: Shape>(&self, state: &State, side: Player, set: &mut [u64]) {
        for (page, bits) in set.iter_mut().enumerate() {
            let on_board = members(page, *bits).take_while(|at| at.index() < self.neighbours.len());
            *bits = on_board.fold(0, |kept, at| {
                kept | u64::from(self.is_next_to_enemy::<S>(state, side, at)) << (at.index() % 64)
            });
        }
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
    if !has_room || !moves_only_own_piece(at, &moves.actions[first..]) {
        moves.actions.truncate(first);
        return false;
    }
    moves.seal(first);
    registers.after_add(context);
    true
}

#[test]
fn a_quick_form_is_twelve_bytes() {
    assert_eq!(size_of::<Quick>(), 12);
}
