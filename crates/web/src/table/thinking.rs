//! The computer as an opponent, an adviser and a solver.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use zrf_ai::{Budget, Knowledge, Level, Opponent, Thought};
use zrf_game::words::counted;
use zrf_game::{Error, Game};
use zrf_solver::{Limits, Problem, Reason, Solution, Status};
use zrf_vm::{Fault, Program};

use super::state::{Search, serial_number};
use super::{Settings, Table};
use crate::{Options, lock};

const STUDY_TIME: Duration = Duration::from_secs(1);
const SOLVING: Limits = Limits { threads: 1, time: Duration::from_secs(60), memory: 1 << 30 };
const SEARCH_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Move,
    Hint,
    Solve,
}

/// It knows one compiled game, and starts afresh when that is replaced.
#[derive(Default)]
pub struct Brain {
    opponent: Option<(Arc<Program>, Opponent)>,
}

/// The table is never locked while the computer thinks, so it can always be shown and changed.
pub struct SharedTable {
    pub key: String,
    pub table: Mutex<Table>,
    brain: Mutex<Brain>,
}

impl SharedTable {
    pub fn new(key: String, table: Table) -> SharedTable {
        SharedTable { key, table: Mutex::new(table), brain: Mutex::default() }
    }

    /// Gives up what the computer remembers of its searches, unless it is thinking.
    pub fn free_memory(&self) {
        if let Ok(mut brain) = self.brain.try_lock() {
            *brain = Brain::default();
        }
    }
}

enum Found {
    Thought(Option<Thought>),
    Solution(Solution),
}

/// The result is thrown away if the game goes on meanwhile.
pub fn run(shared: &SharedTable, options: &Options, task: Task, moment: u64) -> Result<(), Error> {
    // Of two pages that ask for the same move, the second waits here, and then finds it made.
    let mut brain = lock(&shared.brain);
    let search = Arc::<Search>::default();
    let (game, settings) = {
        let mut table = lock(&shared.table);
        if table.moment != moment {
            return Ok(());
        }
        table.record.examined().legal_moves()?;
        table.search = search.clone();
        (table.record.game().clone(), table.settings.clone())
    };
    let found = match task {
        Task::Solve => solve(&game, &search).map(Found::Solution),
        _ => brain.think(options, &game, &settings, task, &search).map(Found::Thought),
    };
    let mut table = lock(&shared.table);
    if table.moment != moment {
        return Ok(());
    }
    table.search = Arc::default();
    table.revision += 1;
    match found.map_err(|fault| game.fault(fault))? {
        Found::Solution(solution) => table.show_solution(solution)?,
        Found::Thought(None) => table.note = Some("There is no move to choose.".to_owned()),
        Found::Thought(Some(mut thought)) if task == Task::Move => table.play(thought.line.swap_remove(0))?,
        Found::Thought(Some(mut thought)) => table.hint = Some(thought.line.swap_remove(0)),
    }
    Ok(())
}

impl Brain {
    fn think(
        &mut self,
        options: &Options,
        game: &Game,
        settings: &Settings,
        task: Task,
        search: &Search,
    ) -> Result<Option<Thought>, Fault> {
        let program = game.machine().program();
        // A handicap is for giving people a chance, and in a puzzle nobody needs one.
        let is_handicapped = task == Task::Move && game.rules().contestants().len() > 1;
        let level =
            if is_handicapped { Level::new(settings.level).unwrap_or(Level::BEST) } else { Level::BEST };
        let seat = |knowledge| {
            let (seed, threads) = (options.seed.wrapping_add(serial_number()), options.threads);
            Opponent::new(
                knowledge,
                zrf_ai::Settings { level, seed, threads, memory: SEARCH_BYTES, ..Default::default() },
            )
        };
        self.opponent.take_if(|(known, _)| !Arc::ptr_eq(known, program));
        let (_, opponent) = self.opponent.get_or_insert_with(|| {
            let knowledge = Knowledge::study(game.machine(), game.rules().hints.clone(), Some(STUDY_TIME));
            (program.clone(), seat(Arc::new(knowledge)))
        });
        if opponent.settings().level != level {
            *opponent = seat(opponent.knowledge().clone());
        }
        let budget = Budget::of_time(Duration::from_secs(settings.seconds.into()));
        let mut report = |thought: &Thought| {
            *lock(&search.progress) = format!("depth {}, {}", thought.depth, thought.judgement);
        };
        opponent.think(game.machine(), budget, &search.stop, &mut report)
    }
}

fn solve(game: &Game, search: &Search) -> Result<Solution, Fault> {
    let problem = Problem { ..Problem::direct(SOLVING) };
    zrf_solver::solve(game.machine(), &problem, &search.stop, &|progress| {
        *lock(&search.progress) = format!("{} positions", progress.positions);
    })
}

impl Table {
    /// Its moves go into the list as ones that can be redone.
    fn show_solution(&mut self, solution: Solution) -> Result<(), Error> {
        let turns = |count: u32| counted(count, "turn");
        let note = match solution.status {
            Status::Solved => {
                let at = self.record.at();
                self.begin_moment();
                solution.line.into_iter().try_for_each(|chosen| self.record.play(chosen))?;
                self.record.go_to(at)?;
                let luck = if solution.needs_luck { ", with lucky dice" } else { "" };
                let kind = if solution.is_shortest { "The shortest win takes" } else { "There is a win in" };
                format!("{kind} {}{luck}.", turns(solution.turns))
            }
            Status::None => "No win can be forced from here.".to_owned(),
            Status::GaveUp(reason) => {
                let cause = match reason {
                    Reason::Time => format!("reached its limit of {} s", SOLVING.time.as_secs()),
                    Reason::Memory => format!("reached its limit of {} MB", SOLVING.memory >> 20),
                    Reason::Length => "met a line too long to follow".to_owned(),
                    Reason::Stopped => "was stopped".to_owned(),
                };
                match solution.turns_ruled_out {
                    0 => format!("The solver {cause}."),
                    count => format!("The solver {cause}. There is no win in {}.", turns(count)),
                }
            }
        };
        self.note = Some(note);
        Ok(())
    }
}
