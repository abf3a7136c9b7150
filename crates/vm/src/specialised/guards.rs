//! Step 2, first half: what must hold for a template to be a move, and whether a table can say so.

use smallvec::SmallVec;
use zrf_rules::code::Query;
use zrf_rules::{PieceType, Pos};

use super::graph::{Deed, Graph, Node, NodeId, implied};
use super::tables::{ANYTHING, Contents, EMPTY, ENEMY, FRIEND, OCCUPIED};
use super::types::Types;

/// Ways of reaching one template, past which it is left in its graph.
const PATHS: usize = 64;
/// Steps spent in looking for them, which also bounds the recursion.
const STEPS: usize = 4_000;

/// What positions must hold, in the order in which they are tested.
pub(super) type Needs = SmallVec<[(Pos, Contents); 10]>;

/// What is known once a position is found to hold certain contents, unless it cannot.
pub(super) fn given(known: &Needs, at: Pos, contents: Contents) -> Option<Needs> {
    let mut known = Needs::from_slice(known);
    match known.iter_mut().find(|need| need.0 == at) {
        Some(need) if need.1 & contents == 0 => return None,
        Some(need) => need.1 &= contents,
        None => known.extend((contents != ANYTHING).then_some((at, contents))),
    }
    Some(known)
}

/// One way of reaching a template.
#[derive(Clone, Debug, Default)]
pub(super) struct Guard {
    needs: Needs,
    /// The first position whose type it tests, and the types that a piece there may have.
    typed: Option<(Pos, Types)>,
    /// Whether it also tests types elsewhere, attributes, attacks, the last move or the board after.
    is_incomplete: bool,
}

impl Guard {
    /// One that asks for at least this.
    pub fn at_least(needs: Needs) -> Guard {
        Guard { needs, typed: None, is_incomplete: true }
    }

    pub fn allows(&self, pos: Pos) -> Contents {
        self.needs.iter().find(|need| need.0 == pos).map_or(ANYTHING, |need| need.1)
    }

    fn types_at(&self, pos: Pos) -> Types {
        self.typed.filter(|typed| typed.0 == pos).map_or(Types::ALL, |typed| typed.1)
    }

    /// The type that it needs the piece on a position to have.
    pub fn type_at(&self, pos: Pos) -> Option<PieceType> {
        self.types_at(pos).only()
    }

    /// Whether, given a piece of that type on `target`, all else that it needs is a matter of occupancy.
    pub fn is_told_by_occupancy(&self, target: Pos) -> bool {
        !self.is_incomplete
            && (self.typed.is_none() || self.type_at(target).is_some())
            && self.needs.iter().all(|need| need.0 == target || !tells_owners_apart(need.1))
    }

    pub fn occupancy_besides(&self, pos: Pos) -> Occupancy {
        let is_settled = |contents: Contents| contents == EMPTY || contents & EMPTY == 0;
        let settled = self.needs.iter().filter(|need| need.0 != pos && is_settled(need.1));
        settled.map(|&(pos, contents)| (pos, contents != EMPTY)).collect()
    }

    fn excludes(&self, other: &Guard) -> bool {
        let asks_other_types = |(pos, types): (Pos, Types)| {
            self.allows(pos) & other.allows(pos) & EMPTY == 0 && types.and(other.types_at(pos)).is_none()
        };
        self.needs.iter().any(|&(pos, contents)| contents & other.allows(pos) == 0)
            || self.typed.is_some_and(asks_other_types)
    }
}

/// Adds the ways in which a graph reaches a template. Returns false if they are too many.
pub(super) fn collect(graph: &Graph, template: u32, guards: &mut Vec<Guard>, steps: &mut i64) -> bool {
    let own =
        graph.pruned(|deed| deed == Deed::Emit(template) || matches!(deed, Deed::Enter(_) | Deed::Leave));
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
            Node::Do { deed, next } => {
                if matches!(deed, Deed::Emit(_)) {
                    self.guards.push(Guard { needs: SmallVec::from_slice(&self.path.needs), ..self.path });
                }
                self.visit(next)
            }
            Node::Ask { query, at, is_ahead, yes, no, .. } => {
                let (if_yes, if_no) = if is_ahead { (ANYTHING, ANYTHING) } else { implied(query) };
                let (typed, is_incomplete) = (self.path.typed, self.path.is_incomplete);
                let asked = match query {
                    Query::Piece(piece) if !is_ahead && typed.is_none_or(|typed| typed.0 == at) => {
                        Types::of(piece)
                    }
                    _ => None,
                };
                let known = self.path.types_at(at);
                let is_complete = [(if_yes, asked, yes), (if_no, asked.map(Types::others), no)]
                    .into_iter()
                    .all(|(contents, answer, next)| {
                        self.path.is_incomplete = is_incomplete || asked.is_none() && if_no == ANYTHING;
                        let types = answer.map(|answer| answer.and(known));
                        self.path.typed = types.flatten().map(|types| (at, types)).or(typed);
                        // If no type is left, only an empty position gives this answer.
                        self.visit_if(at, if types == Some(None) { contents & EMPTY } else { contents }, next)
                    });
                (self.path.typed, self.path.is_incomplete) = (typed, is_incomplete);
                is_complete
            }
        }
    }

    /// Follows a branch that needs a position to hold certain contents, unless the path rules that out.
    fn visit_if(&mut self, at: Pos, contents: Contents, next: NodeId) -> bool {
        if contents == 0 {
            return true;
        }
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

/// A guard that a table can hold: only at its key does it matter whose a piece is, or of what type.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub template: usize,
    pub key: Pos,
    pub onto: Contents,
    pub types: Types,
    pub others: Occupancy,
}

impl Term {
    /// Makes it hold where the other does too, if one term can.
    fn absorb(&mut self, other: &Term) -> bool {
        let (owners, other_owners) = (self.onto & OCCUPIED, other.onto & OCCUPIED);
        self.types = match (owners, other_owners) {
            _ if self.key != other.key || self.others != other.others => return false,
            (0, _) => other.types,
            (_, 0) => self.types,
            _ if owners == other_owners || self.types == other.types => self.types.or(other.types),
            _ => return false,
        };
        self.onto |= other.onto;
        true
    }
}

/// A template's guards as terms, if each can be one and no two can hold at once. A move that may be
/// generated twice stays in its graph, because that doubles its odds for a random player.
pub(super) fn terms(template: usize, destination: Pos, guards: &[Guard]) -> Option<Vec<Term>> {
    let mut terms: Vec<Term> = Vec::new();
    for (index, guard) in guards.iter().enumerate() {
        let owner_tests = guard.needs.iter().filter(|need| tells_owners_apart(need.1)).map(|need| need.0);
        let mut looked_at = owner_tests.chain(guard.typed.map(|typed| typed.0));
        let key = looked_at.next().unwrap_or(destination);
        let is_alone = guards[..index].iter().all(|earlier| earlier.excludes(guard));
        if guard.is_incomplete || looked_at.any(|pos| pos != key) || !is_alone {
            return None;
        }
        let onto = guard.allows(key);
        let types = if onto == EMPTY { Types::ALL } else { guard.types_at(key) };
        let term = Term { template, key, onto, types, others: guard.occupancy_besides(key) };
        if !terms.iter_mut().any(|other| other.absorb(&term)) {
            terms.push(term);
        }
    }
    Some(terms)
}

fn tells_owners_apart(contents: Contents) -> bool {
    matches!(contents & OCCUPIED, FRIEND | ENEMY)
}
