//! Turns `any?`, `count`, `for-each` and `chain` into operations on sets, as far as their conditions allow.

use zrf_rules::code::Place;

use super::precondition::Preconditions;
use crate::ir::{
    Body, Condition, Domain, Module, Node, NodeMut, Number, Op, Registers, Selection, Set, SetId, Sets,
};

pub(super) fn rewrite(module: &mut Module, node: NodeMut) {
    match node {
        NodeMut::Selection(selection) => {
            if let Domain::ChainBy(shared) = &selection.domain
                && let Some(through) = Preconditions::new(&mut module.sets).of_condition(shared)
            {
                selection.domain = Domain::Chain(through);
            }
        }
        NodeMut::Number(Number::Count(selection, inner)) => narrow(module, selection, inner, Registers::NONE),
        NodeMut::Condition(condition) => {
            let Condition::Exists(selection, inner) = condition else { return };
            narrow(module, selection, inner, Registers::NONE);
            let set = match selection.domain {
                _ if **inner != Condition::TRUE => return,
                Domain::Neighbours => module.sets.add(Set::Via(Sets::LINKS, selection.filter)),
                Domain::Chain(through) => {
                    let target = module.sets.and(through, selection.filter);
                    module.sets.reach(Sets::LINKS, through, target)
                }
                _ => return,
            };
            *condition = Condition::In(set, Place::Here);
        }
        NodeMut::Op(op) => {
            let Op::ForEach { selection, body, .. } = op else { return };
            if let Some(assignment) = assignment(module, selection, body) {
                return *op = assignment;
            }
            narrow_loop(module, selection, body);
            if let Some(assignment) = assignment(module, selection, body) {
                *op = assignment;
            }
        }
        _ => {}
    }
}

/// Moves into the selection the parts of a condition that sets can state. A selection is made before any member
/// is visited, so they must not read what is `written` on the way.
fn narrow(module: &mut Module, selection: &mut Selection, condition: &mut Condition, written: Registers) {
    let written = written | module.writes(Node::Condition(condition));
    let (mut kept, mut may_move) = (Vec::new(), !matches!(selection.domain, Domain::ChainBy(_)));
    for part in condition.parts() {
        match Preconditions::new(&mut module.sets).of_condition(part) {
            Some(set) if may_move && !module.sets.reads(set).meets(written) => {
                selection.filter = module.sets.and(selection.filter, set)
            }
            _ => {
                may_move &= module.writes(Node::Condition(part)).is_empty();
                kept.push(part.clone());
            }
        }
    }
    *condition = Condition::all(kept);
    condense(&mut module.sets, condition);
}

/// Makes one test of each part that walks about the board.
fn condense(sets: &mut Sets, condition: &mut Condition) {
    if !Node::Condition(condition).any(|node| matches!(node, Node::Condition(Condition::Can(_)))) {
        return;
    }
    match (Preconditions::new(sets).of_condition(condition), &mut *condition) {
        (Some(set), _) => *condition = Condition::In(set, Place::Here),
        (None, Condition::All(parts) | Condition::Any(parts)) => {
            parts.iter_mut().for_each(|part| condense(sets, part))
        }
        (None, Condition::Not(inner)) => condense(sets, inner),
        _ => {}
    }
}

fn narrow_loop(module: &mut Module, selection: &mut Selection, body: &mut Body) {
    let (written, is_alone) = (module.writes(Node::Body(body)), body.len() == 1);
    match body.first_mut().map(|first| &mut first.op) {
        Some(Op::Verify(condition)) => {
            narrow(module, selection, condition, written);
            if *condition == Condition::TRUE {
                body.remove(0);
                narrow_loop(module, selection, body);
            }
        }
        Some(Op::If(arms, otherwise)) if is_alone && arms.len() == 1 && otherwise.is_empty() => {
            narrow(module, selection, &mut arms[0].0, written);
            if arms[0].0 == Condition::TRUE {
                *body = arms.remove(0).1;
            }
        }
        _ => {}
    }
}

/// One statement for a loop that only sets a position flag on each member.
fn assignment(module: &mut Module, selection: &Selection, body: &Body) -> Option<Op> {
    let stored = |body: &Body| match body[..] {
        [ref only] if let Op::SetPositionFlag(flag, value, Place::Here) = only.op => Some((flag, value)),
        _ => None,
    };
    let (flag, value) = match (stored(body), &body[..]) {
        (Some((flag, value)), _) => (flag, if value { SetId::ALL } else { SetId::NONE }),
        (None, [only])
            if let Op::If(arms, otherwise) = &only.op
                && let [(condition, then)] = &arms[..] =>
        {
            let (flag, _) =
                stored(then).filter(|&(flag, value)| value && stored(otherwise) == Some((flag, false)))?;
            (flag, Preconditions::new(&mut module.sets).of_condition(condition)?)
        }
        _ => return None,
    };
    let stands_alone = !module.sets.reads(value).meets(Registers::position_flag(flag));
    (selection.domain == Domain::Board && stands_alone).then_some(Op::SetPositionFlags {
        flag,
        within: selection.filter,
        value,
    })
}
