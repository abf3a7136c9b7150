//! Learning, reviews, several lines and the sequential test.

use serde_json::Value;

use crate::support::Folder;

const SMALL: [&str; 3] = ["breakthrough", "--variant", "Breakthrough 5x5"];

fn learnt(folder: &Folder, more: &[&str]) -> Value {
    let options = ["--games", "1500", "--trial", "60", "--seed", "1", "--threads", "1"];
    folder.json(&[&["learn"], &SMALL[..], &options, more].concat())
}

#[test]
fn weights_that_gain_are_kept_found_again_and_gone_on_from() {
    let folder = Folder::empty();
    let eval = |more: &[&str]| folder.repl(&[&SMALL[..], more].concat(), "eval\n").succeeds().stdout;
    assert!(!eval(&[]).contains("learnt"));
    let run = learnt(&folder, &[]);
    assert_eq!(run["gained"], true, "{run}");
    assert!(eval(&[]).contains("learnt") && !eval(&["--no-weights"]).contains("learnt"));

    let file = run["file"].as_str().unwrap();
    let bytes = std::fs::read(file).unwrap();
    let again = learnt(&folder, &[]);
    assert_eq!(again["rounds"][0]["games"], 3000);
    assert_eq!(std::fs::read(file).unwrap() != bytes, again["gained"] == true);

    folder.run(&["best", "breakthrough", "--weights", file]).fails().reports(&["learnt for other rules"]);
    let (mut flipped, later) = (bytes.clone(), [b"zrf weights 2", &bytes[13..]].concat());
    flipped[999] ^= 1;
    for (bad, why) in [
        (&flipped[..], "damaged"),
        (&bytes[..500], "damaged"),
        (&later, "later zrf"),
        (b"", "not written by"),
    ] {
        folder.write("bad.weights", bad);
        folder
            .run(&[&["best"], &SMALL[..], &["--weights", "bad.weights"]].concat())
            .fails()
            .reports(&["bad.weights", why]);
    }
}

#[test]
fn learning_replaces_no_other_file_and_needs_two_players() {
    let folder = Folder::empty();
    folder.write("notes", "mine");
    folder.run(&["learn", "tic-tac-toe", "--games", "1", "-o", "notes"]).fails().reports(&["already exists"]);
    assert_eq!(folder.read("notes"), "mine");
    folder.run(&["learn", "a-maze"]).fails().reports(&["two players"]);
    assert_eq!(
        folder.json(&["learn", "tic-tac-toe", "--games", "4", "--trial", "0", "-o", "w"])["gained"],
        false
    );
    folder.run(&["best", "tic-tac-toe", "--nodes", "99", "--weights", "w"]).succeeds();
}

#[test]
fn the_weights_that_are_built_in_fit_their_games() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/weights")).unwrap();
    let names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let games: Vec<&str> =
        names.iter().filter_map(|name| Some(name.strip_suffix(".weights")?.rsplit_once('-')?.0)).collect();
    assert!(!games.is_empty());
    for game in games {
        // With some dice, the lead at the start rounds to nothing.
        Folder::empty().repl(&[game, "--seed", "1"], "eval\n").succeeds().prints(&["learnt"]);
    }
}

#[test]
fn a_review_marks_the_move_that_allows_mate() {
    let moves = Folder::empty().json(&[
        "review",
        "chess",
        "--moves",
        "e4; e5; Qh5; Nc6; Bc4; Nf6; Qxf7",
        "--nodes",
        "5000",
        "--seed",
        "1",
    ]);
    let marks: Vec<&Value> = moves.as_array().unwrap().iter().map(|entry| &entry["mark"]).collect();
    assert!(marks[0].is_null() && marks[5] == "blunder" && marks[6].is_null(), "{moves}");
    assert_eq!(moves[6]["chance"], 1.0);
}

#[test]
fn several_lines_begin_with_different_moves() {
    for game in ["chess", "hex"] {
        let best = Folder::empty().json(&["best", game, "--nodes", "20000", "--lines", "3"]);
        let firsts = [&best["move"], &best["others"][0]["line"][0], &best["others"][1]["line"][0]];
        assert!(
            firsts[2].is_string()
                && firsts[0] != firsts[1]
                && firsts[1] != firsts[2]
                && firsts[0] != firsts[2],
            "{best}"
        );
    }
}

#[test]
fn a_sequential_test_stops_once_it_knows() {
    for (players, passed) in [(["ai:nodes=300", "random"], true), (["random", "ai:nodes=300"], false)] {
        let run = Folder::empty().json(&[
            "playtest",
            "connect-four",
            "--player",
            players[0],
            "--player",
            players[1],
            "--sprt",
            "0,50",
        ]);
        assert!(run["sprt"]["passed"] == passed && run["games"].as_u64() < Some(60), "{run}");
    }
}
