//! What a position is worth with best play.

use zrf_rules::Player;
use zrf_vm::{Outcome, Verdict};

/// For the solver.
pub(super) type Value = u8;
pub(super) const LOSS: Value = 0;
pub(super) const DRAW: Value = 1;
pub(super) const WIN: Value = 2;
pub(super) const VERDICTS: [Verdict; 3] = [Verdict::Loss, Verdict::Draw, Verdict::Win];

pub(super) fn value_of(outcome: Option<Outcome>, solver: Player) -> Value {
    outcome
        .and_then(|outcome| VERDICTS.iter().position(|&it| it == outcome.verdict(solver)))
        .map_or(DRAW, |value| value as Value)
}
