//! Chooses the search that fits a problem, and gathers its answers.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use zrf_vm::{Fault, Machine, Move, Verdict};

use crate::distance::wanted_goals;
use crate::forced::{Branch, Prover};
use crate::search::{Result, STACK_BYTES, Search, Stop};
use crate::{Limits, Progress, Reason};

/// Time to write out a solution that was found as the time ran out.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stipulation {
    /// The player to move wins, whatever the others do.
    #[default]
    Direct,
    /// All work together for the loss of the player to move.
    Help,
    /// The player to move forces the others to win.
    Selfmate,
}

#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub stipulation: Stipulation,
    /// Entries of the turn order that the solver may use.
    pub within: Option<u32>,
    /// Count the solutions: lines where nobody defends, and otherwise first moves.
    pub counts_all: bool,
    pub wants_tree: bool,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    /// It is proved that there is no solution.
    None,
    GaveUp(Reason),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub status: Status,
    /// With the longest defence. It may be there although counting was given up.
    pub line: Vec<Move>,
    /// The solver's turns in that line.
    pub turns: u32,
    /// False if it came from the guided search.
    pub is_shortest: bool,
    /// Whether the line relies on dice falling one way when they could fall another.
    pub needs_luck: bool,
    pub solutions: Option<u64>,
    pub keys: Vec<Move>,
    pub tree: Vec<Branch>,
    pub is_tree_cut: bool,
    /// There is no solution in this many turns.
    pub turns_ruled_out: u32,
    pub positions: u64,
}

/// Solves for the player to move, or in a one-player game for that player. Nothing is kept from one
/// call to the next. It gives up soon after `stop` is raised.
pub fn solve(
    start: &Machine,
    problem: &Problem,
    stop: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
) -> std::result::Result<Solution, Fault> {
    // The searches recurse once for each move of a line, so they get a stack of their own.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || solve_here(start, problem, stop, report));
        let thread = thread
            .map_err(|error| Fault { message: format!("cannot start the solver: {error}"), span: None })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn solve_here(
    start: &Machine,
    problem: &Problem,
    stop: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
) -> std::result::Result<Solution, Fault> {
    let contestants = start.rules().contestants();
    let is_puzzle = contestants.len() == 1;
    let solver = if is_puzzle { contestants[0] } else { start.turn().actor };
    let aim = if problem.stipulation == Stipulation::Direct { Verdict::Win } else { Verdict::Loss };
    let mut search = Search::new(start.clone(), solver, aim, problem.limits, stop, report);
    let mut solution = Solution {
        status: Status::None,
        line: Vec::new(),
        turns: 0,
        is_shortest: true,
        needs_luck: false,
        solutions: None,
        keys: Vec::new(),
        tree: Vec::new(),
        is_tree_cut: false,
        turns_ruled_out: 0,
        positions: 0,
    };
    // A search that never visits a position twice cannot win by repeating one.
    let may_win_by_repeating = wanted_goals(start.rules(), solver).any(|(goal, _)| goal.reads_history());
    let solved = search.and_return(|search| match is_puzzle && !may_win_by_repeating {
        true => solve_puzzle(search, problem, &mut solution),
        false => {
            solve_game(search, problem, is_puzzle || problem.stipulation == Stipulation::Help, &mut solution)
        }
    });
    solution.status = match solved {
        Ok(true) => Status::Solved,
        Ok(false) => Status::None,
        Err(Stop::GaveUp(reason)) => Status::GaveUp(reason),
        Err(Stop::Fault(fault)) => return Err(fault),
    };
    if solution.status == Status::None {
        solution.solutions = Some(0);
    }
    for chosen in &solution.line {
        let is_dice = search.machine.rules().is_random(search.machine.turn().actor);
        solution.needs_luck |= is_dice
            && (is_puzzle || problem.stipulation == Stipulation::Help)
            && search.machine.legal_moves()?.len() > 1;
        solution.turns += u32::from(search.begins_turn());
        search.machine.play(chosen)?;
    }
    Ok(Solution {
        turns_ruled_out: search.progress.turns_ruled_out,
        positions: search.progress.positions,
        ..solution
    })
}

fn solve_puzzle(search: &mut Search, problem: &Problem, solution: &mut Solution) -> Result<bool> {
    if let outcome @ Some(_) = search.machine.outcome()? {
        return Ok(search.is_aim(outcome));
    }
    if problem.stipulation == Stipulation::Direct
        && wanted_goals(search.machine.rules(), search.solver).next().is_none()
    {
        return Ok(false);
    }
    let (within, deadline) = (problem.within.unwrap_or(u32::MAX), search.deadline);
    search.deadline = Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2;
    let shortest = search.and_return(|search| search.shortest_line(within));
    search.deadline = deadline;
    let line = match shortest {
        Err(Stop::GaveUp(reason)) if reason != Reason::Stopped => {
            (search.progress.stage, solution.is_shortest) = ("guided search", false);
            match search.and_return(|search| search.guided_line(within))? {
                None if problem.within.is_some() => return Err(Stop::GaveUp(reason)),
                line => line,
            }
        }
        line => line?,
    };
    let Some(line) = line else { return Ok(false) };
    solution.line = line;
    if problem.counts_all {
        search.progress.stage = "counting";
        solution.solutions = Some(search.count_lines(problem.within)?);
    }
    Ok(true)
}

/// `is_helped` says that nobody defends.
fn solve_game(
    search: &mut Search,
    problem: &Problem,
    is_helped: bool,
    solution: &mut Solution,
) -> Result<bool> {
    let mut prover = Prover::new(search, is_helped);
    let ruled_out = |search: &mut Search, turns| search.progress.turns_ruled_out = turns;
    let Some(fewest) = prover.fewest_turns(problem.within.unwrap_or(u32::MAX), ruled_out)? else {
        return Ok(false);
    };
    let deadline = prover.search.deadline;
    prover.search.deadline = deadline.max(Instant::now() + GRACE);
    solution.line = prover.main_line(fewest)?;
    prover.search.deadline = deadline;

    // A cook may be longer than the intended solution.
    let counts_all = problem.counts_all && !solution.line.is_empty();
    let turns = if counts_all { problem.within.unwrap_or(fewest) } else { fewest };
    if counts_all {
        prover.search.progress.stage = "counting";
        solution.keys = prover.keys(turns)?;
    }
    if problem.wants_tree {
        solution.tree = prover.tree(turns, if counts_all { usize::MAX } else { 1 })?;
        solution.is_tree_cut = prover.is_tree_cut;
    }
    drop(prover);
    if counts_all {
        solution.solutions =
            Some(if is_helped { search.count_lines(Some(turns))? } else { solution.keys.len() as u64 });
    }
    Ok(true)
}
