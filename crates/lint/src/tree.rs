//! Ways through a variant's forms and code.

use zrf_rules::code::{Block, Condition, Instruction, Part, Statement, walk};
use zrf_rules::keywords::{PieceItem, Section, parts};
use zrf_rules::{Id, PieceType, Player, Rules, Written};
use zrf_syntax::{Form, SourceMap, Span};

/// A block, with what it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Owned<'a> {
    pub piece: PieceType,
    pub is_drop: bool,
    pub block: &'a Block,
}

/// What the lints look at.
#[derive(Clone, Copy)]
pub(crate) struct Variant<'a> {
    pub rules: &'a Rules,
    pub written: &'a Written,
    pub sources: &'a SourceMap,
}

impl<'a> Variant<'a> {
    /// A menu is not played, and a plug-in may hold any part of the rules.
    pub fn is_whole_game(self) -> bool {
        !self.rules.options.selection_screen && self.rules.about.engine.is_none()
    }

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
    pub fn visit_code(self, visit: &mut dyn FnMut(Part<'a>, Span)) {
        self.blocks().for_each(|owned| walk(&owned.block.body, visit));
        self.rules.formulas.iter().for_each(|formula| formula.walk(visit));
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

/// Visits a form and all that is inside it.
pub(crate) fn visit_forms<'a>(form: &'a Form, visit: &mut dyn FnMut(&'a Form)) {
    visit(form);
    form.list().unwrap_or_default().iter().for_each(|item| visit_forms(item, visit));
}

pub(crate) fn has_instruction(body: &[Statement], wanted: fn(&Instruction) -> bool) -> bool {
    body.iter().any(|Statement { instruction, .. }| {
        wanted(instruction) || instruction.bodies().into_iter().any(|body| has_instruction(body, wanted))
    })
}

pub(crate) fn has_condition(body: &[Statement], wanted: fn(&Condition) -> bool) -> bool {
    let mut found = false;
    walk(body, &mut |part, _| found |= matches!(part, Part::Condition(condition) if wanted(condition)));
    found
}

pub(crate) fn is_add(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Add { .. })
}
