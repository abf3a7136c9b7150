//! Tests of what stands on a position, as one side sees it.

use smallvec::SmallVec;
use zrf_rules::{PieceType, Player};

use crate::board::{Shape, State};

/// Some types of piece, or all but some.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Types {
    pub is_complement: bool,
    /// Sorted.
    pub listed: SmallVec<[PieceType; 4]>,
}

impl Types {
    pub fn all_or_none(all: bool) -> Types {
        Types { is_complement: all, listed: SmallVec::new() }
    }

    pub fn only(piece: PieceType) -> Types {
        Types { is_complement: false, listed: SmallVec::from_slice(&[piece]) }
    }

    pub fn is_none(&self) -> bool {
        !self.is_complement && self.listed.is_empty()
    }

    #[inline(always)]
    pub fn contains(&self, piece: PieceType) -> bool {
        self.listed.binary_search(&piece).is_ok() != self.is_complement
    }

    fn not(&self) -> Types {
        Types { is_complement: !self.is_complement, listed: self.listed.clone() }
    }

    fn and(&self, other: &Types) -> Types {
        let is_complement = self.is_complement && other.is_complement;
        let named = self.listed.iter().chain(&other.listed).copied();
        let mut listed: SmallVec<_> =
            named.filter(|&piece| (self.contains(piece) && other.contains(piece)) != is_complement).collect();
        listed.sort();
        listed.dedup();
        Types { is_complement, listed }
    }

    #[inline(always)]
    fn page<S: Shape>(&self, state: &State, page: usize) -> u64 {
        let listed = self.listed.iter().fold(0, |set, &piece| set | state.typed::<S>(piece, page));
        if self.is_complement { !listed } else { listed }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Filter {
    pub empty: bool,
    pub friends: Types,
    /// Every piece of another owner is an enemy.
    pub enemies: Types,
}

impl Filter {
    pub fn not(&self) -> Filter {
        Filter { empty: !self.empty, friends: self.friends.not(), enemies: self.enemies.not() }
    }

    pub fn and(&self, other: &Filter) -> Filter {
        Filter {
            empty: self.empty && other.empty,
            friends: self.friends.and(&other.friends),
            enemies: self.enemies.and(&other.enemies),
        }
    }

    pub fn stencil(&self) -> Option<Stencil> {
        let mut named = self.friends.listed.iter().chain(&self.enemies.listed);
        let piece = *named.next()?;
        let mask = |holds: bool| u64::from(holds).wrapping_neg();
        let masks = |types: &Types| [mask(!types.listed.is_empty()), mask(types.is_complement)];
        let (friends, enemies) = (masks(&self.friends), masks(&self.enemies));
        named.all(|&other| other == piece).then_some(Stencil {
            piece,
            empty: mask(self.empty),
            friends,
            enemies,
        })
    }

    /// The positions of a page that it admits. It may have bits past the end of the board.
    #[inline(always)]
    pub fn page<S: Shape>(&self, state: &State, side: Player, page: usize) -> u64 {
        let (occupied, friends) = (state.occupied::<S>(page), state.owned::<S>(side, page));
        (if self.empty { !occupied } else { 0 })
            | friends & self.friends.page::<S>(state, page)
            | occupied & !friends & self.enemies.page::<S>(state, page)
    }
}

/// A filter that names just one type, as masks that need no branch.
#[derive(Clone, Copy)]
pub(crate) struct Stencil {
    piece: PieceType,
    empty: u64,
    /// Whether the type is listed, and whether the list is of those that are left out.
    friends: [u64; 2],
    enemies: [u64; 2],
}

impl Stencil {
    #[inline(always)]
    pub fn page<S: Shape>(&self, state: &State, side: Player, page: usize) -> u64 {
        let (occupied, friends) = (state.occupied::<S>(page), state.owned::<S>(side, page));
        let admitted =
            |[listed, complement]: [u64; 2]| state.typed::<S>(self.piece, page) & listed ^ complement;
        !occupied & self.empty
            | friends & admitted(self.friends)
            | occupied & !friends & admitted(self.enemies)
    }
}
