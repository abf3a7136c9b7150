//! Seeded random play, in the built-in games and in generated rules, checking what must hold in
//! every position. `ZRF_CASES` and `ZRF_SEED` ask for a longer or different run.

mod draws;
mod generated;
mod play;
mod secrets;

use std::collections::BTreeSet;
use std::path::Path;

use proptest::test_runner::{Config, RngSeed, TestRunner};
use zrf_game::Loader;
use zrf_package::Store;
use zrf_vm::{Cause, Pass, Tier};

use crate::play::Trial;

fn loader(tier: Tier) -> Loader {
    Loader { store: Store::new(zrf_games::files(), None), tier }
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

#[test]
fn every_built_in_variant_keeps_the_invariants() {
    let loader = loader(Tier::Plain);
    for name in loader.store.built_in_games() {
        let path = loader.store.built_in_game(name).unwrap();
        for variant in 1..=loader.read_game(&path).unwrap().variants().len() {
            let trial = Trial::open(&path, variant);
            for seed in 0..if variant == 1 { 3 } else { 1 } {
                trial.run(u64::from(setting("ZRF_SEED", 0)) + seed, 120);
            }
        }
    }
}

#[test]
fn generated_rules_keep_the_invariants() {
    let config = Config {
        cases: setting("ZRF_CASES", 120),
        rng_seed: RngSeed::Fixed(setting("ZRF_SEED", 0).into()),
        failure_persistence: None,
        max_shrink_iters: 600,
        ..Config::default()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("generated.zrf");
    let moves_played = std::cell::Cell::new(0);
    let cases = (generated::rules(), proptest::sample::select(&Pass::ALL[..]));
    let outcome = TestRunner::new(config.clone()).run(&cases, |(rules, pass)| {
        std::fs::write(&path, &rules.0).unwrap();
        moves_played.set(moves_played.get() + Trial::open(&path, 1).and_without(pass).run(1, 24));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(moves_played.get() > 5 * config.cases as usize, "the generated games end too soon to test much");
}

/// Run it on a folder of other people's games: `ZRF_GAMES=folder cargo test --test properties -- --ignored`.
#[test]
#[ignore = "needs a folder of games"]
fn outside_games_keep_the_invariants() {
    let folder = std::env::var("ZRF_GAMES").expect("ZRF_GAMES names a folder");
    let loader = loader(Tier::Plain);
    let mut failed = Vec::new();
    for (path, _) in loader.contents(Path::new(&folder)).unwrap().games {
        let is_playable = loader.open(&path, Some("1")).is_ok_and(|game| game.plug_in().is_none());
        if is_playable
            && std::panic::catch_unwind(|| Trial::open(&path, 1).run(1, setting("ZRF_CASES", 30) as usize))
                .is_err()
        {
            failed.push(path);
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

/// In these games a playout picks a position before it runs any code.
#[test]
fn a_drawn_drop_may_be_any_legal_move_and_no_other() {
    for name in ["go", "hex"] {
        let mut machine = loader(Tier::Fast).open(Path::new(name), None).unwrap().machine().clone();
        let mut dice = zrf_playtest::dice(1, 0);
        while machine.outcome().unwrap().is_none() {
            let (mut listed, mut drawn) = (BTreeSet::new(), BTreeSet::new());
            for chosen in machine.legal_moves().unwrap() {
                machine.play(&chosen).unwrap();
                listed.insert(machine.state_key());
                machine.undo();
            }
            for first in 0..=machine.rules().board.positions.len() {
                assert!(machine.play_random(&mut |count| first % count).unwrap());
                drawn.insert(machine.state_key());
                machine.undo();
            }
            assert_eq!(drawn, listed, "{name}, after {} moves", machine.moves_played());
            machine.play_random(&mut dice).unwrap();
        }
    }
}

/// Repetition is not watched where the board only fills up, as it seems to in these.
#[test]
fn drops_that_take_by_landing_can_repeat_a_position() {
    for blocks in [
        "(drops (move-type put) ((verify (and empty? (position? a1))) (add-partial push)))
         (moves (move-type push) (e add))",
        "(drops (move-type put) ((verify empty?) e (after back add)))",
    ] {
        let rules = format!(
            "(game (title \"Drops\") (players White Black) (turn-order (White put) (Black put))
               (board (grid (start-rectangle 0 0 9 9) (dimensions (\"a/b\" (9 0)) (\"1\" (0 9))))
                 (links e (a1 b1) (b1 a1)))
               (piece (name Man) {blocks})
               (board-setup (White (Man off 50)) (Black (Man off 50))))"
        );
        let game = loader(Tier::Fast).open_text(&rules, None).unwrap();
        let ended = game.machine().clone().playout(40, &mut |_| 0).unwrap().outcome;
        assert_eq!(ended.map(|outcome| outcome.cause), Some(Cause::Repetition), "{blocks}");
    }
}
