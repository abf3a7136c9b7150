//! Step 1: runs a block for one side, piece type and start, following both answers to each question
//! about the position. What is left is a graph of tests of fixed positions and ready-made moves.
//!
//! Where effects come in too many combinations for that, as flips do, they are *spilt*: they become nodes of
//! the graph, and its moves are put together as it is walked.

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use zrf_rules::code::{Query, Test};
use zrf_rules::{PieceType, Pos};

use super::graph::{Deed, Graph, Node, NodeId, STOP, Templates, implied};
use super::guards::{Needs, given};
use super::tables::{ANYTHING, Contents};
use crate::Action;
use crate::moves::Kind;
use crate::plain::{Add, Block, Context, Cursor, Event, Op, Registers, Snapshot, Source};

/// Steps that one run may take. A step is about the time of one instruction.
const RUN_STEPS: i64 = 40_000;
/// For one run, and for a game. Larger graphs of spilt effects are slower than quick code, which stays in the
/// processor's caches.
const SPILLING_STEPS: i64 = 16_000;
const ALL_SPILLING_STEPS: i64 = 2_000_000;
/// A block with so many tests of types is left to quick code, which makes one look-up of them.
const SPILLING_TYPE_TESTS: usize = 16;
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
    /// It has too many ways to run, with its effects kept or spilt.
    TooLarge,
    ManyEffects(u32),
    Circular(u32),
    FollowsLastMove(u32),
    /// It reads a number, finds pieces by type, or takes another player's point of view.
    ReadsState(u32),
}

/// Where effects are spilt, what tells paths apart besides the registers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Memory {
    /// Whether some effects of the move so far have been spilt.
    has_spilt: bool,
    /// What is known of the start, and of the positions walked over since the mark. Code that flips a row
    /// asks of each piece twice.
    known: Needs,
}

impl Memory {
    /// Before a question about `at`. Paths that remembered more would never meet again.
    fn forget(&mut self, Cursor { start, here, mark, .. }: Cursor, at: Pos) {
        let unvisited = self.known.last().map(|need| need.0).filter(|&last| last != here);
        self.known.retain(|&mut (pos, _)| {
            pos == start || pos == at || Some(here) != mark && Some(pos) != unvisited
        });
    }

    fn answer(&self, query: Query, at: Pos) -> Option<bool> {
        let ((_, contents), (if_yes, if_no)) = (self.known.iter().find(|need| need.0 == at)?, implied(query));
        (contents & if_yes == 0).then_some(false).or((contents & if_no == 0).then_some(true))
    }
}

#[derive(Default)]
pub(super) struct Evaluator {
    registers: Registers,
    nodes: IndexSet<Node, FxBuildHasher>,
    /// `None` while that state is still being evaluated.
    seen: IndexMap<(Snapshot, Memory), Option<NodeId>, FxBuildHasher>,
    memory: Memory,
    /// By the action with which they begin, the moves of this run.
    variants: FxHashMap<Action, u32>,
    pub has_check: bool,
    /// Whether the code is a named condition, which no guard will be made of.
    is_condition: bool,
    /// The steps spent in all runs so far, with their effects kept and spilt.
    pub steps: i64,
    spilling_steps: i64,
}

struct Run<'a> {
    context: &'a Context<'a>,
    kind: Kind,
    start: Pos,
    effects: Effects,
    templates: &'a mut Templates,
}

/// What becomes of the effects that have been queued when a question is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effects {
    Kept,
    Spilt,
}

impl Evaluator {
    pub fn new(has_check: bool) -> Evaluator {
        Evaluator { has_check, ..Evaluator::default() }
    }

    pub fn for_conditions() -> Evaluator {
        Evaluator { is_condition: true, ..Evaluator::default() }
    }

    /// Whether a block that was refused may fare better with its effects spilt.
    pub fn may_spill(&self, context: &Context, block: &Block, refusal: Refusal) -> bool {
        let ops = &context.program.code.ops[block.ops.clone()];
        let tests_type = |op: &&Op| matches!(op, Op::Branch { test: Test::State(Query::Piece(_)), .. });
        matches!(refusal, Refusal::ManyEffects(_) | Refusal::TooLarge)
            && self.spilling_steps < ALL_SPILLING_STEPS
            && ops.iter().any(|op| matches!(op, Op::Queue(..)))
            && ops.iter().filter(tests_type).count() < SPILLING_TYPE_TESTS
    }

    /// Adds the block's moves to `templates`, unless it refuses.
    pub fn evaluate(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        effects: Effects,
        templates: &mut Templates,
    ) -> Result<Graph, Refusal> {
        let steps = if effects == Effects::Kept { RUN_STEPS } else { SPILLING_STEPS };
        self.registers.begin(block.ops.start, context.side, start, steps);
        (self.registers.flags, self.memory) = (0, Memory::default());
        self.nodes.insert(Node::Stop);
        let known = templates.len();
        let root = self.explore(&mut Run { context, kind: block.kind, start, effects, templates }, 0);
        *if effects == Effects::Kept { &mut self.steps } else { &mut self.spilling_steps } +=
            QUESTION_STEPS + steps - self.registers.fuel;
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
            let event = self.registers.advance(run.context, |_| {});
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
                        .or_else(|| self.memory.answer(query, at))
                        .filter(|_| !self.registers.is_looking_ahead())
                    {
                        Some(answer) => self.registers.pc = if answer { yes } else { no },
                        None => {
                            if run.effects == Effects::Spilt {
                                self.spill(&mut deeds);
                                self.memory.forget(self.registers.cursor, at);
                            }
                            break self.fork(run, query, at, [yes, no], depth)?;
                        }
                    }
                }
                Event::Add(add) => self.add(run, add, &mut deeds)?,
                Event::EnterLook if self.memory.has_spilt => return Err(Refusal::TooLarge),
                Event::EnterLook => deeds.push(Deed::Enter(self.template(run, Add::PLAIN, None))),
                Event::LeaveLook => deeds.push(Deed::Leave),
            }
        };
        Ok(deeds.into_iter().rev().fold(tail, |next, deed| self.node(Node::Do { deed, next })))
    }

    fn spill(&mut self, deeds: &mut Vec<Deed>) {
        let known = deeds.len();
        deeds.extend(self.registers.spill().map(Deed::Spill));
        self.memory.has_spilt |= deeds.len() > known;
    }

    fn add(&mut self, run: &mut Run, add: Add, deeds: &mut Vec<Deed>) -> Result<(), Refusal> {
        if add.promotions != 0 && run.context.program.rules.options.recycle_promotions {
            return Err(Refusal::ReadsState(self.registers.pc as u32 - 1));
        }
        let (known, composes) = (run.templates.len(), self.memory.has_spilt);
        if composes {
            self.spill(deeds);
            if !self.registers.is_without_effects() {
                return Err(Refusal::TooLarge);
            }
        }
        for &promotion in &run.context.program.code.promotions[add.promotions as usize] {
            let template = self.template(run, add, promotion);
            deeds.push(if composes { Deed::Compose(template) } else { Deed::Emit(template) });
            if self.registers.fuel < 0 {
                return Err(Refusal::TooLarge);
            }
        }
        deeds.extend(std::mem::take(&mut self.memory.has_spilt).then_some(Deed::Forget));
        if let Some((_, new)) = run.templates.get_index(known) {
            let variants = self.variants.entry(new[0]).or_default();
            *variants += 1;
            if *variants > if self.has_check { VARIANTS_WITH_CHECK } else { VARIANTS } {
                return Err(Refusal::ManyEffects(self.registers.pc as u32 - 1));
            }
        }
        self.registers.after_add(run.context);
        Ok(())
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
        let state = match self.seen.entry((snapshot, self.memory.clone())) {
            Entry::Occupied(known) => {
                return known.get().ok_or(Refusal::Circular(self.registers.pc as u32 - 1));
            }
            Entry::Vacant(new) => new.insert_entry(None).index(),
        };
        let mut follow = |pc: usize, contents: Contents| {
            // Most questions are a `verify`, one of whose answers just stops.
            if run.context.program.code.ops[pc] == Op::Stop {
                return Ok(STOP);
            }
            let (snapshot, memory) = self.seen.get_index(state).expect("states are only added").0;
            self.registers.restore(snapshot);
            if run.effects == Effects::Spilt {
                let known = given(&memory.known, at, if is_ahead { ANYTHING } else { contents });
                self.memory = Memory { has_spilt: memory.has_spilt, known: known.unwrap_or_default() };
            }
            self.registers.pc = pc;
            self.explore(run, depth + 1)
        };
        let (yes, no) = (follow(branches[0], implied(query).0)?, follow(branches[1], implied(query).1)?);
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
