//! Problems of two or more players: can the solver reach its aim within so many turns, against any
//! defence or with the others' help?

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use zrf_rules::goal::Award;
use zrf_vm::Action;
use zrf_vm::Verdict;
use zrf_vm::{Move, Moves};

use crate::count::Scout;
use crate::search::{Result, Search};

/// A move and what can follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub chosen: Move,
    pub replies: Vec<Branch>,
}

/// Moves in a tree of defences, past which it is cut short.
const TREE_MOVES: usize = 20_000;
const TREE_DEPTH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    /// Every way on only takes a chain round to where it has been.
    Circle,
    /// Not with any number of turns.
    Never,
    NotYet,
    Yes,
}

/// What is known of a position, in the solver's turns.
#[derive(Clone, Copy)]
struct Bounds {
    /// Fewer than this will not do.
    least: u32,
    /// This many will.
    enough: u32,
}

pub(crate) struct Prover<'s, 'a> {
    pub search: &'s mut Search<'a>,
    is_helped: bool,
    /// The moves that the machine had at the start.
    depth: usize,
    known: FxHashMap<u64, Bounds>,
    /// By depth, how the last two moves began that settled a position there. They are tried first.
    killers: Vec<[Option<Action>; 2]>,
    /// The positions in the middle of a turn that lie on the current line.
    chain: Vec<u64>,
    /// Where repeating can win or lose, the way to a position is part of it, so nothing is remembered.
    has_memory: bool,
    tree_moves_left: usize,
    pub is_tree_cut: bool,
}

impl<'a> Scout<'a> for Prover<'_, 'a> {
    fn search(&mut self) -> &mut Search<'a> {
        self.search
    }

    fn rules_out(&mut self, turns: u32) -> Result<bool> {
        Ok(self.has_memory && self.answer(turns)? != Answer::Yes)
    }
}

impl<'s, 'a> Prover<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, is_helped: bool) -> Self {
        let mut decisive =
            search.machine.rules().end_conditions.iter().filter(|condition| condition.result != Award::Draw);
        Prover {
            has_memory: !decisive.any(|condition| condition.goal.reads_history()),
            is_tree_cut: false,
            depth: search.machine.moves_played(),
            search,
            is_helped,
            known: FxHashMap::default(),
            killers: Vec::new(),
            chain: Vec::new(),
            tree_moves_left: TREE_MOVES,
        }
    }

    /// Goes back to the start after a pause. What it has found out stays.
    pub fn rewind(&mut self) {
        self.search.machine.undo_to(self.depth);
        self.chain.clear();
    }

    /// The fewest turns that will do, up to `within`.
    pub fn fewest_turns(
        &mut self,
        within: u32,
        mut ruled_out: impl FnMut(&mut Search, u32),
    ) -> Result<Option<u32>> {
        for turns in 0..=within {
            match self.answer(turns)? {
                Answer::Yes => return Ok(Some(turns)),
                Answer::NotYet => ruled_out(self.search, turns),
                Answer::Never | Answer::Circle => break,
            }
        }
        Ok(None)
    }

    /// `turns` is how many more the solver may begin.
    fn answer(&mut self, turns: u32) -> Result<Answer> {
        if let Some(outcome) = self.search.machine.goal_outcome() {
            return Ok(if self.search.is_aim(Some(outcome)) { Answer::Yes } else { Answer::Never });
        }
        if let Some(answer) = self.at_a_glance(turns)? {
            return Ok(answer);
        }
        let key = self.search.key();
        let mut bounds = self.known.get(&key).copied().unwrap_or(Bounds { least: 0, enough: u32::MAX });
        match turns {
            _ if bounds.least == u32::MAX => return Ok(Answer::Never),
            _ if turns >= bounds.enough => return Ok(Answer::Yes),
            _ if turns < bounds.least => return Ok(Answer::NotYet),
            _ => {}
        }
        let path_effects = self.search.path_effects;
        let answer = self.work_out(turns, key)?;
        if self.has_memory && self.search.path_effects == path_effects {
            match answer {
                Answer::Yes => bounds.enough = turns,
                Answer::NotYet => bounds.least = turns + 1,
                Answer::Never | Answer::Circle => bounds.least = u32::MAX,
            }
            if self.known.len() >= self.search.capacity_for::<(u64, Bounds)>() {
                self.known.clear();
            }
            self.known.insert(key, bounds);
        }
        Ok(answer)
    }

    /// The answer where it takes no search.
    fn at_a_glance(&mut self, turns: u32) -> Result<Option<Answer>> {
        let search = &mut *self.search;
        if search.machine.moves_played() > self.depth && search.has_failed_to_check()? {
            return Ok(Some(Answer::Never));
        }
        let is_last = turns == 0 && search.machine.partial().is_none();
        // The side that is to be mated must be to move, and in check.
        if is_last
            && search.only_mates
            && (search.aim == Verdict::Win || search.is_solvers_move())
            && !search.machine.in_check()?
        {
            return Ok(Some(Answer::NotYet));
        }
        if !is_last || !search.is_solvers_move() {
            return Ok(None);
        }
        Ok(Some(match search.machine.outcome()? {
            None => Answer::NotYet,
            outcome if search.is_aim(outcome) => Answer::Yes,
            Some(_) => Answer::Never,
        }))
    }

    fn work_out(&mut self, turns: u32, key: u64) -> Result<Answer> {
        let turns = turns - u32::from(self.search.begins_turn());
        let moves = self.search.moves()?;
        if moves.is_empty() {
            self.search.recycle(moves);
            return Ok(if self.search.has_ended_well()? { Answer::Yes } else { Answer::Never });
        }
        let in_chain = self.search.machine.partial().is_some();
        if in_chain {
            self.chain.push(key);
        }
        let answer = self.best_answer(&moves, turns)?;
        self.chain.truncate(self.chain.len() - usize::from(in_chain));
        self.search.recycle(moves);
        Ok(answer)
    }

    fn chooses_for_solver(&self) -> bool {
        self.is_helped || self.search.is_solvers_move()
    }

    /// The indexes of the moves that are worth playing. The last move of a mate must give check.
    fn candidates(&mut self, moves: &Moves, turns: u32) -> SmallVec<[usize; 64]> {
        let mates_now = turns == 0
            && self.search.only_mates
            && self.chooses_for_solver()
            && self.search.is_solvers_move() == (self.search.aim == Verdict::Win);
        if !mates_now {
            return (0..moves.len()).collect();
        }
        let (machine, mut checks) = (&mut self.search.machine, SmallVec::new());
        let next = machine.rules().turns[machine.rules().turn_after(machine.turn_index())].actor;
        machine.possible_checks(moves, next, |index| checks.push(index));
        checks
    }

    /// The killers first. Where much is still to be searched, the others follow by how few replies they leave.
    fn order(&mut self, moves: &Moves, turns: u32) -> Result<SmallVec<[(u32, u32); 64]>> {
        let killers = self.killers[self.search.machine.moves_played()];
        let mut order = SmallVec::<[(u32, u32); 64]>::new();
        for index in self.candidates(moves, turns) {
            let first = self.search.machine.actions(moves, index).first().copied();
            let rank = match killers.iter().position(|&killer| killer == first) {
                _ if turns >= 2 && !self.is_helped => {
                    self.search.play(moves, index)?;
                    let replies = self.search.moves()?;
                    let count = replies.len() as u32;
                    self.search.recycle(replies);
                    self.search.machine.undo();
                    if killers[0] == first { count / 2 } else { count }
                }
                rank => rank.unwrap_or(2) as u32,
            };
            order.push((rank, index as u32));
        }
        order.sort_unstable();
        Ok(order)
    }

    fn best_answer(&mut self, moves: &Moves, turns: u32) -> Result<Answer> {
        let depth = self.search.machine.moves_played();
        self.killers.resize(self.killers.len().max(depth + 1), [None; 2]);
        let order = self.order(moves, turns)?;
        let is_ours = self.chooses_for_solver();
        let in_chain = self.search.machine.partial().is_some();
        let mut best = if order.len() < moves.len() { Answer::NotYet } else { Answer::Circle };
        for index in order.into_iter().map(|(_, index)| index as usize) {
            let answer =
                match self.after(moves, index, |prover| prover.answer(turns))?.unwrap_or(Answer::Circle) {
                    Answer::Circle if in_chain => continue,
                    // A chain with no way out never ends, so nobody wins.
                    Answer::Circle => Answer::Never,
                    answer => answer,
                };
            best = if is_ours { best.max(answer) } else { answer };
            if is_ours == (answer == Answer::Yes) {
                let (killer, [latest, _]) =
                    (self.search.machine.actions(moves, index).first().copied(), self.killers[depth]);
                if killer != latest {
                    self.killers[depth] = [killer, latest];
                }
                break;
            }
        }
        Ok(best)
    }

    /// Runs a task after a move, unless that only takes a chain round in a circle.
    fn after<T>(
        &mut self,
        moves: &Moves,
        index: usize,
        task: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.search.play(moves, index)?;
        let result = if self.search.machine.partial().is_none() {
            let outer = std::mem::take(&mut self.chain);
            let result = task(self)?;
            self.chain = outer;
            Some(result)
        } else if self.chain.contains(&self.search.key()) {
            self.search.path_effects += 1;
            None
        } else {
            Some(task(self)?)
        };
        self.search.machine.undo();
        Ok(result)
    }

    /// The moves after which the aim is still reached within `turns`, each with the turns then needed.
    /// The solver's come quickest first, and defences longest first.
    fn sound_moves(&mut self, moves: &Moves, turns: u32) -> Result<Vec<(usize, u32)>> {
        let turns = turns.saturating_sub(self.search.begins_turn().into());
        let mut sound = Vec::new();
        for index in 0..moves.len() {
            let needed = self.after(moves, index, |prover| prover.fewest_turns(turns, |_, _| {}))?;
            sound.extend(needed.flatten().map(|needed| (index, needed)));
        }
        let sign = if self.chooses_for_solver() { 1 } else { -1 };
        sound.sort_by_cached_key(|&(index, needed)| {
            let chosen = self.search.machine.generated(moves, index);
            (sign * i64::from(needed), chosen.is_partial(), chosen)
        });
        Ok(sound)
    }

    /// The first moves that solve the problem within `turns`.
    pub fn keys(&mut self, turns: u32) -> Result<Vec<Move>> {
        let moves = self.search.moves()?;
        let sound = self.sound_moves(&moves, turns)?;
        Ok(sound.into_iter().map(|(index, _)| self.search.machine.generated(&moves, index)).collect())
    }

    /// The solver's quickest moves against the longest defence, from a position solved within `turns`.
    pub fn main_line(&mut self, turns: u32) -> Result<Vec<Move>> {
        let mut line = Vec::new();
        let mut branches = self.branches(turns, 1, None)?.unwrap_or_default();
        while let Some(Branch { chosen, replies }) = branches.pop() {
            line.push(chosen);
            branches = replies;
        }
        Ok(line)
    }

    /// The first `breadth` keys, with every defence and its quickest answer.
    pub fn tree(&mut self, turns: u32, breadth: usize) -> Result<Vec<Branch>> {
        self.branches(turns, breadth, Some(0)).map(Option::unwrap_or_default)
    }

    /// `depth` is given in a tree, and not in a single line. `None` if a chain can only go on by
    /// returning to where it has been.
    fn branches(&mut self, turns: u32, breadth: usize, depth: Option<usize>) -> Result<Option<Vec<Branch>>> {
        let moves = self.search.moves()?;
        let in_chain = self.search.machine.partial().is_some();
        if in_chain {
            self.chain.push(self.search.key());
        }
        let (mut branches, mut is_cut) = (Vec::new(), false);
        for (index, needed) in self.sound_moves(&moves, turns)? {
            is_cut = branches.len() < breadth
                && depth.is_some_and(|depth| depth >= TREE_DEPTH || self.tree_moves_left == 0);
            if is_cut || branches.len() == breadth {
                break;
            }
            self.tree_moves_left -= usize::from(depth.is_some());
            let replies = self.after(&moves, index, |prover| {
                let breadth = if depth.is_some() && !prover.chooses_for_solver() { usize::MAX } else { 1 };
                prover.branches(needed, breadth, depth.map(|depth| depth + 1))
            })?;
            branches.extend(
                replies
                    .flatten()
                    .map(|replies| Branch { chosen: self.search.machine.generated(&moves, index), replies }),
            );
        }
        self.chain.truncate(self.chain.len() - usize::from(in_chain));
        self.is_tree_cut |= is_cut;
        let is_stuck = branches.is_empty() && !moves.is_empty() && !is_cut;
        self.search.recycle(moves);
        Ok((!is_stuck).then_some(branches))
    }
}
