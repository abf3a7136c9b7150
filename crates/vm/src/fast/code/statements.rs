//! From the IR's statements to bytecode.

use zrf_rules::code::{Place, Then};
use zrf_rules::{Id, PieceType};

use super::assemble::{Assembler, Label, Mode, TABLE_ROOM};
use super::instruction::{AddInfo, HERE, Instruction, Location, MARK, SPARE};
use crate::dataflow::Bound;
use crate::fast::sets::Region;
use crate::ir::{
    Body, Condition, Domain, Idle, Node, Op, Registers, Routine, Scan, Selection, SetId, Statement,
};

/// Arms that ask about one piece, from which they become a table.
const SWITCH_ARMS: usize = 3;
const OFF_BOARD: u8 = 8;

impl Assembler<'_, '_> {
    /// Returns the address at which it begins. `dropped` is the type that it drops, if it does.
    pub fn block(mut self, body: &[Statement], dropped: Option<PieceType>) -> u32 {
        match body.split_last() {
            Some((
                Statement { op: Op::ForEach { selection, body: round, is_aimed: true }, span, .. },
                before,
            )) => {
                self.statements(before);
                let bound = if self.code.bounds.len() < u16::MAX.into() {
                    Bound::of(self.module, round, dropped)
                } else {
                    None
                };
                let index = bound.as_ref().map(|_| self.code.bounds.len() as u16);
                self.code.bounds.extend(bound);
                self.span = *span;
                self.for_each(selection, Some(index), Registers::NONE, |this| this.statements(round));
            }
            _ => self.statements(body),
        }
        self.finish()
    }

    pub fn routine(mut self, routine: &Routine) -> u32 {
        match routine {
            Routine::Condition(condition) => self.branch(condition, false, self.stop),
            Routine::Number(number) => {
                let slot = self.number(number);
                self.emit(Instruction::Result(slot));
            }
        }
        self.finish()
    }

    pub(super) fn statements(&mut self, body: &[Statement]) {
        let (outer, mut rest) = (self.span, body);
        while let [statement, later @ ..] = rest {
            (self.span, rest) = (statement.span, later);
            // A step, and a look at where it has led, are one instruction.
            if let (
                &Op::Go { place, .. },
                [Statement { op: Op::Verify(Condition::In(cells, Place::Here)), .. }, after @ ..],
            ) = (&statement.op, later)
                && cells.is_basic()
                && self.mode != Mode::Reading
            {
                let at = self.locate(place);
                self.emit(Instruction::Go { at, classes: !(cells.0 as u8), to: self.stop.0 });
                rest = after;
                continue;
            }
            self.with_slots(|this| this.statement(&statement.op));
        }
        self.span = outer;
    }

    fn statement(&mut self, op: &Op) {
        let instruction = match *op {
            Op::Go { place: Place::At(pos), .. } => {
                Instruction::Point { register: HERE, position: pos.index() as u16 }
            }
            Op::Go { place, may_fail: false } => {
                Instruction::Locate { register: HERE, at: self.locate(place) }
            }
            Op::Go { place, .. } => {
                Instruction::Go { at: self.locate(place), classes: OFF_BOARD, to: self.stop.0 }
            }
            Op::GoLast(end) => {
                self.read_everything();
                self.emit(Instruction::LocateLast(end));
                Instruction::Go {
                    at: Location { row: 0, register: SPARE },
                    classes: OFF_BOARD,
                    to: self.stop.0,
                }
            }
            Op::Mark(place) => Instruction::Locate { register: MARK, at: self.locate(place) },
            Op::From => Instruction::From,
            Op::To => Instruction::To,
            Op::Cascade => Instruction::Cascade,
            Op::Queue(effect, place) => Instruction::Queue { at: self.locate(place), effect },
            Op::Tally(tally, ref value, at) => {
                let value = self.number(value);
                Instruction::Tally { tally, at: self.locate(at), value }
            }
            Op::SetFlag(flag, value) => Instruction::SetFlag(flag, value),
            Op::SetPositionFlag(flag, value, place) => {
                Instruction::SetFlagged { at: self.locate(place), flag, value }
            }
            Op::SetPositionFlags { flag, within, value } => {
                let (slot, page, on) =
                    (self.set_slots(2), self.number_slot(), self.module.sets.and(within, value));
                for (slot, set) in [(slot, within), (slot + 1, on)] {
                    let selection = self.selection(Region::Board, set);
                    self.emit(Instruction::Select { selection, slot, page });
                }
                Instruction::SetAllFlagged { flag, slot }
            }
            Op::SetNumber(variable, ref value) => return self.number_into(value, variable.index() as u16),
            Op::Add { ref promotions, copy, then } => {
                self.code.adds.push(AddInfo { promotions: promotions.clone(), copy, then });
                let is_bare = promotions.is_empty() && !copy && then == Then::EndTurn;
                Instruction::Add { add: self.code.adds.len() as u32 - 1, is_bare }
            }
            Op::Verify(ref condition) => return self.branch(condition, false, self.stop),
            Op::If(ref arms, ref otherwise) => return self.choose(arms, otherwise),
            Op::While { ref condition, ref body, scan } => return self.repeat_while(condition, body, scan),
            Op::ForEach { ref selection, ref body, .. } => {
                let written = self.module.writes(Node::Body(body));
                return self.for_each(selection, None, written, |this| this.statements(body));
            }
            Op::After(ref body) => {
                let mut closing = self.save(self.module.writes(Node::Body(body)) & Registers::CURSOR);
                self.emit(Instruction::EnterAfter);
                closing.push(Instruction::LeaveAfter);
                return self.attempt(&closing, false, self.stop, |this| this.statements(body));
            }
            Op::As(who, ref body) => {
                let closing =
                    self.save(Registers::SIDE | self.module.writes(Node::Body(body)) & Registers::CURSOR);
                return self.attempt(&closing, false, self.stop, |this| {
                    this.take_side(who);
                    this.statements(body);
                });
            }
            Op::Deferred { ref body, .. } if self.mode != Mode::Guard => return self.statements(body),
            Op::Deferred { .. } | Op::Forget(_) => return,
        };
        self.emit(instruction);
    }

    fn choose(&mut self, arms: &[(Condition, Body)], otherwise: &[Statement]) {
        let (end, labels): (_, Vec<_>) = (self.label(), (0..=arms.len()).map(|_| self.label()).collect());
        let switched = self.switch(arms, &labels);
        for (index, (condition, body)) in arms.iter().enumerate() {
            self.place(labels[index]);
            if index >= switched {
                self.branch(condition, false, labels[index + 1]);
            }
            self.statements(body);
            if index + 1 < arms.len() || !otherwise.is_empty() {
                self.jump(end);
            }
        }
        self.place(labels[arms.len()]);
        self.statements(otherwise);
        self.place(end);
    }

    /// Jumps by a table for the first arms, if they ask about one piece, and returns their number.
    fn switch(&mut self, arms: &[(Condition, Body)], labels: &[Label]) -> usize {
        let Some(&(Condition::In(_, place), _)) = arms.first() else { return 0 };
        let filters = arms.iter().map_while(|arm| match arm.0 {
            Condition::In(cells, same) if same == place => self.module.sets.filter(cells),
            _ => None,
        });
        let (filters, table): (Vec<_>, _) = (filters.collect(), self.code.switch_tables.len());
        let (count, types) = (filters.len(), &self.module.game.rules.piece_types);
        if count < SWITCH_ARMS || table > TABLE_ROOM || self.mode == Mode::Reading {
            return 0;
        }
        self.code.switch_tables.resize(table + 4 * (1 + types.len()), labels[count].0);
        let entries = &mut self.code.switch_tables[table..];
        for (filter, label) in filters.iter().zip(labels).rev() {
            entries[0] = if filter.empty { label.0 } else { entries[0] };
            for (class, admitted) in [(1, &filter.friends), (2, &filter.enemies)] {
                let mut set = |piece: PieceType| entries[4 * (1 + piece.index()) + class] = label.0;
                match admitted.is_complement {
                    true => types.ids().filter(|&piece| admitted.contains(piece)).for_each(set),
                    false => admitted.listed.iter().for_each(|&piece| set(piece)),
                }
            }
        }
        let at = self.locate(place);
        self.emit(Instruction::Switch { at, table: table as u32 });
        count
    }

    fn repeat_while(&mut self, condition: &Condition, body: &[Statement], scan: Option<Scan>) {
        let (top, end) = (self.label(), self.label());
        self.place(top);
        if let Some(Scan { step, within, idle, looks_ahead }) = scan
            && self.mode != Mode::Reading
            && let Ok(scan) = self.code.scans.insert_full((step, within)).0.try_into()
        {
            let skip = match idle {
                Idle::Cells(cells) => {
                    self.class_table(cells).map(|table| Instruction::Skip { scan, looks_ahead, table })
                }
                Idle::Unflagged(flag) => Some(Instruction::SkipUnflagged { scan, looks_ahead, flag }),
            };
            self.code.instructions.extend(skip);
        }
        self.depth += 1;
        self.branch(condition, false, end);
        self.statements(body);
        self.depth -= 1;
        self.repeat(Instruction::Loop { to: top.0 });
        self.place(end);
    }

    pub(super) fn selection(&mut self, region: Region, set: SetId) -> u32 {
        self.code.selections.push((region, set));
        self.code.selections.len() as u32 - 1
    }

    /// Runs `round` on each member, and then puts back the cursor. A round that stops goes on to the next.
    fn for_each(
        &mut self,
        selection: &Selection,
        aim: Option<Option<u16>>,
        written: Registers,
        round: impl FnOnce(&mut Self),
    ) {
        let (closing, end) = (self.save(Registers::HERE | written & Registers::MARK), self.label());
        self.visit(selection, aim, end, round);
        self.place(end);
        self.code.instructions.extend(closing);
    }

    /// The same, but it goes to `end`, and leaves the cursor where it is.
    pub(super) fn visit(
        &mut self,
        selection: &Selection,
        aim: Option<Option<u16>>,
        end: Label,
        round: impl FnOnce(&mut Self),
    ) {
        let (page, top, next) = (self.number_slot(), self.label(), self.label());
        let slot = match (&selection.domain, Region::of(&selection.domain)) {
            (Domain::ChainBy(shared), _) => {
                let (slot, top, next, found) = (self.set_slots(3), self.label(), self.label(), self.label());
                self.emit(Instruction::BeginChain { slot, page });
                self.place(top);
                self.emit(Instruction::Next { slot: slot + 2, page, to: found.0 });
                self.branch(shared, false, next);
                self.emit(Instruction::JoinChain { slot, page });
                self.place(next);
                self.repeat(Instruction::Loop { to: top.0 });
                self.place(found);
                self.emit(Instruction::Load { slot: page, value: 0 });
                slot
            }
            (_, region) => {
                let (selection, slot) =
                    (self.selection(region.unwrap_or(Region::Board), selection.filter), self.set_slots(1));
                self.emit(Instruction::Select { selection, slot, page });
                slot
            }
        };
        self.code.instructions.extend(aim.map(|bound| Instruction::Aim { slot, bound }));
        self.place(top);
        self.emit(Instruction::Next { slot, page, to: end.0 });
        let outer = std::mem::replace(&mut self.stop, next);
        self.depth += 1;
        round(self);
        (self.stop, self.depth) = (outer, self.depth - 1);
        self.place(next);
        self.repeat(Instruction::Loop { to: top.0 });
    }

    pub(super) fn sum(&mut self, selection: &Selection, round: impl FnOnce(&mut Self)) {
        self.for_each(selection, None, Registers::NONE, round);
    }
}
