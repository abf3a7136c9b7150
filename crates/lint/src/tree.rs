//! Ways through a variant's forms and code.

use zrf_rules::code::{Block, Condition, FormulaBody, Instruction, Number, Statement};
use zrf_rules::keywords::{Keyword, PieceItem, Section};
use zrf_rules::{Id, PieceType, Player};
use zrf_syntax::{Form, Span};

use crate::Variant;

/// A block, with what it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Owned<'a> {
    pub piece: PieceType,
    pub is_drop: bool,
    pub block: &'a Block,
}

/// A statement, a number, or a condition with the span of the statement or formula that holds it.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Statement(&'a Statement),
    Condition(&'a Condition, Span),
    Number(&'a Number),
}

impl<'a> Variant<'a> {
    pub fn blocks_of(self, piece: PieceType) -> impl Iterator<Item = Owned<'a>> {
        let own = move |is_drop| move |block| Owned { piece, is_drop, block };
        let piece = self.rules.piece(piece);
        piece.moves.iter().map(own(false)).chain(piece.drops.iter().map(own(true)))
    }

    pub fn blocks(self) -> impl Iterator<Item = Owned<'a>> {
        self.rules.piece_types.ids().flat_map(move |piece| self.blocks_of(piece))
    }

    /// The blocks of the pieces that come into play.
    pub fn live_blocks(self) -> impl Iterator<Item = Owned<'a>> {
        self.blocks().filter(move |owned| self.rules.piece(owned.piece).appears)
    }

    /// Visits all the code: that of pieces, and that which stands outside them.
    pub fn visit_code(self, visit: &mut dyn FnMut(Node<'a>)) {
        self.blocks().for_each(|owned| visit_body(&owned.block.body, visit));
        for formula in &self.rules.formulas {
            match &formula.body {
                FormulaBody::Condition(condition) => visit_condition(condition, formula.span, visit),
                FormulaBody::Number(number) => visit_number(number, formula.span, visit),
            }
        }
    }

    /// The players whose pieces some turn moves.
    pub fn sides(self) -> Vec<Player> {
        let rules = self.rules;
        rules.players.ids().filter(|&player| rules.turns.iter().any(|turn| turn.side == player)).collect()
    }

    pub fn piece_items(self, piece: PieceType, wanted: PieceItem) -> impl Iterator<Item = &'a Form> {
        self.written
            .all(Section::Piece)
            .nth(piece.index())
            .into_iter()
            .flat_map(move |form| parts(form, wanted))
    }

    /// Where a section is, or else the variant.
    pub fn span_of(self, section: Section) -> Span {
        self.written.get(section).map_or(self.written.span, |form| form.span)
    }

    pub fn line_of(self, span: Span) -> usize {
        self.sources.locate(span).line_and_column().0
    }
}

/// The items of a list that begin with a keyword.
pub(crate) fn parts(form: &Form, wanted: impl Keyword) -> impl Iterator<Item = &Form> {
    form.tail().iter().filter(move |item| item.head() == Some(wanted.word()))
}

/// Visits a form and all that is inside it.
pub(crate) fn visit_forms<'a>(form: &'a Form, visit: &mut dyn FnMut(&'a Form)) {
    visit(form);
    form.list().unwrap_or_default().iter().for_each(|item| visit_forms(item, visit));
}

pub(crate) fn visit_body<'a>(body: &'a [Statement], visit: &mut dyn FnMut(Node<'a>)) {
    for statement @ Statement { instruction, span } in body {
        visit(Node::Statement(statement));
        match instruction {
            Instruction::Verify(condition)
            | Instruction::If { condition, .. }
            | Instruction::While { condition, .. }
            | Instruction::SetAttribute(_, condition)
            | Instruction::SetFlag(_, condition)
            | Instruction::SetPositionFlag(_, condition, _) => visit_condition(condition, *span, visit),
            Instruction::SetNumber(_, number)
            | Instruction::AddToReserve(_, number)
            | Instruction::ChangeCounter { value: number, .. } => {
                visit_number(number, *span, visit);
            }
            _ => {}
        }
        instruction.bodies().into_iter().for_each(|body| visit_body(body, visit));
    }
}

pub(crate) fn visit_condition<'a>(condition: &'a Condition, span: Span, visit: &mut dyn FnMut(Node<'a>)) {
    visit(Node::Condition(condition, span));
    match condition {
        Condition::Not(inner) | Condition::Exists(_, inner) | Condition::As(_, inner) => {
            visit_condition(inner, span, visit);
        }
        Condition::All(inner) | Condition::Any(inner) => {
            inner.iter().for_each(|inner| visit_condition(inner, span, visit));
        }
        Condition::Can(body) => visit_body(body, visit),
        Condition::Compare(_, numbers) => numbers.iter().for_each(|number| visit_number(number, span, visit)),
        Condition::Constant(_) | Condition::Flag(_) | Condition::Test(..) | Condition::Named(..) => {}
    }
}

fn visit_number<'a>(number: &'a Number, span: Span, visit: &mut dyn FnMut(Node<'a>)) {
    visit(Node::Number(number));
    match number {
        Number::Arithmetic(_, inner) => inner.iter().for_each(|inner| visit_number(inner, span, visit)),
        Number::Count(_, condition) => visit_condition(condition, span, visit),
        Number::As(_, inner) | Number::Sum(_, inner) => visit_number(inner, span, visit),
        _ => {}
    }
}

pub(crate) fn has_instruction(body: &[Statement], wanted: fn(&Instruction) -> bool) -> bool {
    body.iter().any(|Statement { instruction, .. }| {
        wanted(instruction) || instruction.bodies().into_iter().any(|body| has_instruction(body, wanted))
    })
}

pub(crate) fn has_condition(body: &[Statement], wanted: fn(&Condition) -> bool) -> bool {
    let mut found = false;
    visit_body(body, &mut |node| found |= matches!(node, Node::Condition(condition, _) if wanted(condition)));
    found
}

pub(crate) fn is_add(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Add { .. })
}
