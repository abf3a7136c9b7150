//! Lowers the code of a game, and takes it through the passes in order.

use zrf_rules::PieceType;
use zrf_rules::code::Query;

use super::{all_starts, hoist, scans, sets, simplify, slice, switch, trips};
use crate::dataflow::liveness;
use crate::execute::Game;
use crate::ir::{Block, Condition, Lowering, Module, Node, NodeMut, Op, Registers, Routine, renumber};
use crate::moves::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Simplify,
    Sets,
    Switch,
    Scans,
    Trips,
    Slice,
    Hoist,
    /// This also turns on sweeps.
    AllStarts,
    /// The last two rewrite no code. They decide what the fast tier makes of it.
    PartialEvaluation,
    ReadSets,
}

impl Pass {
    pub const ALL: [Pass; 10] = [
        Pass::Simplify,
        Pass::Sets,
        Pass::Switch,
        Pass::Scans,
        Pass::Trips,
        Pass::Slice,
        Pass::Hoist,
        Pass::AllStarts,
        Pass::PartialEvaluation,
        Pass::ReadSets,
    ];
}

/// The passes that are switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes(u16);

impl Passes {
    pub const ALL: Passes = Passes(u16::MAX);
    pub const NONE: Passes = Passes(0);

    pub fn with(self, pass: Pass) -> Passes {
        Passes(self.0 | 1 << pass as u16)
    }

    pub fn without(self, pass: Pass) -> Passes {
        Passes(self.0 & !(1 << pass as u16))
    }

    pub(crate) fn has(self, pass: Pass) -> bool {
        self.0 >> pass as u16 & 1 != 0
    }
}

type Rewrite = fn(&mut Module, NodeMut);
type Transform = fn(&mut Module, &mut Block);

/// These change one node at a time, in any code.
const REWRITES: [(Pass, Rewrite); 4] = [
    (Pass::Simplify, simplify::rewrite),
    (Pass::Sets, sets::rewrite),
    (Pass::Switch, switch::rewrite),
    (Pass::Scans, scans::rewrite),
];

/// These need a whole block, and one that leaves nothing for another to read.
const TRANSFORMS: [(Pass, Transform); 4] = [
    (Pass::Trips, trips::run),
    (Pass::Slice, slice::run),
    (Pass::Hoist, hoist::run),
    (Pass::AllStarts, all_starts::run),
];

pub(crate) struct Optimiser<'g> {
    pub module: Module<'g>,
    pub passes: Passes,
    /// By formula.
    pub formulas: Vec<Routine>,
    lowering: Lowering<'g>,
}

impl<'g> Optimiser<'g> {
    pub fn new(game: &'g Game, passes: Passes) -> Optimiser<'g> {
        let (mut module, mut lowering) = (Module::new(game), Lowering::new(&game.rules));
        let mut formulas: Vec<_> =
            game.rules.formulas.iter().map(|it| lowering.formula(&mut module.sets, it)).collect();
        formulas.iter_mut().for_each(|formula| _ = renumber(formula.node_mut()));
        // A call is taken to do whatever any formula does.
        for formula in formulas.iter().map(Routine::node) {
            let (reads, writes) = (liveness::reads(&module, formula), module.writes(formula));
            module.calls.reads |= reads;
            module.calls.writes |= writes;
            module.calls.asks_for_moves |=
                formula.any(|it| matches!(it, Node::Condition(Condition::Ask(Query::CanMove, _))));
        }
        for formula in &mut formulas {
            for (_, rewrite) in REWRITES.iter().filter(|(pass, _)| passes.has(*pass)) {
                formula.node_mut().rewrite(&mut |node| rewrite(&mut module, node));
            }
            renumber(formula.node_mut());
        }
        Optimiser { module, passes, formulas, lowering }
    }

    /// One of a piece's two lists.
    pub fn blocks(&mut self, piece: PieceType, source: Source) -> Vec<Block> {
        let (module, passes) = (&mut self.module, self.passes);
        let written = module.game.rules.piece(piece);
        let written = if source == Source::Moves { &written.moves } else { &written.drops };
        let mut blocks: Vec<_> =
            written.iter().map(|it| self.lowering.block(&mut module.sets, it, piece, source)).collect();
        if !module.game.rules.flags.is_empty() {
            find_shared_flags(module, &mut blocks);
        }
        for block in &mut blocks {
            for (_, rewrite) in REWRITES.iter().filter(|(pass, _)| passes.has(*pass)) {
                NodeMut::Body(&mut block.body).rewrite(&mut |node| rewrite(module, node));
            }
            for (pass, transform) in TRANSFORMS {
                if passes.has(pass) && block.shared_flags.is_empty() {
                    transform(module, block);
                }
            }
            renumber(NodeMut::Body(&mut block.body));
        }
        blocks
    }
}

/// Flags are off as a piece's first block begins, and keep their values from each run to the next.
fn find_shared_flags(module: &Module, blocks: &mut [Block]) {
    let (mut raised, mut shared) = (Registers::NONE, Registers::NONE);
    for block in blocks.iter_mut() {
        renumber(NodeMut::Body(&mut block.body));
        let (body, earlier) = (Node::Body(&block.body), raised);
        body.walk(&mut |node| match node {
            Node::Op(&Op::SetFlag(flag, true)) => raised |= Registers::flag(flag),
            Node::Condition(Condition::Call(..)) => raised |= module.calls.writes & Registers::FLAGS,
            _ => {}
        });
        let reads = liveness::reads(module, body) & Registers::FLAGS;
        // A drop block runs again for the next position, so it also follows itself.
        shared |= reads & if block.source == Source::Drops { raised } else { earlier };
        block.shared_flags = reads | module.writes(body);
    }
    for block in blocks {
        block.shared_flags = block.shared_flags & shared;
    }
}
