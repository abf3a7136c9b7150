//! A position as plain data, for reading, writing and editing.

use std::collections::BTreeMap;

use zrf_rules::{Id, MoveType, PieceType, Player, Pos, Rules};

use super::cell::Occupant;

/// A chain of partial moves that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Partial {
    /// Where the piece that must go on stands. With none, any piece may.
    pub at: Option<Pos>,
    pub move_type: Option<MoveType>,
}

/// All that decides the course of a game from here on, but for the history of repetitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// By position. Of a stack, it has the top piece.
    pub board: Vec<Option<Occupant>>,
    /// The other pieces of each stack, from the bottom up.
    pub beneath: BTreeMap<Pos, Vec<Occupant>>,
    /// Only the counts above zero.
    pub reserves: BTreeMap<(Player, PieceType), u32>,
    /// An index into the turn order.
    pub turn: usize,
    pub partial: Option<Partial>,
    /// What the earlier steps of that chain have taken.
    pub captured: Vec<(Player, PieceType)>,
    pub last_from: Option<Pos>,
    pub last_to: Option<Pos>,
    /// The values of all counters, by slot.
    pub counters: Vec<i32>,
    /// These two stay 0 in a game that has no clock, or never asks about passes.
    pub clock: u16,
    pub passes: u16,
}

impl Setup {
    /// No pieces anywhere, at the first turn, and counters at their starting values.
    pub fn empty(rules: &Rules) -> Setup {
        Setup {
            board: vec![None; rules.board.positions.len()],
            beneath: BTreeMap::new(),
            reserves: BTreeMap::new(),
            turn: 0,
            partial: None,
            captured: Vec::new(),
            last_from: None,
            last_to: None,
            counters: rules.counter_values.clone(),
            clock: 0,
            passes: 0,
        }
    }

    /// The position of `board-setup`.
    pub fn initial(rules: &Rules) -> Setup {
        let mut setup = Setup::empty(rules);
        for placement in &rules.setup {
            setup.land(rules, placement.at, Occupant::new(rules, placement.owner, placement.piece));
        }
        for reserve in &rules.reserves {
            setup.add_to_reserve(reserve.owner, reserve.piece, reserve.count);
        }
        setup
    }

    pub fn add_to_reserve(&mut self, owner: Player, piece: PieceType, count: u32) {
        if count > 0 {
            let held = self.reserves.entry((owner, piece)).or_default();
            *held = held.saturating_add(count).min(i32::MAX as u32);
        }
    }

    /// Puts a piece on top of what stands there, or in a game without stacks, in its place.
    pub fn land(&mut self, rules: &Rules, pos: Pos, occupant: Occupant) {
        if let Some(covered) = self.board[pos.index()].replace(occupant).filter(|_| rules.options.stacks) {
            self.beneath.entry(pos).or_default().push(covered);
        }
    }

    /// Takes off the top piece.
    pub fn lift(&mut self, pos: Pos) -> Option<Occupant> {
        let uncovered = self.beneath.get_mut(&pos).and_then(Vec::pop);
        if self.beneath.get(&pos).is_some_and(Vec::is_empty) {
            self.beneath.remove(&pos);
        }
        std::mem::replace(&mut self.board[pos.index()], uncovered)
    }

    /// Replaces all that stands on a position.
    pub fn set(&mut self, pos: Pos, occupant: Option<Occupant>) {
        self.beneath.remove(&pos);
        self.board[pos.index()] = occupant;
    }

    /// All that stands on a position, from the bottom up.
    pub fn stack(&self, pos: Pos) -> impl DoubleEndedIterator<Item = Occupant> + Clone {
        self.beneath.get(&pos).into_iter().flatten().copied().chain(self.at(pos))
    }

    pub fn at(&self, pos: Pos) -> Option<Occupant> {
        self.board[pos.index()]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Pos, Occupant)> {
        self.board.iter().enumerate().filter_map(|(index, occupant)| Some((Pos::new(index), (*occupant)?)))
    }
}
