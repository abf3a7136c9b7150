//! Who has surrounded what, in a game that is scored with komi.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use zrf_rules::{Id, Rules};
use zrf_vm::Setup;

/// Each empty position from which only one player's pieces can be reached, with such a piece.
pub fn territory(rules: &Rules, setup: &Setup) -> Value {
    let board = &rules.board;
    let mut left: BTreeSet<_> =
        board.positions.ids().filter(|&at| setup.at(at).is_none() && !board.is_dummy(at)).collect();
    let mut owned = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut region, mut border, mut done) = (vec![first], BTreeSet::new(), 0);
        while let Some(&at) = region.get(done) {
            for next in board.directions.ids().filter_map(|direction| board.link(at, direction)) {
                border.extend(setup.at(next).map(|it| (it.owner, it.piece)));
                region.extend(left.take(&next));
            }
            done += 1;
        }
        if let [(owner, piece)] = Vec::from_iter(border)[..] {
            owned.extend(
                region
                    .iter()
                    .map(|at| json!({"at": at.index(), "owner": owner.index(), "piece": piece.index()})),
            );
        }
    }
    owned.into()
}
