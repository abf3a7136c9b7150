//! The moves that chance makes without any piece: throws of dice, and deals from a deck.

use crate::{MoveName, Player, Pos, Zone};

#[derive(Clone, Debug)]
pub struct Dice {
    /// Its turns that name no move type are throws.
    pub player: Player,
    /// From the highest down.
    pub faces: Vec<Face>,
    /// What each throw shows, from the highest die down. All are equally likely, so some come more than once.
    pub throws: Vec<Vec<i32>>,
    /// Whether dice that all show the same are played twice over.
    pub doubles: bool,
    /// Whether a turn must spend as many dice as it can, and of those the highest.
    pub must_use_all: bool,
    /// Where pictures show them.
    pub shown_on: Option<Pos>,
    /// What stands between the dice in the name of a throw.
    pub dash: MoveName,
}

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub pips: i32,
    /// Among the values of all counters: how many unspent dice show it.
    pub slot: usize,
}

/// Dice of one face that are listed. Only a position that was set up has more.
const MOST_ALIKE: i32 = 2 * crate::limits::DICE as i32;

impl Dice {
    /// From the highest down.
    pub fn unspent(&self, counters: &[i32]) -> Vec<i32> {
        let alike =
            |face: &Face| (0..counters[face.slot].min(MOST_ALIKE)).map(|_| face.pips).collect::<Vec<_>>();
        self.faces.iter().flat_map(alike).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Deal {
    /// In its turns that name no move type, it fills the empty positions of the zone.
    pub dealer: Player,
    pub zone: Zone,
    /// The players whose reserves are the deck.
    pub deck: Vec<Player>,
}
