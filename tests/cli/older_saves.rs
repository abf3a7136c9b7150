//! Saved games whose rules are not, or no longer, what they were.

use crate::games::{RACE, race_moving, race_with, saved_race};
use crate::support::{Folder, edited};

/// Version 0.1.0 wrote these, so they must never be changed to make a test pass. Today's rules would end each
/// sooner, or refuse one of its moves.
#[test]
fn games_saved_before_a_correction_play_on_with_one_warning() {
    let folder = Folder::empty();
    let games = [
        ("again", 3),
        ("edge", 5),
        ("impasse", 3),
        ("kings", 12),
        ("passes", 5),
        ("plug-in", 2),
        ("rook", 18),
        ("tray", 3),
    ];
    for (name, moves) in games {
        let path = format!("{}/tests/cli/samples/0.1.0/saves/{name}.zsg", env!("CARGO_MANIFEST_DIR"));
        let run = folder.run(&["replay", &path, "--json"]).succeeds().reports(&["played as it is written"]);
        assert_eq!((run.stderr.lines().count(), &run.json()["played"]), (1, &moves.into()), "{name}");

        folder.repl(&[&path], "save! again\n").succeeds();
        assert_eq!(folder.json(&["replay", "again.zsg"]), run.json(), "{name}");
    }
}

#[test]
fn an_old_game_gets_no_licence_for_moves_that_were_never_legal() {
    let folder = Folder::empty();
    folder.write("game.zsg", "RulesFile=chess.zrf\n; zrf 1 built-in chess\n1. King e1 - e5\n");
    folder.run(&["replay", "game.zsg"]).fails().reports(&["not a legal move"]);
}

#[test]
fn a_change_of_rules_is_said_but_not_a_change_of_words() {
    let folder = Folder::with_game(RACE);
    folder.repl(&["game.zrf"], "a2\nsave game\n").succeeds();
    folder.write(
        "game.zrf",
        format!("; Mine.\n{}", race_with(r#"(description "Run.")"#).replace("\n  ", "\r\n")),
    );
    assert_eq!(folder.run(&["replay", "game.zsg"]).succeeds().stderr, "");
    folder.write("game.zrf", race_moving("(step n) (step e)"));
    folder.run(&["replay", "game.zsg"]).succeeds().reports(&["saved under other rules"]);
    folder.write("game.zrf", race_moving("(step e)"));
    folder.run(&["replay", "game.zsg"]).fails().reports(&["not a legal move", "saved under other rules"]);
}

#[test]
fn a_game_named_like_a_built_in_one_is_not_taken_for_it() {
    let folder = Folder::empty();
    folder.write("mine/breakthrough.zrf", RACE);
    folder.repl(&["mine/breakthrough.zrf"], "a2\nsave mine/game\n").succeeds();
    folder.write("a/b/game.zsg", folder.read("mine/game.zsg"));
    folder.run(&["replay", "a/b/game.zsg"]).fails().reports(&["cannot find \"breakthrough.zrf\""]);
    folder.write_zip("a/b/breakthrough.zip", &[("Rules/Breakthrough.zrf", RACE)]);
    assert_eq!(folder.show(&["a/b/game.zsg"])["title"], "Race");
}

#[test]
fn a_line_that_mail_has_wrapped_is_joined() {
    let crown =
        edited(&race_moving("(n add (add King))"), "(board-setup", "(piece (name King)) (board-setup");
    let folder = Folder::with_game(crown);
    for lines in [&["1. Man a1 - a2", "= King"][..], &["1. Man a1", "- a2 =", "", "King ; crowned"]] {
        folder.write("game.zsg", saved_race("game.zrf", lines));
        assert_eq!(folder.show(&["game.zsg"]), folder.show(&["game.zrf", "--moves", "a2=King"]));
    }
    folder.write("game.zsg", saved_race("game.zrf", &["Man a1 - a2"]));
    folder.run(&["replay", "game.zsg"]).fails().reports(&["has no number"]);
}

/// Version 0.1.0 wrote this.
#[test]
fn a_game_of_ur_from_when_its_dice_were_pieces_goes_on() {
    let (folder, path) =
        (Folder::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/samples/0.1.0/saves/ur.zsg"));
    let run = folder.run(&["replay", path, "--json"]).succeeds();
    assert!(run.stderr.is_empty() && run.json()["played"].as_u64() > Some(10), "{run:?}");
    folder.repl(&[path], "save again\n").succeeds();
    let thrown = folder.json(&["replay", "again.zsg"]);
    assert!(
        thrown["played"].as_u64() > run.json()["played"].as_u64() && thrown["to_move"] == "White",
        "{thrown}"
    );
}
