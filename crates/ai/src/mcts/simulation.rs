//! One thread's simulations: down the tree, on to the end of the game, and back with the result.

use rand::{RngExt, SeedableRng};
use zrf_rules::Player;
use zrf_vm::{Machine, Moves};

use super::playout::{Ending, Playout};
use super::tree::{Node, NodeId, Proof, ROOT, SLOTS, Tree, slot_of};
use crate::budget::Meter;
use crate::task::Task;
use crate::{Feature, Generator};

/// Every move begins as if it had been played later on so often, with an even result; a pass, with a poor one.
const PRIOR_VISITS: f32 = 6.0;
const PRIOR_OF_PASS: f32 = 0.3;
/// With weights, it begins with so many visits of the result that they expect.
const LEARNT_VISITS: f32 = 40.0;

/// How moves are chosen in the tree.
#[derive(Clone, Copy)]
struct Style {
    exploration: f32,
    /// The visits at which a move's own results count as much as those of playing it later.
    trust: f32,
}

/// Where pieces are only placed, a good move is good whenever it is played.
const PLACING: Style = Style { exploration: 0.06, trust: 2500.0 };
const MOVING: Style = Style { exploration: 0.45, trust: 40.0 };
const WITHOUT_RAVE: Style = Style { exploration: 0.6, trust: 0.0 };

pub(super) struct Simulator<'a> {
    pub tree: &'a mut Tree,
    pub meter: Meter<'a>,
    machine: Machine,
    playout: Playout<'a>,
    generator: Generator,
    style: Style,
    /// A position gets children once it has been visited so often, which bounds their cost in wide games.
    ripe_at: u32,
    /// In bytes.
    room: usize,
    moves: Moves,
    /// The nodes of this simulation below the root, each with who chose it, unless the dice did.
    path: Vec<(NodeId, Option<Player>)>,
    /// By slot: the last simulation to play it, and who did so first.
    played: Vec<(u32, Player)>,
    count: u32,
}

impl<'a> Simulator<'a> {
    pub fn new(task: &'a Task<'a>, tree: &'a mut Tree, thread: usize) -> Simulator<'a> {
        let style = match task.settings.uses(Feature::Rave) {
            true if task.knowledge.study.only_places() => PLACING,
            true => MOVING,
            false => WITHOUT_RAVE,
        };
        Simulator {
            tree,
            meter: Meter::new(task.watch, task.machine),
            machine: task.machine.clone(),
            playout: Playout::new(task),
            generator: Generator::seed_from_u64(task.seed.wrapping_add(thread as u64)),
            style,
            ripe_at: 2 + (task.knowledge.study.probe.branching() / 12.0) as u32,
            // A vector may hold twice what is in it.
            room: task.settings.memory / task.settings.threads.max(1) / 2,
            moves: Moves::default(),
            path: Vec::new(),
            played: vec![(0, Player::default()); SLOTS],
            count: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.tree.bytes() >= self.room
    }

    pub fn simulate(&mut self) {
        let start = self.machine.moves_played();
        let leaf = self.descend();
        self.playout.moves.clear();
        let ending = match self.tree.nodes[leaf].proof {
            Some(proof) => Ending::Over(proof.outcome),
            None => self.playout.run(&mut self.machine, &mut self.generator, &mut self.meter),
        };
        self.machine.undo_to(start);
        self.learn(&ending);
    }

    fn descend(&mut self) -> NodeId {
        self.path.clear();
        let mut node = ROOT;
        loop {
            let Node { visits, proof, .. } = self.tree.nodes[node];
            let is_ripe = node == ROOT || visits >= self.ripe_at && !self.is_full();
            if proof.is_none() && is_ripe && self.tree.children(node).is_empty() {
                self.expand(node);
            }
            if self.tree.nodes[node].proof.is_some() || self.tree.children(node).is_empty() {
                return node;
            }
            let chooser = self.chooser();
            let child = match chooser {
                Some(player) => self.most_promising(node, player),
                None => self.roll(node),
            };
            let played = self.machine.play_actions(self.tree.actions(child));
            self.meter.count(&self.machine);
            self.path.push((child, chooser));
            node = child;
            if played.is_err() {
                return node;
            }
        }
    }

    fn chooser(&self) -> Option<Player> {
        (!self.machine.is_up_to_dice()).then(|| self.machine.turn().actor)
    }

    /// Gives a node its children. Each is played, so that no win in one is overlooked.
    fn expand(&mut self, node: NodeId) {
        let (chooser, machine, moves) = (self.chooser(), &mut self.machine, &mut self.moves);
        let generated =
            if chooser.is_some() { machine.generate(moves) } else { machine.generate_weighted(moves) };
        if generated.is_err() {
            return;
        }
        if moves.is_empty() {
            self.tree.nodes[node].proof =
                machine.final_outcome().ok().flatten().map(|outcome| Proof { outcome, moves: 0 });
            return;
        }
        let mut order: Vec<(u64, usize)> = (0..moves.len())
            .map(|index| {
                (if chooser.is_some() { index as u64 } else { machine.generated_key(moves, index) }, index)
            })
            .collect();
        order.sort_unstable();
        for alike in order.chunk_by(|a, b| a.0 == b.0) {
            let (index, mut proof, mut learnt) = (alike[0].1, None, None);
            if !self.meter.is_over && machine.play_generated(moves, index).is_ok() {
                // A pass may leave nobody a move.
                let is_pass = machine.last_segment().is_none();
                let outcome = if is_pass { machine.outcome().ok().flatten() } else { machine.goal_outcome() };
                proof = outcome.map(|outcome| Proof { outcome, moves: 0 });
                learnt = chooser.and_then(|player| self.playout.learnt_chance(machine, player));
                machine.undo();
                self.meter.count(machine);
            }
            let actions = machine.actions(moves, index);
            let prior = learnt.unwrap_or(if actions.is_empty() { PRIOR_OF_PASS } else { 0.5 });
            let later_visits = if learnt.is_some() { LEARNT_VISITS } else { PRIOR_VISITS };
            let child = Node {
                slot: slot_of(actions.first().and_then(|action| action.segment())),
                later_visits,
                // The noise breaks ties.
                later_wins: later_visits * prior + 0.01 * self.generator.random::<f32>(),
                odds: alike.len().min(u16::MAX.into()) as u16,
                proof,
                ..Node::default()
            };
            self.tree.add_child(node, actions, child);
        }
        self.tree.prove(node, chooser);
    }

    fn most_promising(&self, node: NodeId, player: Player) -> NodeId {
        let (Style { exploration, trust }, children) = (self.style, self.tree.children(node));
        let curiosity = exploration * ((self.tree.nodes[node].visits + 2) as f32).ln().sqrt();
        let (mut best, mut most) = (children.start, f32::MIN);
        for (id, child) in children.clone().zip(&self.tree.nodes[children]) {
            let visits = child.visits as f32;
            let promise = match child.proof {
                Some(proof) => 0.5 + proof.appeal(player) as f32,
                None => {
                    let hearsay = (trust * child.later_visits / (trust + child.later_visits)).max(0.5);
                    let mean =
                        (child.wins + hearsay * child.later_wins / child.later_visits) / (visits + hearsay);
                    mean + curiosity / (visits + 0.5).sqrt()
                }
            };
            if promise > most {
                (best, most) = (id, promise);
            }
        }
        best
    }

    fn roll(&mut self, node: NodeId) -> NodeId {
        let odds = |child: NodeId| u32::from(self.tree.nodes[child].odds);
        let mut left = self.generator.random_range(0..self.tree.children(node).map(odds).sum::<u32>()) as i64;
        let fall = self.tree.children(node).find(|&child| {
            left -= i64::from(odds(child));
            left < 0
        });
        fall.expect("the number is below the sum of the odds")
    }

    fn learn(&mut self, ending: &Ending) {
        self.count += 1;
        for &(player, slot) in self.playout.moves.iter().rev() {
            self.played[usize::from(slot)] = (self.count, player);
        }
        self.tree.nodes[ROOT].visits += 1;
        for (index, &(node, chooser)) in self.path.iter().enumerate().rev() {
            let parent = index.checked_sub(1).map_or(ROOT, |earlier| self.path[earlier].0);
            if self.tree.nodes[node].proof.is_some() {
                self.tree.prove(parent, chooser);
            }
            self.tree.nodes[node].visits += 1;
            let Some(player) = chooser else { continue };
            let reward = ending.reward(player);
            self.tree.nodes[node].wins += reward;
            self.played[usize::from(self.tree.nodes[node].slot)] = (self.count, player);
            // When to pass is the whole question, so a later pass says nothing.
            self.played[0].0 = 0;
            let siblings = self.tree.children(parent);
            if self.style.trust > 0.0 {
                for sibling in self.tree.nodes[siblings].iter_mut() {
                    if self.played[usize::from(sibling.slot)] == (self.count, player) {
                        sibling.later_visits += 1.0;
                        sibling.later_wins += reward;
                    }
                }
            }
        }
    }
}
