//! Blocks that can make no move, whatever stands on the board.

use rustc_hash::FxHashMap;
use zrf_rules::Player;
use zrf_syntax::Span;

use crate::dataflow::footprint::{Digests, footprint};
use crate::execute::drop_starts;
use crate::ir::{Block, Lowering, Module};
use crate::moves::Source;
use crate::program::{Program, with_stack};

/// Steps of partial evaluation for one run, and for one game. Past them, a block gets the benefit of the doubt.
const PATIENCE: i64 = 500;
const BUDGET: i64 = 2_000_000;

impl Program {
    /// Each block that stops before any `add`, for these sides and from every start, with the furthest statement
    /// that it gets to.
    pub fn dead_ends(&self, sides: &[Player]) -> FxHashMap<Span, Span> {
        let (rules, mut budget, mut found) = (&*self.game.rules, BUDGET, FxHashMap::default());
        let (mut module, mut lowering) = (Module::new(&self.game), Lowering::new(rules));
        with_stack(|| {
            for piece in rules.piece_types.ids().filter(|&piece| rules.piece(piece).appears) {
                let moves = rules.piece(piece).moves.iter().map(|block| (block, Source::Moves));
                for (block, source) in
                    moves.chain(rules.piece(piece).drops.iter().map(|block| (block, Source::Drops)))
                {
                    // No pass runs, so each statement is one that the author wrote.
                    let lowered = lowering.block(&mut module.sets, block, piece, source);
                    found.extend(
                        dead_end(&mut module, &lowered, sides, &mut budget).map(|end| (block.span, end)),
                    );
                }
            }
        });
        found
    }
}

fn dead_end(module: &mut Module, block: &Block, sides: &[Player], budget: &mut i64) -> Option<Span> {
    let (game, mut digests, mut furthest) = (module.game, Digests::default(), None);
    for &side in sides {
        for start in drop_starts(&game.rules, block.starts, side) {
            if *budget < 0 {
                return None;
            }
            let found = footprint(module, block, side, start, PATIENCE, &mut digests);
            *budget -= found.steps;
            let end = found.dead_end?;
            if furthest.is_none_or(|(steps, _)| steps < found.steps) {
                furthest = Some((found.steps, end));
            }
        }
    }
    furthest.map(|(_, span)| span)
}
