//! The instruction set.

use std::ops::Range;

use zrf_rules::code::{Effect, End, Place, Starts, Test, Then};
use zrf_rules::{Flag, Id, PieceType, Player, Pos, PositionFlag, Rules};
use zrf_syntax::Span;

use crate::moves::Kind;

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
    /// Stops if there is no such position.
    Go(Place),
    GoLast(End),
    Mark(Place),
    From,
    To,
    Cascade,
    Queue(Effect, Place),
    SetFlag(Flag, bool),
    SetPositionFlag(PositionFlag, bool, Place),
    Add(Add),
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
}

impl Block {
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

#[derive(Debug, Default)]
pub(crate) struct Bytecode {
    pub ops: Vec<Op>,
    /// The statement behind each instruction.
    pub spans: Vec<Span>,
    /// For each instruction, the flags whose values may yet be read. Empty if there are no flags.
    pub live_flags: Vec<u128>,
    /// For each `add`, one entry for each move that it makes.
    pub promotions: Vec<Box<[Option<PieceType>]>>,
    /// By piece type, then [`Source`].
    pub lists: Vec<[BlockList; 2]>,
}

impl Bytecode {
    #[inline(always)]
    pub fn list(&self, piece: PieceType, source: Source) -> &BlockList {
        &self.lists[piece.index()][source as usize]
    }
}

#[test]
fn an_instruction_is_sixteen_bytes() {
    assert_eq!(size_of::<Op>(), 16);
}
