//! One-player games: breadth first for a shortest solution, and best first for any.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use zrf_rules::goal::{Award, Goal};
use zrf_vm::Move;

use crate::distance::Distance;
use crate::explored::{Explored, NodeId, ROOT};
use crate::novelty::Novelty;
use crate::routes::Routes;
use crate::search::{Result, Search};

/// Positions that a guided search expands before it first starts again.
const FIRST_ROUNDS: usize = 5_000;

impl Search<'_> {
    /// Whether having no move can be a solution. By default it loses a puzzle.
    fn stalemate_matters(&self) -> bool {
        let matters = self.machine.rules().end_conditions.iter().any(|condition| {
            let is_just_a_loss =
                condition.result == Award::Loss && condition.players.as_deref() == Some(&[self.solver]);
            !is_just_a_loss
                && condition.goal.mentions(|goal| matches!(goal, Goal::Stalemated | Goal::Checkmated(_)))
        });
        matters || self.aim != zrf_vm::Verdict::Win
    }

    /// A solution in the fewest turns, or `None` if there is none within that many.
    pub fn shortest_line(&mut self, within: u32) -> Result<Option<Vec<Move>>> {
        let (mut explored, tests_stalemate) = (Explored::new(self), self.stalemate_matters());
        // Moves from the first queue are part of this turn. Those from the second begin the next.
        let mut queues: [VecDeque<NodeId>; 2] = Default::default();
        queues[usize::from(self.begins_turn())].push_back(ROOT);
        for turns in 0..=within {
            while let Some(node) = queues[0].pop_front() {
                let enqueue =
                    |search: &Search, child| queues[usize::from(search.begins_turn())].push_back(child);
                if let line @ Some(_) = explored.expand(self, node, tests_stalemate, enqueue)? {
                    return Ok(line);
                }
            }
            self.progress.turns_ruled_out = turns;
            queues.swap(0, 1);
            if queues[0].is_empty() {
                break;
            }
        }
        Ok(None)
    }

    /// Any solution. `None` means that no position was left within `within` turns of the start as this
    /// search went, which is a proof only if there is no such bound.
    pub fn guided_line(&mut self, within: u32) -> Result<Option<Vec<Move>>> {
        let mut distance = Distance::new(self.machine.program().rules().clone(), self.solver);
        // While there are routes to learn, it starts again now and then with what it has seen.
        let mut rounds = if distance.routes.is_empty() { usize::MAX } else { FIRST_ROUNDS };
        loop {
            if let Some(answer) =
                self.and_return(|search| search.best_first(&mut distance, within, rounds))?
            {
                return Ok(answer);
            }
            distance.routes.iter_mut().for_each(Routes::update);
            rounds = rounds.saturating_add(rounds / 2);
        }
    }

    /// Two queues take turns: one has the positions that seem nearest to the goal, and the other those
    /// that have something new, which leads out of dead ends.
    /// Returns `None` once it has had its rounds.
    fn best_first(
        &mut self,
        distance: &mut Distance,
        within: u32,
        rounds: usize,
    ) -> Result<Option<Option<Vec<Move>>>> {
        let (mut explored, tests_stalemate) = (Explored::new(self), self.stalemate_matters());
        let mut novelty = Novelty::new(self.machine.setup(), self.capacity_for::<u64>() / 8);
        // By node: the turns used once its moves are played, until it has been expanded.
        let mut turns = vec![Some(u32::from(self.begins_turn()))];
        let mut queues = [BinaryHeap::from([Reverse((0, 0, ROOT))]), BinaryHeap::new()];
        for round in 0..rounds {
            let Some(Reverse((.., node))) = queues[round % 2].pop().or_else(|| queues[0].pop()) else {
                return Ok(Some(None));
            };
            let Some(used) = turns[node as usize].take().filter(|&used| used <= within) else { continue };
            explored.go_to(self, node)?;
            let before = self.machine.setup();
            let enqueue = |search: &Search, child: NodeId| {
                let setup = search.machine.setup();
                distance.routes.iter_mut().for_each(|routes| routes.observe(&before, &setup));
                let (estimate, used) = (distance.of(&setup), used + u32::from(search.begins_turn()));
                turns.push(Some(used));
                queues[0].push(Reverse((estimate, used, child)));
                if novelty.is_new(&before, &setup, estimate) {
                    queues[1].push(Reverse((estimate, used, child)));
                }
            };
            if let line @ Some(_) = explored.expand(self, node, tests_stalemate, enqueue)? {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}
