//! Sets of piece types, for the guards that ask what stands on a position.

use zrf_rules::{Id, PieceType};

use crate::shape::Shape;
use crate::state::State;

/// A bit for each of the first 63 types, and one for all the later ones. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Types(u64);

const LATER: usize = 63;

impl Types {
    pub const ALL: Types = Types(u64::MAX);

    /// `None` for a type that has no bit of its own.
    pub fn of(piece: PieceType) -> Option<Types> {
        (piece.index() < LATER).then(|| Types(1 << piece.index()))
    }

    pub fn others(self) -> Types {
        Types(!self.0)
    }

    pub fn and(self, other: Types) -> Option<Types> {
        Some(Types(self.0 & other.0)).filter(|both| both.0 != 0)
    }

    pub fn or(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }

    /// Its member, if it has just one.
    pub fn only(self) -> Option<PieceType> {
        Some(self.0.trailing_zeros() as usize)
            .filter(|&index| index < LATER && self.0 == 1 << index)
            .map(PieceType::new)
    }

    /// The positions of a page that are empty or hold one of the types.
    #[inline(always)]
    pub fn admitted<S: Shape>(self, state: &State, page: usize) -> u64 {
        let is_open = self.0 >> LATER != 0;
        let (mut listed, mut held) = (if is_open { !self.0 } else { self.0 }, 0);
        while listed != 0 {
            held |= state.typed::<S>(PieceType::new(listed.trailing_zeros() as usize), page);
            listed &= listed - 1;
        }
        if is_open { !held } else { held | !state.occupied::<S>(page) }
    }
}
