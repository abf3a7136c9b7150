//! Chooses the search that fits a problem, and gathers its answers.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use zrf_vm::{Fault, Machine, Move, Verdict};

use crate::count::count_lines;
use crate::forced::{Branch, Prover};
use crate::proof_numbers::ProofNumbers;
use crate::puzzle::PATIENCE;
use crate::puzzle::distance::wanted_goals;
use crate::search::{Result, Search, Stop, with_stack};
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
    /// Each of the solver's turns must give check, as in tsume shogi.
    pub checks_only: bool,
    /// Go on until the solution is proved shortest.
    pub insists: bool,
    pub limits: Limits,
}

impl Problem {
    /// Any win for the player to move.
    pub fn direct(limits: Limits) -> Problem {
        let stipulation = Stipulation::Direct;
        Problem {
            stipulation,
            within: None,
            counts_all: false,
            wants_tree: false,
            checks_only: false,
            insists: false,
            limits,
        }
    }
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
    /// Whether it is proved that none is shorter.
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
    let contestants = start.rules().contestants();
    let is_puzzle = contestants.len() == 1;
    let solver = if is_puzzle { contestants[0] } else { start.turn().actor };
    let aim = if problem.stipulation == Stipulation::Direct { Verdict::Win } else { Verdict::Loss };
    let mut search = Search::new(start.clone(), solver, aim, problem.limits, stop, report);
    search.checks_only = problem.checks_only;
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
    let mut solve = |search: &mut Search| match is_puzzle && !may_win_by_repeating {
        true => solve_puzzle(search, problem, &mut solution),
        false => {
            solve_game(search, problem, is_puzzle || problem.stipulation == Stipulation::Help, &mut solution)
        }
    };
    solution.status = match with_stack(|| search.and_return(&mut solve)) {
        Ok(true) => Status::Solved,
        Ok(false) => Status::None,
        Err(Stop::GaveUp(reason)) => Status::GaveUp(reason),
        Err(Stop::Paused) => unreachable!("a pause ends where it was asked for"),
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
    let finding = search.race(
        problem.within.unwrap_or(u32::MAX),
        problem.limits.threads,
        problem.insists || problem.counts_all,
    )?;
    let Some(line) = finding.line else { return Ok(false) };
    (solution.line, solution.is_shortest) = (line, finding.is_proved);
    if problem.counts_all {
        solution.solutions = Some(count_lines(search, problem.within)?);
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
    let is_open_ended = problem.within.is_none() && !(is_helped || problem.counts_all || problem.wants_tree);
    // It has three times as much to keep of a position as a puzzle's search has.
    let rival = is_open_ended.then(|| ProofNumbers::new(search.helper(6)));
    search.memory /= 1 + usize::from(rival.is_some());
    let mut prover = Prover::new(search, is_helped);
    let fewest = match alternate(&mut prover, rival, problem)? {
        Win::Shortest(fewest) => fewest,
        Win::None => return Ok(false),
        Win::Any(line) => {
            (solution.line, solution.is_shortest) = (line, false);
            return Ok(true);
        }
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
    if counts_all {
        solution.solutions =
            Some(if is_helped { count_lines(&mut prover, Some(turns))? } else { solution.keys.len() as u64 });
    }
    Ok(true)
}

enum Win {
    /// In so many turns.
    Shortest(u32),
    Any(Vec<Move>),
    None,
}

/// Iterative deepening takes turns with proof numbers, and each turn is longer than the last.
fn alternate(prover: &mut Prover, mut rival: Option<ProofNumbers>, problem: &Problem) -> Result<Win> {
    let (mut share, mut found) = (PATIENCE / 4, None);
    loop {
        let is_alone = rival.is_none() && (found.is_none() || problem.insists);
        prover.search.pause_at =
            if is_alone { u64::MAX } else { prover.search.progress.positions + 2 * share };
        let ruled_out = |search: &mut Search, turns: u32| {
            search.progress.turns_ruled_out = turns.max(search.progress.turns_ruled_out)
        };
        let deepened = prover.fewest_turns(problem.within.unwrap_or(u32::MAX), ruled_out);
        prover.search.pause_at = u64::MAX;
        prover.rewind();
        match (deepened, found) {
            (Ok(fewest), _) => return Ok(fewest.map_or(Win::None, Win::Shortest)),
            (Err(Stop::Paused | Stop::GaveUp(_)), Some(line)) => return Ok(Win::Any(line)),
            (Err(Stop::Paused), None) => {}
            (Err(stop), _) => return Err(stop),
        }
        found = match rival.as_mut().map(|rival| rival.advance(share)) {
            Some(Err(Stop::Fault(fault))) => return Err(fault.into()),
            Some(Ok(None)) => None,
            ended => {
                rival = None;
                ended.and_then(|ended| ended.ok()?)
            }
        };
        share = share.saturating_mul(2);
    }
}
