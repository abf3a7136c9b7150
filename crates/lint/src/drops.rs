//! The lint on drops that have no reserve to draw on.

use zrf_rules::code::{self, Instruction};
use zrf_rules::keywords::PieceItem;

use crate::evidence::Evidence;
use crate::{Lint, Variant};

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    let is_recycled = rules.options.recycle_captures || rules.options.recycle_promotions;
    let mut gained: Vec<_> =
        rules.piece_types.ids().filter_map(|piece| rules.piece(piece).captured_as).collect();
    for owned in variant.blocks() {
        code::walk(&owned.block.body, &mut |part, _| {
            if let code::Part::Instruction(Instruction::Tally(code::Tally::AddToReserve(piece), ..)) = part {
                gained.push(*piece);
            }
        });
    }
    for piece in rules.piece_types.ids().filter(|&piece| !rules.piece(piece).drops.is_empty()) {
        let is_held = rules.reserves.iter().any(|reserve| reserve.piece == piece) || gained.contains(&piece);
        // Pieces that are made only by other means often share their definition with one that is dropped.
        if !is_held && !rules.reserves.is_empty() {
            continue;
        }
        for drops in variant.piece_items(piece, PieceItem::Drops) {
            evidence.judge(Lint::NothingToDrop, drops.span, !is_held && !is_recycled, || {
                let name = &rules.piece_types[piece];
                let hint = format!("give each player a reserve in `board-setup`, as in ({name} off 10)");
                (format!("no {name} is ever off the board, so none can be dropped"), hint)
            });
        }
    }
}
