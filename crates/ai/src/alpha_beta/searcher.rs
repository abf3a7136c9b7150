//! One thread's search, and the steps that all its kinds of node share.

use zrf_rules::Id;
use zrf_vm::{Action, Moves, Outcome, Verdict};

use super::ordering::{Candidate, Context, Records};
use super::pruning::Pruning;
use super::scale::is_decisive;
use super::scale::{PLIES, WIN};
use super::table::{Entry, Table};
use crate::budget::Meter;
use crate::eval::Position;
use crate::task::Task;

/// What the player thinks a draw costs, which keeps it playing in a level game.
const CONTEMPT: i32 = 12;
/// What each point of a stake is worth.
const POINT: i32 = 500;
/// The score of a line that can only go round in circles.
pub(super) const DEAD_END: i32 = -20_000;
/// More turns than a search is likely to look ahead.
const CLOCK_MARGIN: i32 = 40;
/// Earlier positions that are kept out of circles.
const REMEMBERED_MOVES: usize = 400;

/// What is known of one position on the line that is being searched.
#[derive(Default)]
pub(super) struct Frame {
    pub lists: Lists,
    /// The best line from here, as indexes among generated moves.
    pub line: Vec<u32>,
    /// The `route`s of quiet moves that were good at this distance from the root.
    pub killers: [u16; 2],
    pub evaluation: i32,
    /// How many moves it has, once they are listed.
    pub choices: usize,
    /// Of the move that led here, or 0 after a skipped turn.
    pub arrival: u16,
    /// Once that has been asked.
    pub in_check: Option<bool>,
}

#[derive(Default)]
pub(super) struct Lists {
    pub moves: Moves,
    pub candidates: Vec<Candidate>,
    /// The indexes of moves that are not candidates yet.
    pub waiting: Vec<u32>,
}

pub(super) struct Searcher<'a> {
    pub task: &'a Task<'a>,
    pub position: Position<'a>,
    pub meter: Meter<'a>,
    pub pruning: Pruning,
    pub records: &'a mut Records,
    table: &'a Table,
    pub frames: Vec<Frame>,
    /// The depth of this iteration.
    pub horizon: i32,
    /// The ways in which the dice of the present roll could have fallen so far.
    pub spread: usize,
    /// The state keys of the game and of the line, where circles are possible.
    trail: Vec<u64>,
    is_puzzle: bool,
    /// Keeps apart what was worked out for different players.
    salt: u64,
    blur: i32,
}

/// In check, it matters whether a reply is the only one.
pub(super) fn moves_to_be_sure_of(in_check: bool) -> usize {
    1 + usize::from(in_check)
}

impl<'a> Searcher<'a> {
    pub fn new(task: &'a Task<'a>, table: &'a Table, records: &'a mut Records) -> Searcher<'a> {
        let (player, is_puzzle) = (task.machine.turn().actor, task.knowledge.study.contestants.len() == 1);
        let mut trail = Vec::new();
        if is_puzzle || task.machine.partial().is_some() {
            let mut earlier = task.machine.clone();
            trail.push(earlier.state_key());
            while trail.len() < REMEMBERED_MOVES
                && (is_puzzle || earlier.partial().is_some())
                && earlier.undo()
            {
                trail.push(earlier.state_key());
            }
        }
        Searcher {
            task,
            position: task.knowledge.position(task.machine, player).without(&task.settings.without),
            meter: Meter::new(task.watch, task.machine),
            pruning: Pruning::new(&task.knowledge.study, task.settings),
            records,
            table,
            frames: std::iter::repeat_with(Frame::default).take(PLIES + 3).collect(),
            horizon: 0,
            spread: 1,
            trail,
            is_puzzle,
            salt: (player.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            blur: task.settings.level.handicap().blur,
        }
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        let machine = &self.position.machine;
        // A clock tells positions apart once a line of the search could run it out.
        let is_pressing = i32::from(machine.clock()) + CLOCK_MARGIN >= self.task.knowledge.study.clock_limit;
        let clock = if is_pressing { u64::from(machine.clock()) } else { 0 };
        // An exact search must not trust what a pruned one found.
        let context = 2 * clock + u64::from(self.pruning.is_exact);
        machine.state_key() ^ self.salt ^ context.wrapping_mul(0xd6e8_feb8_6659_fd93)
    }

    #[inline(always)]
    pub fn recall(&self, key: u64, ply: usize) -> Option<Entry> {
        if self.pruning.table { self.table.find(key, ply) } else { None }
    }

    #[inline(always)]
    pub fn remember(&self, key: u64, ply: usize, entry: Entry) {
        if !self.meter.is_over {
            self.table.store(key, ply, entry);
        }
    }

    /// Plays a move and scores it with `search`, unless it is illegal, closes a circle or passes a limit of the VM.
    #[inline(always)]
    pub fn after<T>(
        &mut self,
        (moves, candidate): (&Moves, &Candidate),
        ply: usize,
        search: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.position.machine.is_legal(moves, candidate.index as usize).ok().filter(|&is_legal| is_legal)?;
        let played = self.position.play(moves, candidate.index as usize);
        self.table.prefetch(self.key());
        self.meter.count(&self.position.machine);
        played.ok()?;
        (self.frames[ply + 1].arrival, self.frames[ply + 1].in_check) = (candidate.arrival, None);
        let length = self.trail.len();
        let mut is_circular = false;
        if self.is_puzzle || self.position.machine.partial().is_some() {
            let key = self.position.machine.state_key();
            is_circular = self.trail.contains(&key);
            self.trail.push(key);
        }
        let score = (!is_circular).then(|| search(self));
        self.trail.truncate(length);
        self.position.undo();
        score
    }

    /// Runs `search` from the side of whoever is now to move, and gives its score to whoever has just moved.
    #[inline(always)]
    pub fn for_mover(
        &mut self,
        was_my_turn: bool,
        (alpha, beta): (i32, i32),
        search: impl FnOnce(&mut Self, i32, i32) -> i32,
    ) -> i32 {
        let is_same = self.position.is_my_turn() == was_my_turn;
        let (alpha, beta) = if is_same { (alpha, beta) } else { (-beta, -alpha) };
        search(self, alpha, beta) * if is_same { 1 } else { -1 }
    }

    /// The score of a position that needs no search: the game is over, or as good as repeated.
    #[inline(always)]
    pub fn settled(&mut self, ply: usize) -> Option<i32> {
        self.frames[ply].line.clear();
        let machine = &mut self.position.machine;
        match machine.goal_outcome().or_else(|| machine.outcome_by_repeating().ok()?) {
            Some(outcome) => Some(self.score_of(outcome, ply)),
            None if self.position.machine.has_left(self.position.model.player) => {
                Some(self.score_for(Verdict::Loss, ply))
            }
            None => (ply >= PLIES || self.meter.is_over).then(|| self.position.glance()),
        }
    }

    /// The score of a position in which the lists have no move.
    pub fn without_moves(&mut self, ply: usize) -> i32 {
        match self.position.machine.final_outcome() {
            Ok(Some(outcome)) => self.score_of(outcome, ply),
            _ => self.position.glance(),
        }
    }

    pub fn score_of(&mut self, outcome: Outcome, ply: usize) -> i32 {
        let (player, machine) = (self.position.model.player, &mut self.position.machine);
        let has_stakes = machine.rules().stake.is_some() && machine.rules().hiding.is_some();
        let stake = has_stakes.then(|| machine.stake(player).unwrap_or(1).clamp(0, 20));
        let score = self.score_for(outcome.verdict(player), ply);
        // Where scores are averaged over worlds, the size of a win matters more than its speed.
        stake.filter(|_| is_decisive(score)).map_or(score, |stake| score.signum() * POINT * stake)
    }

    /// `verdict` is that of the player at the root.
    fn score_for(&self, verdict: Verdict, ply: usize) -> i32 {
        let score = match verdict {
            Verdict::Win => WIN - ply as i32,
            Verdict::Loss => ply as i32 - WIN,
            Verdict::Draw => -CONTEMPT,
        };
        if self.position.is_my_turn() { score } else { -score }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, key: u64) -> i32 {
        let evaluation = self.position.evaluate().unwrap_or_else(|_| self.position.glance());
        match self.blur {
            0 => evaluation,
            blur => {
                let noise = (key ^ self.task.settings.seed).wrapping_mul(0x2545_f491_4f6c_dd1d) >> 40;
                evaluation + noise as i32 % (2 * blur + 1) - blur
            }
        }
    }

    #[inline(always)]
    pub fn is_in_check(&mut self, ply: usize) -> bool {
        let test = || self.position.machine.in_check().unwrap_or(false);
        self.pruning.has_check && *self.frames[ply].in_check.get_or_insert_with(test)
    }

    #[inline(always)]
    pub fn context(&self, ply: usize) -> Context {
        [self.frames[ply].arrival, self.frames[ply.saturating_sub(1)].arrival]
    }

    /// Lends `search` the lists of this ply, filled with moves of which some are legal.
    #[inline(always)]
    pub fn with_moves(&mut self, ply: usize, search: impl FnOnce(&mut Self, &mut Lists) -> i32) -> i32 {
        let mut lists = std::mem::take(&mut self.frames[ply].lists);
        lists.candidates.clear();
        let enough = moves_to_be_sure_of(self.is_in_check(ply));
        let score = match self.position.machine.generate_lazily(enough, &mut lists.moves) {
            Ok(()) if lists.moves.is_empty() => self.without_moves(ply),
            Ok(()) => {
                self.frames[ply].choices = lists.moves.len();
                search(self, &mut lists)
            }
            // Rules that pass a limit in one line of play may be fine in the real game.
            Err(_) => self.position.glance(),
        };
        self.frames[ply].lists = lists;
        score
    }

    #[inline(always)]
    pub fn candidate(&self, moves: &Moves, index: usize) -> Candidate {
        Candidate::new(&self.position, moves, index)
    }

    /// Whether it is clear at a glance that a move takes nothing.
    #[inline(always)]
    pub fn is_plainly_quiet(&self, moves: &Moves, index: usize) -> bool {
        let machine = &self.position.machine;
        match machine.plain_step(moves, index) {
            Some((_, to)) => machine.at(to).is_none(),
            None => {
                matches!(*machine.actions(moves, index), [Action::Shift { to, .. }] if machine.at(to).is_none())
            }
        }
    }

    /// Makes the line from `ply` this move and then the next ply's.
    pub fn extend_line(&mut self, ply: usize, index: u32) {
        let (upper, lower) = self.frames.split_at_mut(ply + 1);
        let line = &mut upper[ply].line;
        line.clear();
        line.push(index);
        line.extend_from_slice(&lower[0].line);
    }
}
