//! The sums behind the detail. Their size does not depend on the number of games.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Inventory;
use crate::Histogram;
use crate::tally::add_each;

/// Different games are counted up to this many.
const GAMES_TOLD_APART: usize = 1000;
/// The choice at each move is kept for this many of a game's first moves.
const MOVES_FOLLOWED: usize = 1000;

/// Lists follow those of the [`Inventory`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub choices: Histogram,
    /// Both by the move's number: the games in which it was a player's to choose, and the sum of their legal moves.
    pub decisions: Vec<u64>,
    pub options: Vec<u64>,
    /// By seat, then place.
    pub arrivals: Vec<Vec<u64>>,
    /// By place.
    pub captures: Vec<u64>,
    pub pieces: Vec<PieceUse>,
    pub was_played: Vec<bool>,
    pub goals: Vec<u64>,
    /// The smallest hashes of the games.
    hashes: BTreeSet<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PieceUse {
    /// Those in which one stood on the board.
    pub games: u64,
    pub moves: u64,
    pub takes: u64,
    pub is_taken: u64,
}

impl Counts {
    pub fn new(inventory: &Inventory, seats: usize) -> Counts {
        Counts {
            choices: Histogram::default(),
            decisions: Vec::new(),
            options: Vec::new(),
            arrivals: vec![vec![0; inventory.places.len()]; seats],
            captures: vec![0; inventory.places.len()],
            pieces: vec![PieceUse::default(); inventory.pieces.len()],
            was_played: vec![false; inventory.moves.len()],
            goals: vec![0; inventory.goals.len()],
            hashes: BTreeSet::new(),
        }
    }

    pub fn has_shape_of(&self, other: &Counts) -> bool {
        let shape = |it: &Counts| {
            let fixed = [it.captures.len(), it.pieces.len(), it.was_played.len(), it.goals.len()];
            fixed.into_iter().chain(it.arrivals.iter().map(Vec::len)).collect::<Vec<_>>()
        };
        shape(self) == shape(other) && self.decisions.len() == self.options.len()
    }

    pub fn count_choice(&mut self, move_number: usize, options: u64) {
        self.choices.count(options);
        if move_number < MOVES_FOLLOWED {
            self.follow(move_number + 1);
            self.decisions[move_number] += 1;
            self.options[move_number] += options;
        }
    }

    fn follow(&mut self, moves: usize) {
        for sums in [&mut self.decisions, &mut self.options] {
            sums.resize(moves.max(sums.len()), 0);
        }
    }

    /// Only 40 bits are kept, which any reader of JSON holds exactly.
    pub fn count_game(&mut self, hash: u64) {
        self.keep_hash(hash >> 24);
    }

    fn keep_hash(&mut self, hash: u64) {
        self.hashes.insert(hash);
        if self.hashes.len() > GAMES_TOLD_APART {
            self.hashes.pop_last();
        }
    }

    /// `None` if there were too many to count.
    pub fn different_games(&self) -> Option<u64> {
        (self.hashes.len() < GAMES_TOLD_APART).then_some(self.hashes.len() as u64)
    }

    pub fn add(&mut self, other: &Counts) {
        self.choices.add(&other.choices);
        self.follow(other.decisions.len());
        add_each(&mut self.decisions, &other.decisions);
        add_each(&mut self.options, &other.options);
        self.arrivals.iter_mut().zip(&other.arrivals).for_each(|(own, more)| add_each(own, more));
        add_each(&mut self.captures, &other.captures);
        for (own, more) in self.pieces.iter_mut().zip(&other.pieces) {
            own.games += more.games;
            own.moves += more.moves;
            own.takes += more.takes;
            own.is_taken += more.is_taken;
        }
        self.was_played.iter_mut().zip(&other.was_played).for_each(|(own, more)| *own |= more);
        add_each(&mut self.goals, &other.goals);
        other.hashes.iter().for_each(|&hash| self.keep_hash(hash));
    }
}
