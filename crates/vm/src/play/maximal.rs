//! `"maximal captures"`: following chains of partial moves to find the longest. A chain may go round in a
//! circle, so the search cuts at a state that it is already in.

use smallvec::SmallVec;
use zrf_rules::code::{Instruction, Part, Then, walk};
use zrf_rules::{Id, MaximalCaptures, PieceType, Pos};

use super::candidates::{begin_step, prioritised};
use crate::board::{Occupant, Shape};
use crate::execute::{Executor, Request, Vm, with_victim};
use crate::fault::{Result, fault};
use crate::limits;
use crate::moves::{Action, Handle, MoveList, MoveTypes, Mover, is_partial, victims};

/// The steps of a chain, then the value of what it takes.
type Score = (u32, u32);

/// A flying king takes the same pieces in many orders, and each step of a turn asks again, so a score that
/// took this many instructions is remembered.
const WORTH_REMEMBERING: u64 = 250;
/// Positions tried in finding a type's worth.
const VALUE_SAMPLES: usize = 128;

#[derive(Default)]
pub(crate) struct ChainSearch {
    path: SmallVec<[u64; 16]>,
    steps: usize,
    /// How often a chain has come back to a state on its path.
    cuts: usize,
}

/// The moves that priorities and maximal captures leave, spelt out.
#[inline(always)]
pub(super) fn candidates<E: Executor>(vm: &mut Vm<E>, list: &mut MoveList) -> Result<()> {
    vm.shape.enter(
        #[inline(always)]
        || {
            prioritised(vm, list)?;
            // Saved games show that Zillions leaves the choice free when a quiet move is among them.
            if vm.game.rules.options.maximal_captures == MaximalCaptures::Off
                || list.len() < 2
                || list.handles.iter().any(|&handle| is_quiet(vm, vm.actions(list, handle)))
            {
                return Ok(());
            }
            keep_longest(vm, list)
        },
    )
}

fn is_quiet<E: Executor>(vm: &Vm<E>, actions: &[Action]) -> bool {
    !is_partial(actions)
        && !actions.iter().any(|action| matches!(action, Action::Capture { .. }))
        && victims(actions).all(|at| vm.state.cell(at).is_empty())
}

fn keep_longest<E: Executor>(vm: &mut Vm<E>, list: &mut MoveList) -> Result<()> {
    if vm.state.header.partial.is_none() || vm.scratch.chain_scores.len() > limits::CHAIN_STEPS {
        vm.scratch.chain_scores.clear();
    }
    let mut search = ChainSearch::default();
    search.path.push(chain_key(vm));
    let (mut best, mut kept) = ((0, 0), 0);
    for index in 0..list.len() {
        let score = search.score(vm, list, list.handles[index])?;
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

impl ChainSearch {
    /// The score of the best chain that begins with a move.
    pub fn score<E: Executor>(&mut self, vm: &mut Vm<E>, list: &MoveList, handle: Handle) -> Result<Score> {
        let before = vm.state.checkpoint();
        let earlier_captures = vm.state.captured_this_turn().len();
        let is_partial = begin_step(vm, list, handle);
        let mut value = 0;
        if vm.game.rules.options.maximal_captures == MaximalCaptures::LongestThenRichest {
            let taken = &vm.state.captured_this_turn()[earlier_captures..];
            value = taken.iter().map(|cell| vm.game.piece_values[cell.piece().index()]).sum();
        }
        let rest = if is_partial { self.best_continuation(vm)? } else { (0, 0) };
        vm.rewind(&before);
        Ok((rest.0 + 1, rest.1.saturating_add(value)))
    }

    fn best_continuation<E: Executor>(&mut self, vm: &mut Vm<E>) -> Result<Score> {
        let key = chain_key(vm);
        if self.path.contains(&key) {
            self.cuts += 1;
            return Ok((0, 0));
        }
        let remembered = key ^ u64::from(vm.state.header.clock);
        if let Some(&known) = vm.scratch.chain_scores.get(&remembered) {
            return Ok(known);
        }
        let (earlier_cuts, earlier_work) = (self.cuts, vm.scratch.work);
        let best = vm.with_list(|vm, continuations| {
            prioritised(vm, continuations)?;
            if continuations.is_empty() {
                return Ok((0, 0));
            }
            self.steps += 1;
            check_search(vm, self.steps, self.path.len())?;
            self.path.push(key);
            let mut best = (0, 0);
            for &next in &continuations.handles {
                best = best.max(self.score(vm, continuations, next)?);
            }
            self.path.pop();
            Result::Ok(best)
        })?;
        // A score that a circle has cut short holds only for this way here.
        if self.cuts == earlier_cuts && vm.scratch.work - earlier_work > WORTH_REMEMBERING {
            vm.scratch.chain_scores.insert(remembered, best);
        }
        Ok(best)
    }
}

pub(super) fn chain_key<E: Executor>(vm: &Vm<E>) -> u64 {
    vm.state.state_key(vm.game.uses.last_move, false)
}

pub(super) fn check_search<E: Executor>(vm: &Vm<E>, steps: usize, length: usize) -> Result<()> {
    if steps > limits::CHAIN_STEPS {
        return blame(vm, format!("partial moves pass the limit of {} in one search", limits::CHAIN_STEPS));
    }
    check_length(vm, length)
}

#[inline(always)]
pub(super) fn check_length<E: Executor>(vm: &Vm<E>, length: usize) -> Result<()> {
    if vm.scratch.is_overworked() {
        let limit = limits::WORK;
        return blame(
            vm,
            format!(
                "following these partial moves passes the limit of {limit} instructions for one position"
            ),
        );
    }
    if length > limits::CHAIN_LENGTH {
        let limit = limits::CHAIN_LENGTH;
        return blame(
            vm,
            format!("a chain of partial moves passes the limit of {limit} steps, and may go round for ever"),
        );
    }
    Ok(())
}

/// Blames the first `add-partial` of the piece that is moving.
#[cold]
fn blame<E: Executor>(vm: &Vm<E>, message: String) -> Result<()> {
    let moving = vm
        .state
        .header
        .partial
        .and_then(|partial| vm.state.cell(partial.at.or(vm.state.header.last_to)?).occupant());
    let blocks = moving.map_or(&[][..], |moving| &vm.game.rules.piece(moving.piece).moves);
    let mut first = None;
    for block in blocks {
        walk(&block.body, &mut |part, span| {
            if matches!(part, Part::Instruction(Instruction::Add { then: Then::Continue(_), .. })) {
                first.get_or_insert(span);
            }
        });
    }
    fault(first, message)
}

/// A type's worth for breaking ties between captures: its moves on an otherwise empty board, which `vm` has.
pub(crate) fn piece_value<E: Executor>(vm: &mut Vm<E>, piece: PieceType) -> u32 {
    let rules = &vm.game.rules;
    let request = Request::new(rules.turns[0].side, MoveTypes::only(None));
    let mobility = |at: Pos| {
        let (before, mut list) = (vm.state.checkpoint(), MoveList::default());
        let outcome = with_victim(vm, at, Occupant::new(rules, request.side, piece).into(), |vm| {
            E::moves_of(vm, &request, Mover { piece, at: Some(at) }, None, &mut list)
        });
        vm.rewind(&before);
        outcome.ok().map(|()| list.len() as u32)
    };
    let stride = rules.board.positions.len().div_ceil(VALUE_SAMPLES).max(1);
    // Code that fails on this artificial board is not run again.
    1 + rules.board.positions.ids().step_by(stride).map_while(mobility).sum::<u32>()
}
