//! A *read set*: which moves could change an answer. It is for moves that only take one piece to a position.

use zrf_rules::{Id, PieceType, Pos};

use crate::board::Folded;
use crate::ir::Types;
use crate::moves::Mover;

#[derive(Clone, Copy, Default)]
pub(crate) struct Reads {
    /// Where it matters if a piece leaves, or arrives on an empty position.
    quiet: Folded,
    /// Where it matters if a piece takes the place of the one that is there.
    taking: Folded,
    /// The types of which any move may matter, folded onto one word.
    types: u64,
}

impl Reads {
    pub const EVERYTHING: Reads = Reads { quiet: Folded::ALL, taking: Folded::ALL, types: u64::MAX };

    /// Any change to these positions matters.
    #[inline]
    pub fn note(&mut self, page: usize, positions: u64) {
        self.quiet.add(page, positions);
        self.taking.add(page, positions);
    }

    /// A filter was tried on `positions`, and admitted some. It admits the mover's pieces of certain types.
    #[inline]
    pub fn note_filter(
        &mut self,
        page: usize,
        positions: u64,
        admitted: u64,
        admits_empty: bool,
        movers: &Types,
    ) {
        self.quiet.add(page, if admits_empty == movers.is_complement { 0 } else { positions });
        self.taking.add(page, if movers.is_complement { positions & !admitted } else { admitted });
        movers.listed.iter().for_each(|&piece| self.note_type(piece));
    }

    #[inline]
    pub fn note_type(&mut self, piece: PieceType) {
        self.types |= 1 << (piece.index() % 64);
    }

    /// The destinations on a page at which a move of a mover could change the answer.
    #[inline(always)]
    pub fn destinations(&self, mover: Mover, page: usize, occupied: u64) -> u64 {
        let is_read = |at: Pos| self.quiet.contains(at);
        if self.types >> (mover.piece.index() % 64) & 1 != 0 || mover.at.is_some_and(is_read) {
            return u64::MAX;
        }
        self.quiet.page(page) & !occupied | self.taking.page(page) & occupied
    }
}
