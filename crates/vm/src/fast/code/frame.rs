//! The registers of one run.

use zrf_rules::{Id, Player, Pos};

use super::instruction::Bytecode;
use crate::board::{bit_of, bit_on, page_of};
use crate::execute::{Game, Meter, MoveBuilder};
use crate::fast::reads::Reads;
use crate::moves::{Mover, Savepoint, Site};

/// The destinations that are wanted, which lie on one page. Moves that go elsewhere are left out.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub page: usize,
    pub positions: u64,
}

impl Aim {
    #[inline(always)]
    pub fn at(to: Pos) -> Aim {
        Aim { page: page_of(to), positions: bit_of(to) }
    }

    #[inline(always)]
    pub fn contains(self, to: Pos) -> bool {
        self.positions & bit_on(self.page, to) != 0
    }
}

/// What a run makes of its moves.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Output {
    #[default]
    Moves,
    Keys,
    /// Keys, and tickets in place of the rounds of an aimed loop.
    Tickets,
}

/// A move that a guard has found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub to: Pos,
    pub site: Site,
    pub is_partial: bool,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub address: usize,
    pub positions: [u16; 4],
    pub side: Player,
    pub flags: [bool; 256],
    pub numbers: Vec<i32>,
    /// The pages of each slot.
    pub sets: Vec<u64>,
    /// By position flag, one page more than the board has, so that off the board has a bit.
    pub flagged: Vec<u64>,
    pub builder: MoveBuilder,
    pub savepoints: Vec<Savepoint>,
    /// The addresses of the calls that are under way, and the slots that their callers were using.
    pub calls: Vec<u32>,
    pub spilt_numbers: Vec<i32>,
    pub spilt_sets: Vec<u64>,
    pub meter: Meter,
    pub site: Site,
    pub aim: Option<Aim>,
    /// The run ends once it has made so many moves.
    pub most_moves: usize,
    pub output: Output,
    pub keys: Vec<Key>,
    /// Whether a guard has found a move that may not begin with its key.
    pub has_strayed: bool,
    pub reads: Option<Reads>,
    pub result: i32,
}

impl Frame {
    pub fn new(game: &Game, code: &Bytecode) -> Frame {
        Frame {
            address: 0,
            positions: [0; 4],
            side: Player::default(),
            flags: [false; 256],
            numbers: vec![0; code.number_slots],
            sets: vec![0; code.set_slots * game.pages],
            flagged: vec![0; game.rules.position_flags.len() * (game.pages + 1)],
            builder: MoveBuilder::default(),
            savepoints: Vec::new(),
            calls: Vec::new(),
            spilt_numbers: Vec::new(),
            spilt_sets: Vec::new(),
            meter: Meter::default(),
            site: Site::default(),
            aim: None,
            most_moves: usize::MAX,
            output: Output::Moves,
            keys: Vec::new(),
            has_strayed: false,
            reads: None,
            result: 0,
        }
    }

    /// The code itself clears the variables that it reads.
    #[inline(always)]
    pub fn begin(&mut self, address: u32, side: Player, mover: Mover, site: Site) {
        (self.address, self.side, self.site) = (address as usize, side, site);
        (self.aim, self.most_moves, self.output, self.meter) =
            (None, usize::MAX, Output::Moves, Meter::default());
        self.positions = [site.start.index() as u16; 4];
        self.builder.begin(side, mover, site.start);
    }
}
