//! Which sides the computer plays, and how.

use crate::opponent::{LimitArgs, OpponentArgs};
use std::sync::Arc;
use zrf_ai::Opponent;
use zrf_game::Game;
use zrf_rules::Player;

#[derive(Default)]
pub struct Computer {
    /// The names of the players whom it moves for.
    pub seats: Vec<String>,
    pub limits: LimitArgs,
    pub options: OpponentArgs,
    /// It knows one compiled game, and is replaced when that is.
    pub opponent: Option<(Arc<zrf_vm::Program>, Opponent)>,
}

impl Computer {
    pub fn new(limits: LimitArgs, options: OpponentArgs) -> Computer {
        Computer { limits, options, ..Computer::default() }
    }

    pub fn is_to_move(&self, game: &Game) -> bool {
        self.seats.iter().any(|seat| seat == game.to_move())
    }

    /// Takes every seat but those of `humans`.
    pub fn oppose(&mut self, game: &Game, humans: &[Player]) {
        let others = game.rules().contestants().into_iter().filter(|player| !humans.contains(player));
        self.seats = others.map(|player| game.rules().players[player].to_owned()).collect();
    }
}
