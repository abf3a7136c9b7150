//! Takes all the code of a game through the optimiser, to bytecode and to tables.

use std::cmp::Reverse;

use zrf_rules::code::Place;
use zrf_rules::{Id, PieceType};

use super::code::{Assembler, Bytecode, Instruction, Links, Mode};
use super::compiled::{Compiled, CompiledBlock, Entry, Invariant};
use super::goals::Goals;
use super::sets::SetCode;
use super::tables::{Builder, Outline, Treatment};
use crate::dataflow::cursor::{self, Extent};
use crate::dataflow::{Bound, liveness};
use crate::execute::Game;
use crate::ir::{Block, Condition, Module, Node, Op, Registers, Routine, SetId};
use crate::moves::Source;
use crate::passes::{Optimiser, Pass, Passes};

/// The nodes of a guard, past which a playout does better to run it only if it is drawn.
const QUICK_GUARD: usize = 40;

pub(crate) fn compile(game: &Game, passes: Passes) -> Compiled {
    let (rules, mut optimiser) = (&*game.rules, Optimiser::new(game, passes));
    let mut bytecode = Bytecode { instructions: vec![Instruction::Return(true)], ..Bytecode::default() };
    let mut formulas = Vec::new();
    for (routine, written) in optimiser.formulas.iter().zip(&rules.formulas) {
        let live = liveness::reads(&optimiser.module, routine.node());
        let assembler = Assembler::new(&mut optimiser.module, &mut bytecode, Mode::Whole, written.span, live);
        let called_at = assembler.address();
        formulas.push(Entry { address: assembler.routine(routine), span: written.span });
        bytecode.calls.push(called_at);
    }
    let (mut builder, mut blocks, mut invariants) = (Builder::new(game, passes), Vec::new(), Vec::new());
    let mut lists = vec![[0..0, 0..0]; rules.piece_types.len()];
    let sides: Vec<_> = rules
        .players
        .ids()
        .filter(|&side| rules.turns.iter().any(|it| it.side == side || it.actor == side))
        .collect();
    for piece in by_urgency(game) {
        for source in [Source::Drops, Source::Moves] {
            let (list, module, first) =
                (optimiser.blocks(piece, source), &mut optimiser.module, blocks.len());
            let mut outlines = Vec::new();
            for block in &list {
                let (compiled, outline) = assemble(module, &mut bytecode, block, blocks.len() as u32);
                blocks.push(compiled);
                outlines.push(outline);
            }
            while let Some((condition, _)) = module.invariants.get_index(invariants.len()) {
                let (routine, span) = (Routine::Condition(condition.clone()), list[0].span);
                let mut entry = |mode| Entry {
                    address: Assembler::new(module, &mut bytecode, mode, span, Registers::NONE)
                        .routine(&routine),
                    span,
                };
                invariants.push(Invariant {
                    entry: entry(Mode::Whole),
                    reading: passes.has(Pass::ReadSets).then(|| entry(Mode::Reading)),
                });
            }
            if !list.is_empty() {
                sides.iter().for_each(|&side| builder.add(module, side, &list, &mut outlines));
            }
            blocks[first..]
                .iter_mut()
                .zip(outlines)
                .for_each(|(block, outline)| block.treatment = outline.treatment);
            lists[piece.index()][source as usize] = first as u32..blocks.len() as u32;
        }
    }
    let goals = Goals::new(&mut optimiser.module, &optimiser.formulas);
    let (links, sets) = (Links::new(game, &bytecode), SetCode::new(game, optimiser.module.sets));
    Compiled { bytecode, links, sets, blocks, lists, formulas, invariants, tables: builder.finish(), goals }
}

/// Those that the game starts with come first, for the budget may not reach the others.
fn by_urgency(game: &Game) -> Vec<PieceType> {
    let rules = &game.rules;
    let mut at_start = vec![0; rules.piece_types.len()];
    let placed = rules.setup.iter().map(|placement| placement.piece);
    placed
        .chain(rules.reserves.iter().map(|reserve| reserve.piece))
        .for_each(|piece| at_start[piece.index()] += 1);
    let mut types: Vec<_> = rules.piece_types.ids().collect();
    types.sort_by_key(|piece| Reverse(at_start[piece.index()]));
    types
}

fn assemble(
    module: &mut Module,
    bytecode: &mut Bytecode,
    block: &Block,
    index: u32,
) -> (CompiledBlock, Outline) {
    let (body, dropped) = (Node::Body(&block.body), (block.source == Source::Drops).then_some(block.piece));
    let (reads, findings) =
        (liveness::reads(module, body), cursor::analyse(module, &block.body, Extent::Block(0)));
    let mut entry = |mode| {
        let assembler = Assembler::new(module, bytecode, mode, block.span, reads - block.shared_flags);
        Entry { address: assembler.block(&block.body, dropped), span: block.span }
    };
    let whole = entry(Mode::Whole);
    let is_worth_skipping = |op: &Op| matches!(op, Op::Deferred { body, .. } if Node::Body(body).size() > 5);
    let guard = if body.any_op(is_worth_skipping) { entry(Mode::Guard) } else { whole };
    let bound = Bound::of(module, &block.body, dropped);
    let has_bound = bound.is_some();
    let is_aimed = matches!(block.body.last().map(|last| &last.op), Some(Op::ForEach { is_aimed: true, .. }));
    let compiled = CompiledBlock {
        whole,
        guard,
        block_type: block.block_type,
        starts: block.starts,
        start_cells: start_cells(module, block),
        shares_flags: !block.shared_flags.is_empty(),
        lands_on_start: findings.lands_on_anchor,
        bound,
        is_slow: !is_aimed && guard_cost(body) > QUICK_GUARD,
        treatment: Treatment::default(),
    };
    let (leaves_start, reads_last_move) =
        (findings.leaves_anchor || dropped.is_some(), reads.meets(Registers::LAST_MOVE));
    (compiled, Outline { index, has_bound, leaves_start, reads_last_move, treatment: Treatment::default() })
}

fn start_cells(module: &mut Module, block: &Block) -> SetId {
    let mut ops =
        block.body.iter().map(|it| &it.op).filter(|op| !matches!(op, Op::To | Op::Mark(_) | Op::Forget(_)));
    let tests: Vec<&Condition> = match (ops.next(), ops.next()) {
        (Some(Op::Verify(test)), _) => vec![test],
        (Some(Op::If(arms, otherwise)), None) if otherwise.is_empty() => {
            arms.iter().map(|arm| &arm.0).collect()
        }
        _ => return SetId::ALL,
    };
    tests.into_iter().fold(SetId::NONE, |any, test| match *test.parts() {
        [Condition::In(set, Place::Here), ..] => module.sets.or(any, module.sets.cells_of(set)),
        _ => SetId::ALL,
    })
}

fn guard_cost(node: Node) -> usize {
    let mut cost = match node {
        Node::Op(Op::Deferred { .. }) => return 0,
        Node::Op(Op::While { .. } | Op::After(_))
        | Node::Selection(_)
        | Node::Condition(Condition::Ask(..) | Condition::Call(..)) => QUICK_GUARD,
        _ => 1,
    };
    node.for_each_child(|child| cost += guard_cost(child));
    cost
}
