//! Graphs in the form in which they are walked. The answers to a question lie side by side, so each step
//! is one addition.

use zrf_rules::code::{End, Query};
use zrf_rules::{Attribute, PieceType, Player, Pos};

use super::graph::{self, Deed, Graph, NodeId, Templates};
use super::tables::Slice;
use crate::Action;
use crate::cell::Cell;
use crate::moves::MoveList;
use crate::state::State;

pub(super) type SlotId = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub node: Node,
    /// What follows a deed, or the first answer to a question. No comes before yes.
    pub next: SlotId,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    End,
    /// Its answers are in the order of [`class`].
    Whose(Pos, Player),
    Is(Pos, PieceType),
    Has(Pos, Attribute),
    WasLast(Pos, End),
    Ask(Query, Pos, Player),
    /// A move that nothing can make void, and one that something might.
    Emit(Slice),
    EmitIfSound(Slice),
    Enter(Slice),
    Leave,
    /// The end of a condition that holds.
    Affirm,
}

#[derive(Default)]
pub(super) struct Net {
    slots: Vec<Slot>,
    actions: Vec<Action>,
}

/// 0 for an empty cell, 1 for a friend and 2 for an enemy: the number of its bit in
/// [`Contents`](super::tables::Contents).
#[inline(always)]
pub(super) fn class(cell: Cell, side: Player) -> u32 {
    2 * u32::from(!cell.is_empty()) - u32::from(cell.belongs_to(side))
}

impl Net {
    /// Adds a graph, and returns its root.
    pub fn lay_out(
        &mut self,
        graph: &Graph,
        templates: &Templates,
        is_firm: impl Fn(&[Action]) -> bool,
    ) -> SlotId {
        let mut laid: Vec<Slot> = Vec::with_capacity(graph.nodes.len());
        for (id, &node) in graph.nodes.iter().enumerate() {
            let mut lead_to = |ids: &[NodeId]| {
                Slice::push(&mut self.slots, ids.iter().map(|&id| laid[id as usize])).range().start as SlotId
            };
            let (node, next) = match node {
                graph::Node::Stop => (Node::End, 0),
                graph::Node::Ask { query, at, side, yes, no, .. } => match query {
                    Query::Empty | Query::Friend | Query::Enemy => {
                        let answers = [Query::Empty, Query::Friend, Query::Enemy];
                        let answers = answers.map(|holds| graph.past_owners(id as NodeId, (at, side), holds));
                        (Node::Whose(at, side), lead_to(&answers))
                    }
                    Query::Piece(piece) => (Node::Is(at, piece), lead_to(&[no, yes])),
                    Query::Attribute(attribute) => (Node::Has(at, attribute), lead_to(&[no, yes])),
                    Query::Last(end) => (Node::WasLast(at, end), lead_to(&[no, yes])),
                    _ => (Node::Ask(query, at, side), lead_to(&[no, yes])),
                },
                graph::Node::Do { deed, next } => {
                    let actions = |template: u32| &*templates[template as usize].1;
                    let mut store =
                        |template| Slice::push(&mut self.actions, actions(template).iter().copied());
                    let node = match deed {
                        Deed::Emit(firm) if is_firm(actions(firm)) => Node::Emit(store(firm)),
                        Deed::Emit(template) => Node::EmitIfSound(store(template)),
                        Deed::Enter(template) => Node::Enter(store(template)),
                        Deed::Leave => Node::Leave,
                        Deed::Affirm => Node::Affirm,
                    };
                    (node, lead_to(&[next]))
                }
            };
            laid.push(Slot { node, next });
        }
        self.slots.push(laid[graph.root as usize]);
        self.slots.len() as SlotId - 1
    }

    #[inline(always)]
    pub fn actions(&self, actions: Slice) -> &[Action] {
        &self.actions[actions.range()]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.actions[..])
    }

    /// Answers questions from a slot on, as far as a look at the board will do.
    #[inline(always)]
    pub fn skim(&self, mut at: SlotId, state: &State) -> &Slot {
        loop {
            let slot = &self.slots[at as usize];
            at = slot.next
                + match slot.node {
                    Node::Whose(pos, side) => class(state.cell(pos), side),
                    Node::Is(pos, piece) => state.cell(pos).is(piece).into(),
                    Node::Has(pos, attribute) => state.cell(pos).has(attribute).into(),
                    Node::WasLast(pos, end) => (state.header.last(end) == Some(pos)).into(),
                    _ => return slot,
                };
        }
    }

    /// The same, also listing the moves that nothing can make void.
    #[inline(always)]
    pub fn walk(&self, mut at: SlotId, state: &State, list: &mut MoveList) -> &Slot {
        loop {
            let slot = self.skim(at, state);
            let Node::Emit(actions) = slot.node else { return slot };
            let first = list.actions.len();
            match *self.actions(actions) {
                [only] => list.actions.push(only),
                ref several => list.actions.extend_from_slice(several),
            }
            list.seal(first);
            at = slot.next;
        }
    }
}

#[test]
fn a_slot_is_sixteen_bytes() {
    assert_eq!(size_of::<Slot>(), 16);
}
