//! What all the code of one game shares.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zrf_rules::code::{Effect, Place};

use super::code::{Body, Condition, Op, Statement};
use super::registers::Registers;
use super::sets::{Routes, SetId, Sets};
use super::walk::Node;
use crate::execute::Game;

/// No walk in one direction is known to end if it may be longer than this.
const LONGEST_LINE: usize = 400;

pub(crate) type InvariantId = u32;

/// What any named condition that is called, and not written out in place, may do.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Calls {
    pub reads: Registers,
    pub writes: Registers,
    pub asks_for_moves: bool,
}

pub(crate) struct Module<'g> {
    pub game: &'g Game,
    pub sets: Sets,
    /// Each with what it reads.
    pub invariants: IndexMap<Condition, Registers, FxBuildHasher>,
    pub calls: Calls,
    lines: FxHashMap<Place, Option<u32>>,
}

impl<'g> Module<'g> {
    pub fn new(game: &'g Game) -> Module<'g> {
        let (sets, invariants, calls, lines) = Default::default();
        Module { game, sets, invariants, calls, lines }
    }

    /// The registers that some code may leave changed. That `add` clears the queue does not count.
    pub fn writes(&self, node: Node) -> Registers {
        let mut inner = Registers::NONE;
        node.for_each_child(|child| inner |= self.writes(child));
        match node {
            Node::Body(_) => inner,
            Node::Condition(Condition::Call(..)) => self.calls.writes,
            Node::Condition(_) | Node::Number(_) | Node::Selection(_) | Node::Op(Op::After(_)) => {
                inner & Registers::VARIABLES
            }
            Node::Op(Op::ForEach { .. } | Op::As(..)) => inner - Registers::CURSOR,
            Node::Op(op) => {
                inner
                    | match *op {
                        Op::Go { .. } | Op::GoLast(_) => Registers::HERE,
                        Op::Mark(_) => Registers::MARK,
                        Op::From => Registers::FROM,
                        Op::To => Registers::TO,
                        Op::Cascade => Registers::DRAFT,
                        Op::Queue(..) | Op::Tally(..) => Registers::QUEUE,
                        Op::SetFlag(flag, _) => Registers::flag(flag),
                        Op::SetPositionFlag(flag, ..) | Op::SetPositionFlags { flag, .. } => {
                            Registers::position_flag(flag)
                        }
                        Op::SetNumber(variable, _) => Registers::number(variable),
                        _ => Registers::NONE,
                    }
            }
        }
    }

    /// Wraps code that is not empty in an [`Op::Deferred`]. It puts back the registers that are `kept`.
    pub fn defer(&self, body: Body, kept: Registers) -> Statement {
        let (span, writes, may_take) =
            (body[0].span, self.writes(Node::Body(&body)) - kept, may_take(Node::Body(&body)));
        Statement::new(Op::Deferred { body, writes, may_take }, span)
    }

    /// The most positions that any side passes by taking one step again and again, if that always ends soon.
    pub fn longest_line(&mut self, step: Place) -> Option<u32> {
        let (board, players) = (&self.game.rules.board, &self.game.rules.players);
        *self.lines.entry(step).or_insert_with(|| {
            let mut starts =
                players.ids().flat_map(|side| board.positions.ids().map(move |start| (side, start)));
            starts.try_fold(0, |longest, (side, start)| {
                let line = std::iter::successors(Some(start), |&at| Routes::step(board, side, at, step));
                let length = line.take(LONGEST_LINE + 1).count();
                (length <= LONGEST_LINE).then_some(longest.max(length as u32))
            })
        })
    }
}

/// Whether code may queue the capture of a piece.
fn may_take(node: Node) -> bool {
    match node {
        Node::Op(Op::Queue(Effect::Capture | Effect::Create(..), _) | Op::From | Op::Cascade) => true,
        Node::Op(Op::If(arms, otherwise)) => {
            let only_fills = |(condition, body): &(Condition, Body)| {
                *condition == Condition::In(SetId::EMPTY, Place::Here)
                    && body.iter().all(|statement| matches!(statement.op, Op::Queue(_, Place::Here)))
            };
            may_take(Node::Body(otherwise))
                || arms.iter().any(|arm| !only_fills(arm) && may_take(Node::Body(&arm.1)))
        }
        Node::Op(_) | Node::Body(_) => {
            let mut takes = false;
            node.for_each_child(|child| takes = takes || may_take(child));
            takes
        }
        _ => false,
    }
}
