//! Writes down what the interpreter does.

use zrf_rules::Pos;
use zrf_rules::code::Query;
use zrf_rules::{PieceType, Player};

use super::trace::{Attack, Detour, Fact, Trace};
use crate::board::State;
use crate::execute::Game;

/// Of one condition, between this many facts and twice as many are kept.
const FACTS: usize = 32;

/// Lists the attacks that make a query true, for the side and type that ask.
pub(crate) type Attackers = fn(&Game, &State, Query, (Player, PieceType), Pos) -> Vec<Attack>;

pub(crate) struct Tracer<'a> {
    pub detour: Detour<'a>,
    pub attackers: Attackers,
    pub trace: Trace,
    /// How many conditions and numbers are being worked out. The statements within those are not steps.
    pub(super) depth: usize,
    /// Whether one of them is a named condition, and whether facts are being left out.
    pub(super) is_in_call: bool,
    pub(super) is_muted: bool,
    pub(super) facts: Vec<Fact>,
    pub(super) decisions: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(detour: Detour<'a>, attackers: Attackers) -> Tracer<'a> {
        let (trace, facts) = Default::default();
        Tracer { detour, attackers, trace, depth: 0, is_in_call: false, is_muted: false, facts, decisions: 0 }
    }

    pub(super) fn note(&mut self, fact: Fact) {
        if self.facts.len() >= 2 * FACTS {
            self.facts.drain(FACTS / 2..FACTS + FACTS / 2);
        }
        if !self.is_muted {
            self.facts.push(fact);
        }
    }
}
