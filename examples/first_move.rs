//! Plays the first legal move until the game ends: `cargo run --example first_move -- janus`.

fn main() -> Result<(), zrf::Error> {
    let name = std::env::args().nth(1).unwrap_or_else(|| "chess".to_owned());
    let mut game = zrf::Game::open(name)?;
    for _ in 0..200 {
        let Some(chosen) = game.moves().first().cloned() else { break };
        println!("{}: {chosen}", game.to_move());
        game.play(&chosen)?;
    }
    for player in game.players() {
        println!("{player}: {:?}", game.verdict(player));
    }
    Ok(())
}
