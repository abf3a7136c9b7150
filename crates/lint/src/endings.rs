//! Lints on how the game ends.

use rustc_hash::FxHashSet;
use zrf_rules::code::{Effect, Instruction, Part};
use zrf_rules::goal::{Area, Award, EndCondition, Goal, Occupant, PatternItem, Whose, trace_pattern};
use zrf_rules::keywords::Section;
use zrf_rules::{PieceType, Player, Rules};

use crate::evidence::{Evidence, Words};
use crate::{Lint, Variant};

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    nobody_wins(variant, evidence);
    for condition in &rules.end_conditions {
        let players = condition.players.clone().unwrap_or_else(|| rules.contestants());
        let mut reasons =
            players.iter().map(|&player| (player, impossible(variant, &condition.goal, player)));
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
        Some(draw) => (
            draw.span,
            "add a `win-condition` or `loss-condition`; a variant that has any end condition inherits none",
        ),
        None => (
            // Variants that inherit their players get one warning between them.
            variant.span_of(Section::Players),
            "add a `win-condition` or `loss-condition`; a player who cannot move only draws",
        ),
    };
    evidence.warn(Lint::NobodyWins, span, "nobody can win this game", hint);
}

/// Why a goal cannot hold for a player, if that is plain.
fn impossible(variant @ Variant { rules, .. }: Variant, goal: &Goal, player: Player) -> Option<Words> {
    let absent = |pieces: &[PieceType]| {
        let name = &rules.piece_types[*pieces.first()?];
        pieces.iter().all(|&piece| !rules.piece(piece).appears).then(|| {
            let hint = format!("set up a {name} or let some move make one, or else name another piece");
            (format!("no {name} ever comes into play"), hint)
        })
    };
    match goal {
        Goal::All(goals) => goals.iter().find_map(|goal| impossible(variant, goal, player)),
        Goal::Any(goals) => goals
            .iter()
            .map(|goal| impossible(variant, goal, player))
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
            pieces
                .and_then(|pieces| absent(&pieces))
                .or_else(|| empty_zone(rules, areas, player))
                .or_else(|| too_few_pieces(variant, occupants, areas, player))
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

/// A list of positions means all of them, which is often taken for any.
fn too_few_pieces(variant: Variant, occupants: &[Occupant], areas: &[Area], player: Player) -> Option<Words> {
    let rules = variant.rules;
    let &[Occupant { piece, whose: Whose::Own, negated: false }] = occupants else { return None };
    let position = |area: &Area| if let Area::Position(pos) = *area { Some(pos) } else { None };
    let needed = areas.iter().filter_map(position).collect::<FxHashSet<_>>().len() as u64;
    let placed = rules.setup.iter().filter(|one| (one.owner, one.piece) == (player, piece)).count();
    let held = rules.reserves.iter().filter(|some| (some.owner, some.piece) == (player, piece));
    let owned = placed as u64 + held.map(|some| u64::from(some.count)).sum::<u64>();
    // A player who has none is often listed just because the other one is.
    (owned > 0 && owned < needed && !can_be_gained(variant, piece)).then(|| {
        let name = &rules.piece_types[piece];
        (
            format!("it needs a {name} on all {needed} positions at once, and that player has {owned}"),
            "for any one of the positions, put them in a `zone`, and name that instead".to_owned(),
        )
    })
}

/// Whether play may give someone more pieces of a type.
fn can_be_gained(variant: Variant, piece: PieceType) -> bool {
    let mut is_gained = false;
    variant.visit_code(&mut |part, _| {
        let Part::Instruction(instruction) = part else { return };
        is_gained |= match instruction {
            Instruction::Add { promotions, copy, .. } => *copy || promotions.contains(&piece),
            Instruction::Queue(Effect::ChangeType(made) | Effect::Create(_, made), _) => *made == piece,
            Instruction::Queue(Effect::Flip | Effect::ChangeOwner, _) => true,
            _ => false,
        };
    });
    is_gained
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
