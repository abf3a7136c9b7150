//! The opponent as an adviser of the solver.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use zrf_rules::Player;
use zrf_rules::hints::Method;
use zrf_vm::{Machine, Move};

use crate::eval::Position;
use crate::{Budget, Knowledge, Opponent, Settings};

/// For a game of two.
pub struct Adviser<'a> {
    opponent: Opponent,
    judge: Position<'a>,
    /// In slow rules, even a few positions may take longer than the solver has.
    deadline: Option<Instant>,
    interrupt: &'a AtomicBool,
}

impl<'a> Adviser<'a> {
    pub fn new(
        knowledge: &'a Arc<Knowledge>,
        start: &Machine,
        memory: usize,
        deadline: Option<Instant>,
        interrupt: &'a AtomicBool,
    ) -> Adviser<'a> {
        let settings = Settings { method: Some(Method::AlphaBeta), memory, ..Settings::default() };
        let judge = knowledge.position(start, start.turn().actor);
        Adviser { opponent: Opponent::new(knowledge.clone(), settings), judge, deadline, interrupt }
    }
}

impl zrf_solver::Adviser for Adviser<'_> {
    fn lead(&mut self, machine: &mut Machine, player: Player) -> i32 {
        let lead = self.judge.lead_in(machine);
        if player == self.judge.model.player { lead } else { -lead }
    }

    fn best(&mut self, machine: &Machine, moves: Vec<Move>, positions: u64) -> Option<Move> {
        self.opponent.only = moves;
        let time = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let budget = Budget { time, ..Budget::of_nodes(positions) };
        let thought = self.opponent.think(machine, budget, self.interrupt, &mut |_| ());
        thought.ok()??.line.into_iter().next()
    }
}
