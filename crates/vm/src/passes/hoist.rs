//! Makes an *invariant* of each question that does not depend on the start, so that it is asked once in a position.
//! ZRF's way to ask one is a walk over the board from a fixed position, which may stop the block or set flags.

use std::ops::Range;

use zrf_rules::code::{Place, Query};

use crate::dataflow::cursor::{self, Extent};
use crate::dataflow::liveness::{self, Liveness};
use crate::ir::{Block, Body, Condition, Module, Node, NodeMut, Op, Registers, Statement, renumber};

/// The flags that one walk may set. It is made once for each.
const MOST_FLAGS: usize = 4;

pub(super) fn run(module: &mut Module, block: &mut Block) {
    let is_candidate = |node: Node| match node {
        Node::Op(op) => matches!(op, Op::Go { place: Place::At(_), .. }),
        _ => is_dear(node),
    };
    if !Node::Body(&block.body).any(is_candidate) {
        return;
    }
    let count = renumber(NodeMut::Body(&mut block.body));
    let mut notes = cursor::analyse(module, &block.body, Extent::Block(count)).notes;
    notes.iter_mut().for_each(|note| note.has_cascaded = false);
    let (whole, guard) =
        (liveness::of_block(module, &block.body, count), liveness::of_guard(module, &block.body, &notes));
    let mut hoister = Hoister { module, whole, guard };
    hoister.walks(&mut block.body);
    renumber(NodeMut::Body(&mut block.body));
    hoister.conditions(NodeMut::Body(&mut block.body));
}

/// Whether it is more than a look at one position.
fn is_dear(node: Node) -> bool {
    matches!(
        node,
        Node::Condition(
            Condition::Exists(..)
                | Condition::Compare(..)
                | Condition::Ask(..)
                | Condition::Can(_)
                | Condition::Call(..)
        )
    )
}

struct Hoister<'a, 'g> {
    module: &'a mut Module<'g>,
    whole: Liveness,
    guard: Liveness,
}

impl Hoister<'_, '_> {
    /// What a condition reads, unless that is more than the position or it asks what may depend on the history.
    fn reads(&self, condition: &mut Condition) -> Option<Registers> {
        renumber(NodeMut::Condition(condition));
        let node = Node::Condition(condition);
        let reads = liveness::reads(self.module, node);
        let asks_for_moves = node.any(|inner| match inner {
            Node::Condition(Condition::Ask(query, _)) => *query == Query::CanMove,
            Node::Condition(Condition::Call(..)) => self.module.calls.asks_for_moves,
            _ => false,
        });
        ((reads - Registers::BOARD - Registers::LAST_MOVE).is_empty() && !asks_for_moves).then_some(reads)
    }

    fn invariant(&mut self, condition: Condition, reads: Registers) -> Condition {
        Condition::Invariant(self.module.invariants.insert_full(condition, reads).0 as u32)
    }

    fn conditions(&mut self, mut node: NodeMut) {
        if let NodeMut::Condition(condition) = &mut node {
            if !Node::Condition(condition).any(is_dear) {
                return;
            }
            // With `not` outside, a question and its opposite share their answer.
            if !matches!(condition, Condition::Not(_))
                && !self.module.writes(Node::Condition(condition)).meets(self.whole.escaping)
                && let Some(reads) = self.reads(condition)
            {
                return **condition = self.invariant(std::mem::replace(condition, Condition::TRUE), reads);
            }
        }
        node.for_each_child(|child| self.conditions(child));
    }

    fn walks(&mut self, body: &mut Body) {
        let mut index = 0;
        while index < body.len() {
            if let Some((range, hoisted)) = self.walk_from(body, index) {
                index += hoisted.len();
                body.splice(range, hoisted);
                continue;
            }
            if !matches!(body[index].op, Op::Deferred { .. }) {
                NodeMut::Op(&mut body[index].op).for_each_child(|child| {
                    if let NodeMut::Body(inner) = child {
                        self.walks(inner);
                    }
                });
            }
            index += 1;
        }
    }

    /// If a walk that can be hoisted begins at a statement: its statements, and what takes their place.
    fn walk_from(&mut self, body: &[Statement], first: usize) -> Option<(Range<usize>, Body)> {
        let (Op::Go { place: Place::At(_), .. }, span) = (&body[first].op, body[first].span) else {
            return None;
        };
        let last =
            (first..body.len()).find(|&it| !self.guard.after[body[it].id as usize].meets(Registers::HERE))?;
        let (written, last_id) = (&body[first..=last], body[last].id as usize);
        let mut walk = written.to_vec();
        NodeMut::Body(&mut walk).rewrite(&mut |node| {
            if let NodeMut::Body(body) = node {
                body.retain(|statement| !matches!(statement.op, Op::Deferred { .. } | Op::Forget(_)));
            }
        });
        let (node, writes) = (Node::Body(&walk), self.module.writes(Node::Body(&walk)));
        let results = writes & self.guard.after[last_id];
        if !node.any_op(|op| matches!(op, Op::While { .. }))
            || node.adds()
            || writes.meets(Registers::DRAFT)
            || !(results - Registers::FLAGS).is_empty()
            || results.flags().count() > MOST_FLAGS
        {
            return None;
        }
        let may_stop = node.any_op(|op| {
            matches!(op, Op::Verify(_) | Op::Go { may_fail: true, .. } | Op::GoLast(_) | Op::As(..))
        });
        let inputs = liveness::reads(self.module, node) | results;
        walk.splice(..0, self.flags_before(&body[..first], inputs));
        let mut questions = Vec::new();
        for result in may_stop.then_some(None).into_iter().chain(results.flags().map(Some)) {
            let mut question = walk.clone();
            question.extend(result.map(|flag| Statement::new(Op::Verify(Condition::Flag(flag)), span)));
            let mut question = Condition::Can(question);
            questions.push((result, self.reads(&mut question)?, question));
        }
        let (mut hoisted, mut results_set) = (Body::new(), Body::new());
        for (result, reads, question) in questions {
            let invariant = self.invariant(question, reads);
            match result {
                None => hoisted.push(Statement::new(Op::Verify(invariant), span)),
                Some(flag) => {
                    let set = |value| vec![Statement::new(Op::SetFlag(flag, value), span)];
                    results_set.push(Statement::new(Op::If(vec![(invariant, set(true))], set(false)), span));
                }
            }
        }
        if (self.module.writes(Node::Body(written)) - results).meets(self.whole.after[last_id]) {
            hoisted.push(self.module.defer(written.to_vec(), Registers::NONE));
        }
        hoisted.extend(results_set);
        Some((first..last + 1, hoisted))
    }

    /// The statements that give some flags the constant values that they have after some code.
    fn flags_before(&self, code: &[Statement], mut wanted: Registers) -> Body {
        let mut settings = Body::new();
        for statement in code.iter().rev() {
            if matches!(statement.op, Op::SetFlag(flag, _) if wanted.meets(Registers::flag(flag))) {
                settings.push(statement.clone());
            }
            wanted = wanted - self.module.writes(Node::Op(&statement.op));
            if !wanted.meets(Registers::FLAGS) {
                break;
            }
        }
        settings
    }
}
