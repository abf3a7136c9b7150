//! Going through the parts of some code.

use super::code::{Body, Condition, Domain, Number, Op, Routine, Selection, Statement};

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Body(&'a [Statement]),
    Op(&'a Op),
    Selection(&'a Selection),
    Condition(&'a Condition),
    Number(&'a Number),
}

pub(crate) enum NodeMut<'a> {
    Body(&'a mut Body),
    Op(&'a mut Op),
    Selection(&'a mut Selection),
    Condition(&'a mut Condition),
    Number(&'a mut Number),
}

/// The same walk for shared and for mutable references.
macro_rules! for_each_child {
    ($node:expr, $visit:ident, $kind:ident $(, $mutable:tt)?) => {
        match $node {
            $kind::Body(body) => {
                for statement in body {
                    $visit($kind::Op(&$($mutable)? statement.op));
                }
            }
            $kind::Op(Op::Verify(condition)) => $visit($kind::Condition(condition)),
            $kind::Op(Op::If(arms, otherwise)) => {
                for (condition, body) in arms {
                    $visit($kind::Condition(condition));
                    $visit($kind::Body(body));
                }
                $visit($kind::Body(otherwise));
            }
            $kind::Op(Op::While { condition, body, .. }) => {
                $visit($kind::Condition(condition));
                $visit($kind::Body(body));
            }
            $kind::Op(Op::ForEach { selection, body, .. }) => {
                $visit($kind::Selection(selection));
                $visit($kind::Body(body));
            }
            $kind::Op(Op::After(body) | Op::As(_, body) | Op::Deferred { body, .. })
            | $kind::Condition(Condition::Can(body)) => $visit($kind::Body(body)),
            $kind::Op(Op::Tally(_, value, _) | Op::SetNumber(_, value)) => {
                $visit($kind::Number(value))
            }
            $kind::Selection(Selection { domain: Domain::ChainBy(inner), .. })
            | $kind::Condition(Condition::Not(inner) | Condition::As(_, inner)) => $visit($kind::Condition(inner)),
            $kind::Condition(Condition::All(parts) | Condition::Any(parts)) => {
                for part in parts {
                    $visit($kind::Condition(part));
                }
            }
            $kind::Condition(Condition::Exists(selection, inner)) | $kind::Number(Number::Count(selection, inner)) => {
                $visit($kind::Selection(selection));
                $visit($kind::Condition(inner));
            }
            $kind::Condition(Condition::Compare(_, numbers)) => {
                for number in &$($mutable)? **numbers {
                    $visit($kind::Number(number));
                }
            }
            $kind::Number(Number::Arithmetic(_, numbers)) => {
                for number in numbers {
                    $visit($kind::Number(number));
                }
            }
            $kind::Number(Number::Sum(selection, term)) => {
                $visit($kind::Selection(selection));
                $visit($kind::Number(term));
            }
            $kind::Number(Number::As(_, inner)) => $visit($kind::Number(inner)),
            _ => {}
        }
    };
}

impl<'a> Node<'a> {
    pub fn for_each_child(self, mut visit: impl FnMut(Node<'a>)) {
        for_each_child!(self, visit, Node)
    }

    /// Calls `visit` on this node and on every node inside it.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.for_each_child(|child| child.walk(visit));
    }

    /// Whether it, or a node inside it, passes a test.
    pub fn any(self, is_such: impl Fn(Node) -> bool + Copy) -> bool {
        let mut is_found = is_such(self);
        if !is_found {
            self.for_each_child(|child| is_found = is_found || child.any(is_such));
        }
        is_found
    }

    pub fn any_op(self, is_such: impl Fn(&Op) -> bool + Copy) -> bool {
        self.any(|node| matches!(node, Node::Op(op) if is_such(op)))
    }

    pub fn adds(self) -> bool {
        self.any_op(|op| matches!(op, Op::Add { .. }))
    }

    pub fn size(self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }
}

impl NodeMut<'_> {
    fn reborrow(&mut self) -> NodeMut<'_> {
        match self {
            NodeMut::Body(body) => NodeMut::Body(body),
            NodeMut::Op(op) => NodeMut::Op(op),
            NodeMut::Selection(selection) => NodeMut::Selection(selection),
            NodeMut::Condition(condition) => NodeMut::Condition(condition),
            NodeMut::Number(number) => NodeMut::Number(number),
        }
    }

    pub fn for_each_child(&mut self, mut visit: impl FnMut(NodeMut)) {
        for_each_child!(self.reborrow(), visit, NodeMut, mut)
    }

    /// Calls `change` on every node, the innermost first.
    pub fn rewrite(mut self, change: &mut impl FnMut(NodeMut)) {
        self.for_each_child(|child| child.rewrite(change));
        change(self);
    }
}

impl Routine {
    pub fn node(&self) -> Node<'_> {
        match self {
            Routine::Condition(condition) => Node::Condition(condition),
            Routine::Number(number) => Node::Number(number),
        }
    }

    pub fn node_mut(&mut self) -> NodeMut<'_> {
        match self {
            Routine::Condition(condition) => NodeMut::Condition(condition),
            Routine::Number(number) => NodeMut::Number(number),
        }
    }
}

/// Gives each statement an id of its own, and returns their number.
pub(crate) fn renumber(code: NodeMut) -> usize {
    let mut count = 0;
    code.rewrite(&mut |node| {
        if let NodeMut::Body(body) = node {
            for statement in body {
                (statement.id, count) = (count, count + 1);
            }
        }
    });
    count as usize
}
