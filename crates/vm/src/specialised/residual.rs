//! What no table holds: graphs with other tests in them, and runs that step 1 refused.

use std::sync::OnceLock;

use zrf_rules::code::Query;
use zrf_rules::{Id, Pos};

use super::evaluate::{Effects, Evaluator, Refusal};
use super::gates::{Gate, open_among};
use super::graph::{self, Deed, Graph, STOP, Templates};
use super::lots::UNBOUNDED;
use super::net::{Net, SlotId};
use super::tables::{Coverage, Tables};
use crate::Action;
use crate::moves::Kind;
use crate::plain::{Context, Mover, Registers, Source};
use crate::runner::Request;
use crate::shape::Shape;
use crate::state::State;

/// What refusing a run costs the budget, in steps. Its gate has to be found.
const REFUSAL_STEPS: i64 = 30;
/// So many gates are worth testing before a call to walk their runs.
const FEW_GATES: usize = 4;

/// One block from one start.
pub(super) struct Run {
    pub block: usize,
    pub kind: Kind,
    pub start: Pos,
    pub graph: Result<Graph, Refusal>,
}

impl Run {
    /// Whether it has moves that are not ready-made.
    pub fn builds_moves(&self) -> bool {
        self.graph.as_ref().map_or(true, Graph::composes)
    }
}

/// Why some moves of a graph are in no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Asks(Query),
    LooksAhead,
    ManyEffects,
    /// The move takes up another piece, or needs one from the reserve.
    MayBeVoid,
    /// It asks whose the pieces are on two positions, or can make one move in two ways.
    Other,
}

/// How a run's moves are found.
#[derive(Clone, Copy)]
pub(crate) enum Means {
    Graph(SlotId, Obstacle),
    Code(Refusal),
}

/// A run that has moves left over.
pub(crate) struct Leftover {
    pub means: Means,
    pub block: u32,
    pub(super) start: Pos,
    pub(super) lots: u16,
}

/// Those of one mover, each with its gate.
#[derive(Default)]
pub(crate) struct Residual {
    /// In the order of their starts, unless they carry flags.
    pub runs: Vec<Leftover>,
    pub(super) gates: Vec<Gate>,
    pub(super) net: Net,
    pub(super) carries_flags: bool,
    /// Whether a playout has to run them all.
    pub(super) cannot_wait: bool,
}

/// For each block of a list: how often it has been refused, with its effects kept and spilt, and why. What
/// keeps failing is not tried again.
pub(super) struct Refusals(Vec<([u8; 2], Refusal)>);

const ATTEMPTS: u8 = 2;

impl Refusals {
    pub fn new(context: &Context) -> Refusals {
        let blocks = &context.program.code.list(context.piece, context.source).blocks;
        Refusals(vec![([0; 2], Refusal::OverBudget); blocks.len()])
    }
}

/// The blocks and starts of a mover's runs: from `at`, or with none, its drops.
pub(super) fn runs_of<'a>(
    context: &Context<'a>,
    at: Option<Pos>,
) -> impl Iterator<Item = (usize, Kind, Pos)> + 'a {
    let Context { program, side, piece, source } = *context;
    program.code.list(piece, source).blocks.iter().enumerate().flat_map(move |(index, block)| {
        let drop_starts = at.is_none().then(|| block.drop_starts(&program.rules, side));
        at.into_iter().chain(drop_starts.into_iter().flatten()).map(move |start| (index, block.kind, start))
    })
}

impl Evaluator {
    /// Step 1 for all the runs of a mover. Once the evaluator has spent `until` steps, it refuses the rest.
    pub(super) fn evaluate_mover(
        &mut self,
        context: &Context,
        at: Option<Pos>,
        refusals: &mut Refusals,
        until: i64,
    ) -> (Vec<Run>, Templates) {
        let blocks = &context.program.code.list(context.piece, context.source).blocks;
        let (mut runs, mut templates) = (Vec::new(), Templates::default());
        for (block, kind, start) in runs_of(context, at) {
            let ([kept, spilt], reason) = &mut refusals.0[block];
            let mut graph = Err(*reason);
            if *kept < ATTEMPTS && self.steps < until {
                graph = self.evaluate(context, &blocks[block], start, Effects::Kept, &mut templates);
                graph.as_ref().err().into_iter().for_each(|&refusal| (*kept, *reason) = (*kept + 1, refusal));
            }
            if graph.is_err()
                && *spilt < ATTEMPTS
                && self.steps < until
                && self.may_spill(context, &blocks[block], *reason)
            {
                graph = self.evaluate(context, &blocks[block], start, Effects::Spilt, &mut templates);
                graph = graph.map_err(|_| *reason);
                *spilt += u8::from(graph.is_err());
            }
            self.steps += if graph.is_err() { REFUSAL_STEPS } else { 0 };
            if !graph.as_ref().is_ok_and(|graph| graph.root == STOP) {
                runs.push(Run { block, kind, start, graph });
            }
        }
        (runs, templates)
    }
}

/// Whether every segment is sure to have its piece.
#[inline(always)]
pub(crate) fn moves_only_own_piece(at: Option<Pos>, actions: &[Action]) -> bool {
    actions.iter().map_while(|action| action.segment()).all(|(from, _)| from == at)
}

/// The first on the way from the root. A test of a type alone is none, so it is blamed last.
fn obstacle(graph: &Graph, is_firm: impl Fn(u32) -> bool) -> Obstacle {
    if graph.composes() {
        return Obstacle::ManyEffects;
    }
    let found = graph.nodes.iter().rev().filter_map(|node| match *node {
        graph::Node::Ask { query: Query::Empty | Query::Friend | Query::Enemy, .. } => None,
        graph::Node::Ask { query, .. } => Some(Obstacle::Asks(query)),
        graph::Node::Do { deed: Deed::Enter(_), .. } => Some(Obstacle::LooksAhead),
        graph::Node::Do { deed: Deed::Emit(template), .. } if !is_firm(template) => Some(Obstacle::MayBeVoid),
        _ => None,
    });
    found.min_by_key(|found| matches!(found, Obstacle::Asks(Query::Piece(_)))).unwrap_or(Obstacle::Other)
}

impl Residual {
    /// Keeps the refused runs, and the templates that `keep` accepts.
    pub(super) fn new(
        context: &Context,
        at: Option<Pos>,
        mut runs: Vec<Run>,
        templates: &Templates,
        keep: impl Fn(usize) -> bool,
    ) -> Residual {
        let list = context.program.code.list(context.piece, context.source);
        let carries_flags = list.carries_flags;
        let mut residual =
            Residual { carries_flags, cannot_wait: carries_flags && at.is_none(), ..Residual::default() };
        if !carries_flags {
            runs.sort_by_key(|run| run.start);
        }
        let (mut registers, actions) =
            (Registers::default(), |template: u32| &*templates[template as usize].1);
        for Run { block, kind, start, graph } in runs {
            let (means, gate, lots) = match graph.map(|graph| {
                graph.pruned(|deed| !matches!(deed, Deed::Emit(template) if !keep(template as usize)))
            }) {
                Err(refusal) => {
                    let Some(gate) = Gate::of_code(context, &list.blocks[block], start, &mut registers)
                    else {
                        continue;
                    };
                    (Means::Code(refusal), gate, list.blocks[block].outline.most_moves.unwrap_or(UNBOUNDED))
                }
                Ok(graph) if graph.root == STOP => continue,
                Ok(graph) => {
                    let root =
                        residual.net.lay_out(&graph, templates, |actions| moves_only_own_piece(at, actions));
                    let obstacle = obstacle(&graph, |template| moves_only_own_piece(at, actions(template)));
                    let origin =
                        |template| actions(template)[0].segment().map(|(from, to)| from.unwrap_or(to));
                    let strays =
                        graph.deeds().filter_map(Deed::added).any(|template| origin(template) != Some(start));
                    (
                        Means::Graph(root, obstacle),
                        graph.gate(kind, start),
                        if strays { UNBOUNDED } else { graph.most_moves() },
                    )
                }
            };
            residual.gates.push(gate);
            residual.runs.push(Leftover { means, block: block as u32, start, lots });
        }
        residual.cannot_wait |= residual.runs.iter().all(|run| run.lots == UNBOUNDED);
        residual
    }

    #[inline(always)]
    pub(super) fn run(&self, block: u32, start: Pos) -> Option<&Leftover> {
        let is_it = |run: &&Leftover| (run.block, run.start) == (block, start);
        // Most drops have one run for each position.
        self.runs.get(start.index()).filter(is_it).or_else(|| {
            let later = &self.runs[self.runs.partition_point(|run| run.start < start)..];
            later.iter().take_while(|run| run.start == start).find(is_it)
        })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.gates[..]) + self.net.bytes()
    }

    /// A quick test, which errs towards true.
    #[inline(always)]
    pub(super) fn may_have_moves<S: Shape>(&self, state: &State, request: &Request) -> bool {
        self.gates.len() > FEW_GATES || open_among::<S>(&self.gates, state, request.side, request.wanted) != 0
    }
}

impl Tables {
    /// For a list that has no tables, it is made on first use.
    #[inline(always)]
    pub(super) fn residual(&self, context: &Context, mover: Mover) -> Option<&Residual> {
        let index = mover.at.map_or(0, Id::index);
        match self.coverage(context.side, mover.piece, mover.source()) {
            Coverage::Planned(first) => self.plans[*first as usize + index].residual.as_deref(),
            Coverage::Refused(refusal, movers) => {
                let count = if context.source == Source::Moves {
                    context.program.rules.board.positions.len()
                } else {
                    1
                };
                let movers = movers.get_or_init(|| (0..count).map(|_| OnceLock::new()).collect());
                Some(movers[index].get_or_init(|| {
                    let refused = |(block, kind, start)| Run { block, kind, start, graph: Err(*refusal) };
                    let runs = runs_of(context, mover.at).map(refused).collect();
                    Residual::new(context, mover.at, runs, &Templates::default(), |_| true)
                }))
            }
            Coverage::NoBlocks => None,
        }
    }
}
