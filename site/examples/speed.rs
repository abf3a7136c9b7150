//! The same count and search, to run natively and as WebAssembly. `docs/site.md` has the commands.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use zrf_ai::{Budget, Knowledge, Opponent, Settings};
use zrf_game::{Error, Loader};
use zrf_package::Store;
use zrf_vm::Tier;

fn main() -> Result<(), Error> {
    let mut game = Loader { store: Store::new(zrf_games::files(), None), tier: Tier::Portable }
        .open(Path::new("chess"), None)?;
    let began = Instant::now();
    println!("perft: {} in {:.2?}", game.examine(|machine| machine.perft(6))?, began.elapsed());
    let mut opponent = Opponent::new(
        Arc::new(Knowledge::of_game(&game, None)?),
        Settings { threads: 1, ..Settings::default() },
    );
    let (began, never) = (Instant::now(), AtomicBool::new(false));
    let thought =
        game.examine(|machine| opponent.think(machine, Budget::of_nodes(2_000_000), &never, &mut |_| ()))?;
    println!("search: {} in {:.2?}", thought.map_or(0, |it| it.nodes), began.elapsed());
    Ok(())
}
