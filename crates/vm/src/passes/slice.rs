//! Splits a block into its guard, which says whether there is a move and what its first segment is, and deferred
//! code, which is run only when the move is played or shown.

use crate::dataflow::cursor::{self, Extent, Note};
use crate::dataflow::liveness::{self, Liveness};
use crate::ir::{Block, Body, Module, Node, NodeMut, Op, Registers, Statement, renumber};

pub(super) fn run(module: &mut Module, block: &mut Block) {
    let count = renumber(NodeMut::Body(&mut block.body));
    let findings = cursor::analyse(module, &block.body, Extent::Block(count));
    let mut notes = findings.notes;
    // Later segments may decide whether there is a move at all, and what it attacks.
    if !findings.leaves_anchor || module.game.has_check() {
        notes.iter_mut().for_each(|note| note.has_cascaded = false);
    }
    annotate(module, &mut block.body, &mut notes, true);
    let (whole, guard) =
        (liveness::of_block(module, &block.body, count), liveness::of_guard(module, &block.body, &notes));
    aim(module, &mut block.body);
    Slicer { module, whole, guard }.slice(&mut block.body);
}

/// Marks the steps that cannot fail, and notes which statements come back to where they began.
fn annotate(module: &Module, body: &mut Body, notes: &mut [Note], mut is_on_mark: bool) {
    for statement in body {
        let (id, is_branch) = (statement.id as usize, matches!(statement.op, Op::If(..)));
        if is_branch && module.writes(Node::Op(&statement.op)).meets(Registers::HERE) {
            let extent = Extent::Part { is_to_unset: false, is_on_mark };
            notes[id].comes_back =
                cursor::analyse(module, std::slice::from_ref(statement), extent).ends_on_anchor;
        }
        if let Op::Go { may_fail, .. } = &mut statement.op {
            *may_fail = !notes[id].cannot_fail;
        }
        NodeMut::Op(&mut statement.op)
            .for_each_child(|child| annotate_within(module, child, notes, is_on_mark && is_branch));
        is_on_mark = notes[id].ends_on_mark;
    }
}

fn annotate_within(module: &Module, mut node: NodeMut, notes: &mut [Note], is_on_mark: bool) {
    match node {
        NodeMut::Body(body) => annotate(module, body, notes, is_on_mark),
        _ => node.for_each_child(|child| annotate_within(module, child, notes, false)),
    }
}

/// Marks a last `for-each` whose rounds stand alone and each make moves to their own member.
fn aim(module: &Module, body: &mut Body) {
    let Some((last, before)) = body.split_last_mut() else { return };
    let Op::ForEach { body, is_aimed, .. } = &mut last.op else { return };
    let (round, before) = (Node::Body(body), Node::Body(before));
    if !round.adds() || before.adds() || module.writes(before).meets(Registers::DRAFT) {
        return;
    }
    // A round that sets `to` and then stops leaves it set.
    let is_to_unset = !module.writes(round).meets(Registers::TO);
    let carried = module.writes(round) & liveness::reads(module, round);
    *is_aimed = (carried - Registers::HERE).is_empty()
        && cursor::analyse(module, body, Extent::Part { is_to_unset, is_on_mark: false }).lands_on_anchor;
}

struct Slicer<'a> {
    module: &'a Module<'a>,
    whole: Liveness,
    guard: Liveness,
}

impl Slicer<'_> {
    fn slice(&self, body: &mut Body) {
        let (mut unneeded, mut live, mut kept) = (Body::new(), Registers::NONE, Registers::NONE);
        for mut statement in std::mem::take(body) {
            let (span, id) = (statement.span, statement.id as usize);
            let dead = (live | self.module.writes(Node::Op(&statement.op))) - self.whole.after[id];
            live = self.whole.after[id];
            let forget = dead
                .meets(Registers::VARIABLES)
                .then(|| Statement::new(Op::Forget(dead & Registers::VARIABLES), span));
            if !self.guard.is_needed[id] {
                kept = self.guard.after[id] & Registers::HERE;
                unneeded.push(statement);
                unneeded.extend(forget);
                continue;
            }
            if !unneeded.is_empty() {
                body.push(self.module.defer(std::mem::take(&mut unneeded), kept));
            }
            NodeMut::Op(&mut statement.op).for_each_child(|child| {
                if let NodeMut::Body(inner) = child {
                    self.slice(inner);
                }
            });
            body.push(statement);
            body.extend(forget);
        }
        if !unneeded.is_empty() {
            body.push(self.module.defer(unneeded, kept));
        }
    }
}
