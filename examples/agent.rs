//! An agent of your own, in a match with the built-in opponent: `cargo run --release --example agent -- ur`.
//!
//! It plays any game, by flat Monte Carlo: it takes the move after which random games go best.

use zrf::{Error, Game, Limit, Move, Opponent, Random, Verdict};

const PLAYOUTS: u32 = 50;
const MAX_MOVES: u64 = 1000;

fn main() -> Result<(), Error> {
    let start = Game::open(std::env::args().nth(1).unwrap_or("connect-four".into()))?;
    for level in [1, 4, 7] {
        for seat in start.players() {
            let verdict = play(start.clone(), seat, Opponent::new().with_level(level))?;
            let result = verdict.map_or("Unfinished".to_owned(), |verdict| format!("{verdict:?}"));
            println!("As {seat} against level {level}: {result}");
        }
    }
    Ok(())
}

/// One game, with the agent in one seat and the opponent in all the others.
fn play(mut game: Game, seat: &str, mut opponent: Opponent) -> Result<Option<Verdict>, Error> {
    let mut random = Random::new(1);
    for _ in 0..MAX_MOVES {
        if game.moves().is_empty() {
            break;
        } else if game.is_up_to_dice() {
            game.play_random(&mut random)?;
        } else if game.to_move() == seat {
            let chosen = choose(&mut game, &mut random)?;
            game.play(&chosen)?;
        } else if let Some(chosen) = opponent.choose(&game, Limit::Nodes(20_000))? {
            game.play(&chosen)?;
        }
    }
    Ok(game.verdict(seat))
}

/// The game must have a move. It is left as it was.
fn choose(game: &mut Game, random: &mut Random) -> Result<Move, Error> {
    let (player, moves) = (game.to_move().to_owned(), game.moves().to_vec());
    let mut best = (0, &moves[0]);
    for candidate in &moves {
        game.play(candidate)?;
        let mut points = 0;
        for _ in 0..PLAYOUTS {
            points += match game.playout(MAX_MOVES, random)?.verdict(&player) {
                Some(Verdict::Win) => 2,
                Some(Verdict::Draw) | None => 1,
                Some(Verdict::Loss) => 0,
            };
        }
        game.undo()?;
        if points > best.0 {
            best = (points, candidate);
        }
    }
    Ok(best.1.clone())
}

#[test]
fn it_beats_the_weakest_level_from_either_seat() {
    let start = Game::open("connect-four").unwrap();
    for seat in start.players() {
        assert_eq!(play(start.clone(), seat, Opponent::new().with_level(1)).unwrap(), Some(Verdict::Win));
    }
}
