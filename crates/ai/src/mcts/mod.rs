//! Monte Carlo tree search, with proofs of won and lost positions, and with each move's results when
//! played later (RAVE) as a first guess. Each thread grows a tree of its own, and they vote.

mod filling;
mod placing;
mod playout;
mod simulation;
mod tree;

use std::time::Duration;

use zrf_vm::{Machine, Move, Verdict};

use self::simulation::Simulator;
use self::tree::{NodeId, Proof, ROOT, Tree};
use crate::task::Task;
use crate::{Feature, Judgement, Thought};

const REPORT_EVERY: Duration = Duration::from_millis(400);
/// Beyond this, sums of results would lose their precision.
const MOST_VISITS: u32 = 1 << 23;
/// A tree is kept for a position that is no more than this many moves on.
const REUSE_WITHIN: usize = 12;
/// A move with fewer visits owes them too much to luck.
const TELLING_VISITS: u32 = 8;

/// What is kept from one search to the next.
#[derive(Default)]
pub(crate) struct Mcts {
    /// By thread.
    trees: Vec<Tree>,
    /// The state key of their root.
    root: u64,
}

impl Mcts {
    pub fn think(&mut self, task: &Task, report: &mut dyn FnMut(&Thought)) -> Thought {
        let way = if task.settings.uses(Feature::Reuse) { way_from(self.root, task.machine) } else { None };
        for tree in &mut self.trees {
            // Copying a tree must leave time to search it.
            let is_affordable =
                tree.nodes.len() as u64 <= task.watch.budget.reach().saturating_mul(4).max(100_000);
            let top = way
                .clone()
                .filter(|_| is_affordable)
                .and_then(|(machine, keys)| follow(tree, machine, &keys));
            // Moves can depend on the history too, as under a ban on repeating.
            *tree = top
                .filter(|&top| tree.children(top).len() == task.moves.len())
                .map_or_else(Tree::default, |top| tree.below(top));
        }
        self.trees.resize_with(task.settings.threads.max(1), Tree::default);
        self.root = task.machine.state_key();
        let (own, others) = self.trees.split_at_mut(1);
        task.in_parallel(
            others,
            |thread, tree| grow(task, tree, thread, &mut |_| ()),
            || grow(task, &mut own[0], 0, report),
        );
        let thought = conclude(task, &self.trees);
        report(&thought);
        thought
    }
}

fn grow(task: &Task, tree: &mut Tree, thread: usize, report: &mut dyn FnMut(&Thought)) {
    let (mut simulator, mut next_report) = (Simulator::new(task, tree, thread), REPORT_EVERY);
    for count in 1_u64.. {
        simulator.simulate();
        if simulator.meter.is_over
            || simulator.tree.nodes[ROOT].proof.is_some()
            || simulator.tree.nodes[ROOT].visits >= MOST_VISITS
        {
            break;
        }
        if thread > 0 || count % 64 != 0 {
            continue;
        }
        let thought = || conclude(task, std::slice::from_ref(simulator.tree));
        if task.watch.elapsed() >= next_report {
            next_report = task.watch.elapsed() + REPORT_EVERY;
            report(&thought());
        }
        let has_stopped_growing = count > 1000 * simulator.tree.nodes.len() as u64;
        let is_deep_enough = task
            .watch
            .budget
            .depth
            .is_some_and(|depth| simulator.is_full() || has_stopped_growing || thought().depth >= depth);
        if is_deep_enough || task.watch.has_spent(1.0) {
            break;
        }
    }
}

/// The position with that state key among the last few, and the keys of those that followed.
fn way_from(key: u64, machine: &Machine) -> Option<(Machine, Vec<u64>)> {
    let (mut earlier, mut keys) = (machine.clone(), Vec::new());
    while earlier.state_key() != key {
        keys.insert(0, earlier.state_key());
        if keys.len() > REUSE_WITHIN || !earlier.undo() {
            return None;
        }
    }
    Some((earlier, keys))
}

fn follow(tree: &Tree, mut machine: Machine, keys: &[u64]) -> Option<NodeId> {
    keys.iter().try_fold(ROOT, |node, &key| {
        tree.children(node).find(|&child| {
            machine.play_actions(tree.actions(child)).is_ok()
                && (machine.state_key() == key || !machine.undo())
        })
    })
}

/// One move at the root, over all the trees.
#[derive(Clone, Copy, Default)]
struct Votes {
    visits: u32,
    wins: f32,
    /// The mean result when played later, which decides where there was no time for visits.
    promise: f32,
    proof: Option<Proof>,
}

fn conclude(task: &Task, trees: &[Tree]) -> Thought {
    let (player, tree) = (task.machine.turn().actor, &trees[0]);
    let mut votes = vec![Votes::default(); task.moves.len()];
    for tree in trees {
        for (votes, child) in votes.iter_mut().zip(&tree.nodes[tree.children(ROOT)]) {
            *votes = Votes {
                visits: votes.visits + child.visits,
                wins: votes.wins + child.wins,
                promise: votes.promise + child.later_wins / child.later_visits,
                proof: votes.proof.or(child.proof),
            };
        }
    }
    // A sure draw is as good as a move of even chances, however little it was visited.
    let is_behind = !votes
        .iter()
        .any(|votes| votes.proof.is_none() && votes.visits > 0 && 2.0 * votes.wins > votes.visits as f32);
    let is_settled = votes.iter().any(|votes| votes.visits >= TELLING_VISITS);
    let merit = |index: &usize| {
        let Votes { visits, wins, promise, proof } = votes[*index];
        let appeal = proof.map_or(0, |proof| proof.appeal(player));
        (
            appeal,
            is_behind && proof.is_some(),
            (u64::from(visits) + (2.0 * wins) as u64) * u64::from(is_settled),
            (promise * 1e6) as u32,
        )
    };
    let line_of = |index: usize| {
        let mut line = vec![task.machine.generated(task.moves, index)];
        let mut node = tree.children(ROOT).nth(index);
        while let Some(next) = node.and_then(|node| expected_after(tree, node)) {
            line.push(Move::new(tree.actions(next)));
            node = Some(next);
        }
        let Votes { visits, wins, proof, .. } = votes[index];
        let judgement = match proof.map(|proof| (proof.outcome.verdict(player), u32::from(proof.moves) + 1)) {
            Some((Verdict::Win, moves)) => Judgement::WinIn(moves),
            Some((Verdict::Loss, moves)) => Judgement::LossIn(moves),
            Some((Verdict::Draw, _)) => Judgement::Chance(0.5),
            None => Judgement::Chance((wins + 0.5) / (visits + 1) as f32),
        };
        (line, judgement)
    };
    let mut ranked: Vec<usize> = (0..votes.len()).collect();
    ranked.sort_by_key(merit);
    let (line, judgement) = line_of(ranked.pop().unwrap_or_default());
    let others = ranked.into_iter().rev().take(task.settings.lines.saturating_sub(1)).map(line_of).collect();
    Thought {
        depth: line.len() as u32,
        line,
        judgement,
        others,
        nodes: task.watch.nodes(),
        elapsed: task.watch.elapsed(),
    }
}

fn expected_after(tree: &Tree, node: NodeId) -> Option<NodeId> {
    match tree.nodes[node].proof {
        Some(Proof { outcome, moves }) => {
            let next = Proof { outcome, moves: moves.checked_sub(1)? };
            tree.children(node).find(|&child| tree.nodes[child].proof == Some(next))
        }
        None => (tree.children(node).max_by_key(|&child| tree.nodes[child].visits))
            .filter(|&child| tree.nodes[child].visits >= TELLING_VISITS),
    }
}
