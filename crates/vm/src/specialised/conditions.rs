//! Step 1 for the named conditions that depend on nothing but the board, the side and the position. Each
//! graph is made on first use.

use std::sync::OnceLock;

use zrf_rules::code::{FormulaBody, Place, Query, Set, Test};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos, Rules};

use super::evaluate::{Effects, Evaluator};
use super::graph::Templates;
use super::net::{Net, Node, SlotId};
use crate::Program;
use crate::plain::{Block, Bytecode, Context, Extension, Op, Source};
use crate::state::State;

/// The graphs of one game.
const GRAPHS: usize = 8_000;
/// How deep calls are followed in finding which conditions can have them.
const PASSES: usize = 64;

type Graph = OnceLock<Option<(Net, SlotId)>>;

/// By formula, then side, then position. Empty for a formula that can have no graphs.
#[derive(Default)]
pub(super) struct Conditions(Vec<Box<[Graph]>>);

impl Conditions {
    pub fn new(rules: &Rules, code: &Bytecode) -> Conditions {
        let (count, mut room) = (rules.players.len() * rules.board.positions.len(), GRAPHS);
        let is_pure = pure_formulas(code);
        let graphs = rules.formulas.iter().zip(is_pure).map(|(formula, is_pure)| {
            let is_wanted = is_pure && matches!(formula.body, FormulaBody::Condition(_)) && count <= room;
            let count = if is_wanted { count } else { 0 };
            room -= count;
            (0..count).map(|_| OnceLock::new()).collect()
        });
        Conditions(graphs.collect())
    }

    /// Whether a condition holds, if it has a graph.
    #[inline(always)]
    pub fn recall(
        &self,
        program: &Program,
        state: &State,
        formula: FormulaId,
        side: Player,
        at: Pos,
    ) -> Option<bool> {
        let graph =
            self.0[formula.index()].get(side.index() * program.rules.board.positions.len() + at.index())?;
        let (net, root) = graph.get_or_init(|| evaluate(program, formula, side, at)).as_ref()?;
        Some(matches!(net.skim(*root, state).node, Node::Affirm))
    }
}

#[cold]
fn evaluate(program: &Program, formula: FormulaId, side: Player, at: Pos) -> Option<(Net, SlotId)> {
    // As for a drop, nothing is known of the start.
    let context = Context { program, side, piece: PieceType::new(0), source: Source::Drops };
    let block = Block::of_formula(
        program.code.formulas[formula.index()].clone(),
        program.rules.formulas[formula.index()].span,
    );
    let (mut net, mut templates) = (Net::default(), Templates::default());
    let graph =
        Evaluator::for_conditions().evaluate(&context, &block, at, Effects::Kept, &mut templates).ok()?;
    let root = net.lay_out(&graph, &templates, |_| true);
    Some((net, root))
}

/// By formula, whether it and all that it calls neither read nor leave anything in the caller's registers.
fn pure_formulas(code: &Bytecode) -> Vec<bool> {
    let live = |pc: usize| code.live_flags.get(pc).copied().unwrap_or(0);
    let mut read_later = code
        .lists
        .iter()
        .flatten()
        .flat_map(|list| &list.blocks)
        .fold(0, |read, block| read | live(block.ops.start));
    for (pc, op) in code.ops.iter().enumerate().filter(|_| !code.formulas.is_empty()) {
        if matches!(op, Op::Extension(Extension::Call(_))) {
            read_later |= live(pc + 1) | live(pc + 2);
        }
    }
    let mut is_pure: Vec<bool> = code.formulas.iter().map(|ops| live(ops.start) == 0).collect();
    let is_fixed = |place| !matches!(place, Place::Mark | Place::From | Place::To);
    // Conditions may call one another in any order.
    for _ in 0..PASSES {
        let is_harmless = |op: &Op| match *op {
            Op::Jump(_) | Op::Loop(_) | Op::BranchFlag { .. } => true,
            Op::SetFlag(flag, _) => read_later >> flag.index() & 1 == 0,
            Op::Go { place, .. } => is_fixed(place),
            Op::Branch { test: Test::State(query), at, .. } => {
                use Query::{Attribute, Empty, Enemy, Friend, Last, Piece};
                is_fixed(at) && matches!(query, Empty | Friend | Enemy | Piece(_) | Attribute(_) | Last(_))
            }
            Op::Branch { test, at, .. } => {
                is_fixed(at) && !matches!(test, Test::Marked | Test::PositionFlag(_))
            }
            Op::Extension(Extension::Call(to)) => is_pure[code.formula_at(to).index()],
            Op::Extension(extension) => matches!(
                extension,
                Extension::Save
                    | Extension::Restore { .. }
                    | Extension::Return(_)
                    | Extension::Become { .. }
                    | Extension::Begin(Set::Neighbours | Set::Zone(_))
                    | Extension::Next { .. }
                    | Extension::Abandon
            ),
            _ => false,
        };
        let still = |(ops, &was): (&std::ops::Range<usize>, &bool)| {
            was && code.ops[ops.clone()].iter().all(is_harmless)
        };
        let now: Vec<bool> = code.formulas.iter().zip(&is_pure).map(still).collect();
        if now == is_pure {
            return now;
        }
        is_pure = now;
    }
    vec![false; code.formulas.len()]
}
