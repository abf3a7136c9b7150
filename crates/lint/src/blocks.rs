//! Lints on the flow of one block.

use zrf_rules::code::{Condition, Effect, Instruction, Part, Place, Query, Statement, Test, walk};
use zrf_syntax::Span;
use zrf_vm::Program;

use crate::evidence::Evidence;
use crate::tree::{Owned, has_condition, has_instruction, is_add};
use crate::{Lint, Variant};

pub(crate) fn check(variant: Variant, program: &Program, evidence: &mut Evidence) {
    let dead_ends = program.dead_ends(&variant.sides());
    for owned @ Owned { block, .. } in variant.live_blocks() {
        let adds = has_instruction(&block.body, is_add);
        // Flags outlast their block, so setting one is a job too.
        let sets_flags = || has_instruction(&block.body, |step| matches!(step, Instruction::SetFlag(..)));
        evidence.judge(Lint::NoAdd, block.span, !adds && !block.body.is_empty() && !sets_flags(), || {
            let hint = "end it with `add`, which makes a move to the position that the block has reached";
            ("this block has no `add`, so it makes no move".to_owned(), hint.to_owned())
        });
        if adds {
            lost_effects(&block.body, false, evidence);
            dead_block(variant, owned, dead_ends.get(&block.span).copied(), evidence);
        }
        walk(&block.body, &mut |part, span| endless_loop(part, span, evidence));
        if !owned.is_drop && !has_instruction(&block.body, redirects) {
            attribute_left_behind(&block.body, evidence);
            captures_itself(&block.body, evidence);
        }
    }
}

/// Whether the move may be something else than the piece going to where the block has got to.
fn redirects(instruction: &Instruction) -> bool {
    use Instruction::{Add, After, Cascade, From, To};
    matches!(instruction, From | To | Cascade | After(_) | Add { copy: true, .. })
}

/// `is_added` says whether some `add` can follow the body.
fn lost_effects(body: &[Statement], mut is_added: bool, evidence: &mut Evidence) {
    for statement @ Statement { instruction, span } in body.iter().rev() {
        let adds = has_instruction(std::slice::from_ref(statement), is_add);
        // Code may queue an effect just to look at its result.
        let looks = || matches!(instruction, Instruction::After(_));
        let repeats = matches!(instruction, Instruction::While { .. } | Instruction::ForEach(..));
        for inner in instruction.bodies() {
            lost_effects(inner, is_added || repeats && adds, evidence);
        }
        if matches!(
            instruction,
            Instruction::Queue(..) | Instruction::SetAttribute(..) | Instruction::Tally(..)
        ) {
            evidence.judge(Lint::LostEffect, *span, !is_added, || {
                let hint = "an effect joins the next move that is added: put it before the `add`";
                ("no `add` follows this, so it never happens".to_owned(), hint.to_owned())
            });
        }
        is_added |= adds || looks();
    }
}

fn dead_block(variant: Variant, owned: Owned, dead_end: Option<Span>, evidence: &mut Evidence) {
    // A block is often switched off on purpose, and another may set the flag that it waits for.
    let is_excused = |condition: &Condition| {
        matches!(condition, Condition::Constant(false) | Condition::Flag(_) | Condition::Named(..))
    };
    let span = match dead_end {
        Some(span) if !has_condition(&owned.block.body, is_excused) => span,
        _ => return evidence.clear(Lint::DeadBlock, owned.block.span),
    };
    let mut is_step = false;
    walk(&owned.block.body, &mut |part, at| {
        is_step |= at == span && matches!(part, Part::Instruction(Instruction::Go(_)))
    });
    evidence.judge(Lint::DeadBlock, owned.block.span, true, || {
        let at = variant.sources.locate(span);
        let text = at.text().split_whitespace().collect::<Vec<_>>().join(" ");
        let hint = if is_step {
            "that step always leaves the board: check the direction's offsets or links"
        } else {
            "that cannot hold there; the board does not change in a block, so the piece is still on its start"
        };
        let message =
            format!("this block makes no move: it never gets past `{}`", zrf_syntax::excerpt(&text));
        (message, hint.to_owned())
    });
}

fn endless_loop(part: Part, span: Span, evidence: &mut Evidence) {
    let Part::Instruction(Instruction::While { condition, body }) = part else { return };
    let mut may_end = has_instruction(body, |instruction| {
        use Instruction::{Add, If, Queue, SetAttribute};
        !matches!(instruction, Add { .. } | If { .. } | Queue(..) | SetAttribute(..))
    });
    Part::Condition(condition).walk(span, &mut |part, _| {
        may_end |= matches!(
            part,
            Part::Condition(Condition::Can(_) | Condition::Named(..) | Condition::Constant(false))
        );
    });
    evidence.judge(Lint::EndlessLoop, span, !may_end, || {
        let hint = "step in a direction inside the loop, as in (while empty? add n)";
        (
            "nothing in this loop can change its condition, so once begun it never ends".to_owned(),
            hint.to_owned(),
        )
    });
}

/// The statements up to the first `add`, if the way there has no branches.
fn straight(body: &[Statement]) -> Option<&[Statement]> {
    let is_branch = |instruction: &Instruction| instruction.bodies().iter().any(|body| !body.is_empty());
    let end = body.iter().position(|step| is_add(&step.instruction) || is_branch(&step.instruction))?;
    is_add(&body[end].instruction).then_some(&body[..end])
}

fn attribute_left_behind(body: &[Statement], evidence: &mut Evidence) {
    let goes = |step: &Statement| {
        has_instruction(std::slice::from_ref(step), |inner| {
            matches!(inner, Instruction::Go(_) | Instruction::GoLast(_) | Instruction::Add { .. })
        })
    };
    let (before, rest) = body.split_at(body.iter().position(goes).unwrap_or(body.len()));
    let may_return = has_instruction(body, |instruction| {
        use Instruction::{Go, Queue};
        matches!(
            instruction,
            Go(Place::Mark | Place::From | Place::At(_) | Place::StepBack(_)) | Queue(Effect::Create(..), _)
        )
    });
    let leaves = matches!(rest.first(), Some(Statement { instruction: Instruction::Go(Place::Step(_)), .. }));
    for Statement { instruction, span } in before {
        if matches!(instruction, Instruction::SetAttribute(..)) {
            evidence.judge(Lint::AttributeLeftBehind, *span, leaves && !may_return, || {
                let message = "this sets the attribute on the position that the piece leaves, so it is lost";
                let hint =
                    "it acts on whatever is here after the move: put it after the steps, just before `add`";
                (message.to_owned(), hint.to_owned())
            });
        }
    }
}

fn captures_itself(body: &[Statement], evidence: &mut Evidence) {
    let Some(way) = straight(body) else { return };
    let last_step =
        way.iter().rposition(|step| matches!(step.instruction, Instruction::Go(_) | Instruction::GoLast(_)));
    let on_arrival = &way[last_step.map_or(way.len(), |step| step + 1)..];
    let enemy = |step: &Statement| {
        matches!(
            step.instruction,
            Instruction::Verify(Condition::Test(Test::State(Query::Enemy), Place::Here))
        )
    };
    // A piece that takes more than its target along with itself is a bomb, and meant to be.
    let mut effects = way.iter().filter(|step| matches!(step.instruction, Instruction::Queue(..)));
    let is_alone = effects.nth(1).is_none();
    for Statement { instruction, span } in on_arrival {
        if matches!(instruction, Instruction::Queue(Effect::Capture, Place::Here)) {
            evidence.judge(Lint::CapturesItself, *span, is_alone && on_arrival.iter().any(enemy), || {
                let hint =
                    "`add` already takes what the piece lands on, and `capture` acts after that: remove it";
                ("this removes the moving piece too, once it has landed here".to_owned(), hint.to_owned())
            });
        }
    }
}
