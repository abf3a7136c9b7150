//! Which registers will be read before they are next written.
//!
//! For the *guard* of a block, which is all that decides whether there is a move and what its first segment is,
//! a statement counts only if it is needed for that.

use rustc_hash::{FxHashMap, FxHashSet};
use zrf_rules::code::{Place, Who};

use super::bound::walks;
use super::cursor::Note;
use crate::ir::{Condition, Domain, Module, Node, Number, Op, Registers, Selection, SetId, Statement};

#[derive(Default)]
pub(crate) struct Liveness {
    /// By statement.
    pub after: Vec<Registers>,
    pub is_needed: Vec<bool>,
    /// The variables that some condition or number sets for code outside it to read.
    pub escaping: Registers,
}

/// For all the code of a block, whose statements have ids below `count`.
pub(crate) fn of_block(module: &Module, body: &[Statement], count: usize) -> Liveness {
    Walker::new(module, count, None).finish(body)
}

pub(crate) fn of_guard(module: &Module, body: &[Statement], notes: &[Note]) -> Liveness {
    Walker::new(module, notes.len(), Some(notes)).finish(body)
}

/// What some code may read before it writes it.
pub(crate) fn reads(module: &Module, node: Node) -> Registers {
    let (mut walker, none) = (Walker::new(module, 0, None), Registers::NONE);
    let live = match node {
        Node::Body(body) => walker.body(body, none, none),
        Node::Condition(condition) => walker.condition(condition, none, none),
        Node::Number(number) => walker.number(number, none),
        Node::Selection(selection) => walker.selection(selection, none),
        Node::Op(_) => unreachable!("a statement is asked about as a body"),
    };
    live - Registers::CONTROL
}

struct Walker<'a> {
    module: &'a Module<'a>,
    /// While only what the guard needs counts.
    notes: Option<&'a [Note]>,
    found: Liveness,
    /// How often a statement has been found to be needed.
    needs: usize,
    /// By loop. They are kept from one visit to the next, so that nested loops do not multiply the work.
    heads: FxHashMap<u32, Registers>,
    /// The round trips that are needed for more than coming back, which is kept for the same reason.
    errands: FxHashSet<u32>,
}

impl<'a> Walker<'a> {
    fn new(module: &'a Module<'a>, count: usize, notes: Option<&'a [Note]>) -> Walker<'a> {
        let found = Liveness {
            after: vec![Registers::NONE; count],
            is_needed: vec![false; count],
            ..Liveness::default()
        };
        Walker { module, notes, found, needs: 0, heads: FxHashMap::default(), errands: FxHashSet::default() }
    }

    fn finish(mut self, body: &[Statement]) -> Liveness {
        self.body(body, Registers::NONE, Registers::NONE);
        self.found
    }

    /// Given what is live at the end, and where the code stops.
    fn body(&mut self, body: &[Statement], mut live: Registers, stop: Registers) -> Registers {
        for (index, statement) in body.iter().enumerate().rev() {
            let is_idle = self.is_idle_trip(statement, live, stop);
            let before = if is_idle { None } else { self.statement(statement, &body[..index], live, stop) };
            if let Some(after) = self.found.after.get_mut(statement.id as usize) {
                (*after, self.found.is_needed[statement.id as usize]) = (live, before.is_some());
            }
            if let Some(before) = before {
                (live, self.needs) = (before | Registers::CONTROL, self.needs + 1);
            }
        }
        live
    }

    /// Whether a statement comes back to where it began, and does nothing else that is needed.
    fn is_idle_trip(&mut self, statement: &Statement, live: Registers, stop: Registers) -> bool {
        let note = self.notes.and_then(|notes| notes.get(statement.id as usize));
        if !note.is_some_and(|note| note.comes_back) || self.errands.contains(&statement.id) {
            return false;
        }
        self.statement(statement, &[], live - Registers::HERE, stop).is_none()
            || !self.errands.insert(statement.id)
    }

    /// Whether a loop is sure to go round once, because the code before it has just raised its flag.
    fn is_entered(&self, condition: &Condition, earlier: &[Statement]) -> bool {
        let &Condition::Flag(flag) = condition else { return false };
        let mut recent = earlier.iter().rev().take(8);
        let setter = recent.find(|it| self.module.writes(Node::Op(&it.op)).meets(Registers::flag(flag)));
        setter.is_some_and(|setter| setter.op == Op::SetFlag(flag, true))
    }

    /// `None` if the statement is not needed.
    fn statement(
        &mut self,
        statement: &Statement,
        earlier: &[Statement],
        live: Registers,
        stop: Registers,
    ) -> Option<Registers> {
        let (is_whole, earlier_needs) = (self.notes.is_none(), self.needs);
        let note = self.notes.and_then(|notes| notes.get(statement.id as usize)).copied().unwrap_or_default();
        let matters = |registers: Registers| is_whole || live.meets(registers);
        let segment =
            Registers::FROM | Registers::TO | if note.is_to_set { Registers::NONE } else { Registers::HERE };
        let assigns =
            |target: Registers, reads: Registers| matters(target).then_some((live - target) | reads);
        let alters = |target: Registers, reads: Registers| matters(target).then_some(live | reads);
        let module = self.module;
        let sets_for = |node: Node, live: Registers| is_whole || module.writes(node).meets(live);
        match &statement.op {
            Op::Go { place, may_fail: false } => assigns(Registers::HERE, Registers::of_place(*place)),
            Op::Go { place, .. } => matters(Registers::HERE | Registers::CONTROL)
                .then_some((live - Registers::HERE) | Registers::of_place(*place) | stop),
            Op::GoLast(_) => matters(Registers::HERE | Registers::CONTROL)
                .then_some((live - Registers::HERE) | Registers::BOARD | Registers::LAST_MOVE | stop),
            Op::Mark(place) => assigns(Registers::MARK, Registers::of_place(*place)),
            // A drop ignores it, so what was there may yet be read.
            Op::From => alters(Registers::FROM, Registers::HERE),
            Op::To => assigns(Registers::TO, Registers::HERE),
            Op::Cascade => {
                let control = if note.has_cascaded { Registers::NONE } else { Registers::CONTROL };
                alters(Registers::DRAFT | control, segment | Registers::HERE)
            }
            Op::Queue(_, place) => alters(Registers::QUEUE, Registers::of_place(*place)),
            Op::SetFlag(flag, _) => assigns(Registers::flag(*flag), Registers::NONE),
            Op::SetPositionFlag(flag, _, place) => {
                alters(Registers::position_flag(*flag), Registers::of_place(*place))
            }
            Op::SetPositionFlags { flag, within, value } => {
                let reads = self.module.sets.reads(*within) | self.module.sets.reads(*value);
                let target = Registers::position_flag(*flag);
                if *within == SetId::ALL { assigns(target, reads) } else { alters(target, reads) }
            }
            Op::SetNumber(variable, value) => (matters(Registers::number(*variable))
                || sets_for(Node::Number(value), live))
            .then(|| self.number(value, live - Registers::only_number(*variable))),
            Op::Tally(_, value, at) => (matters(Registers::QUEUE) || sets_for(Node::Number(value), live))
                .then(|| self.number(value, live | Registers::of_place(*at))),

            Op::Add { promotions, .. } => {
                // Whether it may promote then depends on the piece of the last segment.
                let recycles = !promotions.is_empty() && self.module.game.rules.options.recycle_promotions;
                let mut reads = if recycles { Registers::BOARD | Registers::FROM } else { Registers::NONE };
                if is_whole || !note.has_cascaded {
                    reads |= segment;
                }
                Some(live | reads | if is_whole { Registers::QUEUE } else { Registers::NONE })
            }
            Op::Verify(condition) => (matters(Registers::CONTROL)
                || sets_for(Node::Condition(condition), live | stop))
            .then(|| self.condition(condition, live, stop)),
            Op::If(arms, otherwise) => {
                let mut next = self.body(otherwise, live, stop);
                let entries: Vec<_> = arms.iter().map(|(_, body)| self.body(body, live, stop)).collect();
                if self.needs == earlier_needs
                    && !arms.iter().any(|arm| sets_for(Node::Condition(&arm.0), live))
                {
                    return None;
                }
                for ((condition, _), entry) in arms.iter().zip(entries).rev() {
                    next = self.condition(condition, entry, next);
                }
                Some(next)
            }
            Op::While { condition, body, .. } => {
                // A loop that can only spin is a mistake, and is kept so that it is reported.
                let only_spins = || {
                    let changes = module.writes(Node::Body(body)) - Registers::CURSOR;
                    walks(body).is_none() && !changes.meets(reads(module, Node::Condition(condition)))
                };
                let is_kept = is_whole || only_spins();
                let mut entry = Registers::NONE;
                let head = self.repeat(statement, live, |this, head| {
                    entry = this.body(body, head, stop);
                    (is_kept || this.needs > earlier_needs || sets_for(Node::Condition(condition), head))
                        .then(|| this.condition(condition, entry, live) | Registers::CONTROL)
                })?;
                Some(if self.is_entered(condition, earlier) {
                    self.condition(condition, entry, entry)
                } else {
                    head
                })
            }
            Op::ForEach { selection, body, .. } => {
                let head =
                    self.repeat(statement, live - Registers::CURSOR - Registers::CONTROL, |this, head| {
                        let entry = this.body(body, head, head) - Registers::HERE - Registers::CONTROL;
                        (this.needs > earlier_needs || sets_for(Node::Selection(selection), head))
                            .then_some(entry)
                    })?;
                Some(self.selection(selection, head | live))
            }
            Op::After(body) => {
                let restored = Registers::CURSOR | Registers::DRAFT | Registers::BOARD;
                let inner = self.body(body, live - restored, stop - restored);
                let shown = if inner.meets(Registers::BOARD) { Registers::QUEUE } else { Registers::NONE };
                (is_whole || self.needs > earlier_needs)
                    .then_some(inner | (live | stop) & restored | shown | segment | Registers::HERE)
            }
            Op::As(who, body) => {
                let inner = self.body(body, live - Registers::CURSOR, stop - Registers::CURSOR);
                (is_whole || self.needs > earlier_needs || *who == Who::Owner && matters(Registers::CONTROL))
                    .then_some(inner | (live | stop) & Registers::CURSOR | of_who(*who, stop))
            }
            Op::Deferred { body, .. } => is_whole.then(|| self.body(body, live, stop)),
            Op::Forget(_) => None,
        }
    }

    /// Finds what is live at the head of a loop, if the loop is needed.
    fn repeat(
        &mut self,
        statement: &Statement,
        exit: Registers,
        mut round: impl FnMut(&mut Self, Registers) -> Option<Registers>,
    ) -> Option<Registers> {
        let mut head = exit | self.heads.get(&statement.id).copied().unwrap_or_default();
        loop {
            let more = round(self, head)? - head;
            if more.is_empty() {
                self.heads.insert(statement.id, head);
                return Some(head);
            }
            head |= more;
        }
    }

    /// Given what is live if it holds, and if it does not.
    fn condition(&mut self, condition: &Condition, yes: Registers, no: Registers) -> Registers {
        let either = yes | no;
        match condition {
            Condition::Constant(value) => *if *value { &yes } else { &no },
            Condition::Not(inner) => self.condition(inner, no, yes),
            Condition::All(parts) => {
                parts.iter().rev().fold(yes, |next, part| self.condition(part, next, no))
            }
            Condition::Any(parts) => {
                parts.iter().rev().fold(no, |next, part| self.condition(part, yes, next))
            }
            Condition::Flag(flag) => either | Registers::flag(*flag),
            Condition::In(set, place) => either | Registers::of_place(*place) | self.module.sets.reads(*set),
            Condition::Ask(_, place) => either | Registers::of_place(*place) | Registers::BOARD,
            Condition::Invariant(index) => either | self.module.invariants[*index as usize],
            Condition::Call(_, place) => {
                self.found.escaping |= self.module.calls.writes & either;
                either | Registers::of_place(*place) | (self.module.calls.reads - Registers::HERE)
            }
            Condition::Can(body) => {
                self.found.escaping |= self.module.writes(Node::Condition(condition)) & either;
                let (restored, notes) = (Registers::CURSOR | Registers::DRAFT, self.notes.take());
                let inner = self.body(body, yes - restored, no - restored);
                self.notes = notes;
                inner | either & restored
            }
            Condition::Exists(selection, inner) => {
                let each = self.for_members(Node::Condition(inner), either);
                self.selection(selection, each)
            }
            Condition::As(who, inner) => self.condition(inner, yes, no) | of_who(*who, no),
            Condition::Compare(_, numbers) => {
                numbers.iter().rev().fold(either, |next, it| self.number(it, next))
            }
        }
    }

    /// For a condition or number that is worked out on any number of positions.
    fn for_members(&mut self, node: Node, live: Registers) -> Registers {
        let outside = live - Registers::HERE;
        let each = match node {
            Node::Condition(condition) => self.condition(condition, outside, outside),
            Node::Number(number) => self.number(number, outside),
            _ => outside,
        };
        self.found.escaping |= self.module.writes(node) & each;
        (each - Registers::HERE) | live
    }

    fn selection(&mut self, selection: &Selection, live: Registers) -> Registers {
        let live = live | self.module.sets.reads(selection.filter);
        match &selection.domain {
            Domain::Board => live,
            Domain::Neighbours => live | Registers::HERE,
            Domain::Chain(through) => live | Registers::HERE | self.module.sets.reads(*through),
            Domain::ChainBy(shared) => self.for_members(Node::Condition(shared), live) | Registers::HERE,
        }
    }

    fn number(&mut self, number: &Number, live: Registers) -> Registers {
        let at = |place: &Place| live | Registers::of_place(*place);
        match number {
            Number::Constant(_) => live,
            Number::Variable(variable) => live | Registers::number(*variable),
            Number::Arithmetic(_, operands) => {
                operands.iter().rev().fold(live, |next, it| self.number(it, next))
            }
            Number::Count(selection, inner) => {
                let each = self.for_members(Node::Condition(inner), live);
                self.selection(selection, each)
            }
            Number::Sum(selection, term) => {
                let each = self.for_members(Node::Number(term), live);
                self.selection(selection, each)
            }
            Number::Table(_, place) => at(place),
            Number::Counter(_, place) | Number::Layers(.., place) => at(place) | Registers::BOARD,
            Number::Reserve(_) | Number::Passes | Number::Clock => live | Registers::BOARD,
            Number::As(who, inner) => self.number(inner, live) | of_who(*who, live),
        }
    }
}

/// What taking a side reads, given what is live if that fails.
fn of_who(who: Who, failing: Registers) -> Registers {
    if who == Who::Owner { Registers::HERE | Registers::BOARD | failing } else { Registers::NONE }
}
