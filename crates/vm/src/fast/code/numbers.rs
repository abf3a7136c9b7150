//! From the IR's numbers to instructions on slots.

use zrf_rules::code::{Operator, Place};
use zrf_rules::{Holder, Id};

use super::assemble::Assembler;
use super::instruction::{HERE, Instruction, Location, Slot};
use crate::fast::sets::Region;
use crate::ir::{Condition, Node, Number, Registers};

impl Assembler<'_, '_> {
    /// The slot in which a number will be.
    pub(super) fn number(&mut self, number: &Number) -> Slot {
        if let Number::Variable(variable) = number {
            return variable.index() as Slot;
        }
        let slot = self.number_slot();
        self.number_into(number, slot);
        slot
    }

    /// The same for one that has to last while another is worked out.
    pub(super) fn operand(&mut self, number: &Number, later: &Number) -> Slot {
        if self.module.writes(Node::Number(later)).is_empty() {
            return self.number(number);
        }
        let slot = self.number_slot();
        self.number_into(number, slot);
        slot
    }

    /// The slot is written last, so the number may read it.
    pub(super) fn number_into(&mut self, number: &Number, slot: Slot) {
        let instruction = self.with_slots(|this| this.last_instruction(number, slot));
        self.emit(instruction);
    }

    fn last_instruction(&mut self, number: &Number, slot: Slot) -> Instruction {
        match *number {
            Number::Constant(value) => Instruction::Load { slot, value },
            Number::Variable(variable) => Instruction::Copy { slot, from: variable.index() as Slot },
            Number::Arithmetic(operator, ref operands) => {
                let [first, middle @ .., last] = &operands[..] else {
                    return self.last_instruction(&operands[0], slot);
                };
                let (so_far, mut left) = (self.number_slot(), self.operand(first, number));
                for operand in middle {
                    let instruction = self.with_slots(|this| this.apply(operator, so_far, left, operand));
                    self.emit(instruction);
                    left = so_far;
                }
                self.apply(operator, slot, left, last)
            }
            Number::Count(ref selection, ref inner)
                if **inner == Condition::TRUE
                    && let Some(region) = Region::of(&selection.domain) =>
            {
                Instruction::Count { selection: self.selection(region, selection.filter), slot }
            }
            Number::Count(ref selection, ref inner) => {
                let total = self.zero();
                self.sum(selection, |this| {
                    this.branch(inner, false, this.stop);
                    this.emit(Instruction::AddTo { slot: total, left: total, right: 1 });
                });
                Instruction::Copy { slot, from: total }
            }
            Number::Sum(ref selection, ref term) => {
                let total = self.zero();
                self.sum(selection, |this| {
                    let instruction = this.apply(Operator::Add, total, total, term);
                    this.emit(instruction);
                });
                Instruction::Copy { slot, from: total }
            }
            Number::Table(table, place) => Instruction::ReadTable { table, at: self.locate(place), slot },
            Number::Counter(counter, Place::At(_))
                if self.module.game.rules.counters[counter.index()].holder != Holder::Position =>
            {
                Instruction::ReadCounter { counter, at: Location { row: 0, register: HERE }, slot }
            }
            Number::Counter(counter, place) => {
                Instruction::ReadCounter { counter, at: self.locate(place), slot }
            }
            Number::Reserve(piece) => {
                self.read_everything();
                Instruction::ReadReserve { piece, slot }
            }
            Number::Layers(layer, top, place) => {
                self.read_everything();
                Instruction::ReadLayers { layer, top, at: self.locate(place), slot }
            }
            Number::Passes => {
                self.read_everything();
                Instruction::ReadPasses(slot)
            }
            Number::Clock => Instruction::ReadClock(slot),
            Number::As(who, ref inner) => {
                let (value, closing, end) = (self.zero(), self.save(Registers::SIDE), self.label());
                self.attempt(&closing, false, end, |this| {
                    this.take_side(who);
                    this.number_into(inner, value);
                });
                self.place(end);
                Instruction::Copy { slot, from: value }
            }
        }
    }

    fn zero(&mut self) -> Slot {
        let slot = self.number_slot();
        self.emit(Instruction::Load { slot, value: 0 });
        slot
    }

    fn apply(&mut self, operator: Operator, slot: Slot, left: Slot, right: &Number) -> Instruction {
        let Number::Constant(right) = *right else {
            return Instruction::Apply { operator, slot, left, right: self.number(right) };
        };
        let is_power_of_two = right > 0 && right.count_ones() == 1;
        match operator {
            Operator::Add => Instruction::AddTo { slot, left, right },
            Operator::Subtract if right != i32::MIN => Instruction::AddTo { slot, left, right: -right },
            Operator::Divide if is_power_of_two => {
                Instruction::Bits { slot, left, shift: right.ilog2() as u8, mask: -1 }
            }
            Operator::Remainder if is_power_of_two => {
                Instruction::Bits { slot, left, shift: 0, mask: right - 1 }
            }
            _ => Instruction::ApplyWith { operator, slot, left, right },
        }
    }
}
