//! Runs a playtest, and gathers its results.

use crate::detail::Inventory;
use crate::results::{Conditions, FORMAT, Run};
use crate::tournament::Tournament;
use crate::{Detail, Harness, Playtest, Results};
use std::time::Instant;
use zrf_game::{Error, Game};

impl Playtest {
    /// Plays from the game's position.
    pub fn run(&self, start: &Game, harness: Harness) -> Result<Results, Error> {
        let (began, rules) = (Instant::now(), start.rules());
        let inventory = self.detail.as_ref().map(|outlines| Inventory::new(start, outlines)).transpose()?;
        let (tally, counts) = Tournament::new(self, start, harness)?.play("Playing", inventory.as_ref())?;
        let (games, seconds) = (tally.games(), began.elapsed().as_secs_f64());
        Ok(Results {
            format: FORMAT,
            title: rules.about.title.clone(),
            plug_in: rules.about.engine.as_ref().map(|(name, _)| name.clone()),
            seats: rules.contestants().into_iter().map(|player| rules.players[player].to_owned()).collect(),
            conditions: Conditions {
                players: self.contenders.iter().map(|contender| contender.name.clone()).collect(),
                rotates: self.rotates,
                opening: self.opening_turns(),
                max_moves: self.max_moves,
                clock: self.time_control().map(|control| control.to_string()),
            },
            runs: vec![Run {
                seed: self.seed,
                games,
                seconds,
                version: env!("CARGO_PKG_VERSION").to_owned(),
            }],
            tally,
            detail: inventory.zip(counts).map(|(inventory, counts)| Detail { inventory, counts }),
            ladder: self.ladder.climb(self, start, harness)?,
        })
    }
}
