//! Playing a game out at random.

use rand::RngExt;
use zrf_rules::Player;
use zrf_vm::{Machine, Outcome, Verdict};

use super::placing::Placing;
use super::tree::slot_of;
use crate::budget::Meter;
use crate::eval::Position;
use crate::thought::chance_of;
use crate::{Generator, Knowledge};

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
    judge: Position<'a>,
}

impl<'a> Playout<'a> {
    pub fn new(knowledge: &'a Knowledge, root: &Machine) -> Playout<'a> {
        Playout {
            moves: Vec::new(),
            cap: knowledge.study.playout_cap,
            placing: Placing::new(&knowledge.study),
            judge: Position::new(root.clone(), knowledge.model(root.turn().actor)),
        }
    }

    pub fn run(&mut self, machine: &mut Machine, generator: &mut Generator, meter: &mut Meter) -> Ending {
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
        if machine.has_left(self.judge.model.player) {
            return Ending::Judged(self.judge.model.player, 0.0);
        }
        std::mem::swap(&mut self.judge.machine, machine);
        self.judge.catch_up();
        let lead = self.judge.terms().map_or(0, |terms| terms.total);
        std::mem::swap(&mut self.judge.machine, machine);
        Ending::Judged(self.judge.model.player, chance_of(lead))
    }
}
