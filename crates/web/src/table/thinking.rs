//! The computer as an opponent, an adviser and a judge.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use zrf_ai::{Budget, Knowledge, Level, Opponent, Thought};
use zrf_game::{Error, Game, NodeId, Record, START, Step, Viewer};
use zrf_notation::Style;
use zrf_solver::Solution;
use zrf_vm::Program;

use super::findings::{Analysis, Judged};
use super::state::{Search, next_seed};
use super::{Table, solving};
use crate::lock::lock;
use crate::options::Options;

const STUDY_TIME: Duration = Duration::from_secs(1);
const ANALYSIS_TIME: Duration = Duration::from_millis(1200);
/// For each move of the game.
const REVIEW_TIME: Duration = Duration::from_millis(120);
const SEARCH_BYTES: usize = 128 << 20;
const LINES: usize = 3;
const SHOWN_MOVES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    #[serde(skip)]
    Move,
    Hint,
    Solve,
    Analyse,
    Review,
}

/// It knows one compiled game, and starts afresh when that is replaced.
#[derive(Default)]
struct Brain {
    opponent: Option<(Arc<Program>, Opponent)>,
}

/// The table is never locked while the computer thinks, so it can always be shown and changed.
pub struct SharedTable {
    pub key: String,
    pub table: Mutex<Table>,
    brain: Mutex<Brain>,
}

impl SharedTable {
    pub fn new(table: Table) -> SharedTable {
        SharedTable { key: table.key(), table: Mutex::new(table), brain: Mutex::default() }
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
    Review(HashMap<NodeId, Judged>),
}

/// The result is thrown away if the game goes on meanwhile.
pub fn run(shared: &SharedTable, options: &Options, task: Task, moment: u64) -> Result<(), Error> {
    // Of two pages that ask for the same move, the second waits here, and then finds it made.
    let mut brain = lock(&shared.brain);
    let search = Arc::<Search>::default();
    let (mut record, level, budget) = {
        let mut table = lock(&shared.table);
        if table.moment != moment {
            return Ok(());
        }
        table.search = search.clone();
        // A handicap is for giving people a chance, and in a puzzle nobody needs one.
        let level =
            Level::new(table.settings.level).filter(|_| task == Task::Move && table.session.seats.len() > 1);
        (table.session.record.clone(), level.unwrap_or(Level::BEST), table.budget(task))
    };
    let game = record.examined();
    game.show_to(Viewer::Referee);
    let found = match task {
        Task::Solve => Found::Solution(game.clone().examine(|_| solving::solve(game, &search))?),
        Task::Review => Found::Review(review(brain.seat(options, game, level, 1)?, record.clone(), &search)?),
        _ => {
            let opponent = brain.seat(options, game, level, if task == Task::Analyse { LINES } else { 1 })?;
            // Its judgement would tell of what it sees.
            let is_open = game.rules().hiding.is_none();
            let mut report = |it: &Thought| {
                search.report(if is_open {
                    format!("depth {}, {}", it.depth, it.judgement)
                } else {
                    String::new()
                })
            };
            Found::Thought(
                game.examine(|machine| opponent.think(machine, budget, &search.stop, &mut report))?,
            )
        }
    };
    let mut table = lock(&shared.table);
    table.keep_time();
    if table.moment != moment {
        return Ok(());
    }
    table.search = Arc::default();
    match found {
        Found::Solution(solution) => table.show_solution(solution)?,
        Found::Review(judged) => table.review = judged,
        Found::Thought(None) => table.note = Some("There is no move to choose.".to_owned()),
        Found::Thought(Some(thought)) if task == Task::Analyse => {
            table.analysis = Some(analysis(record.game(), &thought)?)
        }
        Found::Thought(Some(mut thought)) if task == Task::Hint => {
            table.hint = Some(thought.line.swap_remove(0))
        }
        Found::Thought(Some(mut thought)) => {
            table.own_chance = thought.judgement.chance();
            table.play(thought.line.swap_remove(0))?;
        }
    }
    table.settle();
    Ok(())
}

impl Table {
    fn budget(&self, task: Task) -> Budget {
        let left = self
            .times()
            .zip(self.session.seat_to_move())
            .map(|(times, seat)| Duration::from_millis(times[seat]));
        match (task, left.zip(self.session.clocks.as_ref())) {
            (Task::Analyse, _) => Budget::of_time(ANALYSIS_TIME),
            (Task::Move, Some((left, clocks))) => {
                Budget::of_clock(left, Duration::from_millis(clocks.increment), None)
            }
            _ => Budget::of_time(Duration::from_secs(self.settings.seconds.into())),
        }
    }
}

impl Brain {
    fn seat(
        &mut self,
        options: &Options,
        game: &Game,
        level: Level,
        lines: usize,
    ) -> Result<&mut Opponent, Error> {
        let program = game.machine().program();
        let seat = |knowledge| {
            let (seed, threads) = (next_seed(options), options.threads);
            Opponent::new(
                knowledge,
                zrf_ai::Settings { level, lines, seed, threads, memory: SEARCH_BYTES, ..Default::default() },
            )
        };
        let opponent = match self.opponent.take().filter(|(known, _)| Arc::ptr_eq(known, program)) {
            Some((_, opponent))
                if (opponent.settings().level, opponent.settings().lines) == (level, lines) =>
            {
                opponent
            }
            Some((_, opponent)) => seat(opponent.knowledge().clone()),
            None => seat(Arc::new(Knowledge::of_game(game, Some(STUDY_TIME))?)),
        };
        Ok(&mut self.opponent.insert((program.clone(), opponent)).1)
    }
}

/// From the chance of whoever is to move.
fn for_first_player(game: &Game, chance: f32) -> f32 {
    if game.rules().contestants().first() == Some(&game.machine().turn().actor) {
        chance
    } else {
        1.0 - chance
    }
}

fn analysis(game: &Game, thought: &Thought) -> Result<Analysis, Error> {
    let mut lines = Vec::new();
    for (line, judgement) in thought.lines() {
        let (mut later, mut texts) = (game.clone(), Vec::new());
        for chosen in line.iter().take(SHOWN_MOVES) {
            texts.push(later.describe(chosen, Style::Native)?.text);
            later.play(chosen.clone())?;
        }
        lines.push((line[0].clone(), judgement.to_string(), texts.join(", ")));
    }
    Ok(Analysis { chance: for_first_player(game, thought.judgement.chance()), lines })
}

fn review(
    opponent: &mut Opponent,
    mut record: Record,
    search: &Search,
) -> Result<HashMap<NodeId, Judged>, Error> {
    let (line, mut judged) = (record.on_from(START).collect::<Vec<_>>(), HashMap::new());
    for (done, &id) in line.iter().enumerate().take_while(|_| !search.stop.load(Relaxed)) {
        search.report(format!("move {} of {}", done + 1, line.len()));
        let Step::Move(played) = record.node(id).step.clone() else { continue };
        record.go_to(record.node(id).parent)?;
        let game = record.examined();
        if let Some(review) = game.examine(|machine| {
            opponent.review(machine, &played, Budget::of_time(REVIEW_TIME), &search.stop)
        })? {
            let (sign, better) =
                (review.mark().map(|mark| mark.sign()), game.describe(&review.best, Style::Native)?.text);
            judged.insert(id, Judged { chance: for_first_player(game, review.chance), sign, better });
        }
    }
    Ok(judged)
}
