//! What a position is worth with best play.

use zrf_rules::Player;
use zrf_vm::{Outcome, Verdict};

/// For the solver: 0 for a loss, 1 for a draw and 2 for a win.
pub(super) type Value = u8;
pub(super) const DRAW: Value = 1;
pub(super) const VERDICTS: [Verdict; 3] = [Verdict::Loss, Verdict::Draw, Verdict::Win];

pub(super) fn value_of(outcome: Option<Outcome>, solver: Player) -> Value {
    outcome
        .and_then(|outcome| VERDICTS.iter().position(|&it| it == outcome.verdict(solver)))
        .map_or(DRAW, |value| value as Value)
}
