//! Makes one `if` of several of which at most one can hold, so that one look at a piece picks the arm.

use zrf_rules::code::Place;

use crate::dataflow::cursor::{self, Extent};
use crate::ir::{Body, Condition, Module, Node, NodeMut, Op, Registers, SetId, renumber};

pub(super) fn rewrite(module: &mut Module, node: NodeMut) {
    match node {
        NodeMut::Op(Op::If(arms, otherwise)) => {
            if let [only] = &mut otherwise[..]
                && let Op::If(later, last) = &mut only.op
            {
                arms.append(later);
                *otherwise = std::mem::take(last);
            }
        }
        NodeMut::Body(body) if body.len() > 1 => join_ifs(module, body),
        _ => {}
    }
}

fn join_ifs(module: &mut Module, body: &mut Body) {
    // The place that the last `if` asks about, and all that its arms admit, if a further arm may follow.
    let mut open: Option<(Place, SetId)> = None;
    for mut statement in std::mem::take(body) {
        let Op::If(arms, otherwise) = &mut statement.op else {
            open = None;
            body.push(statement);
            continue;
        };
        let asked = match &mut arms[..] {
            [(Condition::In(cells, place), then)]
                if otherwise.is_empty() && module.sets.filter(*cells).is_some() =>
            {
                let is_steady = !Registers::of_place(*place).meets(Registers::MARK | Registers::DRAFT);
                is_steady.then(|| (*place, *cells, comes_back(module, then)))
            }
            _ => None,
        };
        match (open, asked, body.last_mut().map(|last| &mut last.op)) {
            (Some((place, taken)), Some((same, cells, comes_back)), Some(Op::If(earlier, _)))
                if place == same && module.sets.and(taken, cells) == SetId::NONE =>
            {
                earlier.append(arms);
                open = comes_back.then(|| (place, module.sets.or(taken, cells)));
            }
            _ => {
                open = asked.filter(|asked| asked.2).map(|(place, cells, _)| (place, cells));
                body.push(statement);
            }
        }
    }
}

/// Whether code ends where it began.
fn comes_back(module: &Module, body: &mut Body) -> bool {
    if !module.writes(Node::Body(body)).meets(Registers::HERE) {
        return true;
    }
    renumber(NodeMut::Body(body));
    cursor::analyse(module, body, Extent::Part { is_to_unset: false, is_on_mark: false }).ends_on_anchor
}
