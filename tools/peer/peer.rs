//! `peer perft DEPTH` counts leaves, and `peer playouts GAMES` the moves of random games, with shakmaty.

use std::process::ExitCode;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use shakmaty::{Chess, Position};

/// As in `zrf playtest`.
const MAX_MOVES: u64 = 1000;

/// Games end as they do in our rules file, except by repetition, which shakmaty does not track.
fn playouts(games: u32) -> u64 {
    let (mut generator, mut moves) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..games {
        let mut position = Chess::default();
        for _ in 0..MAX_MOVES {
            let legal = position.legal_moves();
            if legal.is_empty() || position.halfmoves() >= 100 || position.is_insufficient_material() {
                break;
            }
            position.play_unchecked(legal[generator.random_range(0..legal.len() as u32) as usize]);
            moves += 1;
        }
    }
    moves
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    match (arguments.next().as_deref(), arguments.next().and_then(|count| count.parse().ok())) {
        (Some("perft"), Some(depth)) => println!("{}", shakmaty::perft(&Chess::default(), depth)),
        (Some("playouts"), Some(games)) => println!("{}", playouts(games)),
        _ => {
            eprintln!("usage: peer perft DEPTH | peer playouts GAMES");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
