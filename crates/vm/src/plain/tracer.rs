//! Watches the interpreter, and turns its instructions back into statements.
//!
//! What an instruction did shows only at the next one, so each is written down a turn late.

use std::ops::Range;

use zrf_rules::code::{Query, Test};
use zrf_rules::{FormulaId, Id, Pos};

use super::bytecode::{Extension, Fork};
use super::{Block, Context, Op, Registers};
use crate::Move;
use crate::inspect::{Decision, Deed, Detour, Fact, Step, Trace};
use crate::list::MoveList;
use crate::runner::{Runner, Scratch};
use crate::shape::Portable;
use crate::state::State;

/// Of one condition, between this many facts and twice as many are kept.
const FACTS: usize = 32;

/// An instruction that is about to run, with what it will use up.
#[derive(Clone, Copy)]
struct Pending {
    pc: usize,
    here: Pos,
    segment: (Pos, Pos),
    numbers: (i32, i32),
    moves: usize,
    /// Whether it goes to a place that is not there. At the end of a block, no jump would show that.
    is_lost: bool,
}

pub(crate) struct Tracer<'a> {
    pub context: Context<'a>,
    pub block: &'a Block,
    detour: Detour<'a>,
    trace: Trace,
    pending: Option<Pending>,
    /// The statement whose condition is running, and its facts so far. Those inside it are part of it.
    fork: Option<&'a Fork>,
    facts: Vec<Fact>,
    /// The call of a named condition that is under way, and the facts from before it.
    call: Option<(Pending, Vec<Fact>)>,
    decisions: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(context: Context<'a>, block: &'a Block, detour: Detour<'a>) -> Self {
        let (trace, facts) = (Trace::default(), Vec::new());
        Tracer { context, block, detour, trace, pending: None, fork: None, facts, call: None, decisions: 0 }
    }

    pub fn finish(self) -> Trace {
        self.trace
    }

    /// Is called before each instruction, and may choose another.
    pub fn watch(&mut self, registers: &mut Registers, state: &State, moves: &MoveList) {
        if let Some(pending) = self.pending.take() {
            self.note(pending, registers, state, moves);
        }
        if self.block.ops.contains(&registers.pc) {
            self.end_call(registers.pc);
            self.end_fork(registers);
        }
        self.trace.work += 1;
        if self.trace.work > self.detour.most_work {
            (registers.pc, self.trace.is_cut_short) = (self.block.ops.end - 1, true);
            return;
        }
        let (code, pc) = (&self.context.program.code, registers.pc);
        if self.fork.is_none() && self.call.is_none() {
            self.fork =
                code.forks.binary_search_by_key(&pc, |fork| fork.ops.start).ok().map(|at| &code.forks[at]);
            self.facts.clear();
        }
        let is_lost = match code.ops[pc] {
            Op::Go { place, .. } => registers.locate(&self.context, place).is_none(),
            Op::GoLast { end, .. } => state.header.last(end).is_none(),
            _ => false,
        };
        let (here, segment) = (registers.cursor.here, (registers.cursor.from, registers.destination()));
        self.pending = Some(Pending {
            pc,
            here,
            segment,
            numbers: registers.top_numbers(),
            moves: moves.len(),
            is_lost,
        });
    }

    fn note(&mut self, done: Pending, registers: &Registers, state: &State, moves: &MoveList) {
        let op = self.context.program.code.ops[done.pc];
        if matches!(op, Op::Extension(Extension::Call(_))) && self.call.is_none() {
            self.call = Some((done, std::mem::take(&mut self.facts)));
        }
        let fact = self.fact(op, done, registers, state);
        if self.fork.is_some() || self.call.is_some() {
            if self.facts.len() >= 2 * FACTS {
                self.facts.drain(FACTS / 2..FACTS + FACTS / 2);
            }
            return self.facts.extend(fact.or_else(|| number_fact(op, done, registers)));
        }
        let deed = match (op, fact) {
            // Outside any statement's condition, a test is part of a number or of `after`.
            (
                Op::Branch { .. }
                | Op::BranchFlag { .. }
                | Op::Extension(Extension::Compare { .. } | Extension::BranchSurvey { .. }),
                _,
            ) => None,
            (_, Some(fact)) => Some(Deed::Stuck(fact)),
            _ => self.deed(op, done, registers, moves),
        };
        if let Some(deed) = deed {
            self.push(done.pc, deed, registers);
        }
    }

    fn fact(&self, op: Op, done: Pending, registers: &Registers, state: &State) -> Option<Fact> {
        let has_jumped = registers.pc != done.pc + 1;
        match op {
            Op::Branch { test, at: place, when, to } => {
                let Some(at) = registers.locate(&self.context, place) else {
                    return Some(Fact::Nowhere(place, done.here));
                };
                let (holds, side) = (has_jumped == when, registers.side());
                let attacks = match test {
                    Test::State(query @ (Query::Attacked(_) | Query::Defended(_) | Query::InCheck))
                        if holds && self.detour.names_attackers =>
                    {
                        let (state, scratch) = (&mut state.clone(), &mut Scratch::default());
                        let mut runner =
                            Runner { program: self.context.program, state, scratch, shape: Portable };
                        // Play stops at the first attacker, so a fault beyond it is none of this run's.
                        runner
                            .attacks_behind(&Context { side, ..self.context }, query, at)
                            .unwrap_or_default()
                    }
                    _ => Vec::new(),
                };
                let occupant = state.cell(at).occupant();
                (to as usize != done.pc + 1).then_some(Fact::Tested {
                    test,
                    at,
                    holds,
                    side,
                    occupant,
                    attacks,
                })
            }
            Op::BranchFlag { flag, .. } => Some(Fact::Flag(flag, registers.flags >> flag.index() & 1 != 0)),
            Op::Extension(Extension::Compare { comparison, .. }) => {
                Some(Fact::Compared(comparison, done.numbers.0, done.numbers.1))
            }
            Op::Extension(Extension::BranchSurvey { when, to, .. }) => (to as usize != done.pc + 1)
                .then_some(Fact::Surveyed { at: done.here, holds: has_jumped == when }),
            Op::Go { place, .. } if done.is_lost => Some(Fact::Nowhere(place, done.here)),
            Op::GoLast { end, .. } if done.is_lost => Some(Fact::NoLastMove(end)),
            Op::Extension(Extension::Become { .. }) if has_jumped => Some(Fact::NoOwner(done.here)),
            _ => None,
        }
    }

    /// `None` for an instruction that no author wrote.
    fn deed(&self, op: Op, done: Pending, registers: &Registers, moves: &MoveList) -> Option<Deed> {
        let locate = |place| registers.locate(&self.context, place);
        Some(match op {
            Op::Go { .. } | Op::GoLast { .. } | Op::Mark(_) | Op::From | Op::To => Deed::Went,
            Op::Cascade => Deed::Cascaded(done.segment.0, done.segment.1),
            Op::Queue(effect, place) => Deed::Queued(effect, locate(place)),
            Op::SetFlag(flag, value) => Deed::SetFlag(flag, value),
            Op::SetPositionFlag(flag, value, place) => Deed::SetPositionFlag(flag, value, locate(place)),
            Op::Add(_) => {
                let made = |&handle| Move::new(self.context.program.actions(moves, handle));
                Deed::Added(moves.handles[done.moves..].iter().map(made).collect())
            }
            Op::Extension(Extension::Next { end }) if registers.pc != end as usize => Deed::Went,
            Op::Extension(Extension::Enter { .. }) => Deed::EnteredAfter,
            Op::Extension(Extension::Leave) => Deed::LeftAfter,
            Op::Extension(Extension::Become { .. }) => Deed::TookSide(registers.side()),
            Op::Extension(Extension::Store(variable)) => Deed::SetNumber(variable, done.numbers.1),
            Op::Extension(Extension::ChangeCounter { counter, adds, .. }) => {
                Deed::Counted { counter, adds, value: done.numbers.1 }
            }
            Op::Extension(Extension::AddToReserve(piece)) => Deed::Stocked(piece, done.numbers.1),
            _ => return None,
        })
    }

    fn end_call(&mut self, pc: usize) {
        let Some((call, earlier)) = self.call.take() else { return };
        let (code, facts) = (&self.context.program.code, std::mem::replace(&mut self.facts, earlier));
        if let Op::Extension(Extension::Call(to)) = code.ops[call.pc] {
            let condition = FormulaId::new(code.formulas.partition_point(|ops| ops.start < to as usize));
            self.facts.push(Fact::Named { condition, at: call.here, holds: pc == call.pc + 1, facts });
        }
    }

    fn end_fork(&mut self, registers: &mut Registers) {
        let Some(fork) = self.fork.take_if(|fork| !fork.ops.contains(&registers.pc)) else { return };
        let (Range { start, end: then }, otherwise) = (fork.ops.clone(), fork.otherwise as usize);
        let holds = (then != otherwise).then_some(registers.pc == then);
        let decision = Decision { asker: fork.asker, holds, facts: std::mem::take(&mut self.facts) };
        self.push(start, Deed::Decided(decision), registers);
        if self.detour.overruled.contains(&self.decisions) {
            registers.pc = if registers.pc == then { otherwise } else { then };
        }
        self.decisions += 1;
    }

    fn push(&mut self, pc: usize, deed: Deed, registers: &Registers) {
        let (span, cursor) = (self.context.program.code.spans[pc], registers.cursor);
        let (here, from, to, mark) = (cursor.here, cursor.from, cursor.to, cursor.mark);
        let is_looking_ahead = registers.is_looking_ahead();
        self.trace.steps.push(Step { span, deed, here, from, to, mark, is_looking_ahead });
    }
}

/// A comparison knows only two values, so these say which numbers they were.
fn number_fact(op: Op, done: Pending, registers: &Registers) -> Option<Fact> {
    let Op::Extension(extension) = op else { return None };
    match extension {
        Extension::Load(variable) => Some(Fact::Read(variable, registers.top_numbers().1)),
        Extension::ReadCounter(counter, _) => Some(Fact::ReadCounter(counter, registers.top_numbers().1)),
        Extension::Store(variable) => Some(Fact::Stored(variable, done.numbers.1)),
        _ => None,
    }
}
