//! Walks through many positions without leaving the hot path: perft and playouts.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Duplicates;
use crate::fault::{Result, fault};
use crate::list::{Handle, MoveList};
use crate::moves;
use crate::runner::Runner;
use crate::shape::Shape;
use crate::{Action, Playout, limits};

impl<S: Shape> Runner<'_, S> {
    /// Counts the lines that begin with `first`, or all. Once `stop` is raised, it leaves the rest out.
    pub fn perft(&mut self, first: Option<&[Action]>, depth: u32, stop: &AtomicBool) -> Result<u64> {
        if depth > limits::PERFT_DEPTH {
            return fault(None, format!("the depth passes the limit of {}", limits::PERFT_DEPTH));
        }
        self.state.header.outcome.take_if(|outcome| outcome.cause == super::Cause::Repetition);
        self.scratch.ignores_repetition = true;
        let count = match first {
            Some(first) => self.play_actions(first).and_then(|()| self.count_onwards(depth.max(1), 0, stop)),
            None => self.count_turns(depth, 0, stop),
        };
        self.scratch.ignores_repetition = false;
        count
    }

    /// Goes on from a move that was played with `depth` turns left.
    #[inline(always)]
    fn count_onwards(&mut self, depth: u32, chain_steps: usize, stop: &AtomicBool) -> Result<u64> {
        if self.state.header.partial.is_none() {
            return self.count_turns(depth - 1, chain_steps, stop);
        }
        self.check_chain_length(chain_steps)?;
        self.count_turns(depth, chain_steps + 1, stop)
    }

    #[inline(always)]
    fn count_turns(&mut self, depth: u32, chain_steps: usize, stop: &AtomicBool) -> Result<u64> {
        if depth == 0 || stop.load(Relaxed) {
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
                        count += self.count_onwards(depth, chain_steps, stop)?;
                        self.rewind(&before);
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
                while moves < max_moves && self.draw_and_play(&mut list, choose)?.is_some() {
                    list.clear();
                    moves += 1;
                }
                self.scratch.return_list(list);
                Ok(Playout { moves, outcome: self.outcome()? })
            },
        )
    }

    /// Plays a move if there is one, and hands it to `describe`.
    pub fn play_random<T>(
        &mut self,
        choose: &mut dyn FnMut(usize) -> usize,
        describe: impl FnOnce(&[Action]) -> T,
    ) -> Result<Option<T>> {
        let mut list = self.scratch.take_list();
        let played =
            self.draw_and_play(&mut list, choose)?.map(|handle| describe(self.actions(&list, handle)));
        self.scratch.return_list(list);
        Ok(played)
    }

    /// Plays a legal move if there is one, testing for check only those that are drawn.
    #[inline(always)]
    fn draw_and_play(
        &mut self,
        list: &mut MoveList,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Option<Handle>> {
        self.shape.enter(
            #[inline(always)]
            || {
                let tries_positions = self.program.tables.is_some() && self.turn().swept_drop.is_none();
                if let Some(drop) =
                    self.turn().lone_drop.filter(|_| tries_positions && self.state.header.partial.is_none())
                {
                    let drawn = self.draw_lone_drop(drop, list, choose)?;
                    if let Some(handle) = drawn {
                        self.play(list, handle)?;
                    }
                    return Ok(drawn);
                }
                let mut count = match self.turn().swept_drop {
                    Some(piece) if self.state.header.partial.is_none() => self.sweep_drops(piece, list),
                    _ if self.should_draw_lots() => return self.draw_lots(list, choose),
                    _ => self.unchecked_in_batches(Duplicates::Keep, list)?,
                };
                let mut passes = usize::from(self.program.has_free_passes);
                while count > 0 {
                    let index = choose(count + passes);
                    let is_repeat = self.is_repeat(list, index);
                    match list.remove(self.shape, index) {
                        Some(handle) if !is_repeat && self.play_if_legal(list, handle)? => {
                            return Ok(Some(handle));
                        }
                        Some(_) => count -= 1,
                        None if self.pass_if_legal()? => return Ok(Some(Handle::PASS)),
                        None => passes = 0,
                    }
                }
                Ok((self.program.has_passes && self.pass_if_legal()?).then_some(Handle::PASS))
            },
        )
    }

    #[inline(never)]
    pub fn pass_if_legal(&mut self) -> Result<bool> {
        let is_legal = self.pass_is_legal()?;
        if is_legal {
            self.general().play_actions(&[])?;
        }
        Ok(is_legal)
    }

    /// Whether one may pass can depend on all the other moves.
    #[inline(never)]
    pub(super) fn pass_is_legal(&mut self) -> Result<bool> {
        if self.program.reads_passes
            && self.state.header.outcome.is_none()
            && !self.program.rules.options.selection_screen
            && self.may_pass(false)?
        {
            return Ok(true);
        }
        let mut list = self.scratch.take_list();
        self.legal::<true>(Duplicates::Keep, &mut list)?;
        let is_legal = list.handles.last() == Some(&Handle::PASS);
        self.scratch.return_list(list);
        Ok(is_legal)
    }
}
