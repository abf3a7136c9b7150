//! What a look at every move shows: the choice that players had, where they played, and what they never used.

mod counts;
mod inventory;
mod observer;

use serde::{Deserialize, Serialize};

pub(crate) use self::counts::Counts;
pub(crate) use self::inventory::{Inventory, Place};
pub use self::inventory::{Outlines, Quote};
pub(crate) use self::observer::Observer;
use crate::Histogram;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub(crate) inventory: Inventory,
    pub(crate) counts: Counts,
}

impl Detail {
    /// The number of legal moves, at each move that was not up to dice.
    pub fn choices(&self) -> &Histogram {
        &self.counts.choices
    }

    /// The types that never stood on the board.
    pub fn unused_pieces(&self) -> Vec<&str> {
        let pieces = self.inventory.pieces.iter().zip(&self.counts.pieces);
        pieces.filter(|(_, used)| used.games == 0).map(|(name, _)| name.as_str()).collect()
    }

    /// The move blocks that made no move that was played, but for those of unused pieces.
    pub fn unused_moves(&self) -> Vec<(&str, &Quote)> {
        let rules = self.inventory.moves.iter().zip(&self.counts.was_played);
        let unused =
            rules.filter(|&((piece, _), was_played)| !was_played && self.counts.pieces[*piece].games > 0);
        unused.map(|((piece, quote), _)| (self.inventory.pieces[*piece].as_str(), quote)).collect()
    }

    /// Each end condition, with the games that it ended.
    pub fn goals(&self) -> impl Iterator<Item = (&Quote, u64)> {
        self.inventory.goals.iter().zip(self.counts.goals.iter().copied())
    }

    pub(crate) fn is_whole(&self, seats: usize) -> bool {
        self.counts.has_shape_of(&Counts::new(&self.inventory, seats))
            && self.inventory.moves.iter().all(|(piece, _)| *piece < self.inventory.pieces.len())
    }
}
