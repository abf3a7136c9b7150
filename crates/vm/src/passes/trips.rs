//! Makes one test of a trip that leaves the mark, only looks about, and comes back. A drop's tests are then made
//! for all its starts at once.

use zrf_rules::code::Place;

use super::precondition::{Event, Preconditions};
use crate::dataflow::walks;
use crate::ir::{Block, Condition, Module, Node, Op, SetId, Statement};
use crate::moves::Source;

pub(super) fn run(module: &mut Module, block: &mut Block) {
    let body = &mut block.body;
    let mut first = if block.source == Source::Drops { 1 } else { body.len() };
    while first < body.len() {
        let length = body[first..].iter().take_while(|it| only_looks(Node::Op(&it.op))).count();
        let (trip, last) = (&body[first..first + length], body.get(first + length).map(|last| &last.op));
        if body[first - 1].op == Op::Mark(Place::Here)
            && let Some(Op::Go { place: Place::Mark, .. }) = last
            && trip.iter().any(|it| matches!(it.op, Op::While { .. }))
            && always_ends(module, trip)
            && let Some(set) = Preconditions::new(&mut module.sets).of_code(trip, Event::Ends, SetId::ALL)
        {
            let test = Statement::new(Op::Verify(Condition::In(set, Place::Here)), trip[0].span);
            body.splice(first..=first + length, [test]);
            first += 1;
        } else {
            first += length.max(1);
        }
    }
}

fn only_looks(node: Node) -> bool {
    !node.any_op(|op| match op {
        Op::Go { place, .. } => !matches!(place, Place::Step(_) | Place::StepBack(_)),
        _ => !matches!(op, Op::Verify(_) | Op::If(..) | Op::While { .. }),
    })
}

/// A loop that may go on for ever has to be run, so that it is reported.
fn always_ends(module: &mut Module, trip: &[Statement]) -> bool {
    let mut steps = Vec::new();
    Node::Body(trip).walk(&mut |node| {
        if let Node::Op(Op::While { body, .. }) = node {
            steps.push(walks(body));
        }
    });
    steps.into_iter().all(|step| step.and_then(|step| module.longest_line(step)).is_some())
}
