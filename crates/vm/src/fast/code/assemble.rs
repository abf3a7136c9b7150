//! Emits instructions against labels, and hands out slots.

use zrf_rules::Id;
use zrf_rules::code::Place;
use zrf_syntax::Span;

use super::instruction::{Bytecode, HERE, Instruction, Location, MARK, Repeat, SPARE, Slot};
use crate::ir::{Module, Registers, SetId};

/// The bytes of all the tables of classes, and the entries of all those of addresses.
pub(super) const TABLE_ROOM: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Whole,
    /// Without the deferred code.
    Guard,
    /// With every look at the board made as a set, which notes what it reads.
    Reading,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Label(pub u32);

/// Assembles one block or formula. Jumps hold labels until it is finished.
pub(crate) struct Assembler<'a, 'g> {
    pub(super) module: &'a mut Module<'g>,
    pub(super) code: &'a mut Bytecode,
    pub(super) mode: Mode,
    addresses: Vec<u32>,
    first: (usize, usize),
    /// Where code that stops goes.
    pub(super) stop: Label,
    pub(super) span: Span,
    /// The slots in use, and the loops under way.
    pub(super) numbers: Slot,
    pub(super) sets: Slot,
    pub(super) depth: usize,
}

impl<'a, 'g> Assembler<'a, 'g> {
    /// It begins by clearing the variables that are `live`.
    pub fn new(
        module: &'a mut Module<'g>,
        code: &'a mut Bytecode,
        mode: Mode,
        span: Span,
        live: Registers,
    ) -> Self {
        let (rules, first) = (&module.game.rules, (code.instructions.len(), code.switch_tables.len()));
        let flags = live.flags().map(|flag| Instruction::SetFlag(flag, false));
        let flagged = rules.position_flags.ids().filter(|&flag| live.meets(Registers::position_flag(flag)));
        let numbers = rules.variables.ids().filter(|&variable| live.meets(Registers::number(variable)));
        let zeroes = numbers.map(|variable| Instruction::Load { slot: variable.index() as Slot, value: 0 });
        code.instructions.extend(flags.chain(flagged.map(Instruction::ClearFlagged)).chain(zeroes));
        let numbers = rules.variables.len() as Slot;
        code.number_slots = code.number_slots.max(numbers.into());
        Assembler {
            module,
            code,
            mode,
            addresses: vec![0],
            first,
            stop: Label(0),
            span,
            numbers,
            sets: 0,
            depth: 0,
        }
    }

    pub fn address(&self) -> u32 {
        self.code.instructions.len() as u32
    }

    /// Returns the address at which it begins. Code that stops returns false.
    pub(super) fn finish(mut self) -> u32 {
        self.emit(Instruction::Return(true));
        self.place(Label(0));
        self.emit(Instruction::Return(false));
        let Assembler { code, addresses, first, .. } = self;
        let targets = code.instructions[first.0..].iter_mut().filter_map(Instruction::target_mut);
        targets.chain(&mut code.switch_tables[first.1..]).for_each(|to| *to = addresses[*to as usize]);
        // Only a loop jumps backwards, so these are threaded in one pass.
        for index in (first.0..code.instructions.len()).rev() {
            let mut instruction = code.instructions[index];
            if let Some(to) = instruction.target_mut().filter(|to| **to as usize > index)
                && let Instruction::Jump { to: further } = code.instructions[*to as usize]
            {
                *to = further;
            }
            if let Instruction::Jump { to } = instruction
                && let end @ Instruction::Return(_) = code.instructions[to as usize]
            {
                instruction = end;
            }
            code.instructions[index] = instruction;
        }
        first.0 as u32
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    pub(super) fn label(&mut self) -> Label {
        self.addresses.push(0);
        Label(self.addresses.len() as u32 - 1)
    }

    pub(super) fn place(&mut self, label: Label) {
        self.addresses[label.0 as usize] = self.address();
    }

    pub(super) fn jump(&mut self, to: Label) {
        self.emit(Instruction::Jump { to: to.0 });
    }

    /// Emits a loop's last instruction, or a call.
    pub(super) fn repeat(&mut self, instruction: Instruction) {
        self.code.repeats.push(Repeat { address: self.address(), span: self.span, depth: self.depth });
        self.emit(instruction);
    }

    pub(super) fn number_slot(&mut self) -> Slot {
        self.numbers += 1;
        self.code.number_slots = self.code.number_slots.max(self.numbers.into());
        self.numbers - 1
    }

    /// The first of so many in a row.
    pub(super) fn set_slots(&mut self, count: Slot) -> Slot {
        self.sets += count;
        self.code.set_slots = self.code.set_slots.max(self.sets.into());
        self.sets - count
    }

    /// Frees the slots that some code takes.
    pub(super) fn with_slots<T>(&mut self, assemble: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.numbers, self.sets);
        let result = assemble(self);
        (self.numbers, self.sets) = outer;
        result
    }

    /// Saves some registers, and returns the instructions that put them back.
    pub(super) fn save(&mut self, registers: Registers) -> Vec<Instruction> {
        let mut restoring = Vec::new();
        for (wanted, register) in [(Registers::HERE, HERE), (Registers::MARK, MARK)] {
            if registers.meets(wanted) {
                let slot = self.number_slot();
                self.emit(Instruction::Save { register, slot });
                restoring.push(Instruction::Restore { register, slot });
            }
        }
        if registers.meets(Registers::SIDE) {
            let slot = self.number_slot();
            self.emit(Instruction::SaveSide(slot));
            restoring.push(Instruction::RestoreSide(slot));
        }
        if registers.meets(Registers::DRAFT) {
            self.emit(Instruction::SaveDraft);
            restoring.push(Instruction::RestoreDraft);
        }
        restoring
    }

    /// Assembles code that succeeds by reaching its end or fails by stopping, and then `closing` in both cases. It
    /// jumps to `target` if its success is `when`, and otherwise falls through.
    pub(super) fn attempt(
        &mut self,
        closing: &[Instruction],
        when: bool,
        target: Label,
        body: impl FnOnce(&mut Self),
    ) {
        let (failed, end) = (self.label(), self.label());
        let is_direct = closing.is_empty() && !when;
        let outer = std::mem::replace(&mut self.stop, if is_direct { target } else { failed });
        body(self);
        self.stop = outer;
        if is_direct {
            return;
        }
        self.code.instructions.extend(closing);
        self.jump(if when { target } else { end });
        self.place(failed);
        self.code.instructions.extend(closing);
        if !when {
            self.jump(target);
        }
        self.place(end);
    }

    pub(super) fn locate(&mut self, place: Place) -> Location {
        let point = |position: usize| Instruction::Point { register: SPARE, position: position as u16 };
        let finding = match place {
            Place::Here => return Location { row: 0, register: HERE },
            Place::Mark => return Location { row: 0, register: MARK },
            Place::Step(_) | Place::StepBack(_) => {
                return Location { row: 1 + self.code.steps.insert_full(place).0 as u16, register: HERE };
            }
            Place::At(pos) => point(pos.index()),
            Place::OffBoard => point(self.module.game.rules.board.positions.len()),
            Place::From => Instruction::LocateFrom,
            Place::To => Instruction::LocateTo,
        };
        self.emit(finding);
        Location { row: 0, register: SPARE }
    }

    /// Where the classes that a set of cells admits stand, by the code of a type, if there is room for them.
    pub(super) fn class_table(&mut self, cells: SetId) -> Option<u32> {
        let (filter, tables) = (self.module.sets.filter(cells)?, &mut self.code.class_tables);
        if !self.code.class_table_of.contains_key(&cells) && tables.len() < TABLE_ROOM {
            self.code.class_table_of.insert(cells, tables.len() as u32);
            tables.push(filter.empty.into());
            let classes = |piece| {
                2 * u8::from(filter.friends.contains(piece)) + 4 * u8::from(filter.enemies.contains(piece))
            };
            tables.extend(self.module.game.rules.piece_types.ids().map(classes));
        }
        self.code.class_table_of.get(&cells).copied()
    }
}
