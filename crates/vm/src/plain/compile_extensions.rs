//! The language's extensions to bytecode. Each one that saves the registers gives the code inside it
//! a stop label of its own, so nothing ever has to be unwound at run time.

use zrf_rules::code::{Condition, Number, Operator, Place, Query, Set, Statement, Test, Who};
use zrf_rules::{FormulaId, Id};

use super::Op;
use super::bytecode::{Extension, Quantity};
use super::compile::{Assembler, Label};

/// How far after its `Save` the call of a named condition goes on, with the registers restored: if the answer is no, and if it is yes.
pub(crate) const AFTER_CALL: [usize; 2] = [8, 6];

const RESTORE_ALL: Extension = Extension::Restore { with_draft: true };
const RESTORE_PLACE: Extension = Extension::Restore { with_draft: false };

impl Assembler<'_> {
    pub fn extension(&mut self, extension: Extension) {
        self.emit(Op::Extension(extension));
    }

    fn jump(&mut self, to: Label) {
        self.emit(Op::Jump(to.0));
    }

    /// Compiles code that succeeds by reaching its end or fails by stopping, and does `close` in both
    /// cases. It then jumps to `target` if its success is `when`, and otherwise falls through.
    fn attempt(&mut self, close: Extension, when: bool, target: Label, body: impl FnOnce(&mut Self)) {
        let (failed, end) = (self.label(), self.label());
        let outer = std::mem::replace(&mut self.stop, failed);
        body(self);
        self.stop = outer;
        self.extension(close);
        self.jump(if when { target } else { end });
        self.place(failed);
        self.extension(close);
        if !when {
            self.jump(target);
        }
        self.place(end);
    }

    pub fn after(&mut self, body: &[Statement]) {
        let (empty, entered) = (self.label(), self.label());
        self.branch(&Condition::Test(Test::State(Query::Empty), Place::To), true, empty);
        self.extension(Extension::Enter { took: true });
        self.jump(entered);
        self.place(empty);
        self.extension(Extension::Enter { took: false });
        self.place(entered);
        self.attempt(Extension::Leave, false, self.stop, |code| code.statements(body));
    }

    pub fn run_as(&mut self, who: Who, body: &[Statement]) {
        self.extension(Extension::Save);
        self.attempt(RESTORE_PLACE, false, self.stop, |code| {
            code.extension(Extension::Become { who, or: code.stop.0 });
            code.statements(body);
        });
    }

    /// A question that leaves every register but the flags and numbers as it was.
    fn question(&mut self, when: bool, target: Label, body: impl FnOnce(&mut Self)) {
        self.extension(Extension::Save);
        self.attempt(RESTORE_ALL, when, target, body);
    }

    pub fn can(&mut self, body: &[Statement], when: bool, target: Label) {
        self.question(when, target, |code| code.statements(body));
    }

    pub fn ask_as(&mut self, who: Who, condition: &Condition, when: bool, target: Label) {
        self.question(when, target, |code| {
            code.extension(Extension::Become { who, or: code.stop.0 });
            code.branch(condition, false, code.stop);
        });
    }

    /// The call holds the formula's index until all addresses are known.
    pub fn call(&mut self, named: FormulaId, at: Place, when: bool, target: Label) {
        self.question(when, target, |code| {
            let holds = code.label();
            code.emit(Op::Go { place: at, or: code.stop.0 });
            code.extension(Extension::Call(named.index() as u32));
            code.jump(holds);
            code.jump(code.stop);
            code.place(holds);
        });
    }

    /// Runs `body` at each position of a set, then goes to `end`. Stopping ends only that position's turn.
    fn visit(&mut self, set: Set, end: Label, body: impl FnOnce(&mut Self)) {
        let (top, next) = (self.label(), self.label());
        self.begin(set);
        self.place(top);
        self.extension(Extension::Next { end: end.0 });
        let outer = std::mem::replace(&mut self.stop, next);
        body(self);
        self.stop = outer;
        self.place(next);
        self.emit(Op::Loop(top.0));
    }

    fn begin(&mut self, set: Set) {
        if let Set::Chain(condition) = set {
            if let Some(survey) = self.code.surveys.set(self.rules, set, &Condition::Constant(true)) {
                return self.extension(Extension::BeginSurvey(survey));
            }
            let (top, next, end) = (self.label(), self.label(), self.label());
            self.extension(Extension::BeginFlood);
            self.place(top);
            self.extension(Extension::Next { end: end.0 });
            self.call(condition, Place::Here, false, next);
            self.extension(Extension::Join);
            self.place(next);
            self.emit(Op::Loop(top.0));
            self.place(end);
        }
        self.extension(Extension::Begin(set));
    }

    fn visit_all(&mut self, set: Set, body: impl FnOnce(&mut Self)) {
        let end = self.label();
        self.extension(Extension::Save);
        self.visit(set, end, body);
        self.place(end);
        self.extension(RESTORE_PLACE);
    }

    pub fn for_each(&mut self, set: Set, body: &[Statement]) {
        self.visit_all(set, |code| code.statements(body));
    }

    pub fn exists(&mut self, set: Set, condition: &Condition, when: bool, target: Label) {
        self.question(when, target, |code| {
            let found = code.label();
            code.visit(set, code.stop, |code| code.branch(condition, true, found));
            code.place(found);
            code.extension(Extension::Abandon);
        });
    }

    /// Leaves the number on the stack.
    pub fn number(&mut self, number: &Number) {
        match *number {
            Number::Constant(constant) => self.extension(Extension::Push(constant)),
            Number::Table(table, place) => self.extension(Extension::Table(table, place)),
            Number::Counter(counter, place) => self.extension(Extension::ReadCounter(counter, place)),
            Number::Variable(variable) => self.extension(Extension::Load(variable)),
            Number::Reserve(piece) => self.extension(Extension::Read(Quantity::Reserve(piece))),
            Number::Passes => self.extension(Extension::Read(Quantity::Passes)),
            Number::Clock => self.extension(Extension::Read(Quantity::Clock)),
            Number::Count(set, ref condition) => self.count(set, condition),
            Number::Sum(set, ref term) => {
                self.extension(Extension::Push(0));
                self.visit_all(set, |code| {
                    code.number(term);
                    code.extension(Extension::Apply(Operator::Add));
                });
            }
            Number::Arithmetic(operator, ref operands) => {
                self.number(&operands[0]);
                for operand in &operands[1..] {
                    self.number(operand);
                    self.extension(Extension::Apply(operator));
                }
            }
            Number::As(who, ref number) => {
                let known = self.label();
                self.question(true, known, |code| {
                    code.extension(Extension::Become { who, or: code.stop.0 });
                    code.number(number);
                });
                self.extension(Extension::Push(0));
                self.place(known);
            }
        }
    }

    fn count(&mut self, set: Set, condition: &Condition) {
        let is_friend = condition.is_friend_here();
        // The position keeps count of its pieces.
        let kept = match (set, condition) {
            (Set::Pieces(piece), Condition::Constant(true)) => {
                Some(Quantity::Pieces { piece: Some(piece), are_own: false })
            }
            (Set::Pieces(piece), _) if is_friend => {
                Some(Quantity::Pieces { piece: Some(piece), are_own: true })
            }
            (Set::Board, _) if is_friend => Some(Quantity::Pieces { piece: None, are_own: true }),
            _ => None,
        };
        if let Some(quantity) = kept {
            return self.extension(Extension::Read(quantity));
        }
        if let Some(survey) = self.code.surveys.set(self.rules, set, condition) {
            return self.extension(Extension::CountSurvey(survey));
        }
        self.extension(Extension::Push(0));
        self.visit_all(set, |code| {
            code.branch(condition, false, code.stop);
            code.extension(Extension::Push(1));
            code.extension(Extension::Apply(Operator::Add));
        });
    }
}
