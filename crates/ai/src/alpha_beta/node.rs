//! The search of one position to a depth.

use zrf_vm::Moves;

use super::exchange::gains_at_least;
use super::ordering::{Candidate, KILLER, REMEMBERED, SHARP, bring_forward};
use super::scale::{INFINITE, WIN, is_decisive};
use super::searcher::{DEAD_END, Lists, Searcher};
use super::table::{Bound, Entry};

/// For each turn of depth: by how much a position must lead to be given up for won, or trail for lost.
const LEAD_MARGIN: i32 = 75;
const FUTILITY_MARGIN: i32 = 95;
/// The depth to which moves and positions are dismissed by their evaluation.
const SHALLOW: i32 = 6;

/// What the moves of one position are searched with.
#[derive(Clone, Copy)]
struct Node {
    key: u64,
    ply: usize,
    depth: i32,
    beta: i32,
    /// Whether the exact score is wanted, and not just which side of a bound it is on.
    is_principal: bool,
    in_check: bool,
    evaluation: i32,
    /// Whether the evaluation is better than it was two moves ago.
    is_improving: bool,
    is_my_turn: bool,
    remembered: Option<u32>,
}

/// One of a position's moves, when its turn comes.
#[derive(Clone, Copy)]
struct Attempt {
    candidate: Candidate,
    alpha: i32,
    /// The moves that were searched before it.
    searched: i32,
    is_only: bool,
    may_dismiss: bool,
}

impl Searcher<'_> {
    /// The score for the side to move. Outside `alpha..beta` it is only a bound.
    pub fn search(&mut self, alpha: i32, beta: i32, depth: i32, ply: usize) -> i32 {
        if depth <= 0 {
            return self.quiesce(alpha, beta, ply, 0);
        }
        if let Some(score) = self.settled(ply) {
            return score;
        }
        if self.position.machine.is_up_to_dice() {
            return self.average(depth, ply);
        }
        let is_principal = beta - alpha > 1;
        let (alpha, beta) = (alpha.max(ply as i32 - WIN), beta.min(WIN - ply as i32));
        if alpha >= beta {
            return alpha;
        }
        let key = self.key();
        let entry = self.recall(key, ply);
        if let Some(entry) =
            entry.filter(|entry| !is_principal && entry.depth >= depth && entry.decides(alpha, beta))
        {
            return entry.score;
        }
        let in_check = self.is_in_check(ply);
        let evaluation = entry.map_or_else(|| self.evaluate(key), |entry| entry.evaluation);
        self.frames[ply].evaluation = evaluation;
        let is_improving = !in_check && ply >= 2 && evaluation > self.frames[ply - 2].evaluation;
        let remembered = entry.and_then(|entry| entry.best);
        let is_my_turn = self.position.is_my_turn();
        let mut node = Node {
            key,
            ply,
            depth,
            beta,
            is_principal,
            in_check,
            evaluation,
            is_improving,
            is_my_turn,
            remembered,
        };
        if !is_principal && !in_check && !is_decisive(beta) && self.position.machine.partial().is_none() {
            let informed =
                entry.filter(|entry| entry.decides(evaluation, evaluation) && !is_decisive(entry.score));
            if let Some(score) =
                self.holds_without_moving(node, informed.map_or(evaluation, |entry| entry.score))
            {
                return score;
            }
        }
        // A position that has not been worth searching before is probably not worth much now.
        node.depth -= i32::from(self.pruning.reductions && depth >= 4 && remembered.is_none());
        self.frames[ply + 2].killers = [0; 2];
        self.with_moves(ply, |searcher, lists| searcher.search_moves(node, alpha, lists))
    }

    /// A score of at least beta, if the side to move is so far ahead that it need not look at its moves.
    fn holds_without_moving(&mut self, node: Node, estimate: i32) -> Option<i32> {
        let Node { depth, beta, ply, .. } = node;
        if self.pruning.futility
            && depth <= SHALLOW
            && estimate - LEAD_MARGIN * (depth - i32::from(node.is_improving)) - 20 >= beta
        {
            return Some((estimate + beta) / 2);
        }
        let follows_a_move = self.frames[ply].arrival != 0;
        if !(self.pruning.null_move
            && depth >= 2
            && estimate >= beta
            && follows_a_move
            && self.position.has_force())
        {
            return None;
        }
        let left = depth - 4 - depth / 4 - ((estimate - beta) / 200).min(3);
        self.position.skip_turn();
        (self.frames[ply + 1].arrival, self.frames[ply + 1].in_check) = (0, Some(false));
        let score = -self.search(-beta, 1 - beta, left, ply + 1);
        self.position.undo();
        (score >= beta).then_some(if is_decisive(score) { beta } else { score })
    }

    /// Ranks the moves that may take something. One of them often settles the matter, so the others wait.
    fn rank_sharp(&mut self, node: Node, lists: &mut Lists) {
        lists.waiting.clear();
        for index in (0..lists.moves.len() as u32).filter(|&index| Some(index) != node.remembered) {
            if self.is_plainly_quiet(&lists.moves, index as usize) {
                lists.waiting.push(index);
            } else {
                lists.candidates.push(self.ranked(node, &lists.moves, index));
            }
        }
    }

    fn rank_waiting(&mut self, node: Node, Lists { moves, candidates, waiting }: &mut Lists) {
        candidates.extend(waiting.drain(..).map(
            #[inline(always)]
            |index| self.ranked(node, moves, index),
        ));
    }

    #[inline(always)]
    fn ranked(&mut self, node: Node, moves: &Moves, index: u32) -> Candidate {
        let mut candidate = self.candidate(moves, index as usize);
        if candidate.gain > 0 {
            let is_sound = !self.pruning.exchanges || gains_at_least(&mut self.position, &candidate, -30);
            let worth = 16 * candidate.gain.min(20_000) - candidate.stake.min(1500) / 4;
            candidate.priority = worth + if is_sound { SHARP } else { -SHARP };
        } else if self.pruning.history {
            let killers = self.frames[node.ply].killers;
            candidate.priority += self.records.of(&candidate, self.context(node.ply));
            candidate.priority += KILLER
                * (2 * i32::from(candidate.route == killers[0]) + i32::from(candidate.route == killers[1]));
        }
        candidate
    }

    fn search_moves(&mut self, node: Node, mut alpha: i32, lists: &mut Lists) -> i32 {
        let (mut best, mut best_index, count) = (-INFINITE, None, lists.moves.len());
        // The remembered move often settles the matter, and then the others need no ranking.
        let remembered = node.remembered.filter(|&index| (index as usize) < count);
        let first = remembered.map(|index| self.candidate(&lists.moves, index as usize));
        lists.candidates.extend(first.map(|first| Candidate { priority: REMEMBERED, ..first }));
        let first_ranked = lists.candidates.len();
        let (mut searched, mut unsorted) = (0, first_ranked);
        for next in 0..count {
            if next == first_ranked {
                self.rank_sharp(node, lists);
            }
            if next >= first_ranked {
                let is_sharp = |candidate: &Candidate| candidate.gain > 0 && candidate.priority > 0;
                if !lists.waiting.is_empty() && !lists.candidates[next..].iter().any(is_sharp) {
                    self.rank_waiting(node, lists);
                    unsorted = next;
                }
                bring_forward(&mut lists.candidates[unsorted..], next - unsorted);
            }
            let candidate = lists.candidates[next];
            let may_dismiss = searched > 0 && !(is_decisive(best) && best < 0) && !node.in_check;
            if may_dismiss && self.is_hopeless(node, &candidate, next) {
                continue;
            }
            let attempt = Attempt { candidate, alpha, searched, is_only: count == 1, may_dismiss };
            let score = self
                .after((&lists.moves, &candidate), node.ply, |searcher| searcher.score_played(node, attempt));
            let Some(score) = score.flatten() else { continue };
            searched += 1;
            best = best.max(score);
            if score > alpha && !self.meter.is_over {
                (alpha, best_index) = (score, Some(candidate.index));
                if node.is_principal {
                    self.extend_line(node.ply, candidate.index);
                }
                if score >= node.beta {
                    self.reward(node, &lists.candidates[..=next]);
                }
            }
            if score >= node.beta || self.meter.is_over {
                break;
            }
        }
        if searched == 0 {
            return DEAD_END;
        }
        let bound = match best_index {
            Some(_) if best >= node.beta => Bound::AtLeast,
            Some(_) => Bound::Exact,
            None => Bound::AtMost,
        };
        let entry =
            Entry { score: best, evaluation: node.evaluation, best: best_index, depth: node.depth, bound };
        self.remember(node.key, node.ply, entry);
        best
    }

    /// Whether a move is so unpromising that it is not even played.
    #[inline(always)]
    fn is_hopeless(&mut self, node: Node, candidate: &Candidate, rank: usize) -> bool {
        let depth = node.depth;
        if !self.pruning.skips_quiet_moves || depth > SHALLOW {
            return false;
        }
        let is_quiet = candidate.gain == 0;
        if is_quiet && rank as i32 > (4 + depth * depth) * (2 + i32::from(node.is_improving)) / 2 {
            return true;
        }
        let loss = if is_quiet { 30 * depth * depth } else { 100 * depth };
        self.pruning.exchanges
            && candidate.priority < KILLER
            && !gains_at_least(&mut self.position, candidate, -loss)
    }

    /// Scores the move that has just been played, unless it is dismissed.
    #[inline(always)]
    fn score_played(&mut self, node: Node, attempt: Attempt) -> Option<i32> {
        let Node { depth, ply, beta, is_my_turn: was_my_turn, .. } = node;
        let Attempt { ref candidate, alpha, searched, is_only, may_dismiss } = attempt;
        let machine = &self.position.machine;
        let (goes_on, has_ended) = (machine.partial().is_some(), machine.goal_outcome().is_some());
        let is_quiet = candidate.gain == 0 && !goes_on && !has_ended;
        let gives_check = self.position.is_my_turn() != was_my_turn && self.is_in_check(ply + 1);
        let is_futile = self.pruning.futility
            && depth <= SHALLOW
            && node.evaluation + FUTILITY_MARGIN * (depth + 1) <= alpha;
        if may_dismiss && is_quiet && !gives_check && is_futile {
            return None;
        }
        // The steps of a chain are one turn, and a line that leaves no choice costs little.
        let is_forcing =
            (is_only || gives_check && candidate.priority >= 0) && (ply as i32) < 2 * self.horizon;
        let left = depth - i32::from(!goes_on && !is_forcing);
        let search = |searcher: &mut Self, beta: i32, left: i32| {
            searcher.for_mover(was_my_turn, (alpha, beta), |searcher, alpha, beta| {
                searcher.search(alpha, beta, left, ply + 1)
            })
        };
        if searched == 0 {
            return Some(search(self, beta, left));
        }
        let is_late = self.pruning.reductions && depth >= 3 && !goes_on && candidate.priority < SHARP / 2;
        let reduction =
            if is_late { reduction(node, candidate, searched, gives_check).clamp(0, left - 1) } else { 0 };
        let mut score = search(self, alpha + 1, left - reduction);
        if score > alpha && reduction > 0 {
            score = search(self, alpha + 1, left);
        }
        if score > alpha && score < beta {
            score = search(self, beta, left);
        }
        Some(score)
    }

    /// Credits the last of the moves that were tried, which refuted the position, and blames the others.
    fn reward(&mut self, node: Node, tried: &[Candidate]) {
        let Some((best, earlier)) = tried.split_last().filter(|(best, _)| best.gain == 0) else { return };
        let (context, bonus) = (self.context(node.ply), (140 * node.depth - 60).min(1400));
        self.records.reward(best, context, bonus);
        for failed in earlier.iter().filter(|failed| failed.gain == 0).take(32) {
            self.records.reward(failed, context, -bonus);
        }
        let killers = &mut self.frames[node.ply].killers;
        if killers[0] != best.route {
            *killers = [best.route, killers[0]];
        }
    }
}

/// The turns by which a late move is searched less deeply.
#[inline(always)]
fn reduction(node: Node, candidate: &Candidate, searched: i32, gives_check: bool) -> i32 {
    // In sixteenths, and near enough.
    let log2 = |number: i32| {
        let whole = number.ilog2();
        (16 * whole + ((number as u32) << 4 >> whole) - 16) as i32
    };
    let promise = match candidate.priority {
        priority if priority >= KILLER / 2 => 256,
        priority if priority <= -SHARP / 2 => 0,
        record => record / 24,
    };
    let exceptions = i32::from(node.is_principal) + i32::from(gives_check) - i32::from(!node.is_improving);
    (120 + log2(node.depth) * log2(searched + 1) / 5 - promise - 200 * exceptions) / 256
}
