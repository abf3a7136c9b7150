//! What all the positions of one game share.

use std::sync::{Arc, OnceLock};

use zrf_ai::Knowledge;
use zrf_game::{Game, Loader, Viewer};
use zrf_package::{Learnt, Store, folders};
use zrf_rules::Player;
use zrf_vm::{Fault, Machine, Outcome, Tier, Verdict};

use crate::actions::Actions;
use crate::observation::Planes;

pub fn loader() -> Loader {
    let store = Store::new(zrf_games::files(), std::env::var_os("ZRF_LIBRARY").map(Into::into));
    Loader { store: store.with_learnt(Learnt::Kept(folders::weights())), tier: Tier::Fast }
}

pub struct Space {
    pub seats: Vec<Player>,
    pub planes: Planes,
    pub knowledge: OnceLock<Arc<Knowledge>>,
    start: Machine,
    actions: OnceLock<Actions>,
}

impl Space {
    pub fn new(game: &Game) -> Space {
        let (rules, start) = (game.rules(), game.restarted().machine().clone());
        Space {
            seats: rules.contestants(),
            planes: Planes::new(rules),
            knowledge: OnceLock::new(),
            start,
            actions: OnceLock::new(),
        }
    }

    pub fn actions(&self) -> &Actions {
        self.actions.get_or_init(|| Actions::sample(&self.start))
    }

    /// None for the dice.
    pub fn seat_to_move(&self, machine: &Machine) -> Option<usize> {
        self.seats.iter().position(|&player| player == machine.turn().actor)
    }

    /// `out` must be all zeros.
    pub fn observe(&self, machine: &mut Machine, seat: usize, out: &mut [f32]) -> Result<(), Fault> {
        Viewer::Player(self.seats[seat]).view(machine).map(|view| self.planes.write(&view, out))
    }

    pub fn returns(&self, outcome: Option<Outcome>) -> impl Iterator<Item = i32> {
        self.seats.iter().map(move |&player| match outcome.map(|it| it.verdict(player)) {
            Some(Verdict::Win) => 1,
            Some(Verdict::Loss) => -1,
            _ => 0,
        })
    }
}
