//! What the board must show for a run to do anything. Gates are tested with no branch, so that the runs that
//! would fail, which are most of them, cost the processor no wrong guesses.

use zrf_rules::code::Query;
use zrf_rules::{Id, Player, Pos};

use super::evaluate::known_answer;
use super::graph::implied;
use super::tables::Contents;
use crate::moves::{Kind, MoveTypes};
use crate::plain::{Block, Context, Event, Op, Registers};
use crate::sets::{bit_on, page_of};
use crate::shape::Shape;
use crate::state::State;

/// The gates that are tested at once.
const ROW: usize = 64;
/// Instructions that are followed in looking for a gate.
const STEPS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gate {
    /// The positions of one page that must not be empty, hold a friend, and hold an enemy.
    barred: [u64; 3],
    page: u16,
    /// A position that must hold a type, which is counted from 1. With 0 it may hold anything.
    typed: (Pos, u16),
    pub kind: Kind,
}

impl Gate {
    /// One that asks for nothing yet, and that will heed only the positions on the page of `near`.
    pub fn open(kind: Kind, near: Pos) -> Gate {
        Gate { barred: [0; 3], page: page_of(near) as u16, typed: (Pos::default(), 0), kind }
    }

    /// It also asks for what an answer implies.
    pub fn given(mut self, query: Query, at: Pos, answer: bool) -> Gate {
        let contents: Contents = if answer { implied(query).0 } else { implied(query).1 };
        for (class, barred) in self.barred.iter_mut().enumerate() {
            *barred |= if contents >> class & 1 == 0 { bit_on(self.page.into(), at) } else { 0 };
        }
        if let (Query::Piece(piece), true) = (query, answer) {
            self.typed = (at, piece.index() as u16 + 1);
        }
        self
    }

    /// What a run verifies before it does anything, or `None` if it never will.
    pub fn of_code(context: &Context, block: &Block, start: Pos, registers: &mut Registers) -> Option<Gate> {
        let code = &context.program.code;
        let carries_flags = code.list(context.piece, context.source).carries_flags;
        registers.begin(block.ops.start, context.side, start, crate::limits::FUEL);
        registers.flags = 0;
        let mut gate = None;
        for _ in 0..STEPS {
            match code.ops[registers.pc] {
                Op::SetFlag(..) | Op::BranchFlag { .. } if carries_flags => break,
                Op::Extension(_) | Op::Add(_) | Op::GoLast { .. } => break,
                _ => {}
            }
            let (query, at, yes, no) = match registers.step(context) {
                Some(Event::Stop) => return None,
                Some(Event::Ask { query, at, yes, no }) => (query, at, yes, no),
                _ => continue,
            };
            let answer = match known_answer(context, start, query, at) {
                Some(known) => known,
                None if code.ops[yes] != Op::Stop && code.ops[no] != Op::Stop => break,
                None => {
                    let answer = code.ops[no] == Op::Stop;
                    gate = Some(gate.unwrap_or(Gate::open(block.kind, at)).given(query, at, answer));
                    answer
                }
            };
            registers.pc = if answer { yes } else { no };
        }
        Some(gate.unwrap_or(Gate::open(block.kind, start)))
    }

    /// What both ask for.
    pub fn or(self, other: Gate) -> Gate {
        let typed = if self.typed == other.typed { self.typed } else { (Pos::default(), 0) };
        Gate { barred: std::array::from_fn(|class| self.barred[class] & other.barred[class]), typed, ..self }
    }
}

/// A bit for each gate of a row that is open and whose run is wanted.
#[inline(always)]
pub(super) fn open_among<S: Shape>(row: &[Gate], state: &State, side: Player, wanted: MoveTypes) -> u64 {
    let classes = |page: usize| {
        let (occupied, friends) = (state.occupied::<S>(page), state.owned::<S>(side, page));
        [!occupied, friends, occupied & !friends]
    };
    let (ready, mut open) = ([classes(0), classes(S::PAGES.saturating_sub(1))], 0);
    for (index, gate) in row.iter().enumerate() {
        if wanted.contains(gate.kind) {
            let page = usize::from(gate.page);
            let [empty, friends, enemies] =
                if S::PAGES == 0 { classes(page) } else { ready[S::page(page) % 2] };
            let barred = gate.barred[0] & empty | gate.barred[1] & friends | gate.barred[2] & enemies;
            let (at, piece) = gate.typed;
            let has_type = piece == 0 || state.cell(at).codes().1 == usize::from(piece);
            open |= u64::from((barred == 0) & has_type) << (index % ROW);
        }
    }
    open
}

/// The indexes of the open gates, for a loop that changes what it likes, but leaves the board as it was.
pub(super) struct Passage {
    /// The first gate of the row that `open` is about.
    row: usize,
    next_row: usize,
    end: usize,
    open: u64,
}

impl Passage {
    #[inline(always)]
    pub fn new(gates: std::ops::Range<usize>) -> Passage {
        Passage { row: 0, next_row: gates.start, end: gates.end, open: 0 }
    }

    #[inline(always)]
    pub fn next<S: Shape>(
        &mut self,
        gates: &[Gate],
        state: &State,
        side: Player,
        wanted: MoveTypes,
    ) -> Option<usize> {
        while self.open == 0 {
            if self.next_row >= self.end {
                return None;
            }
            (self.row, self.next_row) = (self.next_row, self.end.min(self.next_row + ROW));
            self.open = open_among::<S>(&gates[self.row..self.next_row], state, side, wanted);
        }
        let index = self.row + self.open.trailing_zeros() as usize;
        self.open &= self.open - 1;
        Some(index)
    }
}

#[test]
fn a_gate_is_thirty_two_bytes() {
    assert_eq!(size_of::<Gate>(), 32);
}
