//! From the rules as they were read to the IR. Small named conditions are written out where they are used.

use zrf_rules::code::Tally;
use zrf_rules::code::{self, Effect, FormulaBody, Instruction, Place, Query, Test};
use zrf_rules::{CounterId, FormulaId, Holder, Id, PieceType, Pos, Rules};
use zrf_syntax::Span;

use super::code::{Block, Body, Condition, Domain, Number, Op, Routine, Selection, Statement};
use super::registers::Registers;
use super::sets::{Set, SetId, Sets};
use super::walk::Node;
use crate::moves::{BlockType, Source};

/// The most nodes that are written out for one use of a named condition, and for all uses in a game.
const INLINED: (usize, usize) = (600, 2_000_000);
/// Named conditions within one another that are written out.
const INLINED_DEPTH: usize = 8;

#[derive(Clone)]
enum Named {
    Unseen,
    Called,
    Inlined(Condition, usize),
}

pub(crate) struct Lowering<'r> {
    rules: &'r Rules,
    named: Vec<Named>,
    depth: usize,
    inlined: usize,
}

impl<'r> Lowering<'r> {
    pub fn new(rules: &'r Rules) -> Lowering<'r> {
        Lowering { rules, named: vec![Named::Unseen; rules.formulas.len()], depth: 0, inlined: 0 }
    }

    pub fn block(&mut self, sets: &mut Sets, block: &code::Block, piece: PieceType, source: Source) -> Block {
        Block {
            body: self.body(sets, &block.body),
            span: block.span,
            piece,
            source,
            block_type: BlockType::of(block.move_type),
            starts: block.starts,
            shared_flags: Registers::NONE,
            all_starts: None,
        }
    }

    pub fn formula(&mut self, sets: &mut Sets, formula: &code::Formula) -> Routine {
        match &formula.body {
            FormulaBody::Condition(condition) => {
                Routine::Condition(self.condition(sets, condition, formula.span))
            }
            FormulaBody::Number(number) => Routine::Number(self.number(sets, number, formula.span)),
        }
    }

    fn body(&mut self, sets: &mut Sets, body: &[code::Statement]) -> Body {
        body.iter().map(|it| Statement::new(self.op(sets, &it.instruction, it.span), it.span)).collect()
    }

    fn op(&mut self, sets: &mut Sets, instruction: &Instruction, span: Span) -> Op {
        match *instruction {
            Instruction::Go(place) => Op::Go { place, may_fail: true },
            Instruction::GoLast(end) => Op::GoLast(end),
            Instruction::Mark(place) => Op::Mark(place),
            Instruction::From => Op::From,
            Instruction::To => Op::To,
            Instruction::Cascade => Op::Cascade,
            Instruction::Queue(effect, place) => Op::Queue(effect, place),
            Instruction::Verify(ref condition) => Op::Verify(self.condition(sets, condition, span)),
            Instruction::If { ref condition, ref then, ref otherwise } => {
                let arm = (self.condition(sets, condition, span), self.body(sets, then));
                Op::If(vec![arm], self.body(sets, otherwise))
            }
            Instruction::While { ref condition, ref body } => Op::While {
                condition: self.condition(sets, condition, span),
                body: self.body(sets, body),
                scan: None,
            },
            Instruction::SetAttribute(attribute, ref condition) => {
                self.store(sets, condition, span, |value| {
                    Op::Queue(Effect::SetAttribute(attribute, value), Place::Here)
                })
            }
            Instruction::SetFlag(flag, ref condition) => {
                self.store(sets, condition, span, |value| Op::SetFlag(flag, value))
            }
            Instruction::SetPositionFlag(flag, ref condition, place) => {
                self.store(sets, condition, span, |value| Op::SetPositionFlag(flag, value, place))
            }
            Instruction::Add { ref promotions, copy, then } => {
                Op::Add { promotions: promotions.clone(), copy, then }
            }
            Instruction::After(ref body) => Op::After(self.body(sets, body)),
            Instruction::ForEach(set, ref body) => Op::ForEach {
                selection: self.selection(sets, set, span),
                body: self.body(sets, body),
                is_aimed: false,
            },
            Instruction::As(who, ref body) => Op::As(who, self.body(sets, body)),
            Instruction::SetNumber(variable, ref value) => {
                Op::SetNumber(variable, self.number(sets, value, span))
            }
            Instruction::Tally(tally, ref value, at) => {
                let at = match tally {
                    Tally::SetCounter(counter) | Tally::AddToCounter(counter) => self.holder(counter, at),
                    Tally::AddToReserve(_) | Tally::Name => Place::At(Pos::default()),
                    Tally::Lift | Tally::Put => at,
                };
                Op::Tally(tally, self.number(sets, value, span), at)
            }
        }
    }

    /// Only constants are stored, so that all branching is on conditions.
    fn store(
        &mut self,
        sets: &mut Sets,
        condition: &code::Condition,
        span: Span,
        op: impl Fn(bool) -> Op,
    ) -> Op {
        let only = |value| vec![Statement::new(op(value), span)];
        match *condition {
            code::Condition::Constant(value) => op(value),
            _ => Op::If(vec![(self.condition(sets, condition, span), only(true))], only(false)),
        }
    }

    /// A counter that is not per position is the same anywhere on the board, and so does not read the current position.
    fn holder(&self, counter: CounterId, place: Place) -> Place {
        let is_anywhere = self.rules.counters[counter.index()].holder != Holder::Position;
        if is_anywhere && place == Place::Here { Place::At(Pos::default()) } else { place }
    }

    fn selection(&mut self, sets: &mut Sets, set: code::Set, span: Span) -> Selection {
        let (domain, filter) = match set {
            code::Set::Board => (Domain::Board, SetId::ALL),
            code::Set::Zone(zone) => (Domain::Board, sets.add(Set::Zone(zone))),
            code::Set::Pieces(piece) => (Domain::Board, sets.pieces(piece)),
            code::Set::Neighbours => (Domain::Neighbours, SetId::ALL),
            code::Set::Chain(shared) => {
                (Domain::ChainBy(self.call(sets, shared, Place::Here, span).into()), SetId::ALL)
            }
        };
        Selection { domain, filter }
    }

    fn condition(&mut self, sets: &mut Sets, condition: &code::Condition, span: Span) -> Condition {
        let mut each =
            |parts: &[code::Condition]| parts.iter().map(|part| self.condition(sets, part, span)).collect();
        match *condition {
            code::Condition::All(ref parts) => Condition::All(each(parts)),
            code::Condition::Any(ref parts) => Condition::Any(each(parts)),
            code::Condition::Constant(value) => Condition::Constant(value),
            code::Condition::Not(ref inner) => Condition::Not(self.condition(sets, inner, span).into()),
            code::Condition::Flag(flag) => Condition::Flag(flag),
            code::Condition::Test(test, place) => lower_test(sets, test, place),
            code::Condition::Can(ref body) => Condition::Can(self.body(sets, body)),
            code::Condition::Named(named, place) => self.call(sets, named, place, span),
            code::Condition::Exists(set, ref inner) => {
                Condition::Exists(self.selection(sets, set, span), self.condition(sets, inner, span).into())
            }
            code::Condition::As(who, ref inner) => {
                Condition::As(who, self.condition(sets, inner, span).into())
            }
            code::Condition::Compare(comparison, ref numbers) => Condition::Compare(
                comparison,
                numbers.each_ref().map(|it| self.number(sets, it, span)).into(),
            ),
        }
    }

    fn call(&mut self, sets: &mut Sets, named: FormulaId, place: Place, span: Span) -> Condition {
        if matches!(self.named[named.index()], Named::Unseen) && self.depth < INLINED_DEPTH {
            // If it comes back to itself, that use is a call.
            self.named[named.index()] = Named::Called;
            self.depth += 1;
            if let Routine::Condition(condition) = self.formula(sets, &self.rules.formulas[named.index()]) {
                let node = Node::Condition(&condition);
                let size = node.size();
                if size <= INLINED.0 && !node.any(|it| matches!(it, Node::Condition(Condition::Call(..)))) {
                    self.named[named.index()] = Named::Inlined(condition, size);
                }
            }
            self.depth -= 1;
        }
        match &self.named[named.index()] {
            Named::Inlined(condition, size) if self.inlined < INLINED.1 => {
                self.inlined += size;
                if place == Place::Here {
                    return condition.clone();
                }
                let ops = [Op::Go { place, may_fail: true }, Op::Verify(condition.clone())];
                Condition::Can(ops.map(|op| Statement::new(op, span)).into())
            }
            _ => Condition::Call(named, place),
        }
    }

    fn number(&mut self, sets: &mut Sets, number: &code::Number, span: Span) -> Number {
        match *number {
            code::Number::Constant(value) => Number::Constant(value),
            code::Number::Arithmetic(operator, ref operands) => {
                Number::Arithmetic(operator, operands.iter().map(|it| self.number(sets, it, span)).collect())
            }
            code::Number::Count(set, ref condition) => {
                Number::Count(self.selection(sets, set, span), self.condition(sets, condition, span).into())
            }
            code::Number::Sum(set, ref term) => {
                Number::Sum(self.selection(sets, set, span), self.number(sets, term, span).into())
            }
            code::Number::Table(table, place) => Number::Table(table, place),
            code::Number::Counter(counter, place) => Number::Counter(counter, self.holder(counter, place)),
            code::Number::Variable(variable) => Number::Variable(variable),
            code::Number::Reserve(piece) => Number::Reserve(piece),
            code::Number::Layers(layer, top, place) => Number::Layers(layer, top, place),
            code::Number::Passes => Number::Passes,
            code::Number::Clock => Number::Clock,
            code::Number::As(who, ref inner) => Number::As(who, self.number(sets, inner, span).into()),
        }
    }
}

fn lower_test(sets: &mut Sets, test: Test, place: Place) -> Condition {
    let set = match test {
        Test::OnBoard => SetId::ALL,
        Test::Position(pos) => sets.add(Set::Position(pos)),
        Test::InZone(zone) => sets.add(Set::Zone(zone)),
        Test::Marked => sets.add(Set::Marked),
        Test::PositionFlag(flag) => sets.add(Set::Flagged(flag)),
        Test::GoalPosition => sets.add(Set::Goals),
        Test::State(Query::Empty) => SetId::EMPTY,
        Test::State(Query::Friend) => SetId::FRIEND,
        Test::State(Query::Enemy) => SetId::ENEMY,
        Test::State(Query::Neutral) => sets.add(Set::Neutral),
        Test::State(Query::Piece(piece)) => sets.pieces(piece),
        Test::State(Query::Attribute(attribute)) => sets.add(Set::Attribute(attribute)),
        Test::State(Query::Last(end)) => sets.add(Set::Last(end)),
        Test::State(Query::AdjacentToEnemy) => sets.add(Set::Via(Sets::LINKS, SetId::ENEMY)),
        // These are about the side, wherever it asks them.
        Test::State(query @ (Query::InCheck | Query::CanMove)) => {
            return Condition::Ask(query, Place::At(Pos::default()));
        }
        Test::State(query) => return Condition::Ask(query, place),
    };
    Condition::In(set, place)
}
