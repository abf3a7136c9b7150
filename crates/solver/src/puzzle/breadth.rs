//! Breadth first, which alone can prove that a solution is shortest, or that there is none. A search from the goal may come to
//! meet it half way.

use std::collections::VecDeque;

use super::from_goal::FromGoal;
use super::strategy::{Step, Strategy};
use crate::explored::{Explored, NodeId, ROOT};
use crate::search::{Reason, Result, Search, Stop};

pub(super) struct Breadth<'a> {
    explored: Explored,
    /// Moves from the first queue are part of turn number `turns`. Those from the second begin the next.
    queues: [VecDeque<NodeId>; 2],
    turns: u32,
    /// Until the two have met.
    from_goal: Option<FromGoal<'a>>,
    /// Whether that has room to grow.
    has_room: bool,
}

impl<'a> Breadth<'a> {
    pub fn new(search: &Search, from_goal: Option<FromGoal<'a>>) -> Breadth<'a> {
        let mut queues: [VecDeque<NodeId>; 2] = Default::default();
        queues[usize::from(search.begins_turn())].push_back(ROOT);
        Breadth { explored: Explored::new(search), queues, turns: 0, from_goal, has_room: true }
    }
}

impl Strategy for Breadth<'_> {
    fn advance(&mut self, search: &mut Search, until: u64, within: u32) -> Result<Step> {
        let Breadth { explored, queues, turns, from_goal, has_room } = self;
        if let Some(from_goal) = from_goal.as_mut().filter(|_| *has_room) {
            let share = until.saturating_sub(search.progress.positions) / 2;
            search.progress.positions += share;
            match from_goal.grow(share) {
                Err(Stop::GaveUp(Reason::Memory) | Stop::Fault(_)) => *has_room = false,
                other => other?,
            }
        }
        let tests_stalemate = search.stalemate_matters();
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
            let mut meeting = None;
            let enqueue = |search: &Search, child| {
                queues[usize::from(search.begins_turn())].push_back(child);
                if from_goal.as_ref().is_some_and(|from_goal| from_goal.has_reached(&search.machine)) {
                    meeting = Some(child);
                }
            };
            if let line @ Some(_) = explored.expand(search, node, tests_stalemate, enqueue)? {
                return Ok(Step::Proved(line));
            }
            if let Some(meeting) = meeting
                && let Some(from_goal) = from_goal.take()
            {
                explored.go_to(search, meeting)?;
                if let Some(rest) = from_goal.way_from(search)? {
                    return Ok(Step::Found([explored.line(meeting), rest].concat()));
                }
            }
        }
        Ok(Step::Going)
    }
}
