//! Playing a game out at random.

use rand::RngExt;
use zrf_rules::Player;
use zrf_vm::{Machine, Outcome, Verdict};

use super::filling::Filling;
use super::placing::Placing;
use super::tree::slot_of;
use crate::Generator;
use crate::budget::Meter;
use crate::eval::Position;
use crate::settings::Feature;
use crate::task::Task;
use crate::thought::chance_of;

pub(super) enum Ending {
    Over(Outcome),
    /// The game was stopped, with this chance for one player.
    Judged(Player, f32),
}

impl Ending {
    #[inline(always)]
    pub fn reward(&self, player: Player) -> f32 {
        match *self {
            Ending::Over(outcome) => match outcome.verdict(player) {
                Verdict::Win => 1.0,
                Verdict::Draw => 0.5,
                Verdict::Loss => 0.0,
            },
            Ending::Judged(judged, chance) if judged == player => chance,
            Ending::Judged(_, chance) => 1.0 - chance,
        }
    }
}

pub(super) struct Playout<'a> {
    /// Who played each move of the last run, and its slot.
    pub moves: Vec<(Player, u16)>,
    cap: usize,
    placing: Option<Placing>,
    filling: Option<Filling>,
    judge: Position<'a>,
}

impl<'a> Playout<'a> {
    pub fn new(task: &Task<'a>) -> Playout<'a> {
        let (study, judge) =
            (&task.knowledge.study, task.knowledge.position(task.machine, task.machine.turn().actor));
        Playout {
            moves: Vec::new(),
            // Where pieces move, a learnt evaluation says more than a random game does.
            cap: if judge.has_learnt() && !study.only_places() { 0 } else { study.playout_cap },
            placing: Placing::new(study),
            filling: Filling::new(study).filter(|_| task.settings.uses(Feature::Connection)),
            judge,
        }
    }

    /// A player's chance by what has been learnt, if anything has.
    pub fn learnt_chance(&mut self, machine: &mut Machine, player: Player) -> Option<f32> {
        self.judge.has_learnt().then(|| self.judged(machine).reward(player))
    }

    pub fn run(&mut self, machine: &mut Machine, generator: &mut Generator, meter: &mut Meter) -> Ending {
        if let Some(filling) = &mut self.filling {
            let winner = filling.run(machine, generator, |player, at| {
                self.moves.push((player, slot_of(Some((None, at)))));
                meter.count(machine);
            });
            return Ending::Judged(winner, 1.0);
        }
        if let Some(placing) = &mut self.placing {
            placing.begin(machine);
        }
        while self.moves.len() < self.cap && !meter.is_over {
            let player = machine.turn().actor;
            let played = match &mut self.placing {
                Some(placing) => placing.play(machine, generator),
                None => machine.play_random(&mut |count| generator.random_range(0..count as u32) as usize),
            };
            meter.count(machine);
            match played {
                Ok(true) => self.moves.push((player, slot_of(machine.last_segment()))),
                Ok(false) => match machine.final_outcome() {
                    Ok(Some(outcome)) => return Ending::Over(outcome),
                    _ => break,
                },
                Err(_) => break,
            }
        }
        self.judged(machine)
    }

    fn judged(&mut self, machine: &mut Machine) -> Ending {
        if let Some(outcome) = machine.goal_outcome() {
            return Ending::Over(outcome);
        }
        if machine.has_left(self.judge.model.player) {
            return Ending::Judged(self.judge.model.player, 0.0);
        }
        Ending::Judged(self.judge.model.player, chance_of(self.judge.lead_in(machine)))
    }
}
