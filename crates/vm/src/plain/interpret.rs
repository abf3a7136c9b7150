//! The meaning of each instruction, condition and number.

use std::collections::BTreeSet;

use zrf_rules::code::{
    Block, Condition, Effect, FormulaBody, Instruction, Number, Place, Query, Set, Statement, Test, Who,
};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos, Rules};
use zrf_syntax::Span;

use super::trace::{Asker, Decision, Event, Fact, Step};
use super::tracer::Tracer;
use crate::board::{General, members};
use crate::execute::{Executor, Limit, Meter, MoveBuilder, Vm, answer};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::moves::{Action, Add, Move, MoveList, Mover, Source};

/// Named conditions may call one another to any depth, so the stack grows when less than the first is left.
const STACK: (usize, usize) = (256 << 10, 4 << 20);

pub(crate) struct Plain;

pub(crate) fn blocks_of(rules: &Rules, mover: Mover) -> &[Block] {
    match mover.source() {
        Source::Moves => &rules.piece(mover.piece).moves,
        Source::Drops => &rules.piece(mover.piece).drops,
    }
}

/// Why code does not go on.
enum Exit {
    /// A `verify` has failed, or a step has left the board.
    Stop,
    /// A trace has grown too long.
    CutShort,
    Limit(Limit),
    Fault(Box<Fault>),
}

type Flow<T = ()> = std::result::Result<T, Exit>;

/// Whether code ran to its end.
fn finishes(flow: Flow) -> Flow<bool> {
    match flow {
        Err(Exit::Stop) => Ok(false),
        flow => flow.map(|()| true),
    }
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    here: Pos,
    /// `None` is off the board.
    mark: Option<Pos>,
    /// Whose point of view the code takes.
    side: Player,
}

pub(crate) struct Interpreter<'r, 'v, 't, E: Executor> {
    vm: &'r mut Vm<'v, E>,
    list: &'r mut MoveList,
    pub tracer: Option<&'r mut Tracer<'t>>,
    /// They pass from each run to the next.
    pub flags: u128,
    /// By position, once any has been set.
    position_flags: Vec<u64>,
    numbers: Vec<i32>,
    cursor: Cursor,
    builder: MoveBuilder,
    meter: Meter,
    span: Option<Span>,
    /// The loops and calls that are under way, and the calls alone.
    depth: usize,
    calls: usize,
}

impl<'r, 'v, E: Executor> Interpreter<'r, 'v, '_, E> {
    pub fn new(vm: &'r mut Vm<'v, E>, list: &'r mut MoveList) -> Self {
        let (position_flags, numbers, cursor, builder, meter) = Default::default();
        let (flags, depth, calls) = (0, 0, 0);
        Interpreter {
            vm,
            list,
            tracer: None,
            flags,
            position_flags,
            numbers,
            cursor,
            builder,
            meter,
            span: None,
            depth,
            calls,
        }
    }

    pub fn list(&mut self) -> &mut MoveList {
        self.list
    }

    pub fn run(&mut self, block: &Block, side: Player, mover: Mover, start: Pos) -> Result<()> {
        self.begin(side, mover, start, block.span);
        let flow = self.body(&block.body);
        self.finish(flow, block.span, Some(mover.piece))
    }

    /// A condition's value is 1 or 0.
    pub fn evaluate(&mut self, formula: FormulaId, side: Player, at: Pos) -> Result<i32> {
        let formula = &self.vm.game.rules.formulas[formula.index()];
        self.begin(side, Mover { piece: PieceType::new(0), at: Some(at) }, at, formula.span);
        let value = match &formula.body {
            FormulaBody::Condition(condition) => self.decide(Asker::Value, condition).map(i32::from),
            FormulaBody::Number(number) => self.value(number),
        };
        self.finish(value, formula.span, None)
    }

    fn begin(&mut self, side: Player, mover: Mover, start: Pos, span: Span) {
        self.cursor = Cursor { here: start, mark: Some(start), side };
        self.builder.begin(side, mover, start);
        self.position_flags.clear();
        self.numbers.clear();
        (self.meter, self.span) = (Meter::default(), Some(span));
    }

    fn finish<T: Default>(&mut self, flow: Flow<T>, span: Span, piece: Option<PieceType>) -> Result<T> {
        self.builder.leave_all(self.vm);
        if let Some(tracer) = &mut self.tracer {
            tracer.trace.work = (limits::FUEL - self.meter.fuel) as usize;
            tracer.trace.is_cut_short = matches!(flow, Err(Exit::CutShort));
        }
        match (flow, self.meter.settle(self.vm.scratch)) {
            (Err(Exit::Fault(fault)), _) => Err(fault),
            (Err(Exit::Limit(limit)), _) | (_, Err(limit)) => {
                self.meter.fault(limit, &self.vm.game.rules, span, piece, self.builder.draft.start)
            }
            (flow, Ok(())) => Ok(flow.unwrap_or_default()),
        }
    }

    fn body(&mut self, body: &[Statement]) -> Flow {
        let outer = self.span;
        let flow = stacker::maybe_grow(STACK.0, STACK.1, || {
            body.iter().try_for_each(|statement| {
                (self.span, self.meter.fuel) = (Some(statement.span), self.meter.fuel - 1);
                self.instruction(&statement.instruction)
            })
        });
        self.span = outer;
        flow
    }

    fn instruction(&mut self, instruction: &Instruction) -> Flow {
        let Cursor { here, side, .. } = self.cursor;
        match *instruction {
            Instruction::Go(place) => self.go(self.locate(place), || Fact::Nowhere(place, here))?,
            Instruction::GoLast(end) => self.go(self.vm.state.header.last(end), || Fact::NoLastMove(end))?,
            Instruction::Mark(place) => self.cursor.mark = self.locate(place),
            Instruction::From => self.builder.draft.take_up(here),
            Instruction::To => self.builder.draft.ends.to = Some(here),
            Instruction::Cascade => {
                let segment = (self.builder.draft.ends.from, self.builder.draft.destination(here));
                self.builder.draft.cascade(here);
                self.step(|| Event::Cascaded(segment.0, segment.1));
            }
            Instruction::Queue(effect, place) => self.queue(effect, place),
            Instruction::Verify(ref condition) if !self.decide(Asker::Verify, condition)? => {
                return Err(Exit::Stop);
            }
            Instruction::Verify(_) => {}
            Instruction::If { ref condition, ref then, ref otherwise } => {
                let holds = self.decide(Asker::If, condition)?;
                self.body(if holds { then } else { otherwise })?;
            }
            Instruction::While { ref condition, ref body } => {
                while self.decide(Asker::While, condition)? {
                    self.round(true, |this| this.body(body))?;
                }
            }
            Instruction::SetAttribute(attribute, ref condition) => {
                let value = self.stored(condition)?;
                self.queue(Effect::SetAttribute(attribute, value), Place::Here);
            }
            Instruction::SetFlag(flag, ref condition) => {
                let value = self.stored(condition)?;
                self.flags = self.flags & !(1 << flag.index()) | u128::from(value) << flag.index();
                self.step(|| Event::SetFlag(flag, value));
            }
            Instruction::SetPositionFlag(flag, ref condition, place) => {
                let (value, at) = (self.stored(condition)?, self.locate(place));
                if let Some(at) = at {
                    self.position_flags.resize(self.position_flags.len().max(at.index() + 1), 0);
                    let flags = &mut self.position_flags[at.index()];
                    *flags = *flags & !(1 << flag.index()) | u64::from(value) << flag.index();
                }
                self.step(|| Event::SetPositionFlag(flag, value, at));
            }
            Instruction::Add { ref promotions, copy, then } => self.add(Add { promotions, copy, then })?,
            Instruction::After(ref body) => self.after(body)?,
            Instruction::ForEach(set, ref body) => {
                self.for_each(set, |this| {
                    this.step(|| Event::Went);
                    finishes(this.body(body)).map(|_| false)
                })?;
            }
            Instruction::As(who, ref body) => {
                let outer = self.cursor;
                let flow = self.take_side(who).and_then(|()| self.body(body));
                self.cursor = outer;
                flow?;
            }
            Instruction::SetNumber(variable, ref number) => {
                let value = self.value(number)?;
                self.numbers.resize(self.numbers.len().max(variable.index() + 1), 0);
                self.numbers[variable.index()] = value;
                self.note(|| Fact::Stored(variable, value));
                self.step(|| Event::SetNumber(variable, value));
            }
            Instruction::Tally(tally, ref value, place) => {
                let (value, at) = (self.value(value)?, self.locate(place));
                self.builder.draft.changes.extend(Action::of_tally(
                    &self.vm.game.rules,
                    tally,
                    value,
                    side,
                    at,
                ));
                self.step(|| Event::Tallied(tally, value, at));
            }
        }
        if let Instruction::Go(_)
        | Instruction::GoLast(_)
        | Instruction::Mark(_)
        | Instruction::From
        | Instruction::To = instruction
        {
            self.step(|| Event::Went);
        }
        Ok(())
    }

    fn go(&mut self, to: Option<Pos>, why_not: impl Fn() -> Fact) -> Flow {
        match to {
            Some(to) => self.cursor.here = to,
            None => return self.stuck(why_not),
        }
        Ok(())
    }

    fn take_side(&mut self, who: Who) -> Flow {
        let Cursor { here, side, .. } = self.cursor;
        let side = match (who, self.vm.state.cell(here).occupant()) {
            (Who::Player(_) | Who::Opponent | Who::Partner, _) => self.vm.game.seen_by(who, side),
            (Who::Owner, Some(occupant)) => occupant.owner,
            (Who::Owner, None) => return self.stuck(|| Fact::NoOwner(here)),
        };
        self.cursor.side = side;
        self.step(|| Event::TookSide(side));
        Ok(())
    }

    fn queue(&mut self, effect: Effect, place: Place) {
        let at = self.locate(place);
        if let Some(at) = at {
            self.builder.draft.queue(effect, at, self.cursor.side);
        }
        self.step(|| Event::Queued(effect, at));
    }

    fn add(&mut self, add: Add) -> Flow {
        let first = self.list.len();
        self.meter.fuel -= self.builder.draft.len() as i64;
        self.builder.add(self.vm, self.cursor.here, add, self.list).map_err(Exit::Limit)?;
        self.builder.draft.clear_queue(self.vm.game.rules.options.discard_cascades);
        if self.tracer.is_some() {
            let made = self.list.handles[first..].iter().map(|&it| Move::new(self.vm.actions(self.list, it)));
            let made = made.collect();
            self.step(|| Event::Added(made));
        }
        Ok(())
    }

    fn after(&mut self, body: &[Statement]) -> Flow {
        let outer = self.cursor;
        self.meter.fuel -= self.builder.draft.len() as i64;
        self.builder.enter_after(self.vm, outer.here);
        self.step(|| Event::EnteredAfter);
        let has_finished = finishes(self.body(body))?;
        self.builder.leave_after(self.vm);
        self.cursor = outer;
        self.step(|| Event::LeftAfter);
        if has_finished { Ok(()) } else { Err(Exit::Stop) }
    }

    /// Runs one round of a loop, or one call.
    fn round<T>(&mut self, is_loop: bool, task: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.meter.fuel -= 1;
        let spent = (limits::FUEL - self.meter.fuel) as usize;
        if self.tracer.as_ref().is_some_and(|tracer| spent > tracer.detour.most_work) {
            return Err(Exit::CutShort);
        }
        if let (true, Some(span)) = (self.meter.is_low(), self.span) {
            self.meter.suspect(span, is_loop, self.depth).map_err(Exit::Limit)?;
        }
        self.depth += 1;
        let flow = task(self);
        self.depth -= 1;
        if let (Err(Exit::Limit(Limit::Moves | Limit::Actions | Limit::CallDepth)), Some(span)) =
            (&flow, self.span)
        {
            self.meter.suspect_once(span, is_loop);
        }
        flow
    }

    /// Goes to each position of a set until `visit` gives true, and returns whether it did.
    fn for_each(&mut self, set: Set, mut visit: impl FnMut(&mut Self) -> Flow<bool>) -> Flow<bool> {
        let (outer, mut is_found) = (self.cursor, false);
        for member in self.members(set)? {
            self.cursor.here = member;
            is_found = self.round(true, &mut visit)?;
            if is_found {
                break;
            }
        }
        self.cursor = outer;
        Ok(is_found)
    }

    /// In order.
    fn members(&mut self, set: Set) -> Flow<Vec<Pos>> {
        let (board, Cursor { here, side, .. }) = (&self.vm.game.rules.board, self.cursor);
        let found: Vec<Pos> = match set {
            Set::Board => board.positions.ids().collect(),
            Set::Zone(zone) => board.zone(zone, side).to_vec(),
            Set::Neighbours => BTreeSet::from_iter(board.neighbours(here)).into_iter().collect(),
            Set::Pieces(piece) => {
                let on_page = |page| members(page, self.vm.state.typed::<General>(piece, page));
                (0..self.vm.game.pages).flat_map(on_page).collect()
            }
            Set::Chain(shared) => {
                let (mut chain, mut seen, mut untried) =
                    (Vec::new(), BTreeSet::from([here]), BTreeSet::from([here]));
                while let Some(next) = untried.pop_first() {
                    if self.untold(|this| this.call(shared, next))? {
                        chain.push(next);
                        untried.extend(board.neighbours(next).filter(|&beside| seen.insert(beside)));
                    }
                }
                chain.sort_unstable();
                chain
            }
        };
        self.meter.fuel -= found.len() as i64;
        Ok(found)
    }

    fn holds(&mut self, condition: &Condition) -> Flow<bool> {
        let here = self.cursor.here;
        Ok(match *condition {
            Condition::Constant(value) => value,
            Condition::Not(ref inner) => !self.holds(inner)?,
            Condition::All(ref parts) | Condition::Any(ref parts) => {
                let decisive = matches!(condition, Condition::Any(_));
                for part in parts {
                    if self.holds(part)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
            Condition::Flag(flag) => {
                let value = self.flags >> flag.index() & 1 != 0;
                self.meter.fuel -= 1;
                self.note(|| Fact::Flag(flag, value));
                value
            }
            Condition::Test(_, place) | Condition::Named(_, place) if self.locate(place).is_none() => {
                self.meter.fuel -= 1;
                self.note(|| Fact::Nowhere(place, here));
                false
            }
            Condition::Test(test, place) => self.test(test, self.locate(place).unwrap_or(here))?,
            Condition::Named(named, place) => self.call(named, self.locate(place).unwrap_or(here))?,
            Condition::Can(ref body) => self.question(|this| this.body(body))?.is_some(),
            Condition::Exists(set @ Set::Chain(_), ref inner) => {
                let holds = self.untold(|this| this.for_each(set, |this| this.holds(inner)))?;
                self.note(|| Fact::Chain { at: here, holds });
                holds
            }
            Condition::Exists(set, ref inner) => self.for_each(set, |this| this.holds(inner))?,
            Condition::As(who, ref inner) => {
                self.question(|this| this.take_side(who).and_then(|()| this.holds(inner)))? == Some(true)
            }
            Condition::Compare(comparison, ref numbers) => {
                let (left, right) = (self.number(&numbers[0])?, self.number(&numbers[1])?);
                self.note(|| Fact::Compared(comparison, left, right));
                comparison.holds(left, right)
            }
        })
    }

    /// Runs code, and undoes all that it did but to flags and numbers. Gives `None` if it stopped.
    fn question<T>(&mut self, task: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let outer = (self.cursor, self.builder.draft.save());
        let flow = task(self);
        self.cursor = outer.0;
        self.builder.draft.restore(outer.1);
        match flow {
            Err(Exit::Stop) => Ok(None),
            flow => flow.map(Some),
        }
    }

    fn call(&mut self, named: FormulaId, at: Pos) -> Flow<bool> {
        let formula = &self.vm.game.rules.formulas[named.index()];
        let FormulaBody::Condition(condition) = &formula.body else { return Ok(true) };
        let earlier = self.tracer.as_mut().filter(|tracer| !tracer.is_in_call).map(|tracer| {
            tracer.is_in_call = true;
            std::mem::take(&mut tracer.facts)
        });
        let holds = self.round(false, |this| {
            if this.calls >= limits::CALL_DEPTH {
                return Err(Exit::Limit(Limit::CallDepth));
            }
            let outer = (this.cursor.here, this.span);
            (this.cursor.here, this.span, this.calls) = (at, Some(formula.span), this.calls + 1);
            let holds = stacker::maybe_grow(STACK.0, STACK.1, || this.holds(condition));
            (this.cursor.here, this.span, this.calls) = (outer.0, outer.1, this.calls - 1);
            holds
        })?;
        if let (Some(tracer), Some(earlier)) = (&mut self.tracer, earlier) {
            let facts = std::mem::replace(&mut tracer.facts, earlier);
            tracer.is_in_call = false;
            tracer.note(Fact::Named { condition: named, at, holds, facts });
        }
        Ok(holds)
    }

    fn test(&mut self, test: Test, at: Pos) -> Flow<bool> {
        let (game, side, state) = (self.vm.game, self.cursor.side, &*self.vm.state);
        let (cell, asker) = (state.cell(at), (side, self.builder.draft.mover.piece));
        let is_enemy = |at: Pos| !state.cell(at).is_empty() && !state.cell(at).belongs_to(side);
        self.meter.fuel -= 1;
        let holds = match test {
            Test::OnBoard => true,
            Test::Position(pos) => at == pos,
            Test::InZone(zone) => game.player(side).zone(zone).contains(at),
            Test::Marked => self.cursor.mark == Some(at),
            Test::PositionFlag(flag) => {
                self.position_flags.get(at.index()).is_some_and(|flags| flags >> flag.index() & 1 != 0)
            }
            Test::GoalPosition => game.goal_positions.contains(at),
            Test::State(Query::Empty) => cell.is_empty(),
            Test::State(Query::Friend) => cell.belongs_to(side),
            Test::State(Query::Enemy) => is_enemy(at),
            Test::State(Query::Neutral) => !cell.is_empty() && game.player(cell.owner()).is_neutral,
            Test::State(Query::Piece(piece)) => cell.is(piece),
            Test::State(Query::Attribute(attribute)) => cell.has(attribute),
            Test::State(Query::Last(end)) => state.header.last(end) == Some(at),
            Test::State(Query::AdjacentToEnemy) => game.rules.board.neighbours(at).any(is_enemy),
            Test::State(query) => {
                self.meter.fuel -= Meter::ATTACK;
                answer(self.vm, query, asker, at).map_err(Exit::Fault)?
            }
        };
        if let Some(tracer) = &mut self.tracer {
            let attacks = match test {
                Test::State(query @ (Query::Attacked(_) | Query::Defended(_) | Query::InCheck))
                    if holds && tracer.detour.names_attackers =>
                {
                    (tracer.attackers)(game, self.vm.state, query, asker, at)
                }
                _ => Vec::new(),
            };
            tracer.note(Fact::Tested { test, at, holds, side, occupant: cell.occupant(), attacks });
        }
        Ok(holds)
    }

    fn number(&mut self, number: &Number) -> Flow<i32> {
        let (rules, state) = (&self.vm.game.rules, &*self.vm.state);
        self.meter.fuel -= 1;
        Ok(match *number {
            Number::Constant(constant) => constant,
            Number::Table(table, place) => {
                self.locate(place).map_or(0, |at| rules.table_values[table.index()][at.index()])
            }
            Number::Counter(counter, place) => {
                let slot = |at| rules.counters[counter.index()].slot(self.cursor.side, at);
                let value = self.locate(place).map_or(0, |at| state.counter(slot(at)));
                self.note(|| Fact::ReadCounter(counter, value));
                value
            }
            Number::Variable(variable) => {
                let value = self.numbers.get(variable.index()).copied().unwrap_or(0);
                self.note(|| Fact::Read(variable, value));
                value
            }
            Number::Reserve(piece) => state.reserve(self.cursor.side, piece) as i32,
            Number::Layers(layer, top, place) => {
                self.locate(place).map_or(0, |at| state.count_layers(at, layer, top, self.cursor.side))
            }
            Number::Passes => state.header.passes.into(),
            Number::Clock => state.header.clock.into(),
            Number::Count(set, ref condition) => {
                self.sum(set, |this| this.holds(condition).map(i32::from))?
            }
            Number::Sum(set, ref term) => self.sum(set, |this| this.number(term))?,
            Number::Arithmetic(operator, ref operands) => {
                let mut value = self.number(&operands[0])?;
                for operand in &operands[1..] {
                    value = operator.apply(value, self.number(operand)?);
                }
                value
            }
            Number::As(who, ref inner) => {
                self.question(|this| this.take_side(who).and_then(|()| this.number(inner)))?.unwrap_or(0)
            }
        })
    }

    fn sum(&mut self, set: Set, mut term: impl FnMut(&mut Self) -> Flow<i32>) -> Flow<i32> {
        let mut total = 0_i32;
        self.untold(|this| {
            this.for_each(set, |this| {
                total = total.saturating_add(term(this)?);
                Ok(false)
            })
        })?;
        Ok(total)
    }

    fn locate(&self, place: Place) -> Option<Pos> {
        let (board, Cursor { here, mark, side }) = (&self.vm.game.rules.board, self.cursor);
        match place {
            Place::Here => Some(here),
            Place::At(pos) => Some(pos),
            Place::Step(direction) => board.step(side, here, direction),
            Place::StepBack(direction) => board.step_back(side, here, direction),
            Place::OffBoard => None,
            Place::Mark => mark,
            Place::From => Some(self.builder.draft.ends.from),
            Place::To => Some(self.builder.draft.destination(here)),
        }
    }
}

/// What a tracer is told. With none, these add nothing to the meaning above.
impl<E: Executor> Interpreter<'_, '_, '_, E> {
    /// A statement's whole condition, which a tracer may overrule.
    fn decide(&mut self, asker: Asker, condition: &Condition) -> Flow<bool> {
        let holds = self.within(|this| this.holds(condition))?;
        let Some(tracer) = self.tracer.as_mut().filter(|tracer| tracer.depth == 0) else { return Ok(holds) };
        if matches!(condition, Condition::Constant(true)) {
            return Ok(true);
        }
        let decision = Decision { asker, holds, facts: std::mem::take(&mut tracer.facts) };
        let is_overruled = tracer.detour.overruled.contains(&tracer.decisions);
        tracer.decisions += 1;
        self.step(|| Event::Decided(decision));
        Ok(holds != is_overruled)
    }

    fn stored(&mut self, condition: &Condition) -> Flow<bool> {
        match *condition {
            Condition::Constant(value) => Ok(value),
            _ => self.decide(Asker::Value, condition),
        }
    }

    /// A statement's whole number.
    fn value(&mut self, number: &Number) -> Flow<i32> {
        self.within(|this| this.number(number))
    }

    fn within<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> T {
        let Some(tracer) = &mut self.tracer else { return task(self) };
        if tracer.depth == 0 {
            tracer.facts.clear();
        }
        tracer.depth += 1;
        let result = task(self);
        self.tracer.iter_mut().for_each(|tracer| tracer.depth -= 1);
        result
    }

    /// For the tests of a chain or a sum, which are too many to tell.
    fn untold<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> T {
        let Some(tracer) = &mut self.tracer else { return task(self) };
        let was_muted = std::mem::replace(&mut tracer.is_muted, true);
        let result = self.within(task);
        self.tracer.iter_mut().for_each(|tracer| tracer.is_muted = was_muted);
        result
    }

    fn stuck(&mut self, why: impl Fn() -> Fact) -> Flow {
        self.note(&why);
        self.step(|| Event::Stuck(why()));
        Err(Exit::Stop)
    }

    fn note(&mut self, fact: impl FnOnce() -> Fact) {
        if let Some(tracer) = &mut self.tracer {
            tracer.note(fact());
        }
    }

    fn step(&mut self, event: impl FnOnce() -> Event) {
        if let (Some(tracer), Some(span)) =
            (self.tracer.as_mut().filter(|tracer| tracer.depth == 0), self.span)
        {
            let (Cursor { here, mark, .. }, draft) = (self.cursor, &self.builder.draft);
            let (from, to, is_looking_ahead) = (draft.ends.from, draft.ends.to, draft.depth() > 0);
            tracer.trace.steps.push(Step { span, event: event(), here, from, to, mark, is_looking_ahead });
        }
    }
}
