//! The opponent as an adviser of the solver.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use zrf_rules::Player;
use zrf_rules::hints::Method;
use zrf_vm::{Machine, Move};

use crate::eval::Position;
use crate::{Budget, Knowledge, Opponent, Settings};

/// For a game of two.
pub struct Adviser<'a> {
    opponent: Opponent,
    judge: Position<'a>,
    interrupt: &'a AtomicBool,
}

impl<'a> Adviser<'a> {
    pub fn new(
        knowledge: &'a Arc<Knowledge>,
        start: &Machine,
        memory: usize,
        interrupt: &'a AtomicBool,
    ) -> Adviser<'a> {
        let settings = Settings { method: Some(Method::AlphaBeta), memory, ..Settings::default() };
        let judge = knowledge.position(start, start.turn().actor);
        Adviser { opponent: Opponent::new(knowledge.clone(), settings), judge, interrupt }
    }
}

impl zrf_solver::Adviser for Adviser<'_> {
    fn lead(&mut self, machine: &mut Machine, player: Player) -> i32 {
        let lead = self.judge.lead_in(machine);
        if player == self.judge.model.player { lead } else { -lead }
    }

    fn best(&mut self, machine: &Machine, moves: Vec<Move>, positions: u64) -> Option<Move> {
        self.opponent.only = moves;
        let thought = self.opponent.think(machine, Budget::of_nodes(positions), self.interrupt, &mut |_| ());
        thought.ok()??.line.into_iter().next()
    }
}
