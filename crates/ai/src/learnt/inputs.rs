//! The network's inputs. Their order follows from the rules alone, and is part of the format of stored weights.

use zrf_rules::code::Layer;
use zrf_rules::{Id, PieceType, Player, Pos, Rules};
use zrf_vm::Machine;

use crate::kinds::{PieceKind, PieceKinds};

/// A number has one input that grows with it, and one for each value from 1 up to this.
const ROWS_PER_NUMBER: usize = 12;
/// The inputs are whole numbers, of which this many make 1.
pub(super) const ONE: i8 = 8;
/// Later entries of the turn order share their outputs with earlier ones.
const TURNS: usize = 16;

/// An input that is not 0.
pub(super) type Input = (u16, i8);

/// A number that is part of the position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Number {
    Reserve(Player, PieceType),
    Counter(usize),
    /// How many of a player's pieces lie beneath the top of a stack.
    Buried(Player, Pos),
}

#[derive(Clone)]
pub(super) struct Inputs {
    pub kinds: PieceKinds,
    pub positions: usize,
    /// By kind: where its inputs begin, one for each position.
    pub starts: Vec<Option<usize>>,
    /// Their inputs follow those of the pieces.
    pub numbers: Vec<Number>,
    pub pieces: usize,
    pub outputs: usize,
}

impl Inputs {
    pub fn new(rules: &Rules) -> Inputs {
        let (kinds, positions) = (PieceKinds::new(rules), rules.board.positions.len());
        let (mut starts, mut numbers, mut pieces) = (kinds.table(None), Vec::new(), 0);
        for kind in kinds.all().filter(|&kind| rules.piece(kinds.piece(kind)).appears) {
            starts[kind] = Some(pieces);
            pieces += positions;
            if !rules.piece(kinds.piece(kind)).drops.is_empty() {
                numbers.push(Number::Reserve(kinds.owner(kind), kinds.piece(kind)));
            }
        }
        numbers.extend((0..rules.counter_values.len()).map(Number::Counter));
        for player in rules.contestants().into_iter().filter(|_| rules.options.stacks) {
            numbers.extend(rules.board.positions.ids().map(|at| Number::Buried(player, at)));
        }
        Inputs { kinds, positions, starts, numbers, pieces, outputs: 2 * rules.turns.len().min(TURNS) }
    }

    pub fn count(&self) -> usize {
        self.pieces + self.numbers.len() * ROWS_PER_NUMBER
    }

    pub fn of_piece(&self, kind: PieceKind, at: Pos) -> Option<usize> {
        Some(self.starts[kind]? + at.index())
    }

    pub fn rows_of_number(&self, index: usize) -> std::ops::Range<usize> {
        let first = self.pieces + index * ROWS_PER_NUMBER;
        first..first + ROWS_PER_NUMBER
    }

    pub fn visit_numbers(&self, machine: &Machine, mut visit: impl FnMut(usize, i8)) {
        for (index, number) in self.numbers.iter().enumerate() {
            let value = match *number {
                Number::Reserve(owner, piece) => machine.reserve(owner, piece) as i32,
                Number::Counter(slot) => machine.counter(slot),
                Number::Buried(owner, at) => machine.at(at).map_or(0, |top| {
                    machine.layers(at, Layer::Friend, owner) - i32::from(top.owner == owner)
                }),
            };
            // A supply that never runs out says nothing.
            let is_plenty = matches!(number, Number::Reserve(..)) && value > 32;
            if value != 0 && !is_plenty {
                let first = self.rows_of_number(index).start;
                visit(first, value.clamp(-64, 64) as i8);
                visit(first + (value.unsigned_abs() as usize).min(ROWS_PER_NUMBER - 1), ONE);
            }
        }
    }

    pub fn of(&self, machine: &Machine) -> Box<[Input]> {
        let held = |at: Pos| self.of_piece(self.kinds.holding(machine.at(at)), at);
        let mut inputs: Vec<Input> =
            (0..self.positions).map(Pos::new).filter_map(held).map(|row| (row as u16, ONE)).collect();
        self.visit_numbers(machine, |row, value| inputs.push((row as u16, value)));
        inputs.into()
    }

    /// Each entry of the turn order has an output of its own, and another for the middle of a chain.
    pub fn output(turn: usize, in_chain: bool) -> usize {
        2 * (turn % TURNS) + usize::from(in_chain)
    }
}
