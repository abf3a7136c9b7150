//! Random playouts on every core: `cargo run --release --example playouts -- hex 100000`.

use std::error::Error;
use std::thread;
use std::time::Instant;

use zrf::{Game, Playout, Random, Verdict};

/// Some games never end by chance.
const MAX_MOVES: u64 = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let game = Game::open(args.next().unwrap_or("connect-four".into()))?;
    let count = args.next().map_or(Ok(10_000), |count| count.parse())?;

    let began = Instant::now();
    let playouts = play(&game, count, thread::available_parallelism()?.get())?;
    let moves: u64 = playouts.iter().map(Playout::length).sum();
    println!("{}: {count} games, {moves} moves, {:.2?}", game.title(), began.elapsed());
    for player in game.players() {
        println!("{player} won {}", wins(&playouts, player));
    }
    Ok(())
}

/// Each game has its number as its seed, so the results do not depend on the number of threads.
fn play(game: &Game, count: u64, threads: usize) -> Result<Vec<Playout>, zrf::Error> {
    let share = |first: u64| -> Vec<_> {
        let mut game = game.clone();
        (first..count).step_by(threads).map(|seed| game.playout(MAX_MOVES, &mut Random::new(seed))).collect()
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads as u64).map(|first| scope.spawn(move || share(first))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no thread panics")).collect()
    })
}

fn wins(playouts: &[Playout], player: &str) -> usize {
    playouts.iter().filter(|playout| playout.verdict(player) == Some(Verdict::Win)).count()
}

/// In random play the first player of tic-tac-toe wins 737 games of 1260.
#[test]
fn it_finds_the_known_odds_on_any_number_of_threads() {
    let game = Game::open("tic-tac-toe").unwrap();
    let [alone, shared] = [1, 3].map(|threads| wins(&play(&game, 12_600, threads).unwrap(), game.to_move()));
    assert_eq!(alone, shared);
    assert!(alone.abs_diff(7370) < 200, "{alone}");
}
