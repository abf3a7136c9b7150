//! The interface between the rules of play and an executor.

use rustc_hash::{FxHashMap, FxHashSet};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos};

use super::game::{Game, Turn};
use crate::board::{Cell, Checkpoint, General, Portable, Shape, State, bit_on, members};
use crate::fault::Result;
use crate::limits;
use crate::moves::{Action, Content, Handle, MoveList, MoveTypes, Mover, Templates, Tickets};

/// Runs the code of a game. It knows nothing of turns, priorities or results.
pub(crate) trait Executor: Sized + 'static {
    type Shape: Shape;
    /// What it has made of the rules. Threads share it.
    type Code;
    /// What it keeps from one call to the next.
    type Cache;
    /// The same executor, for work that is not worth compiling for each shape.
    type General: Executor<Shape = General, Code = Self::Code, Cache = Self::Cache, General = Self::General>;

    fn templates(code: &Self::Code) -> &Templates;

    /// Adds the moves of a request to an empty list.
    fn generate(vm: &mut Vm<Self>, request: &Request, list: &mut MoveList) -> Result<Found>;

    /// Adds the moves for which some tickets stood, less any for which other tickets stand.
    fn redeem(vm: &mut Vm<Self>, request: &Request, tickets: Tickets, list: &mut MoveList) -> Result<()>;

    /// Adds the moves of one mover, spelt out. Given a destination, it may leave out those that go elsewhere.
    fn moves_of(
        vm: &mut Vm<Self>,
        request: &Request,
        mover: Mover,
        to: Option<Pos>,
        list: &mut MoveList,
    ) -> Result<()>;

    /// Whether one of the moves of a request would take `victim`, if that stood on `target`.
    fn can_take(vm: &mut Vm<Self>, request: &Request, target: Pos, victim: Cell) -> Result<bool>;

    /// The value of a formula for a player, at a position. A condition's is 1 or 0.
    fn evaluate(vm: &mut Vm<Self>, formula: FormulaId, side: Player, at: Pos) -> Result<i32>;

    /// Which goals about the board hold, now that `mover` has moved.
    fn goals_met(vm: &mut Vm<Self>, mover: Player) -> Result<Met>;
}

/// What moves are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    List,
    /// Moves may be left out of the list and only counted, if they are not partial.
    Count,
    /// Tickets may stand in for moves.
    Draw,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Duplicates {
    Merge,
    Keep,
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
    pub purpose: Purpose,
    /// Moves that leave a royal piece attacked may be left out, and are never in batches or only counted.
    pub screens: bool,
}

impl Request {
    #[inline(always)]
    pub fn new(side: Player, move_types: MoveTypes) -> Request {
        Request {
            side,
            only: None,
            allowed: move_types,
            wanted: move_types,
            purpose: Purpose::List,
            screens: false,
        }
    }
}

/// What generation found, besides the handles and tickets in its list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Found {
    /// The moves that are in batches, or were only counted.
    pub unlisted: usize,
    /// How many of the first handles are known to leave no royal piece attacked.
    pub safe: usize,
    /// Whether there is sure to be a move, even if only one that check rules out.
    pub any: bool,
    /// Whether two handles may be the same move.
    pub may_repeat: bool,
}

impl Found {
    /// For a list of which nothing is known.
    pub fn listed(list: &MoveList) -> Found {
        Found { unlisted: 0, safe: 0, any: !list.is_empty(), may_repeat: true }
    }
}

/// An index among the end conditions, and for whom it is met.
pub(crate) type Claim = (usize, Player);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Met {
    None,
    One(Claim),
    /// The conditions have to be tried in order.
    Perhaps,
}

/// The number of some dice, and then their pips. Less is better.
pub(crate) type Unspent = (i64, i64);

/// Buffers that are reused, so that the hot path does not allocate.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    /// A pool, because move generation is re-entrant.
    lists: Vec<MoveList>,
    /// The keys and indexes of moves, while duplicates are merged.
    pub keys: Vec<(u64, u32)>,
    /// The states passed while following chains.
    pub visited: FxHashSet<u64>,
    /// By state, the steps and the worth of its best chain.
    pub chain_scores: FxHashMap<u64, (u32, u32)>,
    /// A state's key, with the dice that its best turn leaves unspent.
    pub best_spending: Option<(u64, Unspent)>,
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
}

/// A game, a position and an executor, brought together to do some work. After a [`Fault`](crate::Fault)
/// the position is left wherever it was, and whoever made this must rewind.
pub(crate) struct Vm<'a, E: Executor> {
    pub game: &'a Game,
    pub code: &'a E::Code,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub cache: &'a mut E::Cache,
    pub shape: E::Shape,
    /// Answers `can-move?`, which is a question for the rules of play.
    pub can_move: fn(&mut Vm<E::General>, Player) -> Result<bool>,
}

impl<'a, E: Executor> Vm<'a, E> {
    #[inline(always)]
    pub fn general(&mut self) -> Vm<'_, E::General> {
        let Vm { game, code, state, scratch, cache, can_move, .. } = self;
        Vm { game, code: *code, state, scratch, cache: &mut **cache, shape: Portable, can_move: *can_move }
    }

    #[inline(always)]
    pub fn rewind(&mut self, to: &Checkpoint) {
        self.state.rewind::<E::Shape>(to);
    }

    #[inline(always)]
    pub fn turn(&self) -> &'a Turn {
        &self.game.turns[self.state.header.turn as usize]
    }

    #[inline(always)]
    pub fn actions<'l>(&self, list: &'l MoveList, handle: Handle) -> &'l [Action]
    where
        'a: 'l,
    {
        match handle.content() {
            Content::Template(index) => E::templates(self.code).actions(index),
            Content::Listed(range) => &list.actions[range],
        }
    }

    /// Lends a task an empty list.
    #[inline(always)]
    pub fn with_list<T>(&mut self, task: impl FnOnce(&mut Self, &mut MoveList) -> T) -> T {
        let mut list = self.scratch.lists.pop().unwrap_or_default();
        let result = task(self, &mut list);
        list.clear();
        self.scratch.lists.push(list);
        result
    }

    /// Runs a task on a move that is in no list yet.
    pub fn with_move<T>(
        &mut self,
        actions: &[Action],
        task: impl FnOnce(&mut Self, &MoveList, Handle) -> T,
    ) -> T {
        self.with_list(|vm, list| {
            list.actions.extend_from_slice(actions);
            list.seal(0);
            task(vm, list, list.handles[0])
        })
    }

    /// The side's pieces in order of position, then the types that it can drop.
    pub fn movers(&self, request: &Request) -> Vec<Mover> {
        let mut movers = Vec::new();
        for page in 0..self.game.pages {
            let chosen = request.only.map_or(u64::MAX, |only| bit_on(page, only));
            let pieces = members(page, self.state.owned::<General>(request.side, page) & chosen);
            movers.extend(pieces.map(|at| Mover { piece: self.state.cell(at).piece(), at: Some(at) }));
        }
        let in_reserve = self.game.droppable.iter().filter(|&&piece| self.can_drop(request, piece));
        movers.extend(in_reserve.map(|&piece| Mover { piece, at: None }));
        movers
    }

    #[inline(always)]
    pub fn can_drop(&self, request: &Request, piece: PieceType) -> bool {
        request.only.is_none() && self.state.reserve(request.side, piece) > 0
    }

    /// The counter that says whether a player has left, in a game that has one.
    #[inline(always)]
    pub fn elimination_slot(&self, player: Player) -> Option<u16> {
        let rules = &self.game.rules;
        Some((rules.counters[rules.eliminated?.index()].slots.start + player.index()) as u16)
    }

    #[inline(always)]
    pub fn has_left(&self, player: Player) -> bool {
        self.elimination_slot(player).is_some_and(|slot| self.state.counter(slot) != 0)
    }
}
