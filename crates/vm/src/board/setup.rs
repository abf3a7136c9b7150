//! A position as plain data, for reading, writing and editing.

use std::collections::BTreeMap;

use zrf_rules::{Id, MoveType, PieceType, Player, Pos, Rules};

use super::cell::Occupant;

/// A chain of partial moves that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Partial {
    /// Where the piece that must go on stands.
    pub at: Pos,
    pub move_type: Option<MoveType>,
}

/// All that decides the course of a game from here on, but for the history of repetitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// By position.
    pub board: Vec<Option<Occupant>>,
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
            setup.board[placement.at.index()] = Some(Occupant::new(rules, placement.owner, placement.piece));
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

    pub fn at(&self, pos: Pos) -> Option<Occupant> {
        self.board[pos.index()]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Pos, Occupant)> {
        self.board.iter().enumerate().filter_map(|(index, occupant)| Some((Pos::new(index), (*occupant)?)))
    }
}
