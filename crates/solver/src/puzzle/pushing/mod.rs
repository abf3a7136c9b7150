//! Puzzles in which one piece walks about and pushes others. A walk can be undone, so all positions that it joins are one
//! node. Nodes are sorted into classes by a few features, and the classes take turns, as in FESS (Shoham and Schaeffer, 2020).

mod dead_ends;
mod model;
mod replay;
mod survey;
mod tree;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use self::dead_ends::DeadEnds;
use self::model::{Cell, Kind, Model, WALL};
use self::survey::{Push, Survey, UNREACHABLE};
use self::tree::{Node, Tree};
use super::strategy::{Step, Strategy};
use crate::search::{Reason, Result, Search, Stop};

/// It is far likelier to succeed than the other searches, so a position of theirs counts as this many of its nodes.
const SHARE: u64 = 10;
/// Stands for any longer distance, and for none.
const FAR: u16 = 100;
const FEW_CANDIDATES: usize = 100;
const MOST_REGIONS: u16 = 6;
/// What a push adds to a node's weight: by whether it moves the same load as the last, then whether that comes nearer.
const STRAYING: [[u16; 2]; 2] = [[4, 1], [1, 0]];

/// How progress is measured. Each solves puzzles that the other does not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plan {
    /// By the targets that are filled in the right order.
    Packing,
    /// By the loads that are settled.
    Settling,
}

/// The progress, the regions of ground, and whether no load has a clear way to the next target.
type Class = (usize, u16, bool);

/// A push that has not been tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    priority: u32,
    node: Node,
}

pub(super) struct Pushing {
    model: Model,
    plan: Plan,
    /// By cell: the pushes to a target with no other load on the board.
    distances: Vec<u16>,
    /// The targets, in an order in which they can be filled.
    order: Vec<Cell>,
    tree: Tree,
    /// That of the node in hand.
    board: Vec<Kind>,
    seen: FxHashSet<u64>,
    /// Each with how much of its share it has had.
    classes: FxHashMap<Class, (u64, BinaryHeap<Reverse<Candidate>>)>,
    /// Those that have a candidate.
    rota: BinaryHeap<Reverse<(u64, Class)>>,
    candidates: usize,
    survey: Survey,
    dead_ends: DeadEnds,
    pushes: Vec<Push>,
    is_solved: bool,
}

impl Pushing {
    pub fn new(search: &Search, plan: Plan) -> Option<Pushing> {
        let (model, mut survey) = (Model::new(search)?, Survey::default());
        let is_settled =
            |cell: Cell| model.is_load(model.start[cell]) && !model.is_unsettled(&model.start, cell);
        survey.measure(&model, |cell| model.is_target(&model.start, cell) || is_settled(cell), |_| true);
        let mut pushing = Pushing {
            distances: survey.distances.clone(),
            order: packing_order(&model, &mut survey),
            tree: Tree::default(),
            board: model.start.clone(),
            seen: FxHashSet::default(),
            classes: FxHashMap::default(),
            rota: BinaryHeap::new(),
            candidates: 0,
            dead_ends: DeadEnds::default(),
            pushes: Vec::new(),
            is_solved: false,
            survey,
            model,
            plan,
        };
        pushing.visit(Node { weight: 0, parent: 0, load: pushing.model.walker as u16, way: 0 });
        Some(pushing)
    }

    /// The best push of the class that has had least of its share. A class that is new has it all for a while.
    fn next(&mut self) -> Option<Node> {
        let Reverse((_, class)) = self.rota.pop()?;
        let (turns, queue) = self.classes.get_mut(&class)?;
        let Reverse(Candidate { node, .. }) = queue.pop()?;
        *turns += u64::from(class.1 + 2 * u16::from(class.2)).pow(2);
        self.rota.extend((!queue.is_empty()).then_some(Reverse((*turns, class))));
        self.candidates -= 1;
        Some(node)
    }

    /// Makes the node's push, and returns whether that solves the puzzle.
    fn expand(&mut self, node: Node) -> bool {
        self.tree.lay_out(&self.model, node, &mut self.board);
        self.visit(node) == Some(0)
    }

    /// Adds the node whose board is laid out, if it is new and not dead, and returns how many of its loads are not settled.
    fn visit(&mut self, node: Node) -> Option<usize> {
        let Pushing { model, survey, distances, dead_ends, board, .. } = self;
        let mut hasher = FxHasher::default();
        survey.walk(model, board, node.load.into()).hash(&mut hasher);
        survey.loads.iter().for_each(|&load| (load, model.is_settled(board[load], load)).hash(&mut hasher));
        let is_dead =
            |kind: Kind, cell: Cell| distances[cell] == UNREACHABLE && !model.is_settled(kind, cell);
        if !self.seen.insert(hasher.finish()) || survey.is_frozen(model, board, is_dead) {
            return None;
        }
        survey.find_other_regions(model, board);
        let (walker, way) = node.push();
        if dead_ends.is_beside((model, board, survey), [walker, model.ahead(walker, way)], is_dead) {
            return None;
        }
        survey.pushes(model, board, is_dead, &mut self.pushes);
        let unsettled = survey.loads.iter().filter(|&&load| model.is_unsettled(board, load)).count();
        self.add_candidates(node, unsettled);
        self.tree.add(node, &self.board);
        Some(unsettled)
    }

    fn add_candidates(&mut self, node: Node, unsettled: usize) {
        let Pushing { model, survey, distances, order, plan, board, .. } = self;
        let is_packing = *plan == Plan::Packing;
        let (packed, waiting) =
            order.split_at(order.iter().take_while(|&&target| model.is_load(board[target])).count());
        // Moves can make targets of their own.
        let is_next = |cell: Cell| {
            waiting.first() == Some(&cell)
                || !is_packing && model.is_target(board, cell) && !waiting.contains(&cell)
        };
        survey.measure(model, is_next, |cell| model.is_ground(board[cell]));
        let loads = || survey.loads.iter().copied();
        let loose = loads().filter(|load| {
            if is_packing { !packed.contains(load) } else { model.is_unsettled(board, *load) }
        });
        let nearest = loose.map(|load| survey.distances[load].min(FAR)).min().unwrap_or(0);
        let spread: u32 = loads()
            .filter(|&load| model.is_unsettled(board, load))
            .map(|load| u32::from(distances[load].min(FAR)))
            .sum();
        let class = (
            if is_packing { packed.len() } else { unsettled },
            survey.region_count.min(MOST_REGIONS),
            nearest == FAR,
        );
        let (turns, queue) = self.classes.entry(class).or_default();
        self.rota.extend((queue.is_empty() && !self.pushes.is_empty()).then_some(Reverse((*turns, class))));
        let last = model.ahead(node.load.into(), node.way.into());
        for &(load, way) in &self.pushes {
            let distance = survey.distances[model.ahead(load, way)];
            let is_nearer = !packed.contains(&load) && distance < survey.distances[load];
            let weight =
                node.weight.saturating_add(STRAYING[usize::from(load == last)][usize::from(is_nearer)]);
            let priority = match plan {
                Plan::Packing => 3 * u32::from(weight) + u32::from(distance.min(nearest + 1)) + spread,
                Plan::Settling => u32::from(weight) + spread,
            };
            let node = Node { weight, parent: self.tree.next_id(), load: load as u16, way: way as u8 };
            queue.push(Reverse(Candidate { priority, node }));
        }
        self.candidates += self.pushes.len();
    }

    fn bytes(&self) -> usize {
        // A vector or a table may hold twice what is in it.
        let growing = size_of::<u64>() * self.seen.len() + size_of::<Candidate>() * self.candidates;
        self.tree.bytes() + self.dead_ends.bytes() + 2 * growing
    }

    /// Most candidates would never have had their turn.
    fn forget_worse_half(&mut self) {
        for (_, queue) in self.classes.values_mut().filter(|(_, queue)| queue.len() > FEW_CANDIDATES) {
            let mut candidates = std::mem::take(queue).into_vec();
            let half = candidates.len() / 2;
            candidates.select_nth_unstable_by_key(half, |&Reverse(candidate)| candidate);
            self.candidates -= candidates.len() - half;
            *queue = candidates[..half].iter().copied().collect();
        }
    }
}

impl Strategy for Pushing {
    fn advance(&mut self, search: &mut Search, until: u64, _: u32) -> Result<Step> {
        search.look_at_the_time()?;
        if self.bytes() > search.memory {
            self.forget_worse_half();
            if self.bytes() > search.memory / 16 * 15 {
                return Err(Stop::GaveUp(Reason::Memory));
            }
        }
        for _ in 0..SHARE * (until - std::mem::replace(&mut search.progress.positions, until)) {
            let Some(node) = self.next().filter(|_| !self.is_solved) else { return Ok(Step::Spent) };
            if self.expand(node) {
                self.is_solved = true;
                let line = replay::replay(&self.model, &mut search.machine, &self.tree.line_to_last());
                let wins = search.has_ended_well()?;
                return Ok(line.filter(|_| wins).map_or(Step::Spent, Step::Found));
            }
        }
        Ok(Step::Going)
    }
}

/// Works back from the solved board: the target that is filled last is the one that is nearest to where the loads begin,
/// and least boxed in.
fn packing_order(model: &Model, survey: &mut Survey) -> Vec<Cell> {
    let (board, cells) = (&model.start, || 0..model.start.len());
    let is_target = |&cell: &Cell| {
        model.is_target(board, cell) || model.is_load(board[cell]) && !model.is_unsettled(board, cell)
    };
    let (mut filled, mut order): (Vec<Cell>, _) = (cells().filter(is_target).collect(), Vec::new());
    while !filled.is_empty() {
        let way_out = |&index: &usize| {
            survey.measure(model, |cell| cell == filled[index], |cell| !filled.contains(&cell));
            let nearest = cells()
                .filter(|&cell| model.is_unsettled(board, cell))
                .map(|cell| survey.distances[cell])
                .min();
            let walls =
                model.around(filled[index]).filter(|next| *next == WALL || filled.contains(next)).count();
            nearest.map(|steps| usize::from(steps) + 2 * walls)
        };
        order.push(filled.remove((0..filled.len()).min_by_key(way_out).unwrap_or(0)));
    }
    order.reverse();
    order
}
