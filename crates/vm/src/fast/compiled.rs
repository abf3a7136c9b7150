//! What the fast tier has made of a game, and what it keeps between calls.

use std::marker::PhantomData;
use std::ops::Range;

use zrf_rules::code::Starts;
use zrf_rules::{Id, PieceType};
use zrf_syntax::Span;

use super::code::{Bytecode, Frame, Links};
use super::goals::{Goals, Hints};
use super::reads::Reads;
use super::sets::SetCode;
use super::tables::{Tables, Treatment};
use crate::dataflow::Bound;
use crate::ir::SetId;
use crate::moves::{BlockType, Source};

pub(crate) struct Fast<S>(PhantomData<S>);

/// Where some bytecode begins, and what to blame if it fails.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub address: u32,
    pub span: Span,
}

pub(crate) struct CompiledBlock {
    pub(super) whole: Entry,
    /// The same as `whole` if the block defers nothing that takes long.
    pub(super) guard: Entry,
    pub block_type: BlockType,
    pub starts: Starts,
    /// What a start must hold for its run not to stop at once.
    pub start_cells: SetId,
    pub shares_flags: bool,
    /// For a drop: whether its moves all go to its start.
    pub lands_on_start: bool,
    /// Of one run. A playout may then leave the run until it is drawn, if its guard takes long.
    pub bound: Option<Bound>,
    pub is_slow: bool,
    pub treatment: Treatment,
}

impl CompiledBlock {
    pub fn is_sliced(&self) -> bool {
        self.guard.address != self.whole.address
    }
}

pub(super) struct Invariant {
    pub entry: Entry,
    /// The same code in a form that finds its read set.
    pub reading: Option<Entry>,
}

pub(crate) struct Compiled {
    pub(super) bytecode: Bytecode,
    pub(super) links: Links,
    pub(super) sets: SetCode,
    pub blocks: Vec<CompiledBlock>,
    /// By piece type, then source: its stretch of the blocks.
    pub(super) lists: Vec<[Range<u32>; 2]>,
    pub(super) formulas: Vec<Entry>,
    pub(super) invariants: Vec<Invariant>,
    pub tables: Tables,
    pub goals: Goals,
}

impl Compiled {
    pub fn blocks_of(&self, piece: PieceType, source: Source) -> Range<u32> {
        self.lists[piece.index()][source as usize].clone()
    }

    pub fn instructions(&self) -> usize {
        self.bytecode.instructions.len()
    }
}

/// An invariant's answer in one position.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub key: u64,
    pub holds: bool,
    /// The type that asked, if the answer depends on that.
    pub asker: Option<PieceType>,
}

#[derive(Clone, Default)]
pub(crate) struct Cache {
    /// On an artificial board: by invariant and then side, the answer in the real position that it was made from.
    pub(super) assumed: Vec<bool>,
    /// A pool, because a run may begin another.
    #[expect(clippy::vec_box, reason = "they are taken out for every run, and are large")]
    pub(super) frames: Vec<Box<Frame>>,
    /// By invariant.
    pub(super) answers: Vec<Option<Answer>>,
    pub(super) readings: Vec<Option<(Answer, Reads)>>,
    /// How often a test for attack has had to imagine a piece.
    pub(super) stand_ins: u64,
    pub(super) hints: Hints,
}
