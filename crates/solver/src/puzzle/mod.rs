//! One-player games. Several searches take turns on the threads, and share the best solution that any has found.

mod breadth;
pub(crate) mod distance;
mod from_goal;
mod guided;
mod novelty;
mod pushing;
mod routes;
mod strategy;

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use zrf_vm::Move;

use self::breadth::Breadth;
use self::from_goal::FromGoal;
use self::guided::Guided;
use self::pushing::{Plan, Pushing};
use self::strategy::{Step, Strategy};
use crate::search::{Progress, Reason, Result, Search, Stop};

/// The positions that a search looks at in one turn.
const SLICE: u64 = 4_000;
/// A solution is taken as it is once so many positions, and twice as many as it took, have brought no shorter one.
pub(crate) const PATIENCE: u64 = 1_000_000;

pub(crate) struct Finding {
    pub line: Option<Vec<Move>>,
    /// Whether it is the shortest, or there is none.
    pub is_proved: bool,
}

type Runner<'a> = (Search<'a>, Box<dyn Strategy + 'a>);

struct Race<'a> {
    waiting: VecDeque<Runner<'a>>,
    finding: Finding,
    /// The most turns that are still of interest.
    within: u32,
    progress: Progress,
    /// The count of positions at which the solution will do.
    enough_at: u64,
    insists: bool,
    stop: Option<Stop>,
}

impl Search<'_> {
    /// It goes on until the solution is proved shortest if it `insists`, and otherwise while that seems to pay.
    pub fn race(&mut self, within: u32, threads: usize, insists: bool) -> Result<Finding> {
        let runner = |parts: usize| self.helper(parts);
        let pushing: Vec<Pushing> =
            [Plan::Packing, Plan::Settling].into_iter().map_while(|plan| Pushing::new(self, plan)).collect();
        let from_goal = if pushing.is_empty() { FromGoal::new(runner(4)) } else { None };
        let (breadth, guided) = match pushing.is_empty() {
            true => (runner(if from_goal.is_some() { 4 } else { 2 }), runner(2)),
            false => (runner(8), runner(8)),
        };
        let mut waiting: VecDeque<Runner> = VecDeque::new();
        waiting.push_back((breadth.clone(), Box::new(Breadth::new(&breadth, from_goal))));
        waiting
            .extend(pushing.into_iter().map(|pushing| (runner(3), Box::new(pushing) as Box<dyn Strategy>)));
        let guided = guided.without_symmetries();
        waiting.push_back((guided.clone(), Box::new(Guided::new(&guided))));
        let helpers = threads.clamp(1, waiting.len()) - 1;
        let finding = Finding { line: None, is_proved: false };
        let race = Mutex::new(Race {
            waiting,
            finding,
            within,
            progress: self.progress,
            enough_at: u64::MAX,
            insists,
            stop: None,
        });
        std::thread::scope(|scope| {
            for _ in 0..helpers {
                // A thread that cannot be started only makes it slower.
                _ = std::thread::Builder::new().spawn_scoped(scope, || self.take_turns(&race));
            }
            self.take_turns(&race);
        });
        let Race { finding, progress, stop, .. } = race.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.progress = progress;
        match stop {
            Some(Stop::Fault(fault)) => Err(fault.into()),
            Some(stop) if finding.line.is_none() && !finding.is_proved => Err(stop),
            _ => Ok(finding),
        }
    }

    fn take_turns(&self, race: &Mutex<Race>) {
        let mut shared = lock(race);
        while !shared.is_over()
            && let Some((mut search, mut strategy)) = shared.waiting.pop_front()
        {
            let (before, within) = (search.progress.positions, shared.within);
            drop(shared);
            let step = strategy.advance(&mut search, before + SLICE, within);
            let turns = match &step {
                Ok(Step::Found(line) | Step::Proved(Some(line))) => self.turns_of(line),
                _ => 0,
            };
            shared = lock(race);
            let earlier = shared.progress;
            shared.progress.positions += search.progress.positions - before;
            shared.progress.turns_ruled_out = earlier.turns_ruled_out.max(search.progress.turns_ruled_out);
            if shared.note(step, turns) {
                shared.waiting.push_back((search, strategy));
            }
            if shared.progress.found != earlier.found
                || shared.progress.positions >> 18 != earlier.positions >> 18
            {
                (self.report)(shared.progress);
            }
        }
    }

    fn turns_of(&self, line: &[Move]) -> u32 {
        let mut search = self.clone();
        let counted = |chosen: &Move| {
            Some(u32::from(search.begins_turn())).filter(|_| search.machine.play(chosen).is_ok())
        };
        line.iter().map_while(counted).sum()
    }
}

fn lock<'r, 'a>(race: &'r Mutex<Race<'a>>) -> MutexGuard<'r, Race<'a>> {
    race.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Race<'_> {
    fn is_over(&self) -> bool {
        // One search that has filled its memory leaves the others to go on.
        let is_stopped = !matches!(self.stop, None | Some(Stop::GaveUp(Reason::Memory | Reason::Length)));
        is_stopped || self.finding.is_proved || self.progress.positions >= self.enough_at && !self.insists
    }

    /// Returns whether that search goes on. `turns` are those of any solution.
    fn note(&mut self, step: Result<Step>, turns: u32) -> bool {
        let (line, goes_on) = match step {
            Ok(Step::Going) => (None, true),
            Ok(Step::Spent) => (None, false),
            Ok(Step::Found(line)) => (Some(line), true),
            Ok(Step::Proved(line)) => {
                self.finding.is_proved = true;
                (line, false)
            }
            Err(stop) => {
                self.stop = if self.is_over() { self.stop.take() } else { Some(stop) };
                (None, false)
            }
        };
        if line.is_some() && turns <= self.within {
            // Where one solution has been bettered, the next is likely to be too.
            let patience = if self.finding.line.is_some() { 4 * PATIENCE } else { PATIENCE };
            (self.finding.line, self.progress.found, self.within) =
                (line, Some(turns), turns.saturating_sub(1));
            self.enough_at = self.progress.positions + patience.max(2 * self.progress.positions);
        }
        goes_on
    }
}
