//! A *kind* is a piece type with its owner. Tables are indexed by it.

use zrf_rules::{Id, PieceType, Player, Rules};
use zrf_vm::Occupant;

pub(crate) type Kind = usize;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Kinds {
    players: usize,
    types: usize,
}

impl Kinds {
    pub fn new(rules: &Rules) -> Kinds {
        Kinds { players: rules.players.len(), types: rules.piece_types.len() }
    }

    #[inline(always)]
    pub fn of(self, owner: Player, piece: PieceType) -> Kind {
        piece.index() * self.players + owner.index()
    }

    /// What a position holds: one past the last kind stands for nothing.
    #[inline(always)]
    pub fn holding(self, occupant: Option<Occupant>) -> Kind {
        occupant.map_or(self.nothing(), |found| self.of(found.owner, found.piece))
    }

    #[inline(always)]
    pub fn nothing(self) -> Kind {
        self.players * self.types
    }

    pub fn all(self) -> std::ops::Range<Kind> {
        0..self.nothing()
    }

    pub fn owner(self, kind: Kind) -> Player {
        Player::new(kind % self.players)
    }

    pub fn piece(self, kind: Kind) -> PieceType {
        PieceType::new(kind / self.players)
    }

    /// A table with an entry for each kind, and for nothing.
    pub fn table<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; self.nothing() + 1]
    }
}
