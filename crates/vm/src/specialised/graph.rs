//! Step 1: runs a block for one side, piece type and start, following both answers to each question
//! about the position. What is left is a graph of tests of fixed positions and ready-made moves.

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use zrf_rules::code::Query;
use zrf_rules::{PieceType, Player, Pos};

use super::gates::Gate;
use super::tables::{ANYTHING, Contents, EMPTY, ENEMY, FRIEND, OCCUPIED};
use crate::Action;
use crate::moves::Kind;
use crate::plain::{Add, Block, Context, Event, Op, Registers, Snapshot, Source};

/// Steps that one run may take. A step is about the time of one instruction.
const RUN_STEPS: i64 = 40_000;
const QUESTION_STEPS: i64 = 40;
const MOVE_STEPS: i64 = 20;
/// Questions along one path, which bounds the recursion.
const DEPTH: usize = 400;

/// Moves that differ only in their effects, past which those are better left to the code.
/// Where there is check it is worth more to know what a block could take.
const VARIANTS: u32 = 8;
const VARIANTS_WITH_CHECK: u32 = 64;

/// Why code has no graph at load. Some name the address of the instruction to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Refusal {
    OverBudget,
    /// The blocks of its list pass flags to one another.
    CarriesFlags,
    /// Its list had spent much of the budget, and none of the moves had fitted a table.
    Fruitless,
    TooLarge,
    ManyEffects(u32),
    Circular(u32),
    FollowsLastMove(u32),
    /// It reads a number, finds pieces by type, or takes another player's point of view.
    ReadsState(u32),
}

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
    /// Begins an `after` that plays a template. Whatever is still open at the end is left then.
    Enter(u32),
    Leave,
    /// Ends a condition that holds.
    Affirm,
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
    /// The graph of only the moves that `keep` accepts, without the tests that no longer matter.
    pub fn pruned(&self, keep: impl Fn(u32) -> bool) -> Graph {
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
                Node::Do { deed: Deed::Emit(template), next } if !keep(template) => Err(new(next)),
                Node::Do { deed: Deed::Enter(_) | Deed::Leave, next } if new(next) == STOP => Err(STOP),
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

    /// What must hold for it to do anything.
    pub fn gate(&self, kind: Kind, start: Pos) -> Gate {
        let near = if let Node::Ask { at, .. } = self.nodes[self.root as usize] { at } else { start };
        let mut gates: Vec<Option<Gate>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            gates.push(match *node {
                Node::Stop => None,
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
                Node::Do { deed, next } => {
                    most[next as usize].saturating_add(matches!(deed, Deed::Emit(_)).into())
                }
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

    /// The templates that it may emit, each once.
    pub fn templates(&self) -> Vec<u32> {
        let emitted = |node: &Node| {
            if let Node::Do { deed: Deed::Emit(template), .. } = *node { Some(template) } else { None }
        };
        let mut templates: Vec<u32> = self.nodes.iter().filter_map(emitted).collect();
        templates.sort_unstable();
        templates.dedup();
        templates
    }
}

/// The distinct moves of one mover, and the unfinished ones that its `after`s play.
pub(super) type Templates = IndexSet<(Kind, Box<[Action]>), FxBuildHasher>;

#[derive(Default)]
pub(super) struct Evaluator {
    registers: Registers,
    nodes: IndexSet<Node, FxBuildHasher>,
    /// `None` while that state is still being evaluated.
    seen: IndexMap<Snapshot, Option<NodeId>, FxBuildHasher>,
    /// By the action with which they begin, the moves of this run.
    variants: FxHashMap<Action, u32>,
    pub has_check: bool,
    /// Whether the code is a named condition, which no guard will be made of.
    is_condition: bool,
    /// The steps spent in all runs so far.
    pub steps: i64,
}

struct Run<'a> {
    context: &'a Context<'a>,
    kind: Kind,
    start: Pos,
    templates: &'a mut Templates,
}

impl Evaluator {
    pub fn new(has_check: bool) -> Evaluator {
        Evaluator { has_check, ..Evaluator::default() }
    }

    pub fn for_conditions() -> Evaluator {
        Evaluator { is_condition: true, ..Evaluator::default() }
    }

    /// Adds the block's moves to `templates`, unless it refuses.
    pub fn evaluate(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        templates: &mut Templates,
    ) -> Result<Graph, Refusal> {
        self.registers.begin(block.ops.start, context.side, start, RUN_STEPS);
        self.registers.flags = 0;
        self.nodes.insert(Node::Stop);
        let known = templates.len();
        let root = self.explore(&mut Run { context, kind: block.kind, start, templates }, 0);
        self.steps += QUESTION_STEPS + RUN_STEPS - self.registers.fuel;
        self.seen.clear();
        self.variants.clear();
        let nodes = self.nodes.drain(..).collect();
        root.map(|root| Graph { nodes, root }).inspect_err(|_| templates.truncate(known))
    }

    fn explore(&mut self, run: &mut Run, depth: usize) -> Result<NodeId, Refusal> {
        let mut deeds = Vec::new();
        let tail = loop {
            if self.registers.fuel < 0 || depth > DEPTH {
                return Err(Refusal::TooLarge);
            }
            let event = self.registers.advance(run.context);
            let pc = self.registers.pc as u32 - 1;
            match event {
                Event::Stop | Event::Answer(false) => break STOP,
                Event::Answer(true) => break self.node(Node::Do { deed: Deed::Affirm, next: STOP }),
                Event::BecomeOwner { at, or } if self.is_condition => {
                    break self.by_owner(run, at, or, depth)?;
                }
                Event::OutOfFuel => return Err(Refusal::TooLarge),
                Event::GoLast { .. } => return Err(Refusal::FollowsLastMove(pc)),
                Event::Read(_)
                | Event::Collect(_)
                | Event::BranchSurvey { .. }
                | Event::CountSurvey(_)
                | Event::CollectSurvey(_)
                | Event::BecomeOwner { .. } => {
                    return Err(Refusal::ReadsState(pc));
                }
                // Guards read the pieces as the side sees them, and make nothing of these two.
                Event::Ask { query, .. }
                    if self.registers.side() != run.context.side
                        && !self.is_condition
                        && !matches!(query, Query::InCheck | Query::CanMove) =>
                {
                    return Err(Refusal::ReadsState(pc));
                }
                Event::Ask { query, at, yes, no } => {
                    match known_answer(run.context, run.start, query, at)
                        .filter(|_| !self.registers.is_looking_ahead())
                    {
                        Some(answer) => self.registers.pc = if answer { yes } else { no },
                        None => break self.fork(run, query, at, [yes, no], depth)?,
                    }
                }
                Event::Add(add) => {
                    let known = run.templates.len();
                    for &promotion in &run.context.program.code.promotions[add.promotions as usize] {
                        deeds.push(Deed::Emit(self.template(run, add, promotion)));
                        if self.registers.fuel < 0 {
                            return Err(Refusal::TooLarge);
                        }
                    }
                    if let Some((_, new)) = run.templates.get_index(known) {
                        let variants = self.variants.entry(new[0]).or_default();
                        *variants += 1;
                        if *variants > if self.has_check { VARIANTS_WITH_CHECK } else { VARIANTS } {
                            return Err(Refusal::ManyEffects(pc));
                        }
                    }
                    self.registers.after_add(run.context);
                }
                Event::EnterLook => deeds.push(Deed::Enter(self.template(run, Add::PLAIN, None))),
                Event::LeaveLook => deeds.push(Deed::Leave),
            }
        };
        Ok(deeds.into_iter().rev().fold(tail, |next, deed| self.node(Node::Do { deed, next })))
    }

    fn template(&mut self, run: &mut Run, add: Add, promotion: Option<PieceType>) -> u32 {
        let mut actions = Vec::new();
        self.registers.build(run.context, add, promotion, &mut actions);
        self.registers.fuel -= MOVE_STEPS + actions.len() as i64;
        run.templates.insert_full((run.kind, actions.into())).0 as u32
    }

    fn fork(
        &mut self,
        run: &mut Run,
        query: Query,
        at: Pos,
        branches: [usize; 2],
        depth: usize,
    ) -> Result<NodeId, Refusal> {
        let (side, is_ahead) = (self.registers.side(), self.registers.is_looking_ahead());
        let live_flags = &run.context.program.code.live_flags;
        let snapshot = self.registers.snapshot(live_flags.get(self.registers.pc - 1).copied().unwrap_or(0));
        self.registers.fuel -= QUESTION_STEPS + 2 * snapshot.size() as i64;
        let state = match self.seen.entry(snapshot) {
            Entry::Occupied(known) => {
                return known.get().ok_or(Refusal::Circular(self.registers.pc as u32 - 1));
            }
            Entry::Vacant(new) => new.insert_entry(None).index(),
        };
        let mut follow = |pc: usize| {
            // Most questions are a `verify`, one of whose answers just stops.
            if run.context.program.code.ops[pc] == Op::Stop {
                return Ok(STOP);
            }
            self.registers.restore(self.seen.get_index(state).expect("states are only added").0);
            self.registers.pc = pc;
            self.explore(run, depth + 1)
        };
        let (yes, no) = (follow(branches[0])?, follow(branches[1])?);
        let node = if yes == no { yes } else { self.node(Node::Ask { query, at, side, is_ahead, yes, no }) };
        self.seen[state] = Some(node);
        Ok(node)
    }

    /// Follows `as owner` for each player, and at `or` for an empty position.
    fn by_owner(&mut self, run: &mut Run, at: Pos, or: usize, depth: usize) -> Result<NodeId, Refusal> {
        let snapshot = self.registers.snapshot(u128::MAX);
        self.registers.pc = or;
        let mut no = self.explore(run, depth + 1)?;
        for side in run.context.program.rules.players.ids() {
            self.registers.restore(&snapshot);
            self.registers.fuel -= QUESTION_STEPS;
            self.registers.take_side(side);
            let yes = self.explore(run, depth + 1)?;
            no = self.node(Node::Ask { query: Query::Friend, at, side, is_ahead: false, yes, no });
        }
        Ok(no)
    }

    fn node(&mut self, node: Node) -> NodeId {
        self.nodes.insert_full(node).0 as NodeId
    }
}

/// The moving piece is known to stand on its start.
pub(super) fn known_answer(context: &Context, start: Pos, query: Query, at: Pos) -> Option<bool> {
    match query {
        _ if at != start || context.source == Source::Drops => None,
        Query::Friend => Some(true),
        Query::Empty | Query::Enemy => Some(false),
        Query::Piece(piece) => Some(piece == context.piece),
        _ => None,
    }
}
