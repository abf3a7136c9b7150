//! Takes every side's lists of blocks through steps 1 to 3, as far as the game's budget reaches.

mod sight;
mod templates;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use zrf_rules::code::{Query, Test};
use zrf_rules::{Id, PieceType, Placement, Player, Pos};

use self::templates::as_step;
use super::conditions::Conditions;
use super::evaluate::{Evaluator, Refusal};
use super::footprint::Footprints;
use super::graph::Templates;
use super::groups::Packer;
use super::guards::{self, Guard, Term};
use super::lots::slow_lists;
use super::residual::{Refusals, Residual, Run, moves_only_own_piece, runs_of};
use super::sweeps::Sweeper;
use super::tables::{Coverage, Plan, Side, Slice, Tables, Template};
use super::threats::Sightings;
use crate::moves;
use crate::plain::{Context, Op, Source};
use crate::{Action, Program};

/// The budget at load, which is never measured by the clock, so that the result is always the same.
const STEPS: i64 = 30_000_000;
const BYTES: usize = 64 << 20;
/// What one list may spend without a move for the tables, unless they are needed for check.
const FRUITLESS_STEPS: i64 = 600_000;
/// Past so many, it is quicker to look up the pieces than to mask out their types.
const IMMOBILE_TYPES: usize = 4;

struct Builder<'a> {
    program: &'a Program,
    tables: Tables,
    evaluator: Evaluator,
    packer: Packer,
    footprints: Footprints,
    /// Whether anything ever asks who could take a piece. On a narrow board, a search does.
    needs_threats: bool,
    /// The memory outside the tables' own arrays.
    other_bytes: usize,
}

/// What planning finds out about one list.
#[derive(Default)]
struct Findings {
    sightings: Sightings,
    may_repeat: bool,
    sweeper: Option<Sweeper>,
}

impl Tables {
    pub fn build(program: &Program) -> Tables {
        let rules = &program.rules;
        let asks = |op: &Op| {
            matches!(
                op,
                Op::Branch {
                    test: Test::State(Query::Attacked(_) | Query::Defended(_) | Query::InCheck),
                    ..
                }
            )
        };
        let has_check = program.turns.iter().any(|turn| !program.player(turn.actor).royals.is_empty())
            || program.code.ops.iter().any(asks);
        let mut builder = Builder {
            program,
            tables: Tables::default(),
            evaluator: Evaluator::new(has_check),
            packer: Packer::default(),
            footprints: Footprints::new(&program.code),
            needs_threats: program.pages <= 2 || has_check,
            other_bytes: 0,
        };
        let no_blocks =
            || rules.piece_types.ids().map(|_| [Coverage::NoBlocks, Coverage::NoBlocks]).collect();
        builder.tables.sides =
            rules.players.ids().map(|_| Side { coverage: no_blocks(), ..Side::default() }).collect();

        let mut sightings: Vec<Sightings> = rules.players.ids().map(|_| Sightings::default()).collect();
        for context in builder.lists_by_urgency() {
            let (coverage, findings) = builder.cover(&context);
            let side = &mut builder.tables.sides[context.side.index()];
            side.coverage[context.piece.index()][context.source as usize] = coverage;
            side.repeaters.extend(findings.may_repeat.then_some((context.piece, context.source)));
            sightings[context.side.index()].append(findings.sightings);
        }
        for (side, sightings) in
            builder.tables.sides.iter_mut().zip(sightings).filter(|_| builder.needs_threats)
        {
            side.threats = sightings.index(rules.board.positions.len());
        }
        for side in rules.players.ids() {
            builder.tables.sides[side.index()].slow = slow_lists(program, &builder.tables, side);
        }
        let is_immobile = |&piece: &PieceType| {
            rules.piece(piece).appears && program.code.list(piece, Source::Moves).blocks.is_empty()
        };
        builder.tables.immobile = rules.piece_types.ids().filter(is_immobile).take(IMMOBILE_TYPES).collect();
        builder.tables.conditions = Conditions::new(rules, &program.code);
        builder.tables
    }
}

impl<'a> Builder<'a> {
    /// The lists that can ever run. Those of the pieces that a side starts with come first.
    fn lists_by_urgency(&self) -> Vec<Context<'a>> {
        let (program, rules) = (self.program, &self.program.rules);
        let moves_or_attacks =
            |side: Player| rules.turns.iter().any(|turn| turn.side == side || turn.actor == side);
        let mut at_start: FxHashMap<(Player, PieceType), usize> = FxHashMap::default();
        let placed = rules.setup.iter().map(|placement| (placement.owner, placement.piece));
        for owned in placed.chain(rules.reserves.iter().map(|reserve| (reserve.owner, reserve.piece))) {
            *at_start.entry(owned).or_default() += 1;
        }
        let mut lists = Vec::new();
        for piece in rules.piece_types.ids() {
            for side in rules.players.ids().filter(|&side| moves_or_attacks(side)) {
                lists.extend([Source::Drops, Source::Moves].map(|source| Context {
                    program,
                    side,
                    piece,
                    source,
                }));
            }
        }
        lists.retain(|list| !program.code.list(list.piece, list.source).blocks.is_empty());
        lists.sort_by_key(|list| {
            std::cmp::Reverse((at_start.get(&(list.side, list.piece)), rules.piece(list.piece).appears))
        });
        lists
    }

    fn steps_left(&self) -> i64 {
        let is_full = self.tables.bytes() + self.other_bytes > BYTES;
        if is_full { 0 } else { STEPS - self.evaluator.steps - self.packer.steps }
    }

    fn cover(&mut self, context: &Context) -> (Coverage, Findings) {
        let carries_flags = self.program.code.list(context.piece, context.source).carries_flags;
        let refusal = match if carries_flags { Err(Refusal::CarriesFlags) } else { self.plan_list(context) } {
            Ok(planned) => return planned,
            Err(refusal) => refusal,
        };
        let mut findings = Findings { may_repeat: true, ..Findings::default() };
        for at in movers_of(context) {
            let runs = runs_of(context, at).map(|(block, _, start)| (block, start));
            self.sight_code(context, at, runs, &mut findings.sightings);
        }
        self.other_bytes += findings.sightings.bytes();
        (Coverage::Refused(refusal, OnceLock::new()), findings)
    }

    fn plan_list(&mut self, context: &Context) -> Result<(Coverage, Findings), Refusal> {
        let (first, groups, budget) = (self.tables.plans.len(), self.tables.groups.len(), self.steps_left());
        let (mut findings, mut refusals) = (Findings::default(), Refusals::new(context));
        findings.sweeper = Sweeper::new(self.program.pages);
        for at in movers_of(context) {
            let is_fruitless = !self.evaluator.has_check
                && self.tables.groups.len() == groups
                && budget - self.steps_left() > FRUITLESS_STEPS;
            if self.steps_left() <= 0 || is_fruitless {
                self.tables.plans.truncate(first);
                return Err(if is_fruitless { Refusal::Fruitless } else { Refusal::OverBudget });
            }
            let until = self.evaluator.steps + self.steps_left();
            let (runs, templates) = self.evaluator.evaluate_mover(context, at, &mut refusals, until);
            let plan = self.plan(context, at, runs, templates, &mut findings);
            self.tables.plans.push(plan);
        }
        self.other_bytes += findings.sightings.bytes();
        let is_such = |placed: &&Placement| (placed.owner, placed.piece) == (context.side, context.piece);
        let lookups = match context.source {
            Source::Moves => self.program.rules.setup.iter().filter(is_such).count(),
            Source::Drops => self.tables.plans[first].groups.range().len(),
        };
        let swept = findings
            .sweeper
            .take()
            .and_then(|sweeper| sweeper.finish(&mut self.tables, (context.piece, context.source), lookups));
        self.tables.sides[context.side.index()].swept.extend(swept);
        Ok((Coverage::Planned(first as u32), findings))
    }

    fn plan(
        &mut self,
        context: &Context,
        at: Option<Pos>,
        runs: Vec<Run>,
        templates: Templates,
        findings: &mut Findings,
    ) -> Plan {
        let guards = self.guards(&runs, templates.len());
        let vacancies = vacancies(&runs, templates.len());
        let mut is_tabulated = vec![false; templates.len()];
        let mut terms = Vec::new();
        for (index, (kind, actions)) in templates.iter().enumerate() {
            let guards = guards[index].as_deref();
            let own_terms = guards.and_then(|guards| self.terms(at, index, actions, guards));
            is_tabulated[index] = own_terms.is_some();
            let may_take = !moves_only_own_piece(at, actions)
                || moves::victims(actions).any(|target| Some(target) != vacancies[index]);
            if self.needs_threats && may_take {
                self.sight(context, at, (*kind, actions), guards, &mut findings.sightings);
            }
            terms.extend(own_terms.into_iter().flatten().map(|term| {
                let nature = self.nature(context, actions, &term);
                (term, *kind, nature)
            }));
        }
        let building = runs.iter().filter(|run| run.builds_moves()).map(|run| (run.block, run.start));
        self.sight_code(context, at, building, &mut findings.sightings);
        let builds_moves = runs.iter().any(Run::builds_moves);
        // A template whose guards contradict themselves counts as tabulated, but is never a move.
        let mut has_terms = vec![false; templates.len()];
        terms.iter().for_each(|(term, ..)| has_terms[term.template] = true);
        findings.may_repeat =
            findings.may_repeat || builds_moves || self.may_repeat(at, &templates, &has_terms);

        let mut made = vec![None; templates.len()];
        let groups = self.packer.pack(&mut self.tables, &mut terms, |tables, term| {
            let actions = &templates[term.template].1;
            *made[term.template].get_or_insert_with(|| Template {
                actions: Slice::push(&mut tables.actions, actions.iter().copied()),
                step: as_step(context, actions),
            })
        });
        let has_residual = builds_moves || is_tabulated.contains(&false);
        match &mut findings.sweeper {
            Some(sweeper) if has_residual => sweeper.exclude(at),
            Some(sweeper) => terms.iter().for_each(|term| {
                made[term.0.template].into_iter().for_each(|made| sweeper.add(at, term, made))
            }),
            None => {}
        }
        let residual = has_residual.then(|| {
            Box::new(Residual::new(context, at, runs, &templates, |template| !is_tabulated[template]))
        });
        self.other_bytes += residual.as_deref().map_or(0, Residual::bytes);
        Plan { groups, residual }
    }

    /// The ways of reaching each template, where they are few enough to list.
    fn guards(&mut self, runs: &[Run], templates: usize) -> Vec<Option<Vec<Guard>>> {
        let mut all = vec![Some(Vec::new()); templates];
        for graph in runs.iter().filter_map(|run| run.graph.as_ref().ok()) {
            for template in graph.templates() {
                let has_budget = self.steps_left() > 0;
                let steps = &mut self.packer.steps;
                all[template as usize]
                    .take_if(|guards| !has_budget || !guards::collect(graph, template, guards, steps));
            }
        }
        all
    }

    fn terms(
        &self,
        at: Option<Pos>,
        template: usize,
        actions: &[Action],
        guards: &[Guard],
    ) -> Option<Vec<Term>> {
        let (_, destination) = actions.iter().rev().find_map(|action| action.segment())?;
        guards::terms(template, destination, guards)
            .filter(|terms| terms.is_empty() || moves_only_own_piece(at, actions))
    }
}

/// Where the movers of a list stand. Its drops are one mover, which stands nowhere.
fn movers_of(context: &Context) -> impl Iterator<Item = Option<Pos>> + use<> {
    let starts =
        if context.source == Source::Moves { context.program.rules.board.positions.len() } else { 0 };
    (0..starts).map(|start| Some(Pos::new(start))).chain((context.source == Source::Drops).then_some(None))
}

/// By template, a position that is empty whenever it is a move. That is known even where the guards are too many to list.
fn vacancies(runs: &[Run], templates: usize) -> Vec<Option<Pos>> {
    let mut all: Vec<Option<Option<Pos>>> = vec![None; templates];
    for graph in runs.iter().filter_map(|run| run.graph.as_ref().ok()) {
        for template in graph.templates() {
            let needed = graph.needs_empty();
            all[template as usize].get_or_insert(needed).take_if(|&mut earlier| Some(earlier) != needed);
        }
    }
    all.into_iter().map(Option::flatten).collect()
}
