//! Best first, by a guess at the distance to the goal. At first it goes by that alone. After each solution it starts
//! again, and gives more weight to the turns that a line has used.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::distance::Distance;
use super::novelty::Novelty;
use super::routes::Routes;
use super::strategy::{Step, Strategy};
use crate::explored::{Explored, NodeId, ROOT};
use crate::search::{Result, Search};

/// Positions that are expanded before it first starts again, while there are routes to learn.
const FIRST_ROUNDS: usize = 5_000;
/// What a step of the distance counts for against a turn, which counts for [`TURN`].
const WEIGHTS: [u32; 5] = [12, 8, 7, 6, 5];
const TURN: u32 = 4;

pub(super) struct Guided {
    distance: Distance,
    /// The moves that the machine had at the start.
    depth: usize,
    solutions: usize,
    rounds: usize,
    attempt: Attempt,
}

struct Attempt {
    explored: Explored,
    novelty: Novelty,
    /// By node: the turns used once its moves are played, until it has been expanded.
    turns: Vec<Option<u32>>,
    /// They take turns. One has the positions that seem nearest to the goal, and the other those that have something
    /// new, which leads out of dead ends.
    queues: [BinaryHeap<Reverse<(u32, u32, NodeId)>>; 2],
    round: usize,
}

impl Attempt {
    fn new(search: &Search) -> Attempt {
        Attempt {
            explored: Explored::new(search),
            novelty: Novelty::new(search.machine.setup(), search.capacity_for::<u64>() / 8),
            turns: vec![Some(u32::from(search.begins_turn()))],
            queues: [BinaryHeap::from([Reverse((0, 0, ROOT))]), BinaryHeap::new()],
            round: 0,
        }
    }
}

impl Guided {
    pub fn new(search: &Search) -> Guided {
        let distance = Distance::new(search.machine.program().rules().clone(), search.solver);
        let rounds = if distance.routes.is_empty() { usize::MAX } else { FIRST_ROUNDS };
        Guided {
            distance,
            depth: search.machine.moves_played(),
            solutions: 0,
            rounds,
            attempt: Attempt::new(search),
        }
    }

    fn start_again(&mut self, search: &mut Search) {
        search.machine.undo_to(self.depth);
        self.distance.routes.iter_mut().for_each(Routes::update);
        self.rounds = self.rounds.saturating_add(self.rounds / 2);
        self.attempt = Attempt::new(search);
    }
}

impl Strategy for Guided {
    fn advance(&mut self, search: &mut Search, until: u64, within: u32) -> Result<Step> {
        let tests_stalemate = search.stalemate_matters();
        let weight = self.solutions.checked_sub(1).map(|index| WEIGHTS.get(index).copied().unwrap_or(TURN));
        while search.progress.positions < until {
            if self.attempt.round >= self.rounds {
                self.start_again(search);
            }
            let Guided { distance, attempt: Attempt { explored, novelty, turns, queues, round }, .. } = self;
            *round += 1;
            let Some(Reverse((.., node))) = queues[*round % 2].pop().or_else(|| queues[0].pop()) else {
                // A position is not searched again when a shorter way to it turns up, so a bound spoils the proof.
                return Ok(if within == u32::MAX { Step::Proved(None) } else { Step::Spent });
            };
            let Some(used) = turns[node as usize].take().filter(|&used| used <= within) else { continue };
            explored.go_to(search, node)?;
            let before = search.machine.setup();
            let enqueue = |search: &Search, child: NodeId| {
                let (setup, used) = (search.machine.setup(), used + u32::from(search.begins_turn()));
                distance.routes.iter_mut().for_each(|routes| routes.observe(&before, &setup));
                let estimate = distance.of(&setup);
                turns.push(Some(used));
                let entry = weight.map_or((estimate, used, child), |weight| {
                    (weight * estimate + TURN * used, estimate, child)
                });
                queues[0].push(Reverse(entry));
                if weight.is_none() && novelty.is_new(&before, &setup, estimate) {
                    queues[1].push(Reverse(entry));
                }
            };
            if let Some(line) = explored.expand(search, node, tests_stalemate, enqueue)? {
                (self.solutions, self.distance.unmet) = (self.solutions + 1, 0);
                self.start_again(search);
                return Ok(Step::Found(line));
            }
        }
        Ok(Step::Going)
    }
}
