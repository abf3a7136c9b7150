//! A few random games, which show what the rules alone do not: whether pieces get taken, whether
//! games end, and what a move costs.

use rand::RngExt;
use rustc_hash::FxHashSet;
use zrf_rules::{Id, Pos};
use zrf_vm::{Action, Fault, Machine, Moves, Setup, Verdict, victims};

use super::effort::Effort;
use crate::Generator;
use crate::kinds::{PieceKind, PieceKinds};

const GAMES: u32 = 24;
/// A game is stopped after this many moves and two for each position, or more where dice or several moves make a turn.
const SHORTEST_CAP: usize = 200;
/// Positions are kept after these numbers of moves.
const SAMPLED: [usize; 3] = [8, 24, 56];

#[derive(Default)]
pub(crate) struct Probe {
    pub games: u32,
    /// Those that somebody won or lost.
    pub decided: u32,
    pub moves: u64,
    /// The legal moves of all the positions met.
    pub choices: u64,
    pub work: u64,
    pub captures: u64,
    /// Pieces that changed hands where they stood.
    pub flips: u64,
    /// Pieces that came onto the board.
    pub arrivals: u64,
    /// Positions that had not as many moves as an empty board has room left after so many drops.
    pub irregular: u64,
    /// Changes to counters.
    pub tallies: u64,
    /// Turns in which the dice had a choice, once the board was set up.
    pub rolls: u64,
    /// By kind.
    pub is_seen: Vec<bool>,
    pub is_taken: Vec<bool>,
    /// By position: how many moves it was occupied for, and how often its piece changed hands.
    pub tenure: Vec<(u32, u32)>,
    pub steps: FxHashSet<(PieceKind, Pos, Pos)>,
    pub samples: Vec<Setup>,
}

impl Probe {
    pub(super) fn run(start: &Machine, generator: &mut Generator, effort: &mut Effort) -> Probe {
        let kinds = PieceKinds::new(start.rules());
        let mut probe = Probe {
            is_seen: kinds.table(false),
            is_taken: kinds.table(false),
            tenure: vec![(0, 0); start.rules().board.positions.len()],
            ..Probe::default()
        };
        let setup = start.setup();
        setup.pieces().for_each(|(_, found)| probe.is_seen[kinds.holding(Some(found))] = true);
        let mut machine = Machine::from_setup(start.program().clone(), &setup);
        while probe.games < GAMES && !effort.is_spent() {
            probe.games += 1;
            // Rules that pass a limit in one line of play may be fine in the real game.
            _ = probe.play(&mut machine, generator, effort);
            machine.undo_to(0);
        }
        if probe.samples.is_empty() {
            probe.samples.push(setup);
        }
        probe
    }

    pub fn cap(machine: &Machine) -> usize {
        let rules = machine.rules();
        let turns_per_player = (rules.turns.len() - rules.repeat_from) / rules.contestants().len().max(1);
        (SHORTEST_CAP + 2 * rules.board.positions.len()) * turns_per_player.clamp(1, 6)
    }

    fn play(
        &mut self,
        machine: &mut Machine,
        generator: &mut Generator,
        effort: &mut Effort,
    ) -> Result<(), Fault> {
        let mut moves = Moves::default();
        for played in 0..Probe::cap(machine) {
            if SAMPLED.contains(&played) {
                self.samples.push(machine.setup());
            }
            let before = machine.work();
            machine.generate(&mut moves)?;
            if moves.is_empty() {
                let first = machine.rules().turns[0].actor;
                let outcome = machine.final_outcome()?;
                self.decided +=
                    u32::from(outcome.is_some_and(|outcome| outcome.verdict(first) != Verdict::Draw));
                break;
            }
            // The order of a list depends on how the rules are written.
            let mut indices: Vec<usize> = (0..moves.len()).collect();
            let nth = generator.random_range(0..moves.len() as u32) as usize;
            let index = *indices.select_nth_unstable_by_key(nth, |&index| machine.actions(&moves, index)).1;
            self.observe(machine, machine.actions(&moves, index));
            let is_roll = machine.is_up_to_dice() && machine.turn_index() >= machine.rules().repeat_from;
            self.rolls += u64::from(is_roll && moves.len() > 1);
            self.irregular += u64::from(moves.len() + played != self.tenure.len());
            machine.play_generated(&moves, index)?;
            self.moves += 1;
            self.choices += moves.len() as u64;
            self.work += effort.spend(2, moves.len(), machine.work().saturating_sub(before));
            let kinds = PieceKinds::new(machine.rules());
            machine.last_changes().for_each(|at| self.is_seen[kinds.holding(machine.at(at))] = true);
            if self.flips > 0 {
                self.note_tenure(machine);
            }
            if effort.is_spent() {
                break;
            }
        }
        Ok(())
    }

    fn observe(&mut self, machine: &Machine, actions: &[Action]) {
        let (rules, actor) = (machine.rules(), machine.turn().actor);
        let kinds = PieceKinds::new(rules);
        for victim in victims(actions).filter_map(|at| machine.at(at)) {
            if victim.owner != actor && !rules.is_random(actor) && !rules.is_random(victim.owner) {
                self.is_taken[kinds.holding(Some(victim))] = true;
                self.captures += u64::from(!rules.is_neutral(victim.owner));
            }
        }
        for action in actions {
            match *action {
                Action::Shift { from, to } => {
                    _ = self.steps.insert((kinds.holding(machine.at(from)), from, to))
                }
                Action::Flip { at } | Action::ChangeOwner { at, .. } => {
                    if let Some(found) = machine.at(at).filter(|found| found.owner != actor) {
                        self.is_taken[kinds.holding(Some(found))] = true;
                        self.tenure[at.index()].1 += 1;
                        self.flips += 1;
                    }
                }
                Action::Count { .. } => self.tallies += 1,
                Action::Drop { .. } | Action::Copy { .. } | Action::Create { .. } => self.arrivals += 1,
                _ => {}
            }
        }
    }

    fn note_tenure(&mut self, machine: &Machine) {
        for (at, tenure) in machine.rules().board.positions.ids().zip(&mut self.tenure) {
            tenure.0 += u32::from(machine.at(at).is_some());
        }
    }

    pub fn branching(&self) -> f32 {
        self.choices as f32 / self.moves.max(1) as f32
    }
}
