//! What no table holds: graphs with other tests in them, and runs that step 1 refused.

use zrf_rules::Pos;

use super::graph::{Deed, Evaluator, Graph, Node, Refusal, STOP, Templates};
use crate::Action;
use crate::fault::Result;
use crate::moves::{Kind, MoveList, MoveTypes};
use crate::plain::{Context, Looks};
use crate::runner::Runner;
use crate::shape::{General, Shape};

/// One block from one start.
pub(crate) struct Run {
    pub block: usize,
    pub(super) kind: Kind,
    pub(super) start: Pos,
    pub(super) graph: std::result::Result<Graph, Refusal>,
}

impl Run {
    pub fn refusal(&self) -> Option<Refusal> {
        self.graph.as_ref().err().copied()
    }
}

/// Runs in the order of the plain tier, with their templates.
#[derive(Default)]
pub(crate) struct Residual {
    pub runs: Vec<Run>,
    pub(super) templates: Vec<Box<[Action]>>,
}

/// How often each block of a list has been refused, and why. One that keeps failing is not tried again.
pub(super) struct Refusals(Vec<(u8, Refusal)>);

const ATTEMPTS: u8 = 2;

impl Refusals {
    pub fn new(context: &Context) -> Refusals {
        Refusals(vec![
            (0, Refusal::TooLarge);
            context.program.code.list(context.piece, context.source).blocks.len()
        ])
    }
}

impl Evaluator {
    /// Step 1 for all the runs of a mover: from `at`, or with none, its drops. Once the evaluator has
    /// spent `until` steps, it refuses the rest.
    pub(super) fn evaluate_mover(
        &mut self,
        context: &Context,
        at: Option<Pos>,
        refusals: &mut Refusals,
        until: i64,
    ) -> (Vec<Run>, Templates) {
        let program = context.program;
        let (mut runs, mut templates) = (Vec::new(), Templates::default());
        for (index, block) in program.code.list(context.piece, context.source).blocks.iter().enumerate() {
            let drop_starts = at.is_none().then(|| block.drop_starts(&program.rules, context.side));
            for start in at.into_iter().chain(drop_starts.into_iter().flatten()) {
                let (failures, reason) = &mut refusals.0[index];
                let graph = if *failures < ATTEMPTS && self.steps < until {
                    let graph = self.evaluate(context, block, start, &mut templates);
                    graph.inspect_err(|&refusal| (*failures, *reason) = (*failures + 1, refusal))
                } else {
                    Err(*reason)
                };
                if !graph.as_ref().is_ok_and(|graph| graph.root == STOP) {
                    runs.push(Run { block: index, kind: block.kind, start, graph });
                }
            }
        }
        (runs, templates)
    }
}

impl Residual {
    /// Keeps the refused runs, and the templates that `keep` accepts.
    pub(super) fn new(mut runs: Vec<Run>, templates: Templates, keep: impl Fn(usize) -> bool) -> Residual {
        runs.retain_mut(|run| {
            let Ok(graph) = &mut run.graph else { return true };
            *graph = graph.pruned(|template| keep(template as usize));
            graph.root != STOP
        });
        let mut is_used = vec![false; templates.len()];
        for node in runs.iter().filter_map(|run| run.graph.as_ref().ok()).flat_map(|graph| &graph.nodes) {
            if let Node::Do { deed: Deed::Emit(template) | Deed::Enter(template), .. } = *node {
                is_used[template as usize] = true;
            }
        }
        let kept = |((_, actions), is_used)| if is_used { actions } else { Box::default() };
        Residual { runs, templates: templates.into_iter().zip(is_used).map(kept).collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        let graphs = self.runs.iter().filter_map(|run| run.graph.as_ref().ok());
        size_of_val(&self.runs[..])
            + graphs.map(|graph| size_of_val(&graph.nodes[..])).sum::<usize>()
            + self
                .templates
                .iter()
                .map(|actions| size_of_val(actions) + size_of_val(&**actions))
                .sum::<usize>()
    }
}

impl<S: Shape> Runner<'_, S> {
    #[inline(always)]
    pub(super) fn run_residual(
        &mut self,
        context: &Context,
        residual: &Residual,
        wanted: MoveTypes,
        list: &mut MoveList,
    ) -> Result<()> {
        let mut looks = Looks::default();
        self.scratch.work += 4 * residual.runs.len() as u64;
        for run in &residual.runs {
            if !wanted.contains(run.kind) {
                continue;
            }
            let Ok(graph) = &run.graph else {
                let block = &self.program.code.list(context.piece, context.source).blocks[run.block];
                self.general().interpret_block(context, block, run.start, list)?;
                continue;
            };
            let mut node = graph.root;
            loop {
                node = match graph.nodes[node as usize] {
                    Node::Stop => break,
                    Node::Ask { query, at, side, yes, no, .. } => {
                        if self.answer(&Context { side, ..*context }, query, at)? { yes } else { no }
                    }
                    Node::Do { deed, next } => {
                        self.general().perform(context, residual, deed, &mut looks, list);
                        next
                    }
                };
            }
            self.general().leave_all_looks(&mut looks);
        }
        Ok(())
    }
}

impl Runner<'_, General> {
    fn perform(
        &mut self,
        context: &Context,
        residual: &Residual,
        deed: Deed,
        looks: &mut Looks,
        list: &mut MoveList,
    ) {
        self.scratch.work += 10;
        match deed {
            Deed::Emit(template) => {
                let first = list.actions.len();
                list.actions.extend_from_slice(&residual.templates[template as usize]);
                self.finish_looked_move(context, looks, list, first);
            }
            Deed::Enter(template) => {
                self.enter_look(context, looks, |actions| {
                    actions.extend_from_slice(&residual.templates[template as usize])
                });
            }
            Deed::Leave => self.leave_look(context, looks),
        }
    }
}
