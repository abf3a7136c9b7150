//! Where a `fen` section declares rights to castle and to take en passant, repetition compares those
//! rights, and not the attribute or the last move from which they follow.

use zrf_rules::{Castling, PieceType, Pos, Rules};

use super::Duplicates;
use crate::Action;
use crate::cell::Change;
use crate::fault::Result;
use crate::runner::Runner;
use crate::sets::members;
use crate::shape::Shape;

/// The types that castle: those that start where a right needs a piece.
pub(crate) fn castling_types(rules: &Rules) -> Vec<PieceType> {
    let has_right = |at: Pos| rules.fen.castling.iter().any(|right| right.king == at || right.rook == at);
    let mut types: Vec<_> = rules.setup.iter().filter(|it| has_right(it.at)).map(|it| it.piece).collect();
    types.sort_unstable();
    types.dedup();
    types
}

impl<S: Shape> Runner<'_, S> {
    /// Adds the position to the history, and returns how often it has now occurred.
    #[inline(always)]
    pub fn record_occurrence(&mut self) -> Result<usize> {
        let mut key = self.state.repetition_key();
        // A ban is tested for every move, and goes by the pieces alone.
        if !self.program.endings.bans_repetition {
            key ^= self.spent_rights_key();
            if self.may_follow_double_step() && self.general().can_take_en_passant()? {
                key ^= self.state.last_move_key();
            }
        }
        Ok(self.state.record_occurrence(key))
    }

    /// Cancels the attribute of each piece that has it but can no longer castle.
    #[inline(always)]
    fn spent_rights_key(&self) -> u64 {
        let (state, rights) = (&*self.state, &self.program.rules.fen.castling);
        let Some(&Castling { attribute, .. }) = rights.first() else { return 0 };
        let stands =
            |right: &Castling| state.cell(right.king).has(attribute) && state.cell(right.rook).has(attribute);
        let mut key = 0;
        for &piece in &self.program.endings.castling_types {
            for at in (0..state.pages::<S>()).flat_map(|page| members(page, state.typed::<S>(piece, page))) {
                let cell = state.cell(at);
                if cell.has(attribute)
                    && !rights.iter().any(|it| (it.king == at || it.rook == at) && stands(it))
                {
                    key ^= state.key_change(at, cell, cell.changed(Change::attribute(attribute, false)));
                }
            }
        }
        key
    }

    /// Whether the piece that makes double steps has just moved, and by more than one step forward.
    #[inline(always)]
    fn may_follow_double_step(&self) -> bool {
        let (rules, header) = (&self.program.rules, &self.state.header);
        let (Some(declared), Some(from), Some(to)) = (rules.fen.en_passant, header.last_from, header.last_to)
        else {
            return false;
        };
        let cell = self.state.cell(to);
        if !cell.is(declared.piece) {
            return false;
        }
        let forward = |at: Pos| rules.board.step(cell.owner(), at, declared.forward);
        let landing = forward(from).and_then(forward);
        let landing =
            declared.crossing.map_or(landing, |link| rules.board.step(cell.owner(), landing?, link));
        landing == Some(to)
    }

    #[cold]
    fn can_take_en_passant(&mut self) -> Result<bool> {
        let Some(at) = self.state.header.last_to else { return Ok(false) };
        let (mut list, mut is_possible) = (self.scratch.take_list(), false);
        self.unchecked(Duplicates::Keep, &mut list)?;
        for &handle in &list.handles {
            let actions = self.actions(&list, handle);
            let is_alike = |from: Pos| self.state.cell(from).piece() == self.state.cell(at).piece();
            if matches!(actions[0], Action::Shift { from, .. } if is_alike(from))
                && actions.contains(&Action::Capture { at })
            {
                is_possible |= self.passes_check(&list, handle)?;
            }
        }
        self.scratch.return_list(list);
        Ok(is_possible)
    }
}
