//! The positions that a puzzle search has reached, as a tree of moves. No position is stored: the
//! machine is walked from one to the next through their common ancestor.

use rustc_hash::FxHashSet;
use zrf_vm::{Move, Moves};

use crate::search::{Reason, Result, Search, Stop};

pub(crate) type NodeId = u32;
pub(crate) const ROOT: NodeId = 0;

#[derive(Clone, Copy)]
struct Node {
    parent: NodeId,
    /// Which of the parent's moves leads here.
    index: u32,
    depth: u32,
}

pub(crate) struct Explored {
    nodes: Vec<Node>,
    keys: FxHashSet<u64>,
    capacity: usize,
    /// From the root to where the machine is, with the moves of each.
    path: Vec<(NodeId, Moves)>,
}

/// What expanding a position came to.
pub(crate) enum Expansion {
    Solved(NodeId),
    Done,
}

impl Explored {
    pub fn new(search: &mut Search) -> Result<Explored> {
        Ok(Explored {
            nodes: vec![Node { parent: ROOT, index: 0, depth: 0 }],
            keys: FxHashSet::from_iter([search.key()]),
            // Each position has a key, a node and a place in some queue.
            capacity: search.capacity_for::<[u8; 24]>().min(u32::MAX as usize),
            path: vec![(ROOT, search.moves()?)],
        })
    }

    fn go_to(&mut self, search: &mut Search, target: NodeId) -> Result<()> {
        let mut way = Vec::new();
        let mut node = target;
        while self.path.get(self.nodes[node as usize].depth as usize).is_none_or(|step| step.0 != node) {
            way.push(node);
            node = self.nodes[node as usize].parent;
        }
        for (_, moves) in self.path.drain(self.nodes[node as usize].depth as usize + 1..) {
            search.machine.undo();
            search.recycle(moves);
        }
        for node in way.into_iter().rev() {
            search.play(&self.path[self.path.len() - 1].1, self.nodes[node as usize].index as usize)?;
            self.path.push((node, search.moves()?));
        }
        Ok(())
    }

    /// Calls `visit` in each new position one move on in which the game is not yet decided. A win by
    /// having no move is noticed only if `tests_stalemate`.
    pub fn expand(
        &mut self,
        search: &mut Search,
        parent: NodeId,
        tests_stalemate: bool,
        mut visit: impl FnMut(&Search, NodeId),
    ) -> Result<Expansion> {
        self.go_to(search, parent)?;
        let moves = &self.path[self.path.len() - 1].1;
        for index in 0..moves.len() {
            search.play(moves, index)?;
            let outcome =
                if tests_stalemate { search.machine.outcome()? } else { search.machine.goal_outcome() };
            let is_solved = search.is_aim(outcome);
            let node = self.nodes.len() as NodeId;
            if is_solved || outcome.is_none() && self.keys.insert(search.key()) {
                self.nodes.push(Node { parent, index: index as u32, depth: self.path.len() as u32 });
                if !is_solved {
                    visit(search, node);
                }
            }
            search.machine.undo();
            if is_solved {
                return Ok(Expansion::Solved(node));
            }
        }
        if self.nodes.len() > self.capacity { Err(Stop::GaveUp(Reason::Memory)) } else { Ok(Expansion::Done) }
    }

    /// The moves from the root to a node.
    pub fn line(&mut self, search: &mut Search, node: NodeId) -> Result<Vec<Move>> {
        self.go_to(search, self.nodes[node as usize].parent)?;
        let reached = self.path[1..].iter().map(|step| step.0).chain([node]);
        let taken = |(step, next): (&(NodeId, Moves), NodeId)| {
            search.machine.generated(&step.1, self.nodes[next as usize].index as usize)
        };
        Ok(self.path.iter().zip(reached).map(taken).collect())
    }
}
