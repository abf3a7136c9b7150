//! From the IR's conditions to branches.

use zrf_rules::Id;
use zrf_rules::code::{Comparison, Place, Who};

use super::assemble::{Assembler, Label, Mode};
use super::instruction::{HERE, Instruction, Location, MARK, SPARE};
use crate::fast::sets::Region;
use crate::ir::{Condition, Node, Number, Registers, Set, SetId};

impl Assembler<'_, '_> {
    /// Jumps to `target` if the condition gives `when`, and otherwise falls through.
    pub(super) fn branch(&mut self, condition: &Condition, when: bool, target: Label) {
        self.with_slots(|this| this.branch_on(condition, when, target));
    }

    fn branch_on(&mut self, condition: &Condition, when: bool, target: Label) {
        let to = target.0;
        match condition {
            Condition::Constant(value) if *value == when => self.jump(target),
            Condition::Constant(_) => {}
            Condition::Not(inner) => self.branch(inner, !when, target),
            Condition::All(parts) | Condition::Any(parts) => {
                let (decisive, end) = (matches!(condition, Condition::Any(_)), self.label());
                let (last, earlier) = parts
                    .split_last()
                    .unwrap_or((if decisive { &Condition::Constant(false) } else { &Condition::TRUE }, &[]));
                earlier.iter().for_each(|part| {
                    self.branch(part, decisive, if decisive == when { target } else { end })
                });
                self.branch(last, when, target);
                self.place(end);
            }
            &Condition::Flag(flag) => self.emit(Instruction::IfFlag { flag, when, to }),
            &Condition::In(set, place) => self.is_in(set, place, when, to),
            &Condition::Invariant(invariant) => self.emit(Instruction::IfInvariant { invariant, when, to }),
            &Condition::Ask(query, place) => {
                let at = self.locate(place);
                self.emit(Instruction::Locate { register: SPARE, at });
                self.emit(Instruction::IfAsked { query, when, to });
            }
            &Condition::Call(formula, place) => {
                self.read_everything();
                let closing = self.save(Registers::HERE);
                self.attempt(&closing, when, target, |this| {
                    let (at, holds) = (this.locate(place), this.label());
                    this.emit(Instruction::Go { at, classes: 8, to: this.stop.0 });
                    this.repeat(Instruction::Call {
                        formula: formula.index() as u16,
                        numbers: this.numbers,
                        sets: this.sets,
                    });
                    this.jump(holds);
                    this.jump(this.stop);
                    this.place(holds);
                });
            }
            Condition::Can(body) => {
                let closing = self.save(self.module.writes(Node::Body(body)) - Registers::VARIABLES);
                self.attempt(&closing, when, target, |this| this.statements(body));
            }
            Condition::Exists(selection, inner)
                if **inner == Condition::TRUE && Region::of(&selection.domain).is_some() =>
            {
                let count = Number::Count(selection.clone(), inner.clone());
                self.compare(Comparison::Greater, &[count, Number::Constant(0)], when, to);
            }
            Condition::Exists(selection, inner) => {
                let closing = self.save(Registers::HERE);
                self.attempt(&closing, when, target, |this| {
                    let found = this.label();
                    this.visit(selection, None, this.stop, |this| this.branch(inner, true, found));
                    this.place(found);
                });
            }
            Condition::As(who, inner) => {
                let closing = self.save(Registers::SIDE);
                self.attempt(&closing, when, target, |this| {
                    this.take_side(*who);
                    this.branch(inner, false, this.stop);
                });
            }
            Condition::Compare(comparison, numbers) => self.compare(*comparison, numbers, when, to),
        }
    }

    fn is_in(&mut self, set: SetId, place: Place, when: bool, to: u32) {
        let (at, is_reading) = (self.locate(place), self.mode == Mode::Reading && set != SetId::ALL);
        // A comparison with a second position needs the spare register.
        let is_spare_free = at.register != SPARE;
        let instruction = match self.module.sets[set] {
            _ if is_reading => Instruction::IfIn { at, set, when, to },
            _ if set.is_basic() => {
                let classes = if when { set.0 as u8 } else { !(set.0 as u8) };
                match at {
                    Location { row: 0, register: HERE } => Instruction::IfHere { classes, to },
                    _ => Instruction::IfClass { at, classes, to },
                }
            }
            Set::Attribute(attribute) => Instruction::IfAttribute { at, attribute, when, to },
            Set::Zone(zone) => Instruction::IfZone { at, zone, when, to },
            Set::Flagged(flag) => Instruction::IfFlagged { at, flag, when, to },
            Set::Marked => Instruction::IfSame { at, register: MARK, when, to },
            Set::Position(pos) if is_spare_free => {
                self.emit(Instruction::Point { register: SPARE, position: pos.index() as u16 });
                Instruction::IfSame { at, register: SPARE, when, to }
            }
            Set::Last(end) if is_spare_free => {
                self.emit(Instruction::LocateLast(end));
                Instruction::IfSame { at, register: SPARE, when, to }
            }
            _ => match self.class_table(set) {
                Some(table) => Instruction::IfCells { at, table, when, to },
                None => Instruction::IfIn { at, set, when, to },
            },
        };
        self.emit(instruction);
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: &[Number; 2], when: bool, to: u32) {
        let orders = (0..3).filter(|&order| comparison.holds(order, 1) == when).map(|order| 1 << order).sum();
        let left = self.operand(left, right);
        let instruction = match *right {
            Number::Constant(right) => Instruction::CompareWith { left, right, orders, to },
            _ => Instruction::Compare { left, right: self.number(right), orders, to },
        };
        self.emit(instruction);
    }

    pub(super) fn take_side(&mut self, who: Who) {
        if who == Who::Owner {
            self.read_everything();
        }
        self.emit(Instruction::TakeSide { who, to: self.stop.0 });
    }

    pub(super) fn read_everything(&mut self) {
        if self.mode == Mode::Reading {
            self.emit(Instruction::ReadEverything);
        }
    }
}
