//! What all the searches share: the position, whose problem it is, and the budget.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use zrf_rules::Player;
use zrf_rules::Rules;
use zrf_rules::goal::{Award, Goal};
use zrf_vm::{Cause, Fault, Machine, Moves, Outcome, Verdict};

use crate::symmetry::Symmetries;

/// Moves along one line, which bounds the recursion.
const LONGEST_LINE: usize = 20_000;
/// Enough for a line that long.
const STACK_BYTES: usize = 128 << 20;
const REPORT_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    /// For the tables of positions, in bytes.
    pub memory: usize,
    pub threads: usize,
}

/// Why a search was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Time,
    Memory,
    /// A line went on for too many moves.
    Length,
    /// Whoever asked has raised the flag to stop.
    Stopped,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: &'static str,
    /// There is no solution in this many of the solver's turns.
    pub turns_ruled_out: u32,
    pub positions: u64,
    /// The turns of the best solution so far.
    pub found: Option<u32>,
}

pub(crate) enum Stop {
    GaveUp(Reason),
    /// It has had its share, and another search is to have one.
    Paused,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub machine: Machine,
    pub solver: Player,
    /// The verdict for the solver that counts as a solution.
    pub aim: Verdict,
    pub progress: Progress,
    pub memory: usize,
    pub deadline: Instant,
    /// The count of positions at which it pauses.
    pub pause_at: u64,
    /// Whether each of the solver's turns must give check.
    pub checks_only: bool,
    /// Whether nothing but a checkmate can decide the game, and its two players alternate.
    pub only_mates: bool,
    /// How often an answer has depended on the way to a position. Such answers are not remembered.
    pub path_effects: u64,
    symmetries: Arc<Symmetries>,
    /// When the time was last read, and after how many positions it is read again.
    last_look: Instant,
    look_interval: u64,
    next_look: u64,
    next_report: Instant,
    stop: &'a AtomicBool,
    pub report: &'a (dyn Fn(Progress) + Sync),
    spare_lists: Vec<Moves>,
}

impl<'a> Search<'a> {
    pub fn new(
        machine: Machine,
        solver: Player,
        aim: Verdict,
        limits: Limits,
        stop: &'a AtomicBool,
        report: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        let now = Instant::now();
        Search {
            only_mates: only_mates(machine.rules()),
            symmetries: Arc::new(Symmetries::of(&machine)),
            checks_only: false,
            pause_at: u64::MAX,
            machine,
            solver,
            aim,
            progress: Progress { stage: "searching", turns_ruled_out: 0, positions: 0, found: None },
            memory: limits.memory,
            deadline: now + limits.time.min(Duration::from_secs(u32::MAX.into())),
            path_effects: 0,
            last_look: now,
            look_interval: 1,
            next_look: 0,
            next_report: now + REPORT_EVERY,
            stop,
            report,
            spare_lists: Vec::new(),
        }
    }

    /// A copy that reports nothing, and has one of so many parts of the memory.
    pub fn helper(&self, parts: usize) -> Search<'a> {
        Search { memory: self.memory / parts, report: &|_| (), ..self.clone() }
    }

    /// For a search that sees too few of the positions to meet their images.
    pub fn without_symmetries(self) -> Search<'a> {
        Search { symmetries: Arc::default(), ..self }
    }

    /// The legal moves. Give the list back with [`recycle`](Self::recycle).
    pub fn moves(&mut self) -> Result<Moves> {
        let mut moves = self.spare_lists.pop().unwrap_or_default();
        self.machine.generate(&mut moves)?;
        Ok(moves)
    }

    pub fn recycle(&mut self, moves: Moves) {
        self.spare_lists.push(moves);
    }

    pub fn play(&mut self, moves: &Moves, index: usize) -> Result<()> {
        self.progress.positions += 1;
        if self.progress.positions >= self.next_look {
            self.look_at_the_time()?;
        }
        if self.machine.moves_played() > LONGEST_LINE {
            return Err(Stop::GaveUp(Reason::Length));
        }
        Ok(self.machine.play_generated(moves, index)?)
    }

    /// Reading the time costs as much as a quick move, so it is done seldom unless the rules are slow.
    pub fn look_at_the_time(&mut self) -> Result<()> {
        let now = Instant::now();
        let is_quick = now - std::mem::replace(&mut self.last_look, now) < Duration::from_millis(1);
        self.look_interval = if is_quick { (2 * self.look_interval).min(64) } else { 1 };
        self.next_look = self.progress.positions + self.look_interval;
        if now >= self.next_report {
            self.next_report = now + REPORT_EVERY;
            (self.report)(self.progress);
        }
        if self.stop.load(Ordering::Relaxed) {
            return Err(Stop::GaveUp(Reason::Stopped));
        }
        if self.progress.positions >= self.pause_at {
            return Err(Stop::Paused);
        }
        if now >= self.deadline { Err(Stop::GaveUp(Reason::Time)) } else { Ok(()) }
    }

    pub fn is_solvers_move(&self) -> bool {
        self.machine.turn().actor == self.solver
    }

    /// Whether the next move would use up one of the solver's turns.
    pub fn begins_turn(&self) -> bool {
        self.is_solvers_move() && self.machine.partial().is_none()
    }

    /// Whether a position that has no legal move is a solution.
    pub fn has_ended_well(&mut self) -> Result<bool> {
        if self.only_mates && !self.machine.in_check()? {
            return Ok(false);
        }
        let outcome = self.machine.outcome()?;
        Ok(self.is_aim(outcome))
    }

    /// Whether the solver has just ended a turn without giving check, where that is not allowed.
    pub fn has_failed_to_check(&mut self) -> Result<bool> {
        let is_defence = !self.is_solvers_move() && self.machine.partial().is_none();
        Ok(self.checks_only && is_defence && !self.machine.in_check()?)
    }

    /// Whether having no move can be a solution. By default it loses a puzzle.
    pub fn stalemate_matters(&self) -> bool {
        let matters = self.machine.rules().end_conditions.iter().any(|condition| {
            let is_just_a_loss =
                condition.result == Award::Loss && condition.players.as_deref() == Some(&[self.solver]);
            !is_just_a_loss
                && condition.goal.mentions(|goal| matches!(goal, Goal::Stalemated | Goal::Checkmated(_)))
        });
        matters || self.aim != Verdict::Win
    }

    pub fn is_aim(&mut self, outcome: Option<Outcome>) -> bool {
        self.path_effects += u64::from(outcome.is_some_and(|outcome| outcome.cause == Cause::Repetition));
        outcome.is_some_and(|outcome| outcome.verdict(self.solver) == self.aim)
    }

    /// It is the same for positions that the rules cannot tell apart.
    pub fn key(&self) -> u64 {
        self.with_clock(self.symmetries.key(&self.machine))
    }

    /// It costs less, and may be mixed with the other. But fewer positions share it.
    pub fn plain_key(&self) -> u64 {
        self.with_clock(self.machine.state_key())
    }

    /// A clock can end the game, so here it is part of the position.
    fn with_clock(&self, key: u64) -> u64 {
        key ^ u64::from(self.machine.clock()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// How many entries of a hash table fit in the memory, allowing for its slack and for its growing.
    pub fn capacity_for<T>(&self) -> usize {
        self.memory / (7 * (size_of::<T>() + 1) / 2)
    }

    /// Runs a search, and returns to this position however it ends.
    pub fn and_return<T>(&mut self, search: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.machine.moves_played();
        let result = search(self);
        while self.machine.moves_played() > depth {
            self.machine.undo();
        }
        result
    }
}

fn only_mates(rules: &Rules) -> bool {
    let is_mate = |goal: &Goal| matches!(goal, Goal::Checkmated(_));
    let alternates = rules.contestants().len() == 2
        && rules.turns.len() == 2
        && rules.repeat_from == 0
        && rules.next_turn.is_none();
    alternates
        && rules
            .end_conditions
            .iter()
            .all(|it| it.result == Award::Draw || it.result == Award::Loss && is_mate(&it.goal))
}

/// The searches recurse once for each move of a line.
pub(crate) fn with_stack<T>(task: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES, STACK_BYTES, task)
}
