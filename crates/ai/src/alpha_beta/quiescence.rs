//! Beyond the horizon: following captures and other sharp moves until a position can be judged.

use super::exchange::gains_at_least;
use super::ordering::bring_forward;
use super::scale::{INFINITE, is_decisive};
use super::searcher::{DEAD_END, Lists, Searcher};
use super::table::{Bound, Entry};

/// What a capture might gain besides the piece.
const WINDFALL: i32 = 170;
/// More than the terms that a glance leaves out are likely to come to.
const UNSEEN: i32 = 220;
/// Turns after which only the best capture is followed, and after which none is.
const NARROW_AFTER: u32 = 4;
const LONGEST: u32 = 12;
const FEW_MOVES: usize = 8;

#[derive(Clone, Copy)]
struct Leaf {
    ply: usize,
    /// The turns since the horizon.
    turns: u32,
    beta: i32,
    evaluation: i32,
    /// Whether the side to move can be expected to keep the evaluation by some quiet move.
    may_stand: bool,
}

impl Searcher<'_> {
    pub fn quiesce(&mut self, alpha: i32, beta: i32, ply: usize, turns: u32) -> i32 {
        if let Some(score) = self.settled(ply) {
            return score;
        }
        let is_outclassing = self.pruning.futility && self.position.glance() - UNSEEN >= beta;
        if is_outclassing
            && self.position.is_told_at_a_glance()
            && !self.pruning.minds_stalemate
            && !self.is_in_check(ply)
        {
            return beta;
        }
        let key = self.key();
        let entry = self.recall(key, ply);
        if let Some(entry) = entry.filter(|entry| {
            entry.decides(alpha, beta) && (entry.depth > 0 || turns > 0 || !self.pruning.minds_stalemate)
        }) {
            return entry.score;
        }
        let evaluation = entry.map_or_else(|| self.evaluate(key), |entry| entry.evaluation);
        let (pruning, machine) = (self.pruning, &self.position.machine);
        let in_chain = machine.partial().is_some();
        // Where most moves take something, the first depths would otherwise use up all the time.
        let longest = LONGEST.min(2 + 2 * self.horizon as u32);
        if machine.is_up_to_dice() || !in_chain && (turns >= longest || turns > 0 && !pruning.quiescence) {
            return evaluation;
        }
        let may_stand = !in_chain && !self.is_in_check(ply);
        let is_final = may_stand && !pruning.has_forced_moves && (evaluation >= beta || !pruning.quiescence);
        let score = if !is_final {
            let leaf = Leaf { ply, turns, beta, evaluation, may_stand };
            self.with_moves(ply, |searcher, lists| searcher.follow_sharp_moves(leaf, alpha, lists))
        } else if pruning.minds_stalemate
            && turns == 0
            && self.may_be_stuck(ply)
            && let Ok(Some(outcome)) = self.position.machine.outcome()
        {
            self.score_of(outcome, ply)
        } else {
            evaluation
        };
        let bound = if score >= beta { Bound::AtLeast } else { Bound::AtMost };
        self.remember(key, ply, Entry { score, evaluation, best: None, depth: 0, bound });
        score
    }

    /// Finding a move costs about as much as a node, and a side that had many a turn ago seldom has none.
    fn may_be_stuck(&self, ply: usize) -> bool {
        self.pruning.is_exact || ply < 2 || self.frames[ply - 2].choices <= FEW_MOVES
    }

    fn follow_sharp_moves(&mut self, leaf: Leaf, mut alpha: i32, lists: &mut Lists) -> i32 {
        let (mut has_quiet, mut has_pass) = (false, false);
        for index in 0..lists.moves.len() {
            if self.pruning.skips_quiet_moves && leaf.may_stand && self.is_plainly_quiet(&lists.moves, index)
            {
                has_quiet = true;
                continue;
            }
            let mut candidate = self.candidate(&lists.moves, index);
            has_quiet |= candidate.gain == 0;
            has_pass |= candidate.segment.is_none();
            if candidate.gain > 0 || !leaf.may_stand {
                candidate.priority += 16 * candidate.gain.min(20_000) - candidate.stake.min(1500) / 4;
                lists.candidates.push(candidate);
            }
        }
        let is_free = leaf.may_stand && (has_quiet || !self.pruning.has_forced_moves);
        let mut best = if is_free || has_pass { leaf.evaluation } else { -INFINITE };
        if is_free && !self.pruning.quiescence {
            return best;
        }
        let (was_my_turn, mut searched) = (self.position.is_my_turn(), 0);
        for next in 0..lists.candidates.len() {
            alpha = alpha.max(best);
            let is_safe = !(is_decisive(best) && best < 0);
            if best >= leaf.beta
                || self.meter.is_over
                || is_safe && searched > 0 && leaf.turns >= NARROW_AFTER
            {
                break;
            }
            bring_forward(&mut lists.candidates, next);
            let candidate = lists.candidates[next];
            let is_idle = match is_free {
                true => {
                    self.pruning.skips_quiet_moves && leaf.evaluation + candidate.gain + WINDFALL <= alpha
                        || self.pruning.exchanges && !gains_at_least(&mut self.position, &candidate, 0)
                }
                // One way out of a check or a chain is enough.
                false => is_safe && candidate.gain == 0,
            };
            if is_idle {
                continue;
            }
            let score = self.after((&lists.moves, &candidate), leaf.ply, |searcher| {
                let turns = leaf.turns + u32::from(searcher.position.machine.partial().is_none());
                searcher.for_mover(was_my_turn, (alpha, leaf.beta), |searcher, alpha, beta| {
                    searcher.quiesce(alpha, beta, leaf.ply + 1, turns)
                })
            });
            searched += u32::from(score.is_some());
            best = best.max(score.unwrap_or(-INFINITE));
        }
        if best == -INFINITE { DEAD_END } else { best }
    }
}
