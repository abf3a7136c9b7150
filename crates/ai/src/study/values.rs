//! What the pieces are worth, in hundredths of the commonest one.

use zrf_rules::Rules;
use zrf_vm::Setup;

use super::aims::Aims;
use super::movement::Movement;
use super::probe::Probe;
use crate::kinds::{PieceKind, PieceKinds};

/// The worth of the commonest piece, and of one that never moves.
pub(crate) const UNIT: f32 = 100.0;
/// For a piece that the study did not get to.
const UNKNOWN_STRENGTH: f32 = 5.0;

/// A piece that bears on twice as many positions is worth more than two, since it makes double threats.
fn worth(strength: f32) -> f32 {
    8.0 + strength * (53.0 + 0.9 * strength.min(30.0))
}

/// By kind. None is negative, whatever the aim of the game.
pub(super) fn values(
    rules: &Rules,
    start: &Setup,
    movements: &[Movement],
    probe: &Probe,
    aims: &Aims,
) -> Vec<f32> {
    let kinds = PieceKinds::new(rules);
    let mut values = kinds.table(0.0);
    let mut is_estimated = kinds.table(false);
    for kind in kinds.all() {
        let piece = rules.piece(kinds.piece(kind));
        if !piece.moves.is_empty() && (movements[kind].is_mobile() || movements[kind].strength().is_none()) {
            values[kind] = worth(pooled_strength(kinds, movements, kind).unwrap_or(UNKNOWN_STRENGTH));
            is_estimated[kind] = true;
        }
    }
    let mut counts = kinds.table(0);
    start.pieces().for_each(|(_, found)| counts[kinds.holding(Some(found))] += 1);
    let commoners = kinds.all().filter(|&kind| is_estimated[kind] && !aims.is_royal[kind]);
    let commonest = commoners.max_by_key(|&kind| (counts[kind], std::cmp::Reverse(values[kind] as u32)));
    let scale = commonest.map_or(1.0, |kind| (UNIT / values[kind]).clamp(0.05, 1.2));
    for kind in kinds.all() {
        let is_ever_taken =
            rules.players.ids().any(|owner| probe.is_taken[kinds.of(owner, kinds.piece(kind))]);
        let is_counted = is_ever_taken && !rules.piece(kinds.piece(kind)).is_dummy;
        values[kind] = if is_estimated[kind] && (is_ever_taken || !rules.piece(kinds.piece(kind)).is_dummy) {
            values[kind] * scale
        } else {
            UNIT * f32::from(is_counted)
        };
    }
    values
}

/// Owners whose pieces of a type are about as strong share the mean, which keeps chance from favouring one.
fn pooled_strength(kinds: PieceKinds, movements: &[Movement], kind: PieceKind) -> Option<f32> {
    let alike = kinds.all().filter(|&other| kinds.piece(other) == kinds.piece(kind));
    let strengths: Vec<f32> = alike.filter_map(|other| movements[other].strength()).collect();
    let mean = (!strengths.is_empty()).then(|| strengths.iter().sum::<f32>() / strengths.len() as f32)?;
    Some(movements[kind].strength().filter(|own| (own - mean).abs() > 0.25 * mean).unwrap_or(mean))
}
