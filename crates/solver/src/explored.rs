//! The positions that a puzzle search has reached, as a tree of moves. No position is stored: the
//! machine is walked from one to the next through their common ancestor.

use rustc_hash::{FxHashMap, FxHashSet};
use zrf_vm::{Move, Moves};

use crate::search::{Reason, Result, Search, Stop};

pub(crate) type NodeId = u32;
pub(crate) const ROOT: NodeId = 0;

#[derive(Clone, Copy)]
struct Node {
    parent: NodeId,
    /// The move that leads here, as an index into `moves`.
    chosen: u32,
    depth: u32,
}

pub(crate) struct Explored {
    nodes: Vec<Node>,
    keys: FxHashSet<u64>,
    /// Most puzzles have few distinct moves, so each is kept once, and found by its key.
    moves: Vec<Move>,
    move_indexes: FxHashMap<u64, u32>,
    /// Nodes that still fit in the memory.
    room: usize,
    /// From the root to where the machine is.
    path: Vec<NodeId>,
}

impl Explored {
    pub fn new(search: &Search) -> Explored {
        Explored {
            nodes: vec![Node { parent: ROOT, chosen: 0, depth: 0 }],
            keys: FxHashSet::from_iter([search.key()]),
            moves: Vec::new(),
            move_indexes: FxHashMap::default(),
            // Each position has a key, a node and a place in some queue.
            room: search.capacity_for::<[u8; 24]>().min(u32::MAX as usize),
            path: vec![ROOT],
        }
    }

    fn ancestry(&self, node: NodeId) -> impl Iterator<Item = (NodeId, Node)> {
        let with_id = |id: NodeId| (id, self.nodes[id as usize]);
        std::iter::successors(Some(with_id(node)), move |(id, node)| {
            (*id != ROOT).then(|| with_id(node.parent))
        })
    }

    pub fn go_to(&mut self, search: &mut Search, target: NodeId) -> Result<()> {
        let is_off_path = |(id, node): &(NodeId, Node)| self.path.get(node.depth as usize) != Some(id);
        let way: Vec<(NodeId, Node)> = self.ancestry(target).take_while(is_off_path).collect();
        for _ in self.path.drain(self.nodes[target as usize].depth as usize + 1 - way.len()..) {
            search.machine.undo();
        }
        for (id, node) in way.into_iter().rev() {
            search.machine.play(&self.moves[node.chosen as usize])?;
            self.path.push(id);
        }
        Ok(())
    }

    /// Calls `visit` in each new position one move on in which the game is not yet decided, until it
    /// meets a solution. A win by having no move is noticed only if `tests_stalemate`.
    pub fn expand(
        &mut self,
        search: &mut Search,
        parent: NodeId,
        tests_stalemate: bool,
        mut visit: impl FnMut(&Search, NodeId),
    ) -> Result<Option<Vec<Move>>> {
        self.go_to(search, parent)?;
        let moves = search.moves()?;
        for index in 0..moves.len() {
            search.play(&moves, index)?;
            let outcome =
                if tests_stalemate { search.machine.outcome()? } else { search.machine.goal_outcome() };
            if search.is_aim(outcome) {
                return Ok(Some([self.line(parent), vec![search.machine.generated(&moves, index)]].concat()));
            }
            if outcome.is_none() && self.keys.insert(search.key()) {
                visit(search, self.add(search, &moves, index)?);
            }
            search.machine.undo();
        }
        search.recycle(moves);
        Ok(None)
    }

    /// Adds a child to the node that was last gone to.
    pub fn add(&mut self, search: &Search, moves: &Moves, index: usize) -> Result<NodeId> {
        let (chosen, depth) = (self.intern(search, moves, index), self.path.len());
        self.nodes.push(Node { parent: self.path[depth - 1], chosen, depth: depth as u32 });
        self.room = self.room.checked_sub(1).ok_or(Stop::GaveUp(Reason::Memory))?;
        Ok(self.nodes.len() as NodeId - 1)
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != ROOT).then(|| self.nodes[node as usize].parent)
    }

    fn intern(&mut self, search: &Search, moves: &Moves, index: usize) -> u32 {
        *self.move_indexes.entry(search.machine.generated_key(moves, index)).or_insert_with(|| {
            let chosen = search.machine.generated(moves, index);
            self.room = self.room.saturating_sub(2 + chosen.actions().len() / 8);
            self.moves.push(chosen);
            self.moves.len() as u32 - 1
        })
    }

    /// The moves from the root to a node.
    pub fn line(&self, node: NodeId) -> Vec<Move> {
        let steps = self.ancestry(node).filter(|(id, _)| *id != ROOT);
        let mut line: Vec<Move> = steps.map(|(_, node)| self.moves[node.chosen as usize].clone()).collect();
        line.reverse();
        line
    }
}
