//! Lints on move types that no block has, or that no turn allows.

use rustc_hash::FxHashSet;
use zrf_rules::code::Onward;
use zrf_rules::code::{Condition, Instruction, Part, Query, Test, Then};
use zrf_rules::keywords::{InstructionWord, Keyword, Marker, PieceItem, Section};
use zrf_rules::{MoveType, PassTurn};
use zrf_syntax::{Form, Span, did_you_mean};

use crate::evidence::Evidence;
use crate::{Lint, Variant};

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    let filled: FxHashSet<MoveType> = variant.blocks().filter_map(|owned| owned.block.move_type).collect();
    let mut asked: FxHashSet<MoveType> = rules.turns.iter().filter_map(|turn| turn.move_type).collect();
    let mut mentions: Vec<(MoveType, Span, bool)> = Vec::new();
    variant.visit_code(&mut |part, span| match part {
        Part::Instruction(Instruction::Add {
            then: Then::Continue(Onward { move_type: Some(kind), .. }),
            ..
        }) => {
            asked.insert(*kind);
            mentions.push((*kind, span, false));
        }
        Part::Condition(Condition::Test(Test::State(Query::Attacked(kind) | Query::Defended(kind)), _)) => {
            asked.extend(kind)
        }
        _ => {}
    });
    let named = |form: &Form| Some((rules.move_types.find(form.word()?)?, form.span));
    let priorities = variant.written.get(Section::MovePriorities).map_or(&[][..], Form::tail);
    mentions.extend(priorities.iter().filter_map(named).map(|(kind, span)| (kind, span, false)));
    let turns = variant.written.get(Section::TurnOrder).map_or(&[][..], Form::tail);
    // A turn that has no moves is a way to make a player pass.
    let is_fatal = rules.options.pass_turn == PassTurn::Never && rules.may_pass.is_none();
    let typed = turns.iter().filter_map(|turn| named(turn.tail().last()?));
    let in_turns =
        |&(kind, _): &(MoveType, Span)| rules.turns.iter().any(|turn| turn.move_type == Some(kind));
    mentions.extend(typed.filter(in_turns).map(|(kind, span)| (kind, span, is_fatal)));

    // A type with no blocks is often just left over. It is a slip if one like it is never mentioned.
    let is_unmentioned = |kind: &MoveType| mentions.iter().all(|(other, ..)| other != kind);
    let unmentioned: Vec<MoveType> =
        rules.move_types.ids().filter(|kind| filled.contains(kind)).filter(is_unmentioned).collect();
    let all_filled = || rules.move_types.ids().filter(|kind| filled.contains(kind));
    for &(kind, span, is_fatal) in &mentions {
        let name = &rules.move_types[kind];
        if filled.contains(&kind) {
            evidence.clear(Lint::EmptyMoveType, span);
            continue;
        }
        let near = did_you_mean(name, all_filled().map(|other| &rules.move_types[other]));
        let is_slip = near.is_some() && (!unmentioned.is_empty() || !in_list(priorities, span));
        evidence.judge(Lint::EmptyMoveType, span, is_fatal || is_slip || filled.is_empty(), || {
            let hint = near.unwrap_or_else(|| format!("put (move-type {name}) before its blocks"));
            (format!("no block has the move type `{name}`"), hint)
        });
    }
    unplayable_blocks(variant, &asked, evidence);
}

fn in_list(forms: &[Form], span: Span) -> bool {
    forms.iter().any(|form| form.span == span)
}

/// Where every turn names a move type, the other types are never played.
fn unplayable_blocks(variant: Variant, asked: &FxHashSet<MoveType>, evidence: &mut Evidence) {
    let rules = variant.rules;
    let is_open = rules.turns.iter().any(|turn| turn.move_type.is_none());
    for piece in rules.piece_types.ids().filter(|&piece| rules.piece(piece).appears) {
        for list in
            variant.piece_items(piece, PieceItem::Moves).chain(variant.piece_items(piece, PieceItem::Drops))
        {
            for (index, marker) in list.tail().iter().enumerate().filter(|(_, item)| is_marker(item)) {
                let Some(name) = marker.tail().first().and_then(Form::word) else { continue };
                // A bare `(add)` is only there to raise Zillions' value of the piece.
                let has_blocks =
                    list.tail().get(index + 1).is_some_and(|next| !is_marker(next) && !is_bare_add(next));
                let is_asked = rules.move_types.find(name).is_some_and(|kind| asked.contains(&kind));
                evidence.judge(
                    Lint::UnplayableMoveType,
                    marker.span,
                    has_blocks && !is_open && !is_asked,
                    || {
                        let hint = format!(
                            "every turn names a move type: add one such as (Player {name}) to `turn-order`"
                        );
                        (format!("no turn and no `add-partial` allows moves of the type `{name}`"), hint)
                    },
                );
            }
        }
    }
}

fn is_marker(form: &Form) -> bool {
    form.head() == Some(Marker::MoveType.word())
}

fn is_bare_add(form: &Form) -> bool {
    form.head() == Some(InstructionWord::Add.word()) && form.tail().is_empty()
}
