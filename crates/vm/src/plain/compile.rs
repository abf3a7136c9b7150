//! Move code to bytecode.

use zrf_rules::Rules;
use zrf_rules::code::{self, Condition, Effect, Instruction, Place, Statement};
use zrf_syntax::Span;

use super::bytecode::Add;
use super::{Block, BlockList, Bytecode, Op, Source, flags};
use crate::moves::Kind;

impl Bytecode {
    pub fn compile(rules: &Rules) -> Bytecode {
        let mut code = Bytecode { promotions: vec![Box::new([None])], ..Bytecode::default() };
        for piece in rules.piece_types.ids().map(|piece| rules.piece(piece)) {
            let lists = [&piece.moves, &piece.drops].map(|blocks| BlockList {
                blocks: blocks.iter().map(|block| Assembler::block(&mut code, block)).collect(),
                carries_flags: false,
            });
            code.lists.push(lists);
        }
        if !rules.flags.is_empty() {
            code.live_flags = flags::liveness(&code.ops);
            for lists in &mut code.lists {
                for (list, source) in lists.iter_mut().zip([Source::Moves, Source::Drops]) {
                    list.carries_flags =
                        flags::are_carried(&code.ops, &code.live_flags, &list.blocks, source);
                }
            }
        }
        code
    }
}

#[derive(Clone, Copy)]
struct Label(u32);

/// Compiles one block. Jumps hold labels until the block is finished.
struct Assembler<'a> {
    code: &'a mut Bytecode,
    addresses: Vec<u32>,
    span: Span,
}

/// Every block has this label on its final `Stop`.
const STOP: Label = Label(0);

impl Assembler<'_> {
    fn block(code: &mut Bytecode, block: &code::Block) -> Block {
        let first = code.ops.len();
        let mut assembler = Assembler { code, addresses: vec![0], span: block.span };
        assembler.statements(&block.body);
        assembler.place(STOP);
        assembler.emit(Op::Stop);
        let addresses = assembler.addresses;
        for op in &mut code.ops[first..] {
            if let Op::Jump(to) | Op::Loop(to) | Op::Branch { to, .. } | Op::BranchFlag { to, .. } = op {
                *to = addresses[*to as usize];
            }
        }
        Block {
            ops: first..code.ops.len(),
            kind: Kind::of(block.move_type),
            starts: block.starts,
            span: block.span,
        }
    }

    fn label(&mut self) -> Label {
        self.addresses.push(0);
        Label(self.addresses.len() as u32 - 1)
    }

    fn place(&mut self, label: Label) {
        self.addresses[label.0 as usize] = self.code.ops.len() as u32;
    }

    fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
        self.code.spans.push(self.span);
    }

    fn statements(&mut self, statements: &[Statement]) {
        let outer = self.span;
        for statement in statements {
            self.span = statement.span;
            self.instruction(&statement.instruction);
        }
        self.span = outer;
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Go(place) => self.emit(Op::Go(place)),
            Instruction::GoLast(end) => self.emit(Op::GoLast(end)),
            Instruction::Mark(place) => self.emit(Op::Mark(place)),
            Instruction::From => self.emit(Op::From),
            Instruction::To => self.emit(Op::To),
            Instruction::Cascade => self.emit(Op::Cascade),
            Instruction::Queue(effect, place) => self.emit(Op::Queue(effect, place)),
            Instruction::Verify(ref condition) => self.branch(condition, false, STOP),
            Instruction::If { ref condition, ref then, ref otherwise } => {
                self.choose(
                    condition,
                    |code| code.statements(then),
                    (!otherwise.is_empty()).then_some(|code: &mut Self| code.statements(otherwise)),
                );
            }
            Instruction::While { ref condition, ref body } => {
                let (top, end) = (self.label(), self.label());
                self.place(top);
                self.branch(condition, false, end);
                self.statements(body);
                self.emit(Op::Loop(top.0));
                self.place(end);
            }
            Instruction::SetAttribute(attribute, ref condition) => {
                self.store(condition, |value| Op::Queue(Effect::SetAttribute(attribute, value), Place::Here));
            }
            Instruction::SetFlag(flag, ref condition) => {
                self.store(condition, |value| Op::SetFlag(flag, value))
            }
            Instruction::SetPositionFlag(flag, ref condition, place) => {
                self.store(condition, |value| Op::SetPositionFlag(flag, value, place));
            }
            Instruction::Add { ref promotions, copy, then } => {
                let mut index = 0;
                if !promotions.is_empty() {
                    index = self.code.promotions.len() as u32;
                    self.code.promotions.push(promotions.iter().copied().map(Some).collect());
                }
                self.emit(Op::Add(Add { promotions: index, copy, then }));
            }
        }
    }

    fn choose(
        &mut self,
        condition: &Condition,
        then: impl FnOnce(&mut Self),
        otherwise: Option<impl FnOnce(&mut Self)>,
    ) {
        let mut end = self.label();
        self.branch(condition, false, end);
        then(self);
        if let Some(otherwise) = otherwise {
            let second = std::mem::replace(&mut end, self.label());
            self.emit(Op::Jump(end.0));
            self.place(second);
            otherwise(self);
        }
        self.place(end);
    }

    fn store(&mut self, condition: &Condition, op: impl Fn(bool) -> Op) {
        match *condition {
            Condition::Constant(value) => self.emit(op(value)),
            _ => self.choose(
                condition,
                |code| code.emit(op(true)),
                Some(|code: &mut Self| code.emit(op(false))),
            ),
        }
    }

    /// Jumps to `target` if the condition gives `when`, and otherwise falls through.
    fn branch(&mut self, condition: &Condition, when: bool, target: Label) {
        match *condition {
            Condition::Constant(value) if value == when => self.emit(Op::Jump(target.0)),
            Condition::Constant(_) => {}
            Condition::Not(ref inner) => self.branch(inner, !when, target),
            Condition::Flag(flag) => self.emit(Op::BranchFlag { flag, when, to: target.0 }),
            Condition::Test(test, at) => self.emit(Op::Branch { test, at, when, to: target.0 }),
            Condition::All(ref parts) => self.short_circuit(parts, false, when, target),
            Condition::Any(ref parts) => self.short_circuit(parts, true, when, target),
        }
    }

    /// `and` or `or`: the first part that gives `decisive` settles it.
    fn short_circuit(&mut self, parts: &[Condition], decisive: bool, when: bool, target: Label) {
        let Some((last, earlier)) = parts.split_last() else {
            return self.branch(&Condition::Constant(!decisive), when, target);
        };
        let end = self.label();
        for part in earlier {
            self.branch(part, decisive, if decisive == when { target } else { end });
        }
        self.branch(last, when, target);
        self.place(end);
    }
}
