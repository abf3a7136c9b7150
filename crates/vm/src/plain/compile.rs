//! Move code to bytecode.

use std::ops::Range;

use zrf_rules::Rules;
use zrf_rules::code::{self, Condition, Effect, Formula, FormulaBody, Instruction, Place, Statement};
use zrf_syntax::Span;

use super::bytecode::{Add, Extension, Fork};
use super::outline::Rays;
use super::{Block, BlockList, Bytecode, Op, Outline, Source, flags};
use crate::inspect::Asker;
use crate::moves::Kind;
use crate::survey::Surveys;

impl Bytecode {
    pub fn compile(rules: &Rules) -> Bytecode {
        let mut code = Bytecode {
            promotions: vec![Box::new([None])],
            surveys: Surveys::new(rules),
            ..Bytecode::default()
        };
        code.formulas =
            rules.formulas.iter().map(|formula| Assembler::formula(rules, &mut code, formula)).collect();
        let rays = Rays::new(rules);
        for piece in rules.piece_types.ids().map(|piece| rules.piece(piece)) {
            let lists =
                [(&piece.moves, Source::Moves), (&piece.drops, Source::Drops)].map(|(blocks, source)| {
                    BlockList {
                        blocks: blocks
                            .iter()
                            .map(|block| Assembler::block(rules, &mut code, block, source, &rays))
                            .collect(),
                        carries_flags: false,
                    }
                });
            code.lists.push(lists);
        }
        for op in &mut code.ops {
            if let Op::Extension(Extension::Call(to)) = op {
                *to = code.formulas[*to as usize].start as u32;
            }
        }
        if !rules.flags.is_empty() {
            flags::analyse(&mut code);
        }
        code
    }
}

#[derive(Clone, Copy)]
pub(super) struct Label(pub u32);

/// Compiles one block or formula. Jumps hold labels until it is finished.
pub(super) struct Assembler<'a> {
    pub rules: &'a Rules,
    pub code: &'a mut Bytecode,
    addresses: Vec<u32>,
    span: Span,
    /// Where code that stops goes: the end of the block, or of an enclosing extension.
    pub stop: Label,
}

impl Assembler<'_> {
    fn assemble(
        rules: &Rules,
        code: &mut Bytecode,
        span: Span,
        last: Op,
        body: impl FnOnce(&mut Assembler),
    ) -> Range<usize> {
        let (first, first_fork, end) = (code.ops.len(), code.forks.len(), Label(0));
        let mut assembler = Assembler { rules, code, addresses: vec![0], span, stop: end };
        body(&mut assembler);
        assembler.place(end);
        assembler.emit(last);
        let addresses = assembler.addresses;
        for to in code.ops[first..].iter_mut().filter_map(Op::target_mut) {
            *to = addresses[*to as usize];
        }
        for fork in &mut code.forks[first_fork..] {
            fork.otherwise = addresses[fork.otherwise as usize];
        }
        first..code.ops.len()
    }

    fn block(rules: &Rules, code: &mut Bytecode, block: &code::Block, source: Source, rays: &Rays) -> Block {
        let ops = Assembler::assemble(rules, code, block.span, Op::Stop, |code| code.statements(&block.body));
        Block {
            ops,
            kind: Kind::of(block.move_type),
            starts: block.starts,
            span: block.span,
            outline: Outline::of(block, source, rays),
        }
    }

    /// A number is left on the stack.
    fn formula(rules: &Rules, code: &mut Bytecode, formula: &Formula) -> Range<usize> {
        Assembler::assemble(rules, code, formula.span, Op::Extension(Extension::Return(false)), |code| {
            match &formula.body {
                FormulaBody::Condition(condition) => code.fork(Asker::Value, condition, code.stop),
                FormulaBody::Number(number) => code.number(number),
            }
            code.extension(Extension::Return(true));
        })
    }

    pub fn label(&mut self) -> Label {
        self.addresses.push(0);
        Label(self.addresses.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.addresses[label.0 as usize] = self.code.ops.len() as u32;
    }

    pub fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
        self.code.spans.push(self.span);
    }

    pub fn statements(&mut self, statements: &[Statement]) {
        let outer = self.span;
        for statement in statements {
            self.span = statement.span;
            self.instruction(&statement.instruction);
        }
        self.span = outer;
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Go(place) => self.emit(Op::Go { place, or: self.stop.0 }),
            Instruction::GoLast(end) => self.emit(Op::GoLast { end, or: self.stop.0 }),
            Instruction::Mark(place) => self.emit(Op::Mark(place)),
            Instruction::From => self.emit(Op::From),
            Instruction::To => self.emit(Op::To),
            Instruction::Cascade => self.emit(Op::Cascade),
            Instruction::Queue(effect, place) => self.emit(Op::Queue(effect, place)),
            Instruction::Verify(ref condition) => self.fork(Asker::Verify, condition, self.stop),
            Instruction::If { ref condition, ref then, ref otherwise } => {
                self.choose(
                    Asker::If,
                    condition,
                    |code| code.statements(then),
                    (!otherwise.is_empty()).then_some(|code: &mut Self| code.statements(otherwise)),
                );
            }
            Instruction::While { ref condition, ref body } => {
                let (top, end) = (self.label(), self.label());
                self.place(top);
                self.fork(Asker::While, condition, end);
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
            Instruction::After(ref body) => self.after(body),
            Instruction::ForEach(set, ref body) => self.for_each(set, body),
            Instruction::As(who, ref body) => self.run_as(who, body),
            Instruction::SetNumber(variable, ref value) => {
                self.number(value);
                self.extension(Extension::Store(variable));
            }
            Instruction::ChangeCounter { counter, adds, ref value, at } => {
                self.number(value);
                self.extension(Extension::ChangeCounter { counter, adds, at });
            }
            Instruction::AddToReserve(piece, ref count) => {
                self.number(count);
                self.extension(Extension::AddToReserve(piece));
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

    /// A statement's whole condition, which falls through if it holds.
    fn fork(&mut self, asker: Asker, condition: &Condition, otherwise: Label) {
        let (first, index) = (self.code.ops.len(), self.code.forks.len());
        self.branch(condition, false, otherwise);
        let ops = first..self.code.ops.len();
        if !ops.is_empty() {
            self.code.forks.insert(index, Fork { asker, ops, otherwise: otherwise.0 });
        }
    }

    fn choose(
        &mut self,
        asker: Asker,
        condition: &Condition,
        then: impl FnOnce(&mut Self),
        otherwise: Option<impl FnOnce(&mut Self)>,
    ) {
        let mut end = self.label();
        self.fork(asker, condition, end);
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
                Asker::Value,
                condition,
                |code| code.emit(op(true)),
                Some(|code: &mut Self| code.emit(op(false))),
            ),
        }
    }

    /// Jumps to `target` if the condition gives `when`, and otherwise falls through.
    pub fn branch(&mut self, condition: &Condition, when: bool, target: Label) {
        if matches!(condition, Condition::Exists(..) | Condition::Named(..))
            && let Some(survey) = self.code.surveys.condition(self.rules, condition)
        {
            return self.extension(Extension::BranchSurvey { survey, when, to: target.0 });
        }
        match *condition {
            Condition::Constant(value) if value == when => self.emit(Op::Jump(target.0)),
            Condition::Constant(_) => {}
            Condition::Not(ref inner) => self.branch(inner, !when, target),
            Condition::Flag(flag) => self.emit(Op::BranchFlag { flag, when, to: target.0 }),
            Condition::Test(test, at) => self.emit(Op::Branch { test, at, when, to: target.0 }),
            Condition::Can(ref body) => self.can(body, when, target),
            Condition::Named(named, at) => self.call(named, at, when, target),
            Condition::Exists(set, ref condition) => self.exists(set, condition, when, target),
            Condition::As(who, ref condition) => self.ask_as(who, condition, when, target),
            Condition::Compare(comparison, ref numbers) => {
                numbers.iter().for_each(|number| self.number(number));
                self.extension(Extension::Compare { comparison, when, to: target.0 });
            }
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
