//! The result of a small game for two with best play, after each first move.

mod descent;
mod retrograde;
mod table;
mod value;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use zrf_rules::goal::Award;
use zrf_vm::{Fault, Machine, Move, Verdict};

pub use self::descent::Adviser;
use self::descent::{Descent, Shared};
use self::value::{DRAW, VERDICTS, Value, WIN, value_of};
use crate::search::{Limits, Progress, Reason, Result, Search, Stop, with_stack};

/// Taking memory takes time, so the table begins with this many bytes, and starts afresh so many times larger when it is full.
const FIRST_TABLE: usize = 1 << 19;
const GROWTH: usize = 64;
/// For the advice on which first move to try first.
const FIRST_ADVICE: u64 = 100_000;

/// Makes an adviser for each thread.
type Advisers<'a> = &'a (dyn Fn() -> Box<dyn Adviser + 'a> + Sync);

/// All are for the player to move.
pub struct Values {
    pub verdict: Option<Verdict>,
    pub moves: Vec<(Move, Option<Verdict>)>,
    /// Why some are missing.
    pub gave_up: Option<Reason>,
    pub positions: u64,
}

pub fn solve_outright(
    start: &Machine,
    limits: Limits,
    advisers: Advisers,
    stop: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
) -> std::result::Result<Values, Fault> {
    let rules = start.rules();
    let reads_history =
        rules.end_conditions.iter().any(|it| it.result != Award::Draw && it.goal.reads_history());
    let obstacle = match rules.contestants().len() {
        _ if rules.turns[start.turn_index().min(rules.repeat_from)..]
            .iter()
            .any(|turn| rules.is_random(turn.actor)) =>
        {
            Some("it has dice")
        }
        _ if reads_history || rules.repetition.is_banned => Some("its repetitions are not simply draws"),
        2 => None,
        _ => Some("it is not for two players"),
    };
    if let Some(why) = obstacle {
        return Err(Fault { message: format!("this game cannot be solved outright: {why}"), span: None });
    }
    let mut search = Search::new(start.clone(), start.turn().actor, Verdict::Win, limits, stop, report);
    let mut firsts = search.machine.legal_moves()?;
    let advice = advisers().best(start, firsts.clone(), FIRST_ADVICE);
    firsts.sort_by_key(|chosen| Some(chosen) != advice.as_ref());
    let mut values = Vec::new();
    let ended = match descend(&mut search, limits.threads, advisers, &firsts, &mut values) {
        Err(Stop::Paused | Stop::GaveUp(Reason::Length)) => {
            search.machine = Machine::from_setup(start.program().clone(), &start.setup());
            retrograde::values(&mut search, &firsts).map(|all| values = all)
        }
        other => other,
    };
    let gave_up = match ended {
        Err(Stop::Fault(fault)) => return Err(fault),
        Err(Stop::GaveUp(reason)) => Some(reason),
        _ => None,
    };
    let best = match values.iter().max() {
        None if firsts.is_empty() => Some(value_of(start.clone().outcome()?, search.solver)),
        best => best.copied().filter(|&best| best > DRAW || gave_up.is_none()),
    };
    let verdict = |value: Value| VERDICTS[usize::from(value)];
    let moves = firsts
        .into_iter()
        .enumerate()
        .map(|(index, chosen)| (chosen, values.get(index).copied().map(verdict)));
    Ok(Values {
        verdict: best.map(verdict),
        moves: moves.collect(),
        gave_up,
        positions: search.progress.positions,
    })
}

/// Adds the value of each move to `values`, as it becomes known.
fn descend(
    search: &mut Search,
    threads: usize,
    advisers: Advisers,
    firsts: &[Move],
    values: &mut Vec<Value>,
) -> Result<()> {
    let (mut adviser, mut bytes) = (advisers(), FIRST_TABLE);
    while values.len() < firsts.len() {
        let (shared, left) = (&Shared::new(bytes.min(search.memory)), &firsts[values.len()..]);
        let until =
            if bytes < search.memory { search.progress.positions + bytes as u64 / 8 } else { u64::MAX };
        std::thread::scope(|scope| {
            let start_helper = |_| {
                let mut helper = search.helper(1);
                let help = move || {
                    let before = helper.progress.positions;
                    // What goes wrong here will in the main thread too, if it matters.
                    _ = add_values(&mut helper, &mut *advisers(), shared, (left, until), &mut Vec::new());
                    helper.progress.positions - before
                };
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(start_helper).collect();
            let ended = add_values(search, &mut *adviser, shared, (left, until), values);
            shared.is_over.store(true, Relaxed);
            search.progress.positions +=
                helpers.into_iter().filter_map(|helper| helper.join().ok()).sum::<u64>();
            ended
        })?;
        bytes = bytes.saturating_mul(GROWTH);
    }
    Ok(())
}

/// One thread's work, until its count of positions comes to `until`.
fn add_values(
    search: &mut Search,
    adviser: &mut dyn Adviser,
    shared: &Shared,
    (moves, until): (&[Move], u64),
    values: &mut Vec<Value>,
) -> Result<()> {
    let add = |search: &mut Search| {
        for chosen in moves {
            if values.contains(&WIN) {
                search.progress.stage = "a win is proved, and Ctrl-C takes it";
            }
            let Some(value) = Descent::new(search, adviser, shared).value_after(chosen, until)? else {
                break;
            };
            values.push(value);
        }
        Ok(())
    };
    with_stack(|| search.and_return(add))
}
