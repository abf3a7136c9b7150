//! Lints on flags, numbers and move types, which need no declaration, so that a slip makes a new one; and on
//! drops, which need a reserve.

use rustc_hash::FxHashSet;
use zrf_rules::code::{self, Condition, Instruction, Number, Query, Statement, Test, Then};
use zrf_rules::keywords::{InstructionWord, Keyword, Marker, PieceItem, Section};
use zrf_rules::{Id, MoveType, Names, PassTurn};
use zrf_syntax::{Form, Span, did_you_mean};

use crate::evidence::Evidence;
use crate::tree::Node;
use crate::{Lint, Variant};

/// Where the names of one kind are read, and which of them are ever set.
struct Flags<I> {
    read: Vec<(I, Span)>,
    set: Vec<bool>,
}

impl<I: Id> Flags<I> {
    fn new(names: &Names<I>) -> Self {
        Flags { read: Vec::new(), set: vec![false; names.len()] }
    }

    /// `twin` says whether a flag of the other kind is set under a name.
    fn judge(&self, names: &Names<I>, twin: impl Fn(&str) -> Option<String>, evidence: &mut Evidence) {
        for &(flag, span) in self.read.iter().filter(|(flag, _)| !self.set[flag.index()]) {
            evidence.judge(Lint::FlagNeverSet, span, true, || {
                let name = &names[flag];
                let set = names.ids().filter(|other| self.set[other.index()]).map(|other| &names[other]);
                let hint = twin(name).or_else(|| did_you_mean(name, set));
                (
                    format!("the {} `{name}` is never set, so it is always false", I::NOUN),
                    hint.unwrap_or_else(|| "set it earlier in the block, or remove the test".to_owned()),
                )
            });
        }
    }

    fn is_set(&self, names: &Names<I>, name: &str) -> bool {
        names.find(name).is_some_and(|flag| self.set[flag.index()])
    }
}

pub(crate) fn check(variant: Variant, evidence: &mut Evidence) {
    flags(variant, evidence);
    numbers(variant, evidence);
    move_types(variant, evidence);
    nothing_to_drop(variant, evidence);
}

fn flags(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    let (mut flags, mut placed) = (Flags::new(&rules.flags), Flags::new(&rules.position_flags));
    variant.visit_code(&mut |node| match node {
        Node::Statement(Statement { instruction, .. }) => match instruction {
            Instruction::SetFlag(flag, _) => flags.set[flag.index()] = true,
            Instruction::SetPositionFlag(flag, ..) => placed.set[flag.index()] = true,
            _ => {}
        },
        Node::Condition(Condition::Flag(flag), span) => flags.read.push((*flag, span)),
        Node::Condition(Condition::Test(Test::PositionFlag(flag), _), span) => {
            placed.read.push((*flag, span))
        }
        Node::Condition(..) | Node::Number(_) => {}
    });
    // A statement that reads only flags that are set is cleared; one that reads any other is not.
    let reads = || {
        let plain = flags.read.iter().map(|&(flag, span)| (flags.set[flag.index()], span));
        plain.chain(placed.read.iter().map(|&(flag, span)| (placed.set[flag.index()], span)))
    };
    let suspects: FxHashSet<Span> = reads().filter(|&(is_set, _)| !is_set).map(|(_, span)| span).collect();
    for (_, span) in reads().filter(|(_, span)| !suspects.contains(span)) {
        evidence.clear(Lint::FlagNeverSet, span);
    }
    let other =
        |is_set: bool, test: &str, name: &str| is_set.then(|| format!("did you mean ({test} {name})?"));
    flags.judge(
        &rules.flags,
        |name| other(placed.is_set(&rules.position_flags, name), "position-flag?", name),
        evidence,
    );
    placed.judge(
        &rules.position_flags,
        |name| other(flags.is_set(&rules.flags, name), "flag?", name),
        evidence,
    );
}

fn numbers(variant: Variant, evidence: &mut Evidence) {
    let names = &variant.rules.variables;
    let (mut set, mut is_read) = (Vec::new(), vec![false; names.len()]);
    variant.visit_code(&mut |node| match node {
        Node::Statement(Statement { instruction: Instruction::SetNumber(number, _), span }) => {
            set.push((*number, *span))
        }
        Node::Number(Number::Variable(number)) => is_read[number.index()] = true,
        _ => {}
    });
    for (number, span) in set {
        evidence.judge(Lint::NumberNeverRead, span, !is_read[number.index()], || {
            let (name, read) = (&names[number], names.ids().filter(|other| is_read[other.index()]));
            let hint = did_you_mean(name, read.map(|other| &names[other]));
            (
                format!("the number `{name}` is set, but never read"),
                hint.unwrap_or_else(|| "use it later in the block, or remove this".to_owned()),
            )
        });
    }
}

fn move_types(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    let filled: FxHashSet<MoveType> = variant.blocks().filter_map(|owned| owned.block.move_type).collect();
    let mut asked: FxHashSet<MoveType> = rules.turns.iter().filter_map(|turn| turn.move_type).collect();
    let mut mentions: Vec<(MoveType, Span, bool)> = Vec::new();
    variant.visit_code(&mut |node| match node {
        Node::Statement(Statement {
            instruction: Instruction::Add { then: Then::Continue(Some(kind)), .. },
            span,
        }) => {
            asked.insert(*kind);
            mentions.push((*kind, *span, false));
        }
        Node::Condition(
            Condition::Test(Test::State(Query::Attacked(kind) | Query::Defended(kind)), _),
            _,
        ) => {
            asked.extend(kind);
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

fn nothing_to_drop(variant: Variant, evidence: &mut Evidence) {
    let rules = variant.rules;
    let is_recycled = rules.options.recycle_captures || rules.options.recycle_promotions;
    let mut gained: Vec<_> =
        rules.piece_types.ids().filter_map(|piece| rules.piece(piece).captured_as).collect();
    for owned in variant.blocks() {
        code::walk(&owned.block.body, &mut |instruction| {
            if let Instruction::AddToReserve(piece, _) = instruction {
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
