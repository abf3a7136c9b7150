//! `zrf playtest`.

use serde_json::{Value, json};

use crate::games::{RACE, dice, on_open_board};
use crate::support::{Folder, edited};

/// The report without its one field that may vary.
#[track_caller]
fn playtest(folder: &Folder, options: &[&str]) -> Value {
    let mut report = folder.json(&[&["playtest", "game.zrf", "--player", "random"], options].concat());
    assert!(report["seconds"].take().is_number());
    report
}

#[test]
fn results_are_counted_for_each_player() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man a1)"));
    let report = playtest(&folder, &["--games", "7"]);
    assert_eq!([&report["games"], &report["finished"], &report["moves"]], [7, 7, 21]);
    let results =
        json!({"White": {"win": 7, "loss": 0, "draw": 0}, "Black": {"win": 0, "loss": 7, "draw": 0}});
    assert_eq!(report["results"], results);
    let text = folder.run(&["playtest", "game.zrf", "--player", "random", "--games", "7"]).succeeds();
    text.prints(&["7 games", "21 moves", "7 finished", "White", "Black"]);
}

#[test]
fn a_seed_gives_the_same_games_on_any_number_of_threads() {
    let folder = Folder::with_game(on_open_board(
        "(piece (name Man) (moves (n (verify empty?) add) (e (verify empty?) add) (ne (verify empty?) add)))
         (board-setup (White (Man a1 a2)) (Black (Man b1 b2)))",
    ));
    let with = |seed, threads| playtest(&folder, &["--games", "200", "--seed", seed, "--threads", threads]);
    let first = with("1", "1");
    for threads in ["1", "2", "7"] {
        assert_eq!(with("1", threads), first);
    }
    assert_ne!(with("2", "1")["moves"], first["moves"]);
}

#[test]
fn a_game_stopped_at_the_cap_is_not_a_draw() {
    let report = playtest(&Folder::with_game(RACE), &["--games", "5", "--max-moves", "2"]);
    assert_eq!([&report["games"], &report["finished"], &report["moves"]], [5, 0, 10]);
    assert_eq!(report["results"]["White"], json!({"win": 0, "loss": 0, "draw": 0}));
}

#[test]
fn a_game_that_ends_on_the_last_allowed_move_is_finished() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man a1)"));
    assert_eq!(playtest(&folder, &["--games", "5", "--max-moves", "3"])["finished"], 5);
}

#[test]
fn a_real_draw_is_counted() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man c2)"));
    let report = playtest(&folder, &["--games", "3"]);
    assert_eq!(report["finished"], 3);
    assert_eq!(report["results"]["Black"], json!({"win": 0, "loss": 0, "draw": 3}));
}

#[test]
fn random_players_make_moves_but_have_no_result() {
    let report = playtest(&Folder::with_game(dice()), &["--games", "2"]);
    assert_eq!(report["moves"], 24);
    assert_eq!(report["results"], json!({"White": {"win": 2, "loss": 0, "draw": 0}}));
}

#[test]
fn every_built_in_variant_is_free_of_warnings_and_plays_to_its_end_on_both_tiers() {
    let folder = Folder::empty();
    for game in folder.json(&["list"]).as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        assert_eq!(folder.json(&["check", name])[0]["diagnostics"], serde_json::json!([]), "{name}");
        for variant in 1..=folder.json(&["list", name]).as_array().unwrap().len() {
            let variant = variant.to_string();
            let args = [
                "playtest",
                name,
                "--variant",
                &variant,
                "--games",
                "2",
                "--max-moves",
                "10000000",
                "--seed",
                "1",
            ];
            for tier in [&[][..], &["--plain-vm"]] {
                assert_eq!(folder.json(&[&args, tier].concat())["finished"], 2, "{name} {variant} {tier:?}");
            }
        }
    }
}
