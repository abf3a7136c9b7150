//! Numbers that are part of the position, and what repetition compares.

use std::ops::Range;

use crate::{CounterId, PieceType};
use crate::{Id, Player, Pos};

/// A number that moves can change.
#[derive(Clone, Debug)]
pub struct Counter {
    pub holder: Holder,
    /// Its values among those of all counters: one, or one for each player or position.
    pub slots: Range<usize>,
}

impl Counter {
    /// Which of its values a side means on a position.
    #[inline(always)]
    pub fn slot(&self, side: Player, at: Pos) -> u16 {
        let offset = match self.holder {
            Holder::Game => 0,
            Holder::Player => side.index(),
            Holder::Position => at.index(),
        };
        (self.slots.start + offset) as u16
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Game,
    Player,
    Position,
}

/// Counts the turns since anything was captured, or a piece of these types moved.
#[derive(Clone, Debug)]
pub struct Clock {
    pub name: String,
    pub reset_by: Vec<PieceType>,
}

#[derive(Clone, Debug)]
pub struct Repetition {
    /// The occurrence of a position that ends the game. 0 is never.
    pub count: u32,
    /// Whether the move that would bring that occurrence about is illegal instead.
    pub is_banned: bool,
    pub includes_reserves: bool,
    pub includes_counters: Vec<CounterId>,
}

impl Default for Repetition {
    fn default() -> Repetition {
        Repetition { count: 3, is_banned: false, includes_reserves: false, includes_counters: Vec::new() }
    }
}
