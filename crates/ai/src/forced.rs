//! Problems of two or more players: can the solver reach its aim within so many turns, against any
//! defence or with the others' help?

use rustc_hash::FxHashMap;
use zrf_vm::{Move, Moves};

use crate::Branch;
use crate::search::{Result, Search};

/// Moves in a tree of defences, past which it is cut short.
const TREE_MOVES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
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
    known: FxHashMap<u64, Bounds>,
    /// By depth, the key of the move that last settled a position there. It is tried first.
    killers: Vec<u64>,
    /// The positions in the middle of a turn that lie on the current line.
    chain: Vec<u64>,
    pub tree_moves_left: usize,
}

impl<'s, 'a> Prover<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, is_helped: bool) -> Self {
        Prover {
            search,
            is_helped,
            known: FxHashMap::default(),
            killers: Vec::new(),
            chain: Vec::new(),
            tree_moves_left: TREE_MOVES,
        }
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
                Answer::Never => break,
            }
        }
        Ok(None)
    }

    /// `turns` is how many more the solver may begin.
    fn answer(&mut self, turns: u32) -> Result<Answer> {
        if let Some(outcome) = self.search.machine.goal_outcome() {
            return Ok(if self.search.is_aim(Some(outcome)) { Answer::Yes } else { Answer::Never });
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
        let (answer, is_worth_keeping) = self.work_out(turns, key)?;
        if is_worth_keeping && self.search.path_effects == path_effects {
            match answer {
                Answer::Yes => bounds.enough = turns,
                Answer::NotYet => bounds.least = turns + 1,
                Answer::Never => bounds.least = u32::MAX,
            }
            if self.known.len() >= self.search.capacity_for::<(u64, Bounds)>() {
                self.known.clear();
            }
            self.known.insert(key, bounds);
        }
        Ok(answer)
    }

    /// Also returns whether that took a search.
    fn work_out(&mut self, turns: u32, key: u64) -> Result<(Answer, bool)> {
        let Some(turns) = turns.checked_sub(self.search.begins_turn().into()) else {
            let outcome = self.search.machine.outcome()?;
            let answer = if self.search.is_aim(outcome) {
                Answer::Yes
            } else if outcome.is_some() {
                Answer::Never
            } else {
                Answer::NotYet
            };
            return Ok((answer, false));
        };
        let moves = self.search.moves()?;
        if moves.is_empty() {
            self.search.recycle(moves);
            return Ok((if self.search.has_ended_well()? { Answer::Yes } else { Answer::Never }, false));
        }
        let in_chain = self.search.machine.partial().is_some();
        self.chain.extend(in_chain.then_some(key));
        let answer = self.best_answer(&moves, turns)?;
        self.chain.truncate(self.chain.len() - usize::from(in_chain));
        self.search.recycle(moves);
        Ok((answer, true))
    }

    fn chooses_for_solver(&self) -> bool {
        self.is_helped || self.search.is_solvers_move()
    }

    fn best_answer(&mut self, moves: &Moves, turns: u32) -> Result<Answer> {
        let depth = self.search.machine.moves_played();
        self.killers.resize(self.killers.len().max(depth + 1), 0);
        let first = (0..moves.len())
            .position(|index| self.search.machine.generated_key(moves, index) == self.killers[depth]);
        let is_ours = self.chooses_for_solver();
        let mut best = if is_ours { Answer::Never } else { Answer::Yes };
        for index in first.into_iter().chain((0..moves.len()).filter(|&index| Some(index) != first)) {
            let Some(answer) = self.after(moves, index, |prover| prover.answer(turns))? else { continue };
            best = if is_ours { best.max(answer) } else { answer };
            if is_ours == (answer == Answer::Yes) {
                self.killers[depth] = self.search.machine.generated_key(moves, index);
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
            (sign * i64::from(needed), self.search.machine.generated(moves, index))
        });
        Ok(sound)
    }

    /// The first moves that solve the problem within `turns`.
    pub fn keys(&mut self, turns: u32) -> Result<Vec<Move>> {
        let moves = self.search.moves()?;
        let sound = self.sound_moves(&moves, turns)?;
        Ok(sound.into_iter().map(|(index, _)| self.search.machine.generated(&moves, index)).collect())
    }

    /// The play that follows from a position that is solved within `turns`: the first `breadth` moves
    /// here, and later the solver's quickest against every defence or just the longest.
    pub fn tree(&mut self, turns: u32, breadth: usize, has_all_defences: bool) -> Result<Vec<Branch>> {
        let moves = self.search.moves()?;
        let in_chain = self.search.machine.partial().is_some();
        self.chain.extend(in_chain.then(|| self.search.key()));
        let mut branches = Vec::new();
        for (index, needed) in self.sound_moves(&moves, turns)?.into_iter().take(breadth) {
            if self.tree_moves_left == 0 && !branches.is_empty() {
                break;
            }
            self.tree_moves_left = self.tree_moves_left.saturating_sub(1);
            let replies = self.after(&moves, index, |prover| {
                let breadth = if has_all_defences && !prover.chooses_for_solver() { usize::MAX } else { 1 };
                prover.tree(needed, breadth, has_all_defences)
            })?;
            branches.push(Branch {
                chosen: self.search.machine.generated(&moves, index),
                replies: replies.unwrap_or_default(),
            });
        }
        self.chain.truncate(self.chain.len() - usize::from(in_chain));
        self.search.recycle(moves);
        Ok(branches)
    }
}
