//! `choice`: a move that belongs to no piece.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, declare_named};
use super::{Reader, Result};
use crate::code::{self, Block, Effect, Instruction, Part, Place, Starts, Statement, Then};
use crate::keywords::SetWord;
use crate::keywords::{Keyword, Marker, Section};
use crate::{Piece, Pos, Written};

/// No word of a file has brackets, so no piece is likely to bear this name.
const CHOOSER: &str = "(choice)";

impl Reader<'_> {
    /// Choices are compiled as the drops of a type that nobody holds, so all that works on blocks works on them.
    pub(super) fn choices(&mut self, sections: &Written) -> Result<()> {
        let Some(first) = sections.all(Section::Choice).next() else { return Ok(()) };
        let blocks = sections.all(Section::Choice).map(|form| self.choice(form));
        let drops = blocks.collect::<Result<_>>()?;
        if self.rules.piece_types.find(CHOOSER).is_some() {
            return Err(Diagnostic::error(
                first.span,
                format!("a game with choices cannot name a piece `{CHOOSER}`"),
            ));
        }
        self.rules.chooser = Some(declare_named(&mut self.rules.piece_types, CHOOSER, first.span)?);
        self.rules.pieces.push(Piece { drops, is_dummy: true, ..Piece::default() });
        Ok(())
    }

    fn choice(&mut self, form: &Form) -> Result<Block> {
        let mut args = Args::of(form);
        let name = self.move_name(args.next("the choice's name")?)?;
        let (move_type, code) = match args.rest() {
            [marker, code @ ..] if marker.head() == Some(Marker::MoveType.word()) => {
                (Some(Args::of(marker).name(&self.rules.move_types)?), code)
            }
            code => (None, code),
        };
        let is_board = |word: &Form| {
            word.atom() == Some(SetWord::Board.word()) && self.named_place(SetWord::Board.word()).is_none()
        };
        let zone =
            code.first().and_then(|first| self.drop_starts(first)).filter(|it| matches!(it, Starts::In(_)));
        let starts = zone.or(code.first().is_some_and(is_board).then_some(Starts::Anywhere));
        let (mut body, mut moving) = (self.statements(&code[usize::from(starts.is_some())..]), None);
        code::walk(&body, &mut |part, span| {
            if let Part::Instruction(Instruction::Add { .. } | Instruction::Cascade) = part {
                moving.get_or_insert(span);
            }
        });
        if let Some(span) = moving {
            let hint = "it is offered if its instructions run to their end, and does what they have queued";
            return Err(Diagnostic::error(span, "a choice moves no piece").with_hint(hint.to_owned()));
        }
        let names = [Some(Effect::Name(name)), starts.map(|_| Effect::NamePlace)].into_iter().flatten();
        // The name has the position on which the choice began, wherever its instructions have gone since.
        let names = names.map(|name| Instruction::Queue(name, Place::From));
        let add = Instruction::Add { promotions: Vec::new(), copy: false, then: Then::EndTurn };
        body.extend(names.chain([add]).map(|instruction| Statement { instruction, span: form.span }));
        Ok(Block { move_type, starts: starts.unwrap_or(Starts::At(Pos::default())), body, span: form.span })
    }
}
