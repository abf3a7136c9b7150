//! The set of positions from which a condition holds, or from which some code does a certain thing.

use zrf_rules::Flag;
use zrf_rules::code::{Place, Who};

use crate::ir::{Condition, Node, Op, Set, SetId, Sets, Statement};

/// The nodes of one set, as a tree.
const LARGEST: u32 = 600;

/// What code may come to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Event {
    /// Nothing on the way counts: only where it ends.
    Ends,
    Stops,
    Adds,
    Sets(Flag, bool),
}

pub(super) struct Preconditions<'a> {
    pub sets: &'a mut Sets,
    /// Where each flag is on. They may be read only while this is given.
    pub flags: Option<&'a [(Flag, SetId)]>,
}

impl Preconditions<'_> {
    pub fn new(sets: &mut Sets) -> Preconditions<'_> {
        Preconditions { sets, flags: None }
    }

    pub fn of_condition(&mut self, condition: &Condition) -> Option<SetId> {
        let set = match condition {
            Condition::Constant(value) => *if *value { &SetId::ALL } else { &SetId::NONE },
            Condition::Not(inner) => {
                let inner = self.of_condition(inner)?;
                self.sets.not(inner)
            }
            Condition::All(parts) => parts.iter().try_fold(SetId::ALL, |all, part| {
                self.of_condition(part).map(|part| self.sets.and(all, part))
            })?,
            Condition::Any(parts) => parts.iter().try_fold(SetId::NONE, |any, part| {
                self.of_condition(part).map(|part| self.sets.or(any, part))
            })?,
            Condition::Flag(flag) => {
                self.flags?.iter().find(|it| it.0 == *flag).map_or(SetId::NONE, |it| it.1)
            }
            Condition::In(set, Place::Here) => *set,
            Condition::In(set, step @ (Place::Step(_) | Place::StepBack(_))) => self.sets.before(*step, *set),
            Condition::As(who, inner) if *who != Who::Owner => {
                let inner = Preconditions::new(self.sets).of_condition(inner)?;
                self.sets.add(Set::As(*who, inner))
            }
            Condition::Can(body) => {
                let is_pure =
                    |op: &Op| matches!(op, Op::Go { .. } | Op::Verify(_) | Op::If(..) | Op::While { .. });
                if Node::Body(body).any_op(|op| !is_pure(op)) {
                    return None;
                }
                Preconditions::new(self.sets).of_code(body, Event::Ends, SetId::ALL)?
            }
            _ => return None,
        };
        (self.sets.size(set) <= LARGEST).then_some(set)
    }

    /// From where the code comes to an event, or else ends on a position of `then`.
    pub fn of_code(&mut self, body: &[Statement], event: Event, then: SetId) -> Option<SetId> {
        body.iter().rev().try_fold(then, |then, statement| {
            self.of_op(&statement.op, event, then).filter(|&set| self.sets.size(set) <= LARGEST)
        })
    }

    fn of_op(&mut self, op: &Op, event: Event, then: SetId) -> Option<SetId> {
        let is_constant = then == SetId::NONE || then == SetId::ALL;
        let on_stop = if event == Event::Stops { SetId::ALL } else { SetId::NONE };
        Some(match op {
            Op::Go { may_fail: false, .. } if is_constant => then,
            Op::Go { place: step @ (Place::Step(_) | Place::StepBack(_)), may_fail } => {
                let (onwards, linked) = (self.sets.before(*step, then), self.sets.before(*step, SetId::ALL));
                let stops = self.sets.without(if *may_fail { on_stop } else { SetId::NONE }, linked);
                self.sets.or(onwards, stops)
            }
            Op::Verify(condition) => {
                let holds = self.of_condition(condition)?;
                self.choice(holds, then, on_stop)
            }
            Op::If(arms, otherwise) => {
                let mut set = self.of_code(otherwise, event, then)?;
                for (condition, body) in arms.iter().rev() {
                    let (holds, arm) = (self.of_condition(condition)?, self.of_code(body, event, then)?);
                    set = self.choice(holds, arm, set);
                }
                set
            }
            Op::While { condition, body, .. } => {
                let mut steps = Vec::new();
                Node::Body(body).for_each_child(|child| steps.extend(step_of(child)));
                let [Some(step)] = steps[..] else { return None };
                let holds = self.of_condition(condition)?;
                let (at_once, goes_round) =
                    (self.of_code(body, event, SetId::NONE)?, self.of_code(body, Event::Ends, SetId::ALL)?);
                // A route is only ever taken where it has a link.
                let linked = self.sets.before(step, SetId::ALL);
                let through = if goes_round == linked { holds } else { self.sets.and(holds, goes_round) };
                let (routes, target) =
                    (self.sets.routes(vec![vec![step]]), self.choice(holds, at_once, then));
                self.sets.reach(routes, through, target)
            }
            Op::SetFlag(flag, value) if event == Event::Sets(*flag, *value) => SetId::ALL,
            Op::Add { .. } if event == Event::Adds => SetId::ALL,
            Op::SetFlag(..)
            | Op::Add { .. }
            | Op::Mark(_)
            | Op::To
            | Op::Queue(..)
            | Op::Deferred { .. }
            | Op::Forget(_) => then,
            _ => return None,
        })
    }

    fn choice(&mut self, holds: SetId, yes: SetId, no: SetId) -> SetId {
        if yes == no {
            return yes;
        }
        let taken = if no == SetId::ALL { yes } else { self.sets.and(holds, yes) };
        let not_taken = if yes == SetId::ALL { no } else { self.sets.without(no, holds) };
        self.sets.or(taken, not_taken)
    }
}

/// `None` for a statement of the guard that stays put, and otherwise its step, if it is just a step.
fn step_of(node: Node) -> Option<Option<Place>> {
    match node {
        Node::Op(&Op::Go { place: step @ (Place::Step(_) | Place::StepBack(_)), .. }) => Some(Some(step)),
        Node::Op(Op::Deferred { .. } | Op::Verify(_)) => None,
        _ => node.any_op(|op| matches!(op, Op::Go { .. })).then_some(None),
    }
}
