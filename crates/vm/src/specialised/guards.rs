//! Step 2, first half: what must hold for a template to be a move, and whether a table can say so.

use smallvec::SmallVec;
use zrf_rules::Pos;
use zrf_rules::code::Query;

use super::graph::{Graph, Node, NodeId};
use super::tables::{ANYTHING, Contents, EMPTY, ENEMY, FRIEND, OCCUPIED};

/// Ways of reaching one template, past which it is left in its graph.
const PATHS: usize = 64;
/// Steps spent in looking for them, which also bounds the recursion.
const STEPS: usize = 4_000;

/// One way of reaching a template.
#[derive(Clone, Debug, Default)]
pub(super) struct Guard {
    /// What positions must hold, in the order in which they are tested.
    needs: SmallVec<[(Pos, Contents); 10]>,
    /// Whether it also tests types, attributes, attacks or the last move.
    is_incomplete: bool,
}

impl Guard {
    pub fn allows(&self, pos: Pos) -> Contents {
        self.needs.iter().find(|need| need.0 == pos).map_or(ANYTHING, |need| need.1)
    }

    fn excludes(&self, other: &Guard) -> bool {
        self.needs.iter().any(|&(pos, contents)| contents & other.allows(pos) == 0)
    }
}

/// Adds the ways in which a graph reaches a template. Returns false if they are too many.
pub(super) fn collect(graph: &Graph, template: u32, guards: &mut Vec<Guard>, steps: &mut i64) -> bool {
    let own = graph.pruned(|other| other == template);
    let mut walk = Walk { graph: &own, path: Guard::default(), guards, steps: 0 };
    let is_complete = walk.visit(own.root);
    *steps += (graph.nodes.len() + walk.steps) as i64;
    is_complete
}

struct Walk<'a> {
    graph: &'a Graph,
    path: Guard,
    guards: &'a mut Vec<Guard>,
    steps: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: NodeId) -> bool {
        self.steps += 4 + self.path.needs.len() / 4;
        match self.graph.nodes[node as usize] {
            Node::Stop => true,
            _ if self.steps > STEPS || self.guards.len() > PATHS => false,
            Node::Emit { next, .. } => {
                self.guards.push(Guard { needs: SmallVec::from_slice(&self.path.needs), ..self.path });
                self.visit(next)
            }
            Node::Ask { query, at, yes, no } => {
                let (if_yes, if_no) = match query {
                    Query::Empty => (EMPTY, OCCUPIED),
                    Query::Friend => (FRIEND, EMPTY | ENEMY),
                    Query::Enemy => (ENEMY, EMPTY | FRIEND),
                    Query::Neutral | Query::Piece(_) | Query::Attribute(_) => (OCCUPIED, ANYTHING),
                    _ => (ANYTHING, ANYTHING),
                };
                let was_incomplete = self.path.is_incomplete;
                self.path.is_incomplete |= if_no == ANYTHING;
                let is_complete = self.visit_if(at, if_yes, yes) && self.visit_if(at, if_no, no);
                self.path.is_incomplete = was_incomplete;
                is_complete
            }
        }
    }

    /// Follows a branch that needs a position to hold certain contents, unless the path rules that out.
    fn visit_if(&mut self, at: Pos, contents: Contents, next: NodeId) -> bool {
        let Some(index) = self.path.needs.iter().position(|need| need.0 == at) else {
            let length = self.path.needs.len();
            self.path.needs.extend((contents != ANYTHING).then_some((at, contents)));
            let is_complete = self.visit(next);
            self.path.needs.truncate(length);
            return is_complete;
        };
        let before = self.path.needs[index].1;
        self.path.needs[index].1 &= contents;
        let is_complete = before & contents == 0 || self.visit(next);
        self.path.needs[index].1 = before;
        is_complete
    }
}

/// Positions that must be occupied (true) or empty (false).
pub(super) type Occupancy = SmallVec<[(Pos, bool); 10]>;

/// A guard that a table can hold: only at its key does it matter whose a piece is.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub template: usize,
    pub key: Pos,
    pub onto: Contents,
    pub others: Occupancy,
}

/// A template's guards as terms, if each can be one and no two can hold at once. A move that may be
/// generated twice stays in its graph, because that doubles its odds for a random player.
pub(super) fn terms(template: usize, destination: Pos, guards: &[Guard]) -> Option<Vec<Term>> {
    let mut terms: Vec<Term> = Vec::new();
    for (index, guard) in guards.iter().enumerate() {
        let mut owner_tests = guard.needs.iter().filter(|need| tells_owners_apart(need.1));
        let key = owner_tests.next().map_or(destination, |need| need.0);
        let is_alone = guards[..index].iter().all(|earlier| earlier.excludes(guard));
        if guard.is_incomplete || owner_tests.next().is_some() || !is_alone {
            return None;
        }
        let others =
            guard.needs.iter().filter(|need| need.0 != key).map(|&(pos, contents)| (pos, contents != EMPTY));
        let term = Term { template, key, onto: guard.allows(key), others: others.collect() };
        match terms.iter_mut().find(|other| other.key == key && other.others == term.others) {
            Some(other) => other.onto |= term.onto,
            None => terms.push(term),
        }
    }
    Some(terms)
}

pub(super) fn tells_owners_apart(contents: Contents) -> bool {
    matches!(contents & OCCUPIED, FRIEND | ENEMY)
}

impl Term {
    /// What else must hold for the move to be made with an enemy on `target`, if it can be.
    pub fn occupancy_to_take(&self, target: Pos) -> Option<Occupancy> {
        if target == self.key {
            return (self.onto & ENEMY != 0).then(|| self.others.clone());
        }
        let key = (self.onto != ANYTHING).then_some((self.key, self.onto != EMPTY));
        let others = self.others.iter().copied().filter(|need| need.0 != target);
        (!self.others.contains(&(target, false))).then(|| others.chain(key).collect())
    }
}
