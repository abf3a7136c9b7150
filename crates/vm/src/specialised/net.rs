//! Graphs in the form in which they are walked. The answers to a question lie side by side, so each step
//! is one addition.

use smallvec::{SmallVec, smallvec};
use zrf_rules::code::{End, Query};
use zrf_rules::{Attribute, PieceType, Player, Pos};

use super::graph::{self, Deed, Graph, NodeId, Templates};
use super::tables::Slice;
use crate::Action;
use crate::cell::Cell;
use crate::list::MoveList;
use crate::state::State;

pub(super) type SlotId = u32;
type Answers = SmallVec<[NodeId; 3]>;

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
    /// A bit for each of the first types, counted from 1.
    IsAmong(Pos, [u32; 2]),
    Has(Pos, Attribute),
    WasLast(Pos, End),
    Ask(Query, Pos, Player),
    /// A move that nothing can make void, and one that something might.
    Emit(Slice),
    EmitIfSound(Slice),
    Spill(Slice),
    Compose(Slice),
    Forget,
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
        // Only the nodes that no fused one passes over are laid out, which keeps the others close together.
        let mut fused = vec![None; graph.nodes.len()];
        let mut pending = vec![graph.root];
        while let Some(id) = pending.pop() {
            if fused[id as usize].is_none() {
                let (node, answers) = self.fuse(graph, id, templates, &is_firm);
                pending.extend_from_slice(&answers);
                fused[id as usize] = Some((node, answers));
            }
        }
        let mut laid = Vec::with_capacity(fused.len());
        for fused in fused {
            let (node, answers) = fused.unwrap_or((Node::End, Answers::new()));
            let next = Slice::push(&mut self.slots, answers.iter().map(|&id| laid[id as usize]));
            laid.push(Slot { node, next: next.range().start as SlotId });
        }
        self.slots.push(laid[graph.root as usize]);
        self.slots.len() as SlotId - 1
    }

    /// One step of a walk, which may stand for several nodes of a graph, and where that leads.
    fn fuse(
        &mut self,
        graph: &Graph,
        id: NodeId,
        templates: &Templates,
        is_firm: impl Fn(&[Action]) -> bool,
    ) -> (Node, Answers) {
        let (deed, mut next) = match graph.nodes[id as usize] {
            graph::Node::Stop => return (Node::End, Answers::new()),
            graph::Node::Do { deed, next } => (deed, next),
            graph::Node::Ask { query: Query::Empty | Query::Friend | Query::Enemy, at, side, .. } => {
                let answers = [Query::Empty, Query::Friend, Query::Enemy];
                return (
                    Node::Whose(at, side),
                    answers.map(|holds| graph.past_owners(id, (at, side), holds)).into(),
                );
            }
            graph::Node::Ask { query, at, side, yes, no, .. } => {
                let (node, no) = match (query, graph.past_types(id)) {
                    (_, Some((types, no))) => (Node::IsAmong(at, [types as u32, (types >> 32) as u32]), no),
                    (Query::Piece(piece), _) => (Node::Is(at, piece), no),
                    (Query::Attribute(attribute), _) => (Node::Has(at, attribute), no),
                    (Query::Last(end), _) => (Node::WasLast(at, end), no),
                    _ => (Node::Ask(query, at, side), no),
                };
                return (node, smallvec![no, yes]);
            }
        };
        let actions = |template: u32| &*templates[template as usize].1;
        let mut store = |template| Slice::push(&mut self.actions, actions(template).iter().copied());
        let node = match deed {
            Deed::Emit(firm) if is_firm(actions(firm)) => Node::Emit(store(firm)),
            Deed::Emit(template) => Node::EmitIfSound(store(template)),
            Deed::Spill(first) => {
                let later = std::iter::from_fn(|| {
                    let graph::Node::Do { deed: Deed::Spill(effect), next: after } =
                        graph.nodes[next as usize]
                    else {
                        return None;
                    };
                    next = after;
                    Some(effect)
                });
                Node::Spill(Slice::push(&mut self.actions, [first].into_iter().chain(later)))
            }
            Deed::Compose(template) => Node::Compose(store(template)),
            Deed::Forget => Node::Forget,
            Deed::Enter(template) => Node::Enter(store(template)),
            Deed::Leave => Node::Leave,
            Deed::Affirm => Node::Affirm,
        };
        (node, smallvec![next])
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
            let mut slot = &self.slots[at as usize];
            // The commonest question has a loop of its own, with no table of jumps.
            while let Node::Whose(pos, side) = slot.node {
                slot = &self.slots[(slot.next + class(state.cell(pos), side)) as usize];
            }
            at = slot.next
                + match slot.node {
                    Node::Is(pos, piece) => state.cell(pos).is(piece).into(),
                    Node::IsAmong(pos, [low, high]) => {
                        let types = u64::from(high) << 32 | u64::from(low);
                        types.unbounded_shr(state.cell(pos).codes().1 as u32) as u32 & 1
                    }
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
