//! What is left of a run when all that is known at load has been worked out: tests of fixed positions, and moves.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use zrf_rules::code::Query;
use zrf_rules::{Id, Player, Pos};

use super::gates::Gate;
use super::tables::{ANYTHING, Contents, EMPTY, ENEMY, FRIEND, OCCUPIED};
use crate::Action;
use crate::moves::Kind;

pub(super) type NodeId = u32;
pub(super) const STOP: NodeId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Stop,
    /// Inside an `after`, the question is not about the position as it is now.
    Ask {
        query: Query,
        at: Pos,
        side: Player,
        is_ahead: bool,
        yes: NodeId,
        no: NodeId,
    },
    Do {
        deed: Deed,
        next: NodeId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Deed {
    /// Adds a template as a move.
    Emit(u32),
    /// Sets an effect aside.
    Spill(Action),
    /// Adds a template as a move, with the effects that were set aside.
    Compose(u32),
    /// Drops those effects.
    Forget,
    /// Begins an `after` that plays a template. Whatever is still open at the end is left then.
    Enter(u32),
    Leave,
    /// Ends a condition that holds.
    Affirm,
}

impl Deed {
    fn only_prepares(self) -> bool {
        matches!(self, Deed::Enter(_) | Deed::Leave | Deed::Spill(_) | Deed::Forget)
    }

    /// The template of the move that it adds.
    pub fn added(self) -> Option<u32> {
        if let Deed::Emit(template) | Deed::Compose(template) = self { Some(template) } else { None }
    }
}

/// What a position may hold if the answer to a query about it is yes, and if it is no.
pub(super) fn implied(query: Query) -> (Contents, Contents) {
    match query {
        Query::Empty => (EMPTY, OCCUPIED),
        Query::Friend => (FRIEND, EMPTY | ENEMY),
        Query::Enemy => (ENEMY, EMPTY | FRIEND),
        Query::Neutral | Query::Piece(_) | Query::Attribute(_) => (OCCUPIED, ANYTHING),
        _ => (ANYTHING, ANYTHING),
    }
}

/// Each node comes after those that it leads to.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub root: NodeId,
}

impl Graph {
    /// The graph of only the deeds that `keep` accepts, without the tests that no longer matter.
    pub fn pruned(&self, keep: impl Fn(Deed) -> bool) -> Graph {
        let mut nodes = vec![Node::Stop];
        let mut renamed = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let new = |old: NodeId| -> NodeId { renamed[old as usize] };
            let outcome = match *node {
                Node::Stop => Err(STOP),
                Node::Ask { yes, no, .. } if new(yes) == new(no) => Err(new(yes)),
                Node::Ask { query, at, side, is_ahead, yes, no } => {
                    Ok(Node::Ask { query, at, side, is_ahead, yes: new(yes), no: new(no) })
                }
                Node::Do { deed, next } if !keep(deed) => Err(new(next)),
                Node::Do { deed, next } if new(next) == STOP && deed.only_prepares() => Err(STOP),
                Node::Do { deed, next } => Ok(Node::Do { deed, next: new(next) }),
            };
            renamed.push(outcome.map_or_else(
                |same_as| same_as,
                |node| {
                    nodes.push(node);
                    nodes.len() as NodeId - 1
                },
            ));
        }
        Graph { nodes, root: renamed[self.root as usize] }
    }

    /// Where a node leads once all that it asks of whose one piece is, for one side, has been answered, given the
    /// query that `holds`.
    pub fn past_owners(&self, mut node: NodeId, asked: (Pos, Player), holds: Query) -> NodeId {
        while let Node::Ask { query, at, side, yes, no, .. } = self.nodes[node as usize]
            && (at, side) == asked
            && matches!(query, Query::Empty | Query::Friend | Query::Enemy)
        {
            node = if query == holds { yes } else { no };
        }
        node
    }

    /// If a node begins several tests of one piece's type that lead the same way: a bit for each type, counted
    /// from 1, and where they lead if all fail.
    pub fn past_types(&self, mut node: NodeId) -> Option<(u64, NodeId)> {
        let Node::Ask { at: asked, yes: matched, .. } = self.nodes[node as usize] else { return None };
        let mut types = 0_u64;
        while let Node::Ask { query: Query::Piece(piece), at, yes, no, .. } = self.nodes[node as usize]
            && (at, yes) == (asked, matched)
            && let Some(bit) = 1_u64.checked_shl(piece.index() as u32 + 1)
        {
            (types, node) = (types | bit, no);
        }
        (types.count_ones() > 1).then_some((types, node))
    }

    /// What must hold for it to do anything.
    pub fn gate(&self, kind: Kind, start: Pos) -> Gate {
        let near = if let Node::Ask { at, .. } = self.nodes[self.root as usize] { at } else { start };
        let mut gates: Vec<Option<Gate>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            gates.push(match *node {
                Node::Stop => None,
                Node::Do { deed: Deed::Spill(_), next } => gates[next as usize],
                Node::Do { .. } => Some(Gate::open(kind, near)),
                Node::Ask { query, at, yes, no, .. } => {
                    let given =
                        |next: NodeId, answer| gates[next as usize].map(|gate| gate.given(query, at, answer));
                    given(yes, true).into_iter().chain(given(no, false)).reduce(Gate::or)
                }
            });
        }
        gates[self.root as usize].unwrap_or(Gate::open(kind, near))
    }

    /// The most moves that it can make at once.
    pub fn most_moves(&self) -> u16 {
        let mut most: Vec<u16> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            most.push(match *node {
                Node::Stop => 0,
                Node::Ask { yes, no, .. } => most[yes as usize].max(most[no as usize]),
                Node::Do { deed, next } => most[next as usize].saturating_add(deed.added().is_some().into()),
            });
        }
        most[self.root as usize]
    }

    /// The position that must be empty for it to do anything, if it begins by asking that.
    pub fn needs_empty(&self) -> Option<Pos> {
        match self.nodes[self.root as usize] {
            Node::Ask { query: Query::Empty, at, no: STOP, .. } => Some(at),
            _ => None,
        }
    }

    pub fn deeds(&self) -> impl Iterator<Item = Deed> {
        self.nodes.iter().filter_map(|node| if let Node::Do { deed, .. } = *node { Some(deed) } else { None })
    }

    /// Whether it has moves that are not ready-made.
    pub fn composes(&self) -> bool {
        self.deeds().any(|deed| matches!(deed, Deed::Compose(_)))
    }

    /// The ready-made moves that it may emit, each once.
    pub fn templates(&self) -> Vec<u32> {
        let emitted = |deed| if let Deed::Emit(template) = deed { Some(template) } else { None };
        let mut templates: Vec<u32> = self.deeds().filter_map(emitted).collect();
        templates.sort_unstable();
        templates.dedup();
        templates
    }
}

/// The distinct moves of one mover, and the unfinished ones that its `after`s play.
pub(super) type Templates = IndexSet<(Kind, Box<[Action]>), FxBuildHasher>;
