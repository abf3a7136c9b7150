//! What stands on a position.

use zrf_rules::{Attribute, Id, PieceType, Player, Rules, limits};

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occupant {
    pub owner: Player,
    pub piece: PieceType,
    /// One bit for each attribute that is true.
    pub attributes: u64,
}

impl Occupant {
    /// A piece as it enters the board, with the attributes that its type declares.
    #[inline]
    pub fn new(rules: &Rules, owner: Player, piece: PieceType) -> Occupant {
        Occupant { owner, piece, attributes: rules.piece(piece).default_attributes }
    }

    pub fn has(self, attribute: Attribute) -> bool {
        self.attributes >> attribute.index() & 1 != 0
    }

    pub fn set(&mut self, attribute: Attribute, value: bool) {
        self.attributes = self.attributes & !(1 << attribute.index()) | u64::from(value) << attribute.index();
    }
}

/// An optional [`Occupant`] in one word: the type plus one, then the owner plus one, then the attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(u64);

const OWNER_SHIFT: usize = 16;
const ATTRIBUTE_SHIFT: usize = 24;
const _: () = assert!(ATTRIBUTE_SHIFT + limits::ATTRIBUTES <= 64);

impl Cell {
    pub const EMPTY: Cell = Cell(0);
    /// What the position past the last one holds. It has no type, and an owner that is no player.
    pub const OFF_BOARD: Cell = Cell(0xff << OWNER_SHIFT);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Meaningless for an empty cell.
    #[inline(always)]
    pub fn piece(self) -> PieceType {
        PieceType::new((self.0 as u16).wrapping_sub(1) as usize)
    }

    /// Meaningless for an empty cell.
    #[inline(always)]
    pub fn owner(self) -> Player {
        Player::new(((self.0 >> OWNER_SHIFT) as u8).wrapping_sub(1) as usize)
    }

    /// The owner and the type, each counted from 1, or 0 for an empty cell.
    #[inline(always)]
    pub fn codes(self) -> (usize, usize) {
        (usize::from((self.0 >> OWNER_SHIFT) as u8), usize::from(self.0 as u16))
    }

    #[inline(always)]
    pub fn belongs_to(self, player: Player) -> bool {
        self.owner() == player
    }

    #[inline(always)]
    pub fn is(self, piece: PieceType) -> bool {
        self.codes().1 == piece.index() + 1
    }

    #[inline(always)]
    pub fn has(self, attribute: Attribute) -> bool {
        self.0 >> (ATTRIBUTE_SHIFT + attribute.index()) & 1 != 0
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn occupant(self) -> Option<Occupant> {
        let attributes = self.0 >> ATTRIBUTE_SHIFT;
        (!self.is_empty()).then(|| Occupant { owner: self.owner(), piece: self.piece(), attributes })
    }

    #[inline(always)]
    pub fn changed(self, change: Change) -> Cell {
        Cell(self.0 & !change.clear | change.set)
    }
}

impl From<Occupant> for Cell {
    #[inline]
    fn from(Occupant { owner, piece, attributes }: Occupant) -> Cell {
        Cell(attributes << ATTRIBUTE_SHIFT).changed(Change::owner(owner)).changed(Change::piece(piece))
    }
}

/// Changes to a cell, ready to be made at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Change {
    clear: u64,
    set: u64,
}

impl Change {
    pub fn to(cell: Cell) -> Change {
        Change { clear: u64::MAX, set: cell.0 }
    }

    #[inline]
    pub fn piece(piece: PieceType) -> Change {
        Change { clear: 0xffff, set: piece.index() as u64 + 1 }
    }

    #[inline]
    pub fn owner(owner: Player) -> Change {
        Change { clear: 0xff << OWNER_SHIFT, set: (owner.index() as u64 + 1) << OWNER_SHIFT }
    }

    #[inline]
    pub fn attribute(attribute: Attribute, value: bool) -> Change {
        let bit = 1 << (ATTRIBUTE_SHIFT + attribute.index());
        Change { clear: bit, set: if value { bit } else { 0 } }
    }

    pub fn then(self, later: Change) -> Change {
        Change { clear: self.clear | later.clear, set: self.set & !later.clear | later.set }
    }
}
