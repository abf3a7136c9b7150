//! Alpha-beta to the end of the game. All depends on trying the right move first, so the longer a position holds out, the more is
//! spent on advice about it. Threads search the same tree, and each puts off the moves that another is busy with (ABDADA).

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use zrf_rules::Player;
use zrf_vm::{Action, Cause, Machine, Move, Moves};

use super::table::{Entry, Table};
use super::value::{LOSS, Value, WIN, value_of};
use crate::search::{Result, Search, Stop};

/// A position is first given so many others to search. If that does not settle it, advice is asked, for a share of its work so far.
const FIRST_ROUND: u64 = 20_000;
const ADVICE_SHARE: u64 = 64;
const MOST_ADVICE: u64 = 1_000_000;
/// The positions that a search must be likely to take, for it to be worth telling other threads of, ranking the defences, and
/// looking for the images of its moves.
const WORTH_SHARING: u64 = 300;
const WORTH_RANKING: u64 = 300;
const WORTH_SYMMETRY: u64 = 1_000;
const BUSY_SLOTS: usize = 1 << 12;

/// Guesses which moves are good. A poor guess only costs time.
pub trait Adviser {
    /// How a player stands, judged without looking ahead. It leaves the machine as it was.
    fn lead(&mut self, machine: &mut Machine, player: Player) -> i32;

    /// The best of some moves, by a search of about so many positions.
    fn best(&mut self, machine: &Machine, moves: Vec<Move>, positions: u64) -> Option<Move>;
}

/// What the threads have in common.
pub(super) struct Shared {
    table: Table,
    /// The keys of positions that some thread is searching.
    busy: Vec<AtomicU64>,
    pub is_over: AtomicBool,
}

impl Shared {
    pub fn new(bytes: usize) -> Shared {
        let busy = std::iter::repeat_with(AtomicU64::default).take(BUSY_SLOTS).collect();
        Shared { table: Table::new(bytes), busy, is_over: AtomicBool::new(false) }
    }
}

/// A move whose result is not known yet.
#[derive(Clone, Copy)]
struct Open {
    index: usize,
    key: u64,
    promise: i32,
}

type OpenMoves = SmallVec<[Open; 16]>;

/// What earlier positions at one depth suggest of the next.
#[derive(Clone, Copy, Default)]
struct Level {
    searches: u64,
    /// The positions of them all.
    work: u64,
    /// How the last move began that ended the game well.
    killer: Option<Action>,
}

impl Level {
    /// Whether its searches take so many positions on average, or are yet to be seen.
    fn takes(&self, positions: u64) -> bool {
        self.work >= positions * self.searches
    }
}

/// It pauses for good if it meets a position twice on one line.
pub(super) struct Descent<'s, 'a> {
    search: &'s mut Search<'a>,
    adviser: &'s mut dyn Adviser,
    shared: &'s Shared,
    on_line: FxHashSet<u64>,
    levels: Vec<Level>,
}

impl<'s, 'a> Descent<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, adviser: &'s mut dyn Adviser, shared: &'s Shared) -> Self {
        Descent { search, adviser, shared, on_line: FxHashSet::default(), levels: Vec::new() }
    }

    /// The value after a move, unless the count of positions comes to `until` first.
    pub fn value_after(&mut self, chosen: &Move, until: u64) -> Result<Option<Value>> {
        self.search.machine.play(chosen)?;
        let mut value = Some(WIN);
        while let Some(wanted) = value.filter(|&value| value > LOSS) {
            let answer = match self.has_ended(wanted)? {
                None => self.reaches(self.search.key(), wanted, until)?,
                answer => answer,
            };
            if answer == Some(true) {
                break;
            }
            value = answer.map(|_| wanted - 1);
        }
        self.search.machine.undo();
        Ok(value)
    }

    /// If a goal has ended the game, whether its value is at least `wanted`.
    fn has_ended(&self, wanted: Value) -> Result<Option<bool>> {
        match self.search.machine.goal_outcome() {
            Some(outcome) if outcome.cause == Cause::Repetition => Err(Stop::Paused),
            outcome => Ok(outcome.map(|_| value_of(outcome, self.search.solver) >= wanted)),
        }
    }

    /// Whether the value is at least `wanted`.
    fn reaches(&mut self, key: u64, wanted: Value, until: u64) -> Result<Option<bool>> {
        let (before, depth) = (self.search.progress.positions, self.on_line.len());
        let known = self.shared.table.find(key);
        let answer = known.reaches(wanted);
        if answer.is_some() || before >= until || self.shared.is_over.load(Relaxed) {
            return Ok(answer);
        }
        if !self.on_line.insert(key) {
            return Err(Stop::Paused);
        }
        self.levels.resize(self.levels.len().max(depth + 1), Level::default());
        let busy =
            self.levels[depth].takes(WORTH_SHARING).then(|| &self.shared.busy[key as usize % BUSY_SLOTS]);
        busy.inspect(|busy| busy.store(key, Relaxed));
        let moves = self.search.moves()?;
        let answer = match moves.is_empty() {
            true => Some(value_of(self.search.machine.outcome()?, self.search.solver) >= wanted),
            false => self.choose(&moves, wanted, (known.work, until))?,
        };
        self.search.recycle(moves);
        self.on_line.remove(&key);
        busy.inspect(|busy| busy.store(0, Relaxed));
        let work = self.search.progress.positions - before;
        if work > 1 {
            // Another thread may have added to it since.
            let entry = Entry { work: known.work + work, ..self.shared.table.find(key) };
            self.shared.table.store(key, answer.map_or(entry, |reaches| entry.narrowed(wanted, reaches)));
            let level = &mut self.levels[depth];
            (level.searches, level.work) = (level.searches + 1, level.work + work);
        }
        Ok(answer)
    }

    /// Tries the moves in rounds, of which each is longer than all before. `earlier` is the work of earlier visits.
    fn choose(&mut self, moves: &Moves, wanted: Value, (earlier, until): (u64, u64)) -> Result<Option<bool>> {
        let (hoped, before) = (self.search.is_solvers_move(), self.search.progress.positions);
        let Some(mut open) = self.open_moves(moves, wanted)? else { return Ok(Some(hoped)) };
        // Where the solver's move is right, every defence must be searched, in whatever order.
        if open.len() > 1 && (hoped || self.levels[self.on_line.len() - 1].takes(WORTH_RANKING)) {
            self.rank(moves, &mut open)?;
        }
        loop {
            let now = self.search.progress.positions;
            let work = earlier + now - before;
            if work >= FIRST_ROUND && open.len() > 1 {
                let left = open.iter().map(|open| self.search.machine.generated(moves, open.index)).collect();
                let advice =
                    self.adviser.best(&self.search.machine, left, (work / ADVICE_SHARE).min(MOST_ADVICE));
                let actions = advice.as_ref().map(Move::actions);
                open.sort_by_key(|open| Some(self.search.machine.actions(moves, open.index)) != actions);
            }
            let answer =
                self.try_in_turn(moves, &mut open, wanted, until.min(now + FIRST_ROUND.max(3 * work)))?;
            if answer.is_some()
                || self.search.progress.positions >= until
                || self.shared.is_over.load(Relaxed)
            {
                return Ok(answer);
            }
        }
    }

    /// The moves that need a search, unless one is already known to give the mover what they hope for.
    fn open_moves(&mut self, moves: &Moves, wanted: Value) -> Result<Option<OpenMoves>> {
        let (hoped, depth, mut open) =
            (self.search.is_solvers_move(), self.on_line.len() - 1, OpenMoves::new());
        let seeks_images = self.levels[depth].takes(WORTH_SYMMETRY);
        let beginning = |search: &Search, index| search.machine.actions(moves, index).first().copied();
        let first =
            (0..moves.len()).find(|&index| beginning(self.search, index) == self.levels[depth].killer);
        for index in (first.unwrap_or(0)..moves.len()).chain(0..first.unwrap_or(0)) {
            self.search.play(moves, index)?;
            let ending = self.has_ended(wanted)?;
            if ending.is_none() {
                let key = if seeks_images { self.search.key() } else { self.search.plain_key() };
                self.shared.table.prefetch(key);
                open.push(Open { index, key, promise: 0 });
            }
            self.search.machine.undo();
            if ending == Some(hoped) {
                self.levels[depth].killer = beginning(self.search, index);
                return Ok(None);
            }
        }
        let mut unknown = OpenMoves::new();
        for open in open {
            match self.shared.table.find(open.key).reaches(wanted) {
                None => unknown.push(open),
                Some(answer) if answer == hoped => return Ok(None),
                Some(_) => {}
            }
        }
        Ok(Some(unknown))
    }

    fn rank(&mut self, moves: &Moves, open: &mut OpenMoves) -> Result<()> {
        let mover = self.search.machine.turn().actor;
        for open in open.iter_mut() {
            self.search.machine.play_generated(moves, open.index)?;
            open.promise = self.adviser.lead(&mut self.search.machine, mover);
            self.search.machine.undo();
        }
        open.sort_unstable_by_key(|open| -open.promise);
        Ok(())
    }

    /// Removes from `open` the moves that fail.
    fn try_in_turn(
        &mut self,
        moves: &Moves,
        open: &mut OpenMoves,
        wanted: Value,
        until: u64,
    ) -> Result<Option<bool>> {
        let (hoped, mut next) = (self.search.is_solvers_move(), 0);
        while let Some(&Open { index, key, .. }) = open.get(next) {
            self.search.play(moves, index)?;
            let answer = self.reaches(key, wanted, until)?;
            self.search.machine.undo();
            if answer != Some(!hoped) {
                return Ok(answer);
            }
            open.remove(next);
            let is_free =
                |open: &Open| self.shared.busy[open.key as usize % BUSY_SLOTS].load(Relaxed) != open.key;
            next = open.iter().position(is_free).unwrap_or(0);
        }
        Ok(Some(!hoped))
    }
}
