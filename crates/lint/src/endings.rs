//! Lints on how the game ends.

use zrf_rules::goal::{Area, Award, EndCondition, Goal, PatternItem, trace_pattern};
use zrf_rules::keywords::Section;
use zrf_rules::{PieceType, Player, Rules};

use crate::evidence::{Evidence, Words};
use crate::{Lint, Variant};

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    nobody_wins(variant, evidence);
    for condition in &rules.end_conditions {
        let players = condition.players.clone().unwrap_or_else(|| rules.contestants());
        let mut reasons = players.iter().map(|&player| (player, impossible(rules, &condition.goal, player)));
        match reasons.find_map(|(player, reason)| Some((player, reason?))) {
            Some((player, (why, hint))) => {
                let message = format!("{} can never meet this goal: {why}", &rules.players[player]);
                evidence.warn(Lint::ImpossibleGoal, condition.span, message, hint);
            }
            None => evidence.clear(Lint::ImpossibleGoal, condition.span),
        }
    }
}

fn nobody_wins(variant @ Variant { rules, .. }: Variant, evidence: &mut Evidence) {
    let is_decisive = |condition: &EndCondition| condition.result != Award::Draw;
    if rules.end_conditions.iter().any(is_decisive) {
        return;
    }
    let (span, hint) = match rules.end_conditions.first() {
        Some(draw) => {
            (draw.span, "a variant that has any end condition loses all those of its game: repeat them")
        }
        None => (
            // Variants that inherit their players get one warning between them.
            variant.span_of(Section::Players),
            "add a `win-condition` or `loss-condition`; a player who cannot move only draws",
        ),
    };
    evidence.warn(Lint::NobodyWins, span, "nobody can win this game", hint);
}

/// Why a goal cannot hold for a player, if that is plain.
fn impossible(rules: &Rules, goal: &Goal, player: Player) -> Option<Words> {
    let absent = |pieces: &[PieceType]| {
        let name = &rules.piece_types[*pieces.first()?];
        pieces.iter().all(|&piece| !rules.piece(piece).appears).then(|| {
            let hint = format!("set up a {name} or let some move make one, or else name another piece");
            (format!("no {name} ever comes into play"), hint)
        })
    };
    match goal {
        Goal::All(goals) => goals.iter().find_map(|goal| impossible(rules, goal, player)),
        Goal::Any(goals) => goals
            .iter()
            .map(|goal| impossible(rules, goal, player))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .next(),
        Goal::Captured(pieces) | Goal::Checkmated(pieces) => absent(pieces),
        Goal::PiecesRemaining(1.., Some(piece)) | Goal::TotalPieceCount(1.., Some(piece)) => {
            absent(&[*piece])
        }
        Goal::AbsoluteConfig(occupants, areas) => {
            let pieces: Option<Vec<PieceType>> =
                occupants.iter().map(|occupant| (!occupant.negated).then_some(occupant.piece)).collect();
            pieces.and_then(|pieces| absent(&pieces)).or_else(|| empty_zone(rules, areas, player))
        }
        Goal::RelativeConfig(pattern) => {
            let mut needed = pattern.iter().filter_map(|item| match item {
                PatternItem::Occupant(occupant) if !occupant.negated => Some(occupant.piece),
                _ => None,
            });
            needed.find_map(|piece| absent(&[piece])).or_else(|| too_long(rules, pattern, player))
        }
        _ => None,
    }
}

fn empty_zone(rules: &Rules, areas: &[Area], player: Player) -> Option<Words> {
    let zone = areas.iter().find_map(|area| match *area {
        Area::Zone(zone) if rules.board.zone(zone, player).is_empty() => Some(&rules.board.zones[zone]),
        _ => None,
    })?;
    let hint =
        format!("each player has a zone of their own: add one with (players {})", &rules.players[player]);
    Some((format!("the zone `{zone}` has no positions for that player"), hint))
}

fn too_long(rules: &Rules, pattern: &[PatternItem], player: Player) -> Option<Words> {
    let fits = |start| trace_pattern(&rules.board, pattern, player, start, |_, _| true);
    (!rules.board.positions.ids().any(fits)).then(|| {
        (
            "its pattern fits nowhere on the board".to_owned(),
            "count its steps, and check their directions".to_owned(),
        )
    })
}
