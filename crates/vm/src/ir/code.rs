//! Statements, conditions and numbers.

use std::hash::{Hash, Hasher};

use zrf_rules::code::{Comparison, Effect, End, Operator, Place, Query, Starts, Then, Who};
use zrf_rules::code::{Layer, Tally};
use zrf_rules::{CounterId, Flag, FormulaId, PieceType, PositionFlag, Table, Variable};
use zrf_syntax::Span;

use super::registers::Registers;
use super::sets::SetId;
use crate::moves::{BlockType, Source};

pub(crate) struct Block {
    pub body: Body,
    pub span: Span,
    pub piece: PieceType,
    pub source: Source,
    pub block_type: BlockType,
    pub starts: Starts,
    /// The flags that it shares with other runs of its list. If there are any, no run of it can be left out.
    pub shared_flags: Registers,
    /// If it is known, exactly where it makes its one move, which is a drop on its start.
    pub all_starts: Option<SetId>,
}

/// Code that stands outside any piece.
pub(crate) enum Routine {
    Condition(Condition),
    Number(Number),
}

pub(crate) type Body = Vec<Statement>;

/// Two are equal if they do the same.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub op: Op,
    pub span: Span,
    /// Where analyses keep what they find out about it. [`renumber`](super::renumber) sets it.
    pub id: u32,
}

impl Statement {
    pub fn new(op: Op, span: Span) -> Statement {
        Statement { op, span, id: 0 }
    }
}

impl PartialEq for Statement {
    fn eq(&self, other: &Statement) -> bool {
        self.op == other.op
    }
}

impl Eq for Statement {}

impl Hash for Statement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.op.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// Stops if there is no such position. `may_fail` is false where there is sure to be one.
    Go {
        place: Place,
        may_fail: bool,
    },
    GoLast(End),
    Mark(Place),
    From,
    To,
    Cascade,
    Queue(Effect, Place),
    Tally(Tally, Number, Place),
    SetFlag(Flag, bool),
    SetPositionFlag(PositionFlag, bool, Place),
    /// Sets a position flag throughout `within`: on for the members of `value`, and off for the others.
    SetPositionFlags {
        flag: PositionFlag,
        within: SetId,
        value: SetId,
    },
    SetNumber(Variable, Number),
    Add {
        promotions: Vec<PieceType>,
        copy: bool,
        then: Then,
    },
    Verify(Condition),
    /// Runs the first arm whose condition holds, or else the last body.
    If(Vec<(Condition, Body)>, Body),
    While {
        condition: Condition,
        body: Body,
        scan: Option<Scan>,
    },
    /// With `is_aimed`, each round stands alone and its moves land on its member, so any round may be left out.
    ForEach {
        selection: Selection,
        body: Body,
        is_aimed: bool,
    },
    After(Body),
    As(Who, Body),
    /// Code that decides only what a move does: not whether there is one, nor its first segment.
    Deferred {
        body: Body,
        writes: Registers,
        may_take: bool,
    },
    /// Does nothing, and says that these will not be read again before they are written.
    Forget(Registers),
}

/// Which rounds of a loop do nothing but take a step, and so may be skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scan {
    pub step: Place,
    /// A static set in which such a round begins.
    pub within: SetId,
    /// What it finds on the position that it begins on, or with `looks_ahead` on the next.
    pub idle: Idle,
    pub looks_ahead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Idle {
    Cells(SetId),
    Unflagged(PositionFlag),
}

/// Positions to go through, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Selection {
    pub domain: Domain,
    pub filter: SetId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Domain {
    Board,
    Neighbours,
    /// The members of a set that links join to the current position through other members.
    Chain(SetId),
    /// The same for a condition that no set states. It has no filter.
    ChainBy(Box<Condition>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Constant(bool),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Flag(Flag),
    /// These three are false off the board.
    In(SetId, Place),
    /// A question about the moves of a side: attack, defence, check or whether it can move.
    Ask(Query, Place),
    Call(FormulaId, Place),
    Can(Body),
    Exists(Selection, Box<Condition>),
    As(Who, Box<Condition>),
    Compare(Comparison, Box<[Number; 2]>),
    /// One of the module's conditions that depend on the position and the side alone.
    Invariant(u32),
}

impl Condition {
    pub const TRUE: Condition = Condition::Constant(true);

    /// The conditions that must all hold for it to.
    pub fn parts(&self) -> &[Condition] {
        match self {
            Condition::All(parts) => parts,
            Condition::Constant(true) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn all(mut parts: Vec<Condition>) -> Condition {
        match parts.len() {
            0 => Condition::TRUE,
            1 => parts.remove(0),
            _ => Condition::All(parts),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    Constant(i32),
    Variable(Variable),
    /// Never empty.
    Arithmetic(Operator, Vec<Number>),
    Count(Selection, Box<Condition>),
    Sum(Selection, Box<Number>),
    Table(Table, Place),
    Counter(CounterId, Place),
    Reserve(PieceType),
    Layers(Layer, u16, Place),
    Passes,
    Clock,
    As(Who, Box<Number>),
}
