//! The instruction set.

use std::ops::Range;

use zrf_rules::code::{Comparison, Effect, End, Operator, Place, Set, Starts, Test, Then, Who};
use zrf_rules::{
    CounterId, Flag, FormulaId, Id, PieceType, Player, Pos, PositionFlag, Rules, Table, Variable,
};
use zrf_syntax::Span;

use super::Outline;
use crate::inspect::Asker;
use crate::moves::Kind;
use crate::survey::{SurveyId, Surveys};

/// Conditions are compiled to branches, so every value that an instruction stores is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Stop,
    Jump(u32),
    /// The jump back to the top of a `while`.
    Loop(u32),
    /// Jumps if the test gives `when`.
    Branch {
        test: Test,
        at: Place,
        when: bool,
        to: u32,
    },
    BranchFlag {
        flag: Flag,
        when: bool,
        to: u32,
    },
    /// These two jump to `or` if there is no such position.
    Go {
        place: Place,
        or: u32,
    },
    GoLast {
        end: End,
        or: u32,
    },
    Mark(Place),
    From,
    To,
    Cascade,
    Queue(Effect, Place),
    SetFlag(Flag, bool),
    SetPositionFlag(PositionFlag, bool, Place),
    Add(Add),
    Extension(Extension),
}

/// The instructions that a standard file never compiles to. Numbers are kept on a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extension {
    Save,
    /// Returns to the current position, mark and side of the last `Save`, or to all of its move too.
    Restore {
        with_draft: bool,
    },
    /// The brackets of `after`. `took` says whether the destination is occupied.
    Enter {
        took: bool,
    },
    Leave,
    /// Comes back to the next instruction for true, and to the one after that for false.
    Call(u32),
    Return(bool),
    /// A loop over positions: `Next` goes to each in turn, and `Abandon` drops the rest.
    Begin(Set),
    Next {
        end: u32,
    },
    Abandon,
    /// A loop like that which finds a chain, for the `Begin` after it: `Join` adds the current position,
    /// and gives the loop its neighbours.
    BeginFlood,
    Join,
    /// These three do with bit sets what loops would: branch on whether a survey finds a position, count
    /// those that it finds, or begin a loop over them.
    BranchSurvey {
        survey: SurveyId,
        when: bool,
        to: u32,
    },
    CountSurvey(SurveyId),
    BeginSurvey(SurveyId),
    Become {
        who: Who,
        or: u32,
    },
    Push(i32),
    Load(Variable),
    Store(Variable),
    Table(Table, Place),
    Read(Quantity),
    ReadCounter(CounterId, Place),
    ChangeCounter {
        counter: CounterId,
        adds: bool,
        at: Place,
    },
    AddToReserve(PieceType),
    Apply(Operator),
    Compare {
        comparison: Comparison,
        when: bool,
        to: u32,
    },
}

/// A number that depends on the state of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// On the board, of one type or all, and of the side or everyone.
    Pieces {
        piece: Option<PieceType>,
        are_own: bool,
    },
    Reserve(PieceType),
    Counter(u16),
    Passes,
    Clock,
}

impl Op {
    /// The address within its own block to which it may jump.
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::Jump(to)
            | Op::Loop(to)
            | Op::Branch { to, .. }
            | Op::BranchFlag { to, .. }
            | Op::Go { or: to, .. }
            | Op::GoLast { or: to, .. }
            | Op::Extension(
                Extension::Next { end: to }
                | Extension::Become { or: to, .. }
                | Extension::BranchSurvey { to, .. }
                | Extension::Compare { to, .. },
            ) => Some(to),
            _ => None,
        }
    }
}

impl Add {
    /// What an `after` looks at.
    pub const PLAIN: Add = Add { promotions: 0, copy: false, then: Then::EndTurn };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Add {
    /// An index into [`Bytecode::promotions`].
    pub promotions: u32,
    pub copy: bool,
    pub then: Then,
}

/// Which of a piece's two lists of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Moves,
    Drops,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub ops: Range<usize>,
    pub kind: Kind,
    pub starts: Starts,
    pub span: Span,
    pub outline: Outline,
}

impl Block {
    pub fn of_formula(ops: Range<usize>, span: Span) -> Block {
        Block { ops, kind: Kind::of(None), starts: Starts::Anywhere, span, outline: Outline::default() }
    }

    /// Where a drop block runs.
    pub fn drop_starts<'a>(&'a self, rules: &'a Rules, side: Player) -> impl Iterator<Item = Pos> + 'a {
        let (everywhere, listed) = match &self.starts {
            Starts::Anywhere => (rules.board.positions.len(), &[][..]),
            Starts::At(pos) => (0, std::slice::from_ref(pos)),
            Starts::In(zone) => (0, rules.board.zone(*zone, side)),
        };
        (0..everywhere).map(Pos::new).chain(listed.iter().copied())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockList {
    pub blocks: Vec<Block>,
    /// Whether a run may read a flag that an earlier one left set. Then no run can be left out.
    pub carries_flags: bool,
}

/// The instructions of a statement's condition. If it holds they end at the one after them.
#[derive(Debug)]
pub(crate) struct Fork {
    pub asker: Asker,
    pub ops: Range<usize>,
    pub otherwise: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Bytecode {
    pub ops: Vec<Op>,
    /// The statement behind each instruction.
    pub spans: Vec<Span>,
    /// In the order of their addresses. Only tracing reads them.
    pub forks: Vec<Fork>,
    /// For each instruction, the flags whose values may yet be read. Empty if there are no flags.
    pub live_flags: Vec<u128>,
    /// For each `add`, one entry for each move that it makes.
    pub promotions: Vec<Box<[Option<PieceType>]>>,
    /// The code of each formula. It comes before that of the pieces.
    pub formulas: Vec<Range<usize>>,
    pub surveys: Surveys,
    /// By piece type, then [`Source`].
    pub lists: Vec<[BlockList; 2]>,
}

impl Bytecode {
    /// The formula that begins at an address.
    pub fn formula_at(&self, address: u32) -> FormulaId {
        FormulaId::new(self.formulas.partition_point(|ops| ops.start < address as usize))
    }

    #[inline(always)]
    pub fn list(&self, piece: PieceType, source: Source) -> &BlockList {
        &self.lists[piece.index()][source as usize]
    }
}

#[test]
fn an_instruction_is_sixteen_bytes() {
    assert_eq!(size_of::<Op>(), 16);
}
