//! `zrf perft`.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use clap::Args;
use serde_json::{Map, json};
use zrf_game::Game;
use zrf_vm::Move;

use crate::args::{Common, GameArgs};
use crate::output::{Outcome, print};

#[derive(Args)]
pub struct PerftArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Turns to look ahead; a chain of partial moves is one
    depth: u32,
    /// Split the count by first move
    #[arg(long)]
    divide: bool,
}

pub fn perft(common: &Common, args: &PerftArgs) -> Outcome {
    perft_game(common, &mut args.game.open(common)?, args.depth, args.divide, &AtomicBool::new(false))
}

/// Counts from the game's position, and prints each part as it is known.
pub fn perft_game(common: &Common, game: &mut Game, depth: u32, divides: bool, stop: &AtomicBool) -> Outcome {
    let began = Instant::now();
    let firsts = if divides && depth > 0 { game.written_moves(common.style())? } else { Vec::new() };
    let mut count = |first: Option<&Move>| game.examine(|machine| machine.perft_until(first, depth, stop));
    let (mut leaves, mut parts) = (0, Map::new());
    for first in firsts.iter().map(Some).chain(firsts.is_empty().then_some(None)) {
        let Some(part) = count(first.map(|(chosen, _)| chosen))? else { return print("Stopped.") };
        leaves += part;
        match first {
            Some((_, text)) if common.json => _ = parts.insert(text.clone(), part.into()),
            Some((_, text)) => print(format!("{text}: {part}"))?,
            None => {}
        }
    }
    let mut json = json!({"depth": depth, "leaves": leaves, "seconds": began.elapsed().as_secs_f64()});
    if divides {
        json["divide"] = parts.into();
    }
    common.answer(json, leaves)
}
