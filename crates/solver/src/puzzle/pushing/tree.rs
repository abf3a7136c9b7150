//! The positions that the search for pushing has reached. Few keep their board: the others' are made again from an ancestor's.

use super::model::{Kind, Model};
use super::survey::Push;

/// The most pushes between a node and an ancestor that has its board.
const LONGEST_REPLAY: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    /// How far the line to it has strayed from pushing one load after another straight to a target.
    pub weight: u16,
    pub parent: u32,
    pub load: u16,
    pub way: u8,
}

impl Node {
    pub fn push(self) -> Push {
        (self.load.into(), self.way.into())
    }
}

#[derive(Default)]
pub(super) struct Tree {
    /// Each with the index of its board, if that is kept.
    nodes: Vec<(Node, Option<u32>)>,
    /// One after another.
    boards: Vec<Kind>,
}

impl Tree {
    pub fn next_id(&self) -> u32 {
        self.nodes.len() as u32
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.boards.len()
    }

    pub fn add(&mut self, node: Node, board: &[Kind]) {
        let is_kept = self.ancestry(node.parent).take(LONGEST_REPLAY).all(|(_, kept)| kept.is_none());
        self.nodes.push((node, is_kept.then_some((self.boards.len() / board.len()) as u32)));
        if is_kept {
            self.boards.extend_from_slice(board);
        }
    }

    /// Makes `board` that of a node which has not been added yet.
    pub fn lay_out(&self, model: &Model, node: Node, board: &mut [Kind]) {
        match self.nodes[node.parent as usize] {
            (_, Some(kept)) => {
                board.copy_from_slice(&self.boards[kept as usize * board.len()..][..board.len()])
            }
            (parent, None) => self.lay_out(model, parent, board),
        }
        let (load, way) = node.push();
        [board[load], board[model.ahead(load, way)]] = model.push(board, load, way).expect("it was listed");
    }

    /// From a node back to the root.
    fn ancestry(&self, id: u32) -> impl Iterator<Item = (Node, Option<u32>)> {
        let ids = std::iter::successors(Some(id as usize), |&id| {
            (id > 0).then(|| self.nodes[id].0.parent as usize)
        });
        ids.map_while(|id| self.nodes.get(id).copied())
    }

    pub fn line_to_last(&self) -> Vec<Push> {
        let mut pushes: Vec<Push> = self.ancestry(self.next_id() - 1).map(|(node, _)| node.push()).collect();
        // No push leads to the root.
        pushes.pop();
        pushes.reverse();
        pushes
    }
}
