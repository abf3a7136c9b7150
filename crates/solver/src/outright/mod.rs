//! The result of a small game for two with best play, after each first move.

mod retrograde;
mod table;
mod value;

use std::sync::atomic::AtomicBool;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use zrf_rules::goal::Award;
use zrf_vm::{Action, Cause, Fault, Machine, Move, Moves, Verdict};

use self::table::Table;
use self::value::{DRAW, VERDICTS, Value, value_of};
use crate::search::{Limits, Progress, Reason, Result, Search, Stop, with_stack};

/// Advice is asked where a search is likely to take this many positions, and may take a share of that.
const WORTH_ADVICE: f32 = 4_000.0;
const ADVICE_SHARE: f32 = 1.0 / 16.0;
const MOST_ADVICE: f32 = 300_000.0;

/// Guesses the best move, in about so many positions. A poor guess only costs time.
pub type Adviser<'a> = &'a mut dyn FnMut(&Machine, u64) -> Option<Move>;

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
    adviser: Adviser,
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
    let advice = adviser(start, MOST_ADVICE as u64);
    firsts.sort_by_key(|chosen| Some(chosen) != advice.as_ref());
    let mut values = Vec::new();
    let deep =
        with_stack(|| search.and_return(|search| Descent::new(search, adviser).values(&firsts, &mut values)));
    let ended = match deep {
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

/// Alpha-beta to the end of the game. It pauses for good if it meets a position twice on one line.
struct Descent<'s, 'a> {
    search: &'s mut Search<'a>,
    adviser: Adviser<'s>,
    table: Table,
    on_line: FxHashSet<u64>,
    /// How much work moves that begin so have saved, for each side.
    history: FxHashMap<(bool, Option<Action>), i32>,
    /// By depth: about how many positions a search from there takes.
    sizes: Vec<f32>,
}

impl<'s, 'a> Descent<'s, 'a> {
    fn new(search: &'s mut Search<'a>, adviser: Adviser<'s>) -> Self {
        let (on_line, history, sizes) = Default::default();
        Descent { table: Table::new(search.memory), search, adviser, on_line, history, sizes }
    }

    fn values(&mut self, firsts: &[Move], values: &mut Vec<Value>) -> Result<()> {
        for chosen in firsts {
            self.search.machine.play(chosen)?;
            values.push(if self.reaches(DRAW + 1)? { DRAW + 1 } else { self.reaches(DRAW)?.into() });
            self.search.machine.undo();
        }
        Ok(())
    }

    /// The answer to [`reaches`](Self::reaches), if the game is over or the table has it.
    fn known(&self, wanted: Value) -> Result<Option<bool>> {
        Ok(match (self.search.machine.goal_outcome(), self.table.bounds(self.search.key())) {
            (Some(outcome), _) if outcome.cause == Cause::Repetition => return Err(Stop::Paused),
            (outcome @ Some(_), _) => Some(value_of(outcome, self.search.solver) >= wanted),
            (_, [least, most]) => (least >= wanted || most < wanted).then_some(least >= wanted),
        })
    }

    /// Whether the value is at least `wanted`.
    fn reaches(&mut self, wanted: Value) -> Result<bool> {
        if let Some(answer) = self.known(wanted)? {
            return Ok(answer);
        }
        let (key, before, depth) = (self.search.key(), self.search.progress.positions, self.on_line.len());
        if !self.on_line.insert(key) {
            return Err(Stop::Paused);
        }
        self.sizes.resize(self.sizes.len().max(depth + 1), MOST_ADVICE / (1 + depth * depth) as f32);
        let moves = self.search.moves()?;
        let answer = match moves.is_empty() {
            true => value_of(self.search.machine.outcome()?, self.search.solver) >= wanted,
            false => self.choose(&moves, wanted, self.sizes[depth])?,
        };
        self.search.recycle(moves);
        self.on_line.remove(&key);
        let ([least, most], work) = (self.table.bounds(key), self.search.progress.positions - before);
        self.table.store(key, if answer { [wanted, most] } else { [least, wanted - 1] }, work);
        self.sizes[depth] += (work as f32 - self.sizes[depth]) / 16.0;
        Ok(answer)
    }

    fn choose(&mut self, moves: &Moves, wanted: Value, size: f32) -> Result<bool> {
        let (hoped, mut open) = (self.search.is_solvers_move(), SmallVec::<[(i32, usize); 32]>::new());
        let name = |search: &Search, index| (hoped, search.machine.actions(moves, index).first().copied());
        for index in 0..moves.len() {
            self.search.play(moves, index)?;
            self.table.prefetch(self.search.key());
            let ends_well =
                self.search.machine.goal_outcome().is_some() && self.known(wanted)? == Some(hoped);
            self.search.machine.undo();
            if ends_well {
                return Ok(hoped);
            }
            open.push((-self.history.get(&name(self.search, index)).copied().unwrap_or(0), index));
        }
        if size >= WORTH_ADVICE && moves.len() > 1 {
            let advice = (self.adviser)(&self.search.machine, (size * ADVICE_SHARE).min(MOST_ADVICE) as u64);
            let is_advised = |index: usize| {
                advice.as_ref().is_some_and(|it| it.actions() == self.search.machine.actions(moves, index))
            };
            open.iter_mut().filter(|(_, index)| is_advised(*index)).for_each(|(rank, _)| *rank = i32::MIN);
        }
        open.sort_unstable();
        for (tried, &(_, index)) in open.iter().enumerate() {
            self.search.play(moves, index)?;
            let answer = self.reaches(wanted)?;
            self.search.machine.undo();
            if answer == hoped {
                for (nth, &(_, index)) in open[..=tried].iter().enumerate().filter(|_| tried > 0) {
                    let record = self.history.entry(name(self.search, index)).or_default();
                    *record =
                        (*record + if nth == tried { tried as i32 } else { -1 }).clamp(-1 << 20, 1 << 20);
                }
                return Ok(hoped);
            }
        }
        Ok(!hoped)
    }
}
