//! Rules that reach into the blocks of pieces: `on-capture`, `promotes-to`, `promoted-from` and `teams`.

use zrf_syntax::{Diagnostic, Form, Span};

use super::args::{Args, declare_named, lookup};
use super::{Reader, Result};
use crate::code::{self, Condition, Effect, Instruction, Part, Place, Statement};
use crate::keywords::{Keyword, PieceItem, Section, parts};
use crate::{Piece, PieceType, Promotion, Written, limits};

/// The attribute that `promoted-from` brings with it.
const PROMOTED: &str = "promoted";

/// Replaces each statement, at any depth, by what `edit` makes of it.
fn rewrite(body: &mut Vec<Statement>, edit: &mut dyn FnMut(Instruction) -> Vec<Instruction>) {
    for Statement { mut instruction, span } in std::mem::take(body) {
        instruction.bodies_mut().into_iter().flatten().for_each(|inner| rewrite(inner, edit));
        body.extend(edit(instruction).into_iter().map(|instruction| Statement { instruction, span }));
    }
}

fn count(body: &[Statement], is_wanted: impl Fn(Part) -> bool) -> usize {
    let mut count = 0;
    code::walk(body, &mut |part, _| count += usize::from(is_wanted(part)));
    count
}

fn has(body: &[Statement], is_wanted: fn(&Instruction) -> bool) -> bool {
    count(body, |part| matches!(part, Part::Instruction(it) if is_wanted(it))) > 0
}

/// Where a move ends, as seen from its `add`.
fn destination(body: &[Statement]) -> Place {
    if has(body, |it| matches!(it, Instruction::To)) { Place::To } else { Place::Here }
}

/// The first statement that would leave the block in another place, or with another move, than it was.
fn first_disturbance(body: &[Statement], is_in_loop: bool) -> Option<Span> {
    body.iter().find_map(|Statement { instruction, span }| match instruction {
        Instruction::Go(_) | Instruction::GoLast(_) if is_in_loop => None,
        Instruction::Go(_) | Instruction::GoLast(_) | Instruction::Mark(_) => Some(*span),
        Instruction::From | Instruction::To | Instruction::Cascade | Instruction::Add { .. } => Some(*span),
        _ => {
            let restores =
                is_in_loop || matches!(instruction, Instruction::ForEach(..) | Instruction::After(_));
            instruction.bodies().into_iter().find_map(|inner| first_disturbance(inner, restores))
        }
    })
}

impl Reader<'_> {
    pub(super) fn declare_hooks(&mut self, sections: &Written) -> Result<()> {
        sections.all(Section::OnCapture).try_for_each(|form| self.declare_mentioned(form))?;
        let Some(form) = sections.get(Section::PromotedFrom) else { return Ok(()) };
        let mut args = Args::of(form);
        let from = args.name(&self.rules.piece_types)?;
        let mark = declare_named(&mut self.rules.attributes, PROMOTED, form.span)?;
        self.rules.promotion = Some(Promotion { from, mark });
        args.end()
    }

    pub(super) fn on_capture(&mut self, sections: &Written) -> Vec<Statement> {
        let hook = self.statements(sections.get(Section::OnCapture).map_or(&[], Form::tail));
        if let Some(span) = first_disturbance(&hook, false) {
            let hint = "reach other positions as in (capture n), or with `for-each`".to_owned();
            self.report(
                Diagnostic::error(span, "`on-capture` can only test, and queue effects").with_hint(hint),
            );
        }
        hook
    }

    /// Applies the hooks to the blocks of a piece that has been read from `form`.
    pub(super) fn hook(&mut self, piece: &mut Piece, form: &Form, on_capture: &[Statement]) -> Result<()> {
        let promotes_to = parts(form, PieceItem::PromotesTo).next_back();
        let mark = self.rules.promotion.filter(|it| Some(it.from) == self.piece).map(|it| it.mark);
        if promotes_to.is_none() && mark.is_none() && on_capture.is_empty() && self.rules.teams.is_empty() {
            return Ok(());
        }
        let choices = promotes_to.map(|form| self.promotions(form)).transpose()?;
        let size = count(on_capture, |_| true) + choices.as_ref().map_or(0, Vec::len);
        let mut promotes = false;
        for block in piece.moves.iter_mut().chain(&mut piece.drops) {
            self.hooked_parts +=
                size * count(&block.body, |it| matches!(it, Part::Instruction(Instruction::Add { .. })));
            if self.hooked_parts > limits::HOOKED_PARTS {
                let message = format!(
                    "`on-capture` and `promotes-to` pass the limit of {} instructions",
                    limits::HOOKED_PARTS
                );
                return Err(Diagnostic::error(form.span, message));
            }
            rewrite(&mut block.body, &mut |mut instruction| match &mut instruction {
                Instruction::Add { promotions, .. } if !promotions.is_empty() => {
                    promotes = true;
                    choices.iter().for_each(|choices| promotions.clone_from(choices));
                    let marking =
                        mark.map(|mark| Instruction::Queue(Effect::SetAttribute(mark, true), Place::To));
                    marking.into_iter().chain([instruction]).collect()
                }
                _ => vec![instruction],
            });
            if !self.rules.teams.is_empty() {
                let spares = Condition::Not(Box::new(self.is_partner(destination(&block.body))));
                rewrite(&mut block.body, &mut |instruction| match instruction {
                    Instruction::Add { .. } => vec![Instruction::Verify(spares.clone()), instruction],
                    _ => vec![instruction],
                });
            }
            if !on_capture.is_empty() {
                self.hook_captures(&mut block.body, on_capture, block.span)?;
            }
        }
        match promotes_to {
            Some(form) if !promotes => Err(Diagnostic::error(form.span, "no move of this piece promotes it")
                .with_hint("`promotes-to` replaces the types in each (add Type…) of the piece".to_owned())),
            _ => Ok(()),
        }
    }

    fn promotions(&mut self, form: &Form) -> Result<Vec<PieceType>> {
        self.extension(form, PieceItem::PromotesTo);
        Args::of(form).next("a piece type")?;
        form.tail().iter().map(|name| lookup(&self.rules.piece_types, name)).collect()
    }

    /// Runs the hook before each `add` that lands on an enemy, or for which the capture of one is queued.
    fn hook_captures(&mut self, body: &mut Vec<Statement>, hook: &[Statement], span: Span) -> Result<()> {
        let destination = destination(body);
        let flag = match has(body, |it| matches!(it, Instruction::Queue(Effect::Capture, _))) {
            true => Some(declare_named(&mut self.rules.flags, Section::OnCapture.word(), span)?),
            false => None,
        };
        let mut takes = |place| {
            Condition::Any(flag.map(Condition::Flag).into_iter().chain([self.is_enemy(place)]).collect())
        };
        let clear = flag.map(|flag| Instruction::SetFlag(flag, Condition::Constant(false)));
        rewrite(body, &mut |instruction| match (&instruction, flag) {
            (&Instruction::Queue(Effect::Capture, place), Some(flag)) => {
                vec![Instruction::SetFlag(flag, takes(place)), instruction]
            }
            (Instruction::Add { .. }, _) => {
                let run = Instruction::If {
                    condition: takes(destination),
                    then: hook.to_vec(),
                    otherwise: Vec::new(),
                };
                [run, instruction].into_iter().chain(clear.clone()).collect()
            }
            _ => vec![instruction],
        });
        body.splice(..0, clear.map(|instruction| Statement { instruction, span }));
        Ok(())
    }
}
