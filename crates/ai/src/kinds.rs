//! A *kind* is a piece type with its owner. Tables are indexed by it.

use zrf_rules::{Id, PieceType, Player, Rules};
use zrf_vm::Occupant;

pub(crate) type PieceKind = usize;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceKinds {
    players: usize,
    types: usize,
}

impl PieceKinds {
    pub fn new(rules: &Rules) -> PieceKinds {
        PieceKinds { players: rules.players.len(), types: rules.piece_types.len() }
    }

    #[inline(always)]
    pub fn of(self, owner: Player, piece: PieceType) -> PieceKind {
        piece.index() * self.players + owner.index()
    }

    /// What a position holds: one past the last kind stands for nothing.
    #[inline(always)]
    pub fn holding(self, occupant: Option<Occupant>) -> PieceKind {
        occupant.map_or(self.nothing(), |found| self.of(found.owner, found.piece))
    }

    #[inline(always)]
    pub fn nothing(self) -> PieceKind {
        self.players * self.types
    }

    pub fn all(self) -> std::ops::Range<PieceKind> {
        0..self.nothing()
    }

    pub fn owner(self, kind: PieceKind) -> Player {
        Player::new(kind % self.players)
    }

    pub fn piece(self, kind: PieceKind) -> PieceType {
        PieceType::new(kind / self.players)
    }

    /// A table with an entry for each kind, and for nothing.
    pub fn table<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; self.nothing() + 1]
    }
}
