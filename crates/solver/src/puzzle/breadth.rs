//! Breadth first, which alone can prove that a solution is shortest, or that there is none.

use std::collections::VecDeque;

use super::strategy::{Step, Strategy};
use crate::explored::{Explored, NodeId, ROOT};
use crate::search::{Result, Search};

pub(super) struct Breadth {
    explored: Explored,
    /// Moves from the first queue are part of turn number `turns`. Those from the second begin the next.
    queues: [VecDeque<NodeId>; 2],
    turns: u32,
}

impl Breadth {
    pub fn new(search: &Search) -> Breadth {
        let mut queues: [VecDeque<NodeId>; 2] = Default::default();
        queues[usize::from(search.begins_turn())].push_back(ROOT);
        Breadth { explored: Explored::new(search), queues, turns: 0 }
    }
}

impl Strategy for Breadth {
    fn advance(&mut self, search: &mut Search, until: u64, within: u32) -> Result<Step> {
        let (Breadth { explored, queues, turns }, tests_stalemate) = (self, search.stalemate_matters());
        while search.progress.positions < until {
            if *turns > within || queues.iter().all(VecDeque::is_empty) {
                return Ok(Step::Proved(None));
            }
            let Some(node) = queues[0].pop_front() else {
                search.progress.turns_ruled_out = *turns;
                *turns += 1;
                queues.swap(0, 1);
                continue;
            };
            let enqueue = |search: &Search, child| queues[usize::from(search.begins_turn())].push_back(child);
            if let line @ Some(_) = explored.expand(search, node, tests_stalemate, enqueue)? {
                return Ok(Step::Proved(line));
            }
        }
        Ok(Step::Going)
    }
}
