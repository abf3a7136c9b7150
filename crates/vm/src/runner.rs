//! A program, a state and scratch space, brought together to do some work.

use rustc_hash::FxHashSet;
use zrf_rules::{Player, Pos};

use crate::list::{Handle, MoveList};
use crate::moves::MoveTypes;
use crate::plain::Registers;
use crate::program::TurnInfo;
use crate::shape::{General, Portable, Shape};
use crate::specialised::{Tables, Urn};
use crate::state::{Checkpoint, State};
use crate::{Action, Program, limits};

/// Buffers that are reused, so that the hot path does not allocate. They are pools because move
/// generation is re-entrant.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    lists: Vec<MoveList>,
    #[expect(clippy::vec_box, reason = "they are taken out for every run, and are large")]
    pub registers: Vec<Box<Registers>>,
    pub urn: Urn,
    /// The keys and indexes of moves, while duplicates are merged.
    pub keys: Vec<(u64, u32)>,
    /// The states passed while following chains.
    pub visited: FxHashSet<u64>,
    /// Inside a test for attack, further such tests are false.
    pub in_attack_test: bool,
    /// Inside a test for whether a player can move, further such tests are true.
    pub in_reply_test: bool,
    pub ignores_repetition: bool,
    /// Roughly the instructions run, in finding moves and playing them.
    pub work: u64,
    /// What `work` was when the present position was taken up.
    work_before: u64,
}

impl Scratch {
    /// Grants [`limits::WORK`] afresh: for each question from outside, and after each turn.
    #[inline(always)]
    pub fn begin_position(&mut self) {
        self.work_before = self.work;
    }

    #[inline(always)]
    pub fn is_overworked(&self) -> bool {
        self.work - self.work_before > limits::WORK
    }

    #[inline(always)]
    pub fn take_list(&mut self) -> MoveList {
        self.lists.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub fn return_list(&mut self, mut list: MoveList) {
        list.clear();
        self.lists.push(list);
    }
}

/// Which moves to generate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub side: Player,
    /// Only the moves of the piece here, and no drops.
    pub only: Option<Pos>,
    /// The blocks that the turn allows to run.
    pub allowed: MoveTypes,
    /// Those of them whose moves are wanted now.
    pub wanted: MoveTypes,
    /// Whether runs that no table holds are put in the urn, where they can be, and not walked.
    pub defers: bool,
}

impl Request {
    #[inline(always)]
    pub fn new(side: Player, move_types: MoveTypes) -> Request {
        Request { side, only: None, allowed: move_types, wanted: move_types, defers: false }
    }

    /// The blocks of a list that have to run: those that are not wanted may still set flags.
    #[inline(always)]
    pub fn running(&self, carries_flags: bool) -> MoveTypes {
        if carries_flags { self.allowed } else { self.wanted }
    }
}

/// After a [`Fault`](crate::Fault) its state is left wherever it was: whoever made it must rewind.
pub(crate) struct Runner<'a, S> {
    pub program: &'a Program,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub shape: S,
}

impl<'a, S: Shape> Runner<'a, S> {
    #[inline(always)]
    pub fn general(&mut self) -> Runner<'_, General> {
        Runner { program: self.program, state: self.state, scratch: self.scratch, shape: Portable }
    }

    #[inline(always)]
    pub fn rewind(&mut self, to: &Checkpoint) {
        self.state.rewind::<S>(to);
    }

    #[inline(always)]
    pub fn turn(&self) -> &'a TurnInfo {
        &self.program.turns[self.state.header.turn as usize]
    }

    #[inline(always)]
    pub fn actions<'l>(&self, list: &'l MoveList, handle: Handle) -> &'l [Action]
    where
        'a: 'l,
    {
        self.program.actions(list, handle)
    }

    #[inline(always)]
    pub fn tables(&self) -> &'a Tables {
        self.program.tables()
    }
}
