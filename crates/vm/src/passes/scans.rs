//! Finds the rounds of a walk over the board that do nothing but step on, so that a tight loop can skip them.

use zrf_rules::code::Place;

use super::precondition::Preconditions;
use crate::ir::{Condition, Idle, Module, Node, NodeMut, Op, Scan, Set, SetId, Statement};

/// Shorter lines are rays, on which a loop seldom goes round more than once or twice.
const SHORTEST: u32 = 12;

pub(super) fn rewrite(module: &mut Module, node: NodeMut) {
    if let NodeMut::Op(Op::While { condition, body, scan }) = node {
        *scan = find(module, condition, body);
    }
}

fn find(module: &mut Module, condition: &Condition, body: &[Statement]) -> Option<Scan> {
    let step_of = |statement: &Statement| match statement.op {
        Op::Go { place: step @ (Place::Step(_) | Place::StepBack(_)), .. } => Some(step),
        _ => None,
    };
    let (step, rest, looks_ahead) = match (step_of(body.first()?), step_of(body.last()?)) {
        (Some(step), _) if body.len() > 1 => (step, &body[1..], true),
        (_, Some(step)) => (step, &body[..body.len() - 1], false),
        _ => return None,
    };
    let (mut within, mut idle) = (SetId::ALL, SetId::ALL);
    for part in condition.parts() {
        match *part {
            Condition::In(cells, place)
                if place == if looks_ahead { step } else { Place::Here }
                    && module.sets.filter(cells).is_some() =>
            {
                idle = module.sets.and(idle, cells)
            }
            _ => {
                let set = Preconditions::new(&mut module.sets)
                    .of_condition(part)
                    .filter(|&set| module.sets.is_static(set))?;
                within = module.sets.and(within, set);
            }
        }
    }
    let mut conditions = Vec::new();
    for statement in rest {
        let Op::If(arms, otherwise) = &statement.op else { return None };
        conditions.extend(arms.iter().map(|arm| &arm.0));
        if !otherwise.is_empty() {
            return None;
        }
    }
    if module.longest_line(step).is_some_and(|length| length < SHORTEST)
        || conditions.iter().any(|it| !module.writes(Node::Condition(it)).is_empty())
    {
        return None;
    }
    let unflagged = if idle == SetId::ALL { flag_needed(module, &conditions) } else { None };
    for condition in conditions {
        let busy = cells_needed(module, condition);
        idle = module.sets.without(idle, busy);
    }
    let idle = unflagged.or((idle != SetId::NONE).then_some(Idle::Cells(idle)))?;
    Some(Scan { step, within, idle, looks_ahead })
}

/// What the current position must hold for a condition to.
fn cells_needed(module: &mut Module, condition: &Condition) -> SetId {
    match condition {
        Condition::In(set, Place::Here) => module.sets.cells_of(*set),
        Condition::All(parts) => parts.iter().fold(SetId::ALL, |all, part| {
            let part = cells_needed(module, part);
            module.sets.and(all, part)
        }),
        Condition::Any(parts) => parts.iter().fold(SetId::NONE, |any, part| {
            let part = cells_needed(module, part);
            module.sets.or(any, part)
        }),
        _ => SetId::ALL,
    }
}

/// A position flag that each of the conditions needs on the current position, as in a flood fill.
fn flag_needed(module: &Module, conditions: &[&Condition]) -> Option<Idle> {
    conditions.first()?.parts().iter().find_map(|part| match *part {
        Condition::In(set, Place::Here) if let Set::Flagged(flag) = module.sets[set] => {
            conditions.iter().all(|other| other.parts().contains(part)).then_some(Idle::Unflagged(flag))
        }
        _ => None,
    })
}
