//! Walks through many positions without leaving the hot path: perft and playouts.

use super::Duplicates;
use crate::fault::{Result, fault};
use crate::moves;
use crate::runner::Runner;
use crate::shape::Shape;
use crate::{Action, Playout, limits};

impl<S: Shape> Runner<'_, S> {
    pub fn perft(&mut self, depth: u32) -> Result<u64> {
        self.ignoring_repetition(depth, |runner| runner.count_turns(depth, 0))
    }

    /// The part of [`perft`](Self::perft) that begins with one move.
    pub fn perft_after(&mut self, first: &[Action], depth: u32) -> Result<u64> {
        self.ignoring_repetition(depth, |runner| {
            runner.play_actions(first)?;
            runner.count_onwards(depth, 0)
        })
    }

    fn ignoring_repetition(
        &mut self,
        depth: u32,
        count: impl FnOnce(&mut Self) -> Result<u64>,
    ) -> Result<u64> {
        if depth > limits::PERFT_DEPTH {
            return fault(None, format!("the depth passes the limit of {}", limits::PERFT_DEPTH));
        }
        self.state.header.outcome.take_if(|outcome| outcome.cause == super::Cause::Repetition);
        self.scratch.ignores_repetition = true;
        let count = count(self);
        self.scratch.ignores_repetition = false;
        count
    }

    /// Goes on from a move that was played with `depth` turns left.
    #[inline(always)]
    fn count_onwards(&mut self, depth: u32, chain_steps: usize) -> Result<u64> {
        if self.state.header.partial.is_none() {
            return self.count_turns(depth - 1, chain_steps);
        }
        self.check_chain_length(chain_steps)?;
        self.count_turns(depth, chain_steps + 1)
    }

    #[inline(always)]
    fn count_turns(&mut self, depth: u32, chain_steps: usize) -> Result<u64> {
        if depth == 0 {
            return Ok(1);
        }
        self.shape.enter(
            #[inline(always)]
            || {
                let mut list = self.scratch.take_list();
                let mut count = match depth {
                    1 => self.legal::<true>(Duplicates::Merge, &mut list)?,
                    _ => self.legal::<false>(Duplicates::Merge, &mut list)?,
                };
                if !list.is_empty() {
                    let before = self.state.checkpoint();
                    for &handle in &list.handles {
                        if depth == 1 && !moves::is_partial(self.actions(&list, handle)) {
                            count += 1;
                            continue;
                        }
                        self.play(&list, handle)?;
                        count += self.count_onwards(depth, chain_steps)?;
                        self.state.rewind::<S>(&before);
                    }
                }
                self.scratch.return_list(list);
                Ok(count)
            },
        )
    }

    pub fn playout(&mut self, max_moves: u64, choose: &mut dyn FnMut(usize) -> usize) -> Result<Playout> {
        self.shape.enter(
            #[inline(always)]
            || {
                let mut list = self.scratch.take_list();
                let mut moves = 0;
                let outcome = loop {
                    // A random player's duplicate moves weight its dice.
                    let is_random = self.program.player(self.turn().actor).is_random;
                    self.legal::<false>(
                        if is_random { Duplicates::Keep } else { Duplicates::Merge },
                        &mut list,
                    )?;
                    if list.is_empty() {
                        break self.final_outcome()?;
                    }
                    if moves == max_moves {
                        break None;
                    }
                    self.play(&list, list.handles[choose(list.len())])?;
                    list.clear();
                    moves += 1;
                };
                self.scratch.return_list(list);
                Ok(Playout { moves, outcome })
            },
        )
    }
}
