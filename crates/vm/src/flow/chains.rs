//! Following chains of partial moves to their ends. A chain may go round in a circle, so each
//! search cuts at a state that it has seen.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use zrf_rules::code::Then;
use zrf_rules::{Id, MaximalCaptures, Pos};

use super::legal::GENERATION_WORK;
use crate::fault::{Result, fault};
use crate::list::{Handle, MoveList};
use crate::moves::{self, MoveTypes};
use crate::plain::{Mover, Op, Source};
use crate::runner::{Request, Runner, Scratch};
use crate::shape::{General, Portable, Shape};
use crate::state::State;
use crate::{Action, Occupant, Program, Setup, limits};

/// The steps of a chain, then the value of what it takes.
type Score = (u32, u32);

/// Chains seldom meet this early, and most end by then, with no table made.
const UNREMEMBERED_STEPS: usize = 2;

/// A search for the longest chain. A flying king takes the same pieces in many orders, so it remembers its answers.
#[derive(Default)]
pub(crate) struct ChainSearch {
    path: SmallVec<[u64; 16]>,
    known: FxHashMap<u64, Score>,
    steps: usize,
    /// How often a chain has come back to a state on its path.
    cuts: usize,
}

impl<S: Shape> Runner<'_, S> {
    /// Keeps the moves that begin the longest chains.
    #[inline(never)]
    pub fn keep_maximal(&mut self, list: &mut MoveList) -> Result<()> {
        // Saved games show that Zillions leaves the choice free when a quiet move is among them.
        if list.len() < 2 || list.handles.iter().any(|&handle| self.is_quiet(self.actions(list, handle))) {
            return Ok(());
        }
        let mut search = ChainSearch::default();
        search.path.push(self.chain_key());
        let (mut best, mut kept) = ((0, 0), 0);
        for index in 0..list.len() {
            let score = self.score(list, list.handles[index], &mut search)?;
            if score > best {
                (best, kept) = (score, 0);
            }
            if score == best {
                list.handles[kept] = list.handles[index];
                kept += 1;
            }
        }
        list.handles.truncate(kept);
        Ok(())
    }

    fn is_quiet(&self, actions: &[Action]) -> bool {
        !moves::is_partial(actions)
            && !actions.iter().any(|action| matches!(action, Action::Capture { .. }))
            && moves::victims(actions).all(|at| self.state.cell(at).is_empty())
    }

    /// The score of the best chain that begins with a move.
    pub fn score(&mut self, list: &MoveList, handle: Handle, search: &mut ChainSearch) -> Result<Score> {
        let before = self.state.checkpoint();
        let earlier_captures = self.state.captured_this_turn().len();
        let is_partial = self.begin_step(list, handle);
        let mut value = 0;
        if self.program.rules.options.maximal_captures == MaximalCaptures::LongestThenRichest {
            let taken = &self.state.captured_this_turn()[earlier_captures..];
            value = taken.iter().map(|cell| self.program.piece_values[cell.piece().index()]).sum();
        }
        let rest = if is_partial { self.best_continuation(search)? } else { (0, 0) };
        self.rewind(&before);
        Ok((rest.0 + 1, rest.1.saturating_add(value)))
    }

    fn best_continuation(&mut self, search: &mut ChainSearch) -> Result<Score> {
        let key = self.chain_key();
        if search.path.contains(&key) {
            search.cuts += 1;
            return Ok((0, 0));
        }
        if let Some(&known) = search.known.get(&key) {
            return Ok(known);
        }
        let (mut best, earlier_cuts) = ((0, 0), search.cuts);
        let mut continuations = self.scratch.take_list();
        self.prioritised(&mut continuations)?;
        if !continuations.is_empty() {
            search.steps += 1;
            self.check_chain_search(search.steps, search.path.len())?;
            search.path.push(key);
            for &next in &continuations.handles {
                best = best.max(self.score(&continuations, next, search)?);
            }
            search.path.pop();
            // A score that a circle has cut short holds only for this way here.
            if search.cuts == earlier_cuts && search.path.len() > UNREMEMBERED_STEPS {
                search.known.insert(key, best);
            }
        }
        self.scratch.return_list(continuations);
        Ok(best)
    }

    /// Whether some way of finishing the chain under way leaves no royal piece attacked.
    #[inline(never)]
    pub fn chain_can_end_safely(&mut self) -> Result<bool> {
        self.scratch.visited.clear();
        self.find_safe_end(0)
    }

    fn find_safe_end(&mut self, length: usize) -> Result<bool> {
        if !self.scratch.visited.insert(self.chain_key()) {
            return Ok(false);
        }
        self.check_chain_search(self.scratch.visited.len(), length)?;
        let mut is_safe = self.may_pass(false)?;
        let mut list = self.scratch.take_list();
        if !is_safe {
            self.candidates(&mut list)?;
        }
        for &handle in &list.handles {
            self.scratch.work += GENERATION_WORK / 2;
            let before = self.state.checkpoint();
            is_safe = match self.step(&list, handle)? {
                true => self.find_safe_end(length + 1)?,
                false => !self.in_check(self.turn().actor)?,
            };
            self.rewind(&before);
            if is_safe {
                break;
            }
        }
        self.scratch.return_list(list);
        Ok(is_safe)
    }

    fn chain_key(&self) -> u64 {
        self.state.state_key(self.program.reads_last_move, false)
    }

    fn check_chain_search(&self, steps: usize, length: usize) -> Result<()> {
        if steps > limits::CHAIN_STEPS {
            return self.chain_fault(format!(
                "partial moves pass the limit of {} in one search",
                limits::CHAIN_STEPS
            ));
        }
        self.check_chain_length(length)
    }

    #[inline(always)]
    pub fn check_chain_length(&self, length: usize) -> Result<()> {
        if self.scratch.is_overworked() {
            let limit = limits::WORK;
            return self.chain_fault(format!(
                "following these partial moves passes the limit of {limit} instructions for one position"
            ));
        }
        if length > limits::CHAIN_LENGTH {
            let limit = limits::CHAIN_LENGTH;
            return self.chain_fault(format!(
                "a chain of partial moves passes the limit of {limit} steps, and may go round for ever"
            ));
        }
        Ok(())
    }

    /// Blames the first `add-partial` of the piece that is moving.
    #[cold]
    fn chain_fault(&self, message: String) -> Result<()> {
        let code = &self.program.code;
        let span = self.state.header.partial.and_then(|partial| {
            let blocks = &code.list(self.state.cell(partial.at).piece(), Source::Moves).blocks;
            let mut ops = blocks.iter().flat_map(|block| block.ops.clone());
            ops.find(|&pc| matches!(code.ops[pc], Op::Add(add) if add.then != Then::EndTurn))
                .map(|pc| code.spans[pc])
        });
        fault(span, message)
    }
}

/// Positions tried for each type.
const VALUE_SAMPLES: usize = 128;

/// Each type's worth for breaking ties between captures: its moves on an otherwise empty board.
pub(crate) fn piece_values(program: &Program) -> Vec<u32> {
    let rules = &program.rules;
    let (mut state, mut scratch) = (State::new(rules, &Setup::empty(rules)), Scratch::default());
    let mut runner = Runner { program, state: &mut state, scratch: &mut scratch, shape: Portable };
    let request = Request::new(rules.turns[0].side, MoveTypes::only(None));
    let stride = rules.board.positions.len().div_ceil(VALUE_SAMPLES).max(1);
    let mut mobility = |piece, at: Pos| {
        let before = runner.state.checkpoint();
        runner.state.put::<General>(at, Occupant::new(rules, request.side, piece).into());
        let mut moves = MoveList::default();
        let outcome = runner.interpret(&request, Mover { piece, at: Some(at) }, &mut moves);
        runner.state.rewind::<General>(&before);
        outcome.ok().map(|()| moves.len() as u32)
    };
    // Code that fails on this artificial board is not run again.
    let value = |piece| {
        1 + rules.board.positions.ids().step_by(stride).map_while(|at| mobility(piece, at)).sum::<u32>()
    };
    rules.piece_types.ids().map(value).collect()
}
