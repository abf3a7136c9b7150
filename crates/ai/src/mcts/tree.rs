//! The positions that simulations have reached, with their results.

use std::ops::Range;

use zrf_rules::{Id, Player, Pos};
use zrf_vm::{Action, Outcome, Verdict};

pub(super) type NodeId = usize;
pub(super) const ROOT: NodeId = 0;
pub(super) const SLOTS: usize = 1 << 14;

/// A position, with the move that led to it. Results are those of whoever chose that move.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub actions: Range<u32>,
    pub children: Range<u32>,
    pub visits: u32,
    pub wins: f32,
    /// The same for simulations in which the move was played later on.
    pub later_visits: f32,
    pub later_wins: f32,
    pub slot: u16,
    /// For a fall of the dice: in how many ways it can happen.
    pub odds: u16,
    pub proof: Option<Proof>,
}

/// How the game ends with best play.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Proof {
    pub outcome: Outcome,
    pub moves: u16,
}

#[derive(Clone)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    actions: Vec<Action>,
}

impl Default for Tree {
    fn default() -> Tree {
        Tree { nodes: vec![Node::default()], actions: Vec::new() }
    }
}

/// Names a move by where it goes. A pass is 0.
#[inline(always)]
pub(super) fn slot_of(segment: Option<(Option<Pos>, Pos)>) -> u16 {
    segment.map_or(0, |(from, to)| {
        1 + (to.index() + from.map_or(0, |from| from.index() + 1) * 1499) % (SLOTS - 1)
    }) as u16
}

impl Proof {
    /// Higher is better for the player: a quick win, a draw, a slow loss.
    pub fn appeal(self, player: Player) -> i32 {
        match self.outcome.verdict(player) {
            Verdict::Win => 100_000 - i32::from(self.moves),
            Verdict::Draw => 0,
            Verdict::Loss => i32::from(self.moves) - 100_000,
        }
    }
}

impl Tree {
    #[inline(always)]
    pub fn children(&self, node: NodeId) -> Range<NodeId> {
        let Range { start, end } = self.nodes[node].children;
        start as usize..end as usize
    }

    #[inline(always)]
    pub fn actions(&self, node: NodeId) -> &[Action] {
        let Range { start, end } = self.nodes[node].actions;
        &self.actions[start as usize..end as usize]
    }

    /// A node's children must be added one after another.
    pub fn add_child(&mut self, parent: NodeId, actions: &[Action], node: Node) {
        let (first, id) = (self.actions.len() as u32, self.nodes.len() as u32);
        self.actions.extend_from_slice(actions);
        self.nodes.push(Node { actions: first..self.actions.len() as u32, children: 0..0, ..node });
        let children = &mut self.nodes[parent].children;
        *children = if children.end == id { children.start } else { id }..id + 1;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.actions[..])
    }

    /// A copy of the part from one node on.
    pub fn below(&self, top: NodeId) -> Tree {
        let mut copy = Tree::default();
        copy.nodes[ROOT] = Node { actions: 0..0, children: 0..0, ..self.nodes[top].clone() };
        let mut originals = vec![top];
        let mut next = 0;
        while let Some(&original) = originals.get(next) {
            for child in self.children(original) {
                copy.add_child(next, self.actions(child), self.nodes[child].clone());
                originals.push(child);
            }
            next += 1;
        }
        copy
    }

    /// Proves a node if its children decide it. `chooser` is `None` for the dice.
    pub fn prove(&mut self, node: NodeId, chooser: Option<Player>) {
        let proofs = || self.nodes[self.children(node)].iter().map(|child| child.proof);
        let all_are_proved = proofs().all(|proof| proof.is_some());
        let proof = match chooser {
            Some(player) => (proofs().flatten().max_by_key(|proof| proof.appeal(player)))
                .filter(|best| all_are_proved || best.appeal(player) > 0),
            None => (proofs().flatten().max_by_key(|proof| proof.moves)).filter(|last| {
                proofs().all(|proof| proof.is_some_and(|proof| proof.outcome == last.outcome))
            }),
        };
        self.nodes[node].proof = proof.map(|proof| Proof { moves: proof.moves.saturating_add(1), ..proof });
    }
}
