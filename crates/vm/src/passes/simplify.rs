//! Folds constants, flattens `and` and `or`, and makes one test of several that ask what stands on one position.

use zrf_rules::code::Place;

use crate::ir::{Body, Condition, Module, Node, NodeMut, Number, Op, SetId, Sets, Statement};

pub(super) fn rewrite(module: &mut Module, node: NodeMut) {
    match node {
        NodeMut::Condition(condition) => {
            *condition = simplified(module, std::mem::replace(condition, Condition::TRUE))
        }
        NodeMut::Number(number) => fold(number),
        NodeMut::Body(body) => {
            for statement in std::mem::take(body) {
                append(&mut module.sets, body, statement);
            }
        }
        _ => {}
    }
}

fn append(sets: &mut Sets, body: &mut Body, statement: Statement) {
    match (statement.op, body.last_mut().map(|last| &mut last.op)) {
        (
            Op::Verify(Condition::Constant(true)) | Op::While { condition: Condition::Constant(false), .. },
            _,
        ) => {}
        (Op::Verify(next), Some(Op::Verify(last))) if let Some(both) = fused(sets, last, &next, true) => {
            *last = both
        }
        (Op::If(mut arms, otherwise), _) if let [(Condition::Constant(holds), _)] = arms[..] => {
            let taken = if holds { arms.remove(0).1 } else { otherwise };
            taken.into_iter().for_each(|statement| append(sets, body, statement));
        }
        (op, _) => body.push(Statement { op, ..statement }),
    }
}

fn fold(number: &mut Number) {
    if let Number::Arithmetic(operator, operands) = number {
        while let [Number::Constant(left), Number::Constant(right), ..] = operands[..] {
            operands.splice(..2, [Number::Constant(operator.apply(left, right))]);
        }
        if operands.len() == 1 {
            *number = operands.remove(0);
        }
    }
}

fn simplified(module: &mut Module, condition: Condition) -> Condition {
    match condition {
        Condition::Not(inner) => match *inner {
            Condition::Constant(value) => Condition::Constant(!value),
            Condition::Not(twice) => *twice,
            Condition::In(set, place) if is_on_board(place) && module.sets.filter(set).is_some() => {
                Condition::In(module.sets.not(set), place)
            }
            inner => Condition::Not(inner.into()),
        },
        Condition::In(SetId::NONE, _) | Condition::In(_, Place::OffBoard) => Condition::Constant(false),
        Condition::In(SetId::ALL, place) if is_on_board(place) => Condition::TRUE,
        Condition::All(parts) => combined(module, parts, true),
        Condition::Any(parts) => combined(module, parts, false),
        Condition::Compare(comparison, ref numbers)
            if let [Number::Constant(left), Number::Constant(right)] = **numbers =>
        {
            Condition::Constant(comparison.holds(left, right))
        }
        Condition::Can(body) => match &body.iter().map(|statement| &statement.op).collect::<Vec<_>>()[..] {
            [] => Condition::TRUE,
            [Op::Verify(only)] => only.clone(),
            [Op::Go { place, .. }] => Condition::In(SetId::ALL, *place),
            [Op::Go { place, .. }, Op::Verify(Condition::In(set, Place::Here))] => {
                Condition::In(*set, *place)
            }
            _ => Condition::Can(body),
        },
        condition => condition,
    }
}

fn is_on_board(place: Place) -> bool {
    matches!(place, Place::Here | Place::At(_) | Place::From | Place::To)
}

fn combined(module: &mut Module, parts: Vec<Condition>, is_and: bool) -> Condition {
    let flattened = parts.into_iter().flat_map(|part| match (part, is_and) {
        (Condition::All(inner), true) | (Condition::Any(inner), false) => inner,
        (part, _) => vec![part],
    });
    let mut kept: Vec<Condition> = Vec::new();
    for part in flattened.filter(|part| *part != Condition::Constant(is_and)) {
        if part == Condition::Constant(!is_and)
            && kept.iter().all(|it| module.writes(Node::Condition(it)).is_empty())
        {
            return part;
        }
        match kept.last_mut() {
            Some(last) if let Some(both) = fused(&mut module.sets, last, &part, is_and) => *last = both,
            _ => kept.push(part),
        }
    }
    match kept.len() {
        0 => Condition::Constant(is_and),
        1 => kept.remove(0),
        _ if is_and => Condition::All(kept),
        _ => Condition::Any(kept),
    }
}

/// One test for the `and` or the `or` of two, if both ask what stands on one position.
fn fused(sets: &mut Sets, first: &Condition, second: &Condition, is_and: bool) -> Option<Condition> {
    // Each as the cells that it admits, and whether it holds off the board.
    let mut cells = |condition: &Condition| match condition {
        &Condition::In(set, place) => sets.filter(set).map(|_| (place, set, false)),
        Condition::Not(inner)
            if let Condition::In(set, place) = **inner
                && sets.filter(set).is_some() =>
        {
            Some((place, sets.not(set), true))
        }
        _ => None,
    };
    let (first, second) = (cells(first)?, cells(second)?);
    let (set, holds_off_board) = match is_and {
        _ if first.0 != second.0 => return None,
        true => (sets.and(first.1, second.1), first.2 && second.2),
        false => (sets.or(first.1, second.1), first.2 || second.2),
    };
    Some(if holds_off_board {
        Condition::Not(Condition::In(sets.not(set), first.0).into())
    } else {
        Condition::In(set, first.0)
    })
}
