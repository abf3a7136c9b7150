//! The position that was asked about: searching it deeper and deeper, and knowing when to stop.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use zrf_vm::{Move, Moves};

use super::ordering::Candidate;
use super::pruning::Pruning;
use super::scale::{BEST_LEAD, INFINITE, WIN, is_decisive, judgement};
use super::searcher::{Searcher, moves_to_be_sure_of};
use crate::{Generator, Thought};

const DEEPEST: u32 = 100;
/// Up to these depths nothing is pruned: where a depth was asked for, and otherwise.
const EXACT_ON_REQUEST: i32 = 5;
const EXACT: i32 = 1;
/// Around the last score, for the first try at the next.
const WINDOW: i32 = 20;

/// The search for short wins may have one node for so many of the main search.
const PROOF_SHARE: u64 = 8;

/// How far the search for short wins has come.
struct Proof {
    /// No win of this many turns has been missed.
    depth: i32,
    /// What that took.
    nodes: u64,
}

struct Choice {
    score: i32,
    line: Vec<u32>,
}

impl Searcher<'_> {
    /// Threads differ by their order of moves, and every other one starts a turn deeper.
    pub fn deepen(&mut self, thread: usize, report: &mut dyn FnMut(&Thought)) -> Thought {
        let (task, pruning) = (self.task, self.pruning);
        let mut candidates: Vec<Candidate> =
            (0..task.moves.len()).map(|index| self.candidate(task.moves, index)).collect();
        candidates.shuffle(&mut Generator::seed_from_u64(task.seed.wrapping_add(thread as u64)));
        candidates.sort_by_key(|candidate| -(16 * candidate.gain.min(20_000) + candidate.priority));
        let mut choice = Choice { score: self.position.glance(), line: vec![candidates[0].index] };
        (self.frames[0].evaluation, self.frames[0].choices) = (choice.score, candidates.len());
        let exact = if task.watch.budget.depth.is_some() { EXACT_ON_REQUEST } else { EXACT };
        let (mut reached, mut steady, mut others) = (0, 0, Vec::new());
        let mut proof = Proof { depth: exact - 1 + exact % 2, nodes: candidates.len() as u64 };
        for depth in
            1 + thread as i32 % 2..=task.watch.budget.depth.unwrap_or(DEEPEST).clamp(1, DEEPEST) as i32
        {
            self.pruning = if depth <= exact { pruning.exact() } else { pruning };
            self.horizon = depth;
            let (last_score, last_move) = (choice.score, choice.line[0]);
            self.search_in_window(&mut candidates, &mut choice);
            if self.meter.is_over {
                break;
            }
            let is_shortest = thread == 0 && self.find_short_win(&candidates, &mut proof, &mut choice);
            if thread == 0
                && let Some(found) = self.runners_up(&mut candidates, &choice)
            {
                others = found;
            }
            reached = depth as u32;
            report(&self.thought(&choice, &others, reached));
            steady = if choice.line[0] == last_move { steady + 1 } else { 0 };
            // The next depth takes about as long as all before it, and is worth more when things are unclear.
            let share = [0.9, 0.7, 0.6, 0.5, 0.45][steady.min(4)]
                * if choice.score < last_score - 25 { 1.5 } else { 1.0 };
            let is_proved = is_decisive(choice.score)
                && depth >= WIN - choice.score.abs() + if depth <= exact { 0 } else { 3 };
            if is_proved || is_shortest || self.meter.is_over || thread == 0 && task.watch.has_spent(share) {
                break;
            }
        }
        self.thought(&choice, &others, reached)
    }

    /// The best of the other moves, as many as were asked for, unless the budget runs out.
    fn runners_up(&mut self, candidates: &mut [Candidate], choice: &Choice) -> Option<Vec<Choice>> {
        let best = candidates.iter().position(|candidate| candidate.index == choice.line[0])?;
        candidates[..=best].rotate_right(1);
        let wanted = self.task.settings.lines.min(candidates.len());
        let search = |rank: usize| {
            let mut other = Choice { score: choice.score, line: vec![candidates[rank].index] };
            self.search_in_window(&mut candidates[rank..], &mut other);
            (!self.meter.is_over).then_some(other)
        };
        (1..wanted).map(search).collect()
    }

    pub fn rate(&mut self, depth: i32) -> Option<Vec<i32>> {
        let moves = self.task.moves;
        self.horizon = depth;
        let rate = |index| {
            let score = self.after((moves, &self.candidate(moves, index)), 0, |searcher| {
                searcher.for_mover(true, (-INFINITE, INFINITE), |searcher, alpha, beta| {
                    searcher.search(alpha, beta, depth - 1, 1)
                })
            });
            (!self.meter.is_over).then_some(score.unwrap_or(-INFINITE))
        };
        (0..moves.len()).map(rate).collect()
    }

    /// Pruning can hide a win from any depth, as when it comes by zugzwang or a quiet sacrifice. So a share of the
    /// nodes goes to a search that prunes nothing, and asks only for a win that is quicker than the choice.
    fn find_short_win(&mut self, candidates: &[Candidate], proof: &mut Proof, choice: &mut Choice) -> bool {
        let (horizon, pruning) = (self.horizon, self.pruning);
        let has_dice = self.task.knowledge.study.rules.has_dice();
        self.pruning = Pruning { quiescence: false, ..pruning.exact() };
        let (floor, mut is_found) = (choice.score.max(BEST_LEAD), false);
        // Each further move of the winner's multiplies the work by about the number of moves.
        while !has_dice
            && !is_found
            && !self.meter.is_over
            && proof.depth + 2 <= horizon.min(WIN - floor - 1)
            && proof.nodes * candidates.len() as u64 * PROOF_SHARE <= self.meter.total()
        {
            let before = self.meter.total();
            self.horizon = proof.depth + 2;
            is_found = self.search_root(&mut candidates.to_vec(), (floor, INFINITE), choice) > floor;
            *proof = Proof { depth: self.horizon, nodes: self.meter.total() - before };
        }
        (self.horizon, self.pruning) = (horizon, pruning);
        is_found
    }

    /// Expects about the last score, and widens the window each time that it is wrong.
    fn search_in_window(&mut self, candidates: &mut [Candidate], choice: &mut Choice) {
        let mut width = if self.horizon < 4 || is_decisive(choice.score) { 2 * INFINITE } else { WINDOW };
        let (mut alpha, mut beta) = (choice.score - width, choice.score + width);
        loop {
            (alpha, beta) = (alpha.max(-INFINITE), beta.min(INFINITE));
            let score = self.search_root(candidates, (alpha, beta), choice);
            width = (width * 2).min(2 * INFINITE);
            if score <= alpha && alpha > -INFINITE && !self.meter.is_over {
                alpha = score - width;
            } else if score >= beta && !self.meter.is_over {
                beta = score + width;
            } else {
                return;
            }
        }
    }

    /// Brings each move that is the best so far to the front, and makes it the choice.
    fn search_root(
        &mut self,
        candidates: &mut [Candidate],
        (mut alpha, beta): (i32, i32),
        choice: &mut Choice,
    ) -> i32 {
        let (moves, depth, mut best) = (self.task.moves, self.horizon, -INFINITE);
        for next in 0..candidates.len() {
            let candidate = candidates[next];
            let is_late = self.pruning.reductions && depth >= 3 && next >= 3 && candidate.gain == 0;
            let score = self.after((moves, &candidate), 0, |searcher| {
                let left = depth - i32::from(searcher.position.machine.partial().is_none());
                let mut search = |beta: i32, left: i32| {
                    searcher.for_mover(true, (alpha, beta), |searcher, alpha, beta| {
                        searcher.search(alpha, beta, left, 1)
                    })
                };
                let reduction = 1 + i32::from(next >= 10 && depth >= 6);
                if is_late
                    && let score = search(alpha + 1, left - reduction)
                    && score <= alpha
                {
                    return score;
                }
                if best > -INFINITE
                    && let score = search(alpha + 1, left)
                    && score <= alpha
                {
                    return score;
                }
                search(beta, left)
            });
            if self.meter.is_over {
                break;
            }
            debug_assert!(depth > 1 || next > 0 || self.position.is_up_to_date());
            best = best.max(score.unwrap_or(-INFINITE));
            if best > alpha {
                alpha = best;
                self.extend_line(0, candidate.index);
                *choice = Choice { score: best, line: self.frames[0].line.clone() };
                candidates[..=next].rotate_right(1);
            }
            if best >= beta {
                break;
            }
        }
        best
    }

    fn thought(&mut self, choice: &Choice, others: &[Choice], depth: u32) -> Thought {
        let others = others.iter().filter(|other| other.line[0] != choice.line[0]);
        let others = others.map(|other| (self.line(other), judgement(other.score))).collect();
        let (line, nodes, elapsed) = (self.line(choice), self.meter.total(), self.task.watch.elapsed());
        Thought { line, judgement: judgement(choice.score), depth, nodes, elapsed, others }
    }

    fn line(&mut self, choice: &Choice) -> Vec<Move> {
        let machine = &mut self.position.machine;
        let mut line: Vec<Move> = vec![machine.generated(self.task.moves, choice.line[0] as usize)];
        let (start, mut moves) = (machine.moves_played(), Moves::default());
        for &index in &choice.line[1..] {
            let played = line.last().is_some_and(|last| machine.play(last).is_ok());
            let enough = moves_to_be_sure_of(self.pruning.has_check && machine.in_check().unwrap_or(false));
            if !played
                || machine.generate_lazily(enough, &mut moves).is_err()
                || index as usize >= moves.len()
            {
                break;
            }
            line.push(machine.generated(&moves, index as usize));
        }
        machine.undo_to(start);
        line
    }
}
