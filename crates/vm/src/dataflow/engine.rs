//! Takes the facts of an analysis through the control flow of some code. A test goes every way that the analysis
//! cannot rule out.

use zrf_rules::code::{Place, Who};

use crate::ir::{Condition, Op, Selection, Statement};

/// The facts on each way out of a test. Of a statement, `yes` goes on and `no` stops.
#[derive(Default)]
pub(super) struct Split<F> {
    pub yes: F,
    pub no: F,
}

/// Code after which some registers are put back.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Question,
    After,
    As(Who),
    ForEach,
}

pub(super) trait Analysis: Sized {
    /// What holds at one point. The default is for a point that is never reached.
    type Fact: Default;
    /// What it remembers of a loop's rounds so far.
    type Rounds: Default;

    fn is_reached(&self, fact: &Self::Fact) -> bool;

    fn join(&mut self, fact: &mut Self::Fact, other: Self::Fact);

    /// A statement that holds no others.
    fn execute(&mut self, statement: &Statement, fact: Self::Fact) -> Split<Self::Fact>;

    /// A condition that is no combination of others, and no `can?` or `as`.
    fn test(&mut self, condition: &Condition, fact: Self::Fact) -> Split<Self::Fact>;

    /// Where it splits off as `no`, the scope has been entered, and stops at once.
    fn enter(&mut self, scope: Scope, fact: Self::Fact) -> Split<Self::Fact>;

    fn leave(&mut self, scope: Scope, fact: Self::Fact) -> Self::Fact;

    /// Goes to the next position of a selection's domain, or with `no`, finds that there is none.
    fn next_member(
        &mut self,
        statement: &Statement,
        selection: &Selection,
        fact: Self::Fact,
    ) -> Split<Self::Fact>;

    /// What of a fact at the head of a loop has yet to be taken round it.
    fn go_round(&mut self, statement: &Statement, rounds: &mut Self::Rounds, fact: Self::Fact) -> Self::Fact;

    /// Is called before each statement, and after it.
    fn reach(&mut self, _: &Statement) {}

    fn pass(&mut self, _: &Statement, _: &Self::Fact) {}

    /// Takes out of a fact any part for which it knows, without following the statement, what comes of it.
    fn summarise(&mut self, _: &Statement, _: &mut Self::Fact) -> Option<Split<Self::Fact>> {
        None
    }

    fn deferred(
        &mut self,
        _: &Statement,
        body: &[Statement],
        fact: Self::Fact,
        stopped: Stopped<Self>,
    ) -> Self::Fact {
        run(self, body, fact, stopped)
    }
}

/// Collects the facts wherever code stops, or is `None` if that ends the run.
pub(super) type Stopped<'a, A> = &'a mut Option<<A as Analysis>::Fact>;

/// Returns the fact at the end of the code.
pub(super) fn run<A: Analysis>(
    analysis: &mut A,
    body: &[Statement],
    mut fact: A::Fact,
    stopped: Stopped<A>,
) -> A::Fact {
    for statement in body {
        if !analysis.is_reached(&fact) {
            break;
        }
        analysis.reach(statement);
        let summary = analysis.summarise(statement, &mut fact);
        fact = step(analysis, statement, fact, stopped);
        if let Some(Split { yes, no }) = summary {
            analysis.join(&mut fact, yes);
            if let Some(stopped) = stopped {
                analysis.join(stopped, no);
            }
        }
        analysis.pass(statement, &fact);
    }
    fact
}

fn step<A: Analysis>(
    analysis: &mut A,
    statement: &Statement,
    mut fact: A::Fact,
    stopped: Stopped<A>,
) -> A::Fact {
    let Split { yes, no } = match &statement.op {
        Op::Verify(condition) => split(analysis, condition, fact),
        Op::If(arms, otherwise) => {
            let mut end = A::Fact::default();
            for (condition, body) in arms {
                let Split { yes, no } = split(analysis, condition, fact);
                let yes = run(analysis, body, yes, stopped);
                analysis.join(&mut end, yes);
                fact = no;
            }
            fact = run(analysis, otherwise, fact, stopped);
            analysis.join(&mut end, fact);
            return end;
        }
        Op::While { condition, body, .. } => {
            return repeat(analysis, statement, fact, |analysis, head| {
                let Split { yes, no } = split(analysis, condition, head);
                Split { yes: run(analysis, body, yes, stopped), no }
            });
        }
        Op::ForEach { selection, body, .. } => {
            let fact = analysis.enter(Scope::ForEach, fact).yes;
            let end = repeat(analysis, statement, fact, |analysis, head| {
                let Split { yes: member, no } = analysis.next_member(statement, selection, head);
                let chosen = split(analysis, &Condition::In(selection.filter, Place::Here), member);
                let mut stopped = Some(chosen.no);
                let mut yes = run(analysis, body, chosen.yes, &mut stopped);
                analysis.join(&mut yes, stopped.unwrap_or_default());
                Split { yes, no }
            });
            return analysis.leave(Scope::ForEach, end);
        }
        Op::After(body) => scoped(analysis, Scope::After, body, fact, stopped.is_some()),
        Op::As(who, body) => scoped(analysis, Scope::As(*who), body, fact, stopped.is_some()),
        Op::Deferred { body, .. } => return analysis.deferred(statement, body, fact, stopped),
        _ => analysis.execute(statement, fact),
    };
    if let Some(stopped) = stopped {
        analysis.join(stopped, no);
    }
    yes
}

/// `round` gives what comes back to the head of the loop, and what leaves it.
fn repeat<A: Analysis>(
    analysis: &mut A,
    statement: &Statement,
    mut fact: A::Fact,
    mut round: impl FnMut(&mut A, A::Fact) -> Split<A::Fact>,
) -> A::Fact {
    let (mut rounds, mut end) = Default::default();
    loop {
        analysis.reach(statement);
        fact = analysis.go_round(statement, &mut rounds, fact);
        if !analysis.is_reached(&fact) {
            return end;
        }
        let Split { yes, no } = round(analysis, fact);
        analysis.join(&mut end, no);
        fact = yes;
    }
}

fn scoped<A: Analysis>(
    analysis: &mut A,
    scope: Scope,
    body: &[Statement],
    fact: A::Fact,
    minds_stops: bool,
) -> Split<A::Fact> {
    let entered = analysis.enter(scope, fact);
    let mut stopped = minds_stops.then_some(entered.no);
    let end = run(analysis, body, entered.yes, &mut stopped);
    Split { yes: analysis.leave(scope, end), no: analysis.leave(scope, stopped.unwrap_or_default()) }
}

fn split<A: Analysis>(analysis: &mut A, condition: &Condition, mut fact: A::Fact) -> Split<A::Fact> {
    let towards = |answer: bool, this, other| {
        if answer { Split { yes: this, no: other } } else { Split { yes: other, no: this } }
    };
    match condition {
        _ if !analysis.is_reached(&fact) => Split::default(),
        Condition::Constant(value) => towards(*value, fact, A::Fact::default()),
        Condition::Not(inner) => {
            let Split { yes, no } = split(analysis, inner, fact);
            Split { yes: no, no: yes }
        }
        Condition::All(parts) | Condition::Any(parts) => {
            let (decisive, mut decided) = (matches!(condition, Condition::Any(_)), A::Fact::default());
            for part in parts {
                let Split { yes, no } = split(analysis, part, fact);
                let Split { yes: settled, no: open } = towards(decisive, yes, no);
                analysis.join(&mut decided, settled);
                fact = open;
            }
            towards(decisive, decided, fact)
        }
        Condition::Can(body) => scoped(analysis, Scope::Question, body, fact, true),
        Condition::As(who, inner) => {
            let entered = analysis.enter(Scope::As(*who), fact);
            let Split { yes, mut no } = split(analysis, inner, entered.yes);
            analysis.join(&mut no, entered.no);
            Split { yes: analysis.leave(Scope::As(*who), yes), no: analysis.leave(Scope::As(*who), no) }
        }
        _ => analysis.test(condition, fact),
    }
}
