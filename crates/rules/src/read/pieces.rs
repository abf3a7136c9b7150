//! `piece`.

use zrf_syntax::{Diagnostic, Form, FormKind, Severity, did_you_mean};

use super::args::{Args, boolean, declare, expected_instead, head_of, keyword_of, text_of, unknown};
use super::{Reader, Result};
use crate::code::Tally;
use crate::code::{self, Block, Effect, Instruction, Starts, Statement};
use crate::keywords::{InstructionWord, Keyword, Marker, NewInstruction, PieceItem, parts};
use crate::{Id, Piece, PieceType};

impl Reader<'_> {
    /// Declares the names of pieces, attributes and move types, which any code may use. The last
    /// two are taken in the odd order in which saved games number them.
    pub(super) fn declare_pieces(&mut self, pieces: &[&Form]) -> Result<()> {
        for piece in pieces {
            let name = parts(piece, PieceItem::Name).next_back();
            let name = name.ok_or_else(|| Diagnostic::error(piece.span, "this piece has no `name`"))?;
            let mut args = Args::of(name);
            args.new_name(&mut self.rules.piece_types)?;
            args.end()?;
            let notation = parts(piece, PieceItem::Notation).next_back().map(text_of);
            self.rules.pieces.push(Piece { notation, span: Some(piece.span), ..Piece::default() });
        }
        for attribute in pieces.iter().rev().flat_map(|piece| parts(piece, PieceItem::Attribute).rev()) {
            Args::of(attribute).new_name(&mut self.rules.attributes)?;
        }
        pieces.iter().rev().try_for_each(|piece| self.declare_mentioned(piece))
    }

    pub(super) fn declare_mentioned(&mut self, form: &Form) -> Result<()> {
        let Some(items) = form.list() else { return Ok(()) };
        let is_type =
            |name: &&Form| name.word().is_some_and(|name| self.rules.piece_types.find(name).is_none());
        match (form.head().and_then(InstructionWord::parse), form.tail()) {
            (Some(InstructionWord::SetAttribute), [name, ..]) => {
                declare(&mut self.rules.attributes, name)?;
            }
            (Some(InstructionWord::AddPartial | InstructionWord::AddCopyPartial), [.., name])
                if is_type(&name) =>
            {
                declare(&mut self.rules.move_types, name)?;
            }
            (None, [name, ..]) if form.head() == Some(NewInstruction::SetNumber.word()) => {
                declare(&mut self.rules.variables, name)?;
            }
            (None, [name]) if form.head() == Some(Marker::MoveType.word()) => {
                declare(&mut self.rules.move_types, name)?;
            }
            _ => {}
        }
        items.iter().try_for_each(|item| self.declare_mentioned(item))
    }

    /// Reads the pieces. A variant may inherit one that never appears in it, and that does not fit
    /// its board: the faults of such a piece are only warnings.
    pub(super) fn pieces(&mut self, forms: &[&Form], on_capture: Vec<Statement>) {
        let earlier = std::mem::take(&mut self.diagnostics);
        let mut faults = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            let mut piece = std::mem::take(&mut self.rules.pieces[index]);
            self.reported.clear();
            self.piece = Some(PieceType::new(index));
            self.each(form.tail(), |reader, item| reader.piece_item(&mut piece, item));
            let hooked = self.hook(&mut piece, form, &on_capture);
            self.note(hooked);
            self.rules.options.selection_screen |= piece.opens_rules();
            self.rules.pieces[index] = piece;
            faults.push(std::mem::take(&mut self.diagnostics));
        }
        (self.diagnostics, self.piece) = (earlier, None);
        self.reported.clear();
        self.mark_appearing();

        let mut faults: Vec<_> = faults.into_iter().enumerate().collect();
        faults.sort_by_key(|(index, _)| !self.rules.pieces[*index].appears);
        for (index, faults) in faults {
            for mut fault in faults {
                let piece = &mut self.rules.pieces[index];
                if !piece.appears && fault.severity == Severity::Error {
                    (piece.moves, piece.drops) = (Vec::new(), Vec::new());
                    let name = &self.rules.piece_types[PieceType::new(index)];
                    fault.severity = Severity::Warning;
                    fault
                        .hint
                        .get_or_insert_with(|| format!("no {name} comes into play, so the game still runs"));
                }
                self.report(fault);
            }
        }
    }

    fn mark_appearing(&mut self) {
        let set_up = self.rules.setup.iter().map(|placement| placement.piece);
        let mut pending: Vec<PieceType> = set_up
            .chain(self.rules.reserves.iter().map(|reserve| reserve.piece))
            .chain(self.rules.chooser)
            .collect();
        while let Some(next) = pending.pop() {
            let piece = &mut self.rules.pieces[next.index()];
            if std::mem::replace(&mut piece.appears, true) {
                continue;
            }
            pending.extend(piece.captured_as);
            for block in piece.moves.iter().chain(&piece.drops) {
                code::walk(&block.body, &mut |part, _| match part {
                    code::Part::Instruction(Instruction::Add { promotions, .. }) => {
                        pending.extend(promotions)
                    }
                    code::Part::Instruction(
                        Instruction::Queue(Effect::ChangeType(new) | Effect::Create(_, new), _)
                        | Instruction::Tally(Tally::AddToReserve(new), ..),
                    ) => pending.push(*new),
                    _ => {}
                });
            }
        }
    }

    fn piece_item(&mut self, piece: &mut Piece, item: &Form) -> Result<()> {
        match keyword_of(item)? {
            PieceItem::Name | PieceItem::Notation | PieceItem::Betza | PieceItem::PromotesTo => {}
            PieceItem::Help => piece.help = text_of(item),
            PieceItem::Description => piece.description = text_of(item),
            PieceItem::Open => piece.opens = Some(text_of(item)),
            PieceItem::Dummy => piece.is_dummy = true,
            PieceItem::Looks => self.piece_looks(&mut piece.looks, item),
            PieceItem::Image => self.images(piece, item),
            PieceItem::CapturedAs => {
                self.extension(item, PieceItem::CapturedAs);
                let mut args = Args::of(item);
                piece.captured_as = Some(args.name(&self.rules.piece_types)?);
                args.end()?;
            }
            PieceItem::Attribute => {
                let mut args = Args::of(item);
                let bit = 1 << args.name(&self.rules.attributes)?.index();
                let is_set = boolean(args.next("`true` or `false`")?)?;
                piece.default_attributes = piece.default_attributes & !bit | if is_set { bit } else { 0 };
                args.end()?;
            }
            PieceItem::Moves => piece.moves.extend(self.blocks(item, false)),
            PieceItem::Drops => piece.drops.extend(self.blocks(item, true)),
        }
        Ok(())
    }

    /// Pictures for players whom this variant does not have are passed over.
    fn images(&mut self, piece: &mut Piece, form: &Form) {
        let mut is_known = false;
        for item in form.tail() {
            if let Some(owner) = item.word().and_then(|name| self.rules.players.find(name)) {
                piece.images.push((owner, Vec::new()));
                is_known = true;
            } else if let (FormKind::Text(file), true, Some((_, files))) =
                (&item.kind, is_known, piece.images.last_mut())
            {
                files.push(file.to_string());
            } else {
                is_known = false;
            }
        }
    }

    fn blocks(&mut self, form: &Form, are_drops: bool) -> Vec<Block> {
        let mut move_type = None;
        let blocks = self.each(form.tail(), |reader, item| {
            if item.head() == Some(Marker::MoveType.word()) {
                let mut args = Args::of(item);
                move_type = Some(args.name(&reader.rules.move_types)?);
                return args.end().map(|()| None);
            }
            let mut code = item.list().ok_or_else(|| {
                let hint = "a macro that yields a block needs brackets round its body".to_owned();
                expected_instead(item, "a block of instructions in brackets").with_hint(hint)
            })?;
            if matches!(
                item.head().and_then(InstructionWord::parse),
                Some(InstructionWord::Verify | InstructionWord::If | InstructionWord::While)
            ) && item.head().is_some_and(|word| reader.named_place(word).is_none())
            {
                let hint =
                    "a block has brackets of its own round all its instructions: ((verify empty?) add)";
                return Err(expected_instead(item, "a block of instructions").with_hint(hint.to_owned()));
            }
            if let Some(hint) = reader.misspelt_macro(item) {
                return Err(unknown(head_of(item), "macro", []).with_hint(hint));
            }
            let starts =
                if are_drops { code.first().and_then(|first| reader.drop_starts(first)) } else { None };
            code = &code[usize::from(starts.is_some())..];
            let body = reader.statements(code);
            Ok(Some(Block { move_type, starts: starts.unwrap_or(Starts::Anywhere), body, span: item.span }))
        });
        blocks.into_iter().flatten().collect()
    }

    /// A block that begins with an unknown word may have been meant as a macro call.
    fn misspelt_macro(&self, block: &Form) -> Option<String> {
        let name = block
            .head()
            .filter(|name| self.named_place(name).is_none() && InstructionWord::parse(name).is_none())?;
        let is_zone = self.rules.board.zones.find(name).is_some();
        if is_zone { None } else { did_you_mean(name, self.macros.iter().copied()) }
    }

    /// The position or zone with which a drop block begins.
    pub(super) fn drop_starts(&self, first: &Form) -> Option<Starts> {
        let (name, board) = (first.word()?, &self.rules.board);
        if InstructionWord::parse(name).is_some() || board.directions.find(name).is_some() {
            return None;
        }
        board.positions.find(name).map(Starts::At).or_else(|| board.zones.find(name).map(Starts::In))
    }
}
