//! Writing and replaying `.zsg` files.

use std::fs;

use serde_json::json;

use crate::games::{RACE, dice, jumps, race_in_a_dll, race_titled, saved_race};
use crate::support::{Folder, Run, assert_contains, pieces};

/// The race as `game.zrf`, and these lines of it as `game.zsg`.
fn saved(lines: &[&str]) -> Folder {
    let folder = Folder::with_game(RACE);
    folder.write("game.zsg", saved_race("game.zrf", lines));
    folder
}

#[test]
fn a_plain_game_is_saved_as_zillions_saves_it() {
    let folder = Folder::with_game(jumps());
    folder.repl(&["game.zrf"], "c3-e5-g7\na7-a6\ng7-g6\nsave game.zsg\n").succeeds();
    let lines = [
        "Zillions Save Game File Version 0.02 HH",
        "RulesFile=game.zrf",
        "VariantName=Open board",
        "1. partial 2 Man c3 - e5 x d4",
        "1. partial 2 Man e5 - g7 x f6",
        "1. Man a7 - a6",
        "2. Man g7 - g6",
    ];
    let saved = folder.read("game.zsg");
    let uncommented: String =
        saved.split_inclusive('\n').filter(|line| !line.starts_with("; zrf 2 fingerprint")).collect();
    assert_eq!(uncommented, lines.join("\r\n") + "\r\n");
    assert_eq!(folder.json(&["replay", "game.zsg"])["played"], 4);
}

#[test]
fn replay_gives_the_last_position_and_the_result() {
    let folder = saved(&["1. Man a1 - a2", "1. Man c3 - c2", "2. Man a2 - a3"]);
    let replayed = folder.json(&["replay", "game.zsg"]);
    assert_eq!(replayed["played"], 3);
    assert_eq!(replayed["result"], json!({"White": "win", "Black": "loss"}));
    assert_eq!(pieces(&replayed), ["a3 White Man", "b1 White Man", "c2 Black Man"]);
    folder.run(&["replay", "game.zsg"]).succeeds().prints(&["White wins", "3 moves"]);
}

#[test]
fn a_saved_game_stands_for_its_last_position() {
    let folder = saved(&["1. Man a1 - a2"]);
    assert_eq!(folder.moves(&["game.zsg"]), ["Man c3 - c2"]);
    folder.repl(&["game.zsg"], "c2\nsave game.zsg\n").succeeds();
    assert_eq!(folder.json(&["replay", "game.zsg"])["played"], 2);
}

#[test]
fn a_saved_game_reopens_from_any_folder() {
    let folder = Folder::empty();
    folder.write("my rules/race.zrf", RACE);
    folder.write_zip("packs/pack.zip", &[("Rules/race.zrf", RACE)]);
    // Namesakes beside the saved game must not be taken for its rules.
    folder.write("saves/race.zrf", race_titled("Decoy"));
    folder.write("saves/chess.zrf", race_titled("Decoy"));
    for (game, first) in [("my rules/race.zrf", "a2"), ("packs/pack.zip", "b2"), ("chess", "e4")] {
        folder.repl(&[game], &format!("{first}\nsave! saves/my game.zsg\n")).succeeds();
        let path = folder.path("saves/my game.zsg");
        let reopened = Folder::empty().show(&[path.to_str().unwrap()]);
        assert_eq!(reopened, folder.show(&[game, "--moves", first]), "{game}");
    }
}

#[test]
fn a_saved_game_survives_the_move_of_its_whole_tree() {
    let folder = Folder::empty();
    folder.write("old/rules/race.zrf", RACE);
    fs::create_dir(folder.path("old/saves")).unwrap();
    folder.repl(&["old/rules/race.zrf"], "a2\nsave old/saves/game.zsg\n").succeeds();
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    let mut command = folder.command(&["moves", "game.zsg"]);
    command.current_dir(folder.path("new/saves"));
    assert_eq!(Run::of(command, "").succeeds().lines(), ["Man c3 - c2"]);
}

#[test]
fn a_set_up_position_keeps_its_side_to_move_and_its_rights() {
    let folder = Folder::empty();
    let game = ["chess", "--position", "r3k2r/8/8/8/3pP3/8/8/R3K2R b Kq e3 0 1"];
    folder.repl(&game, "save start.zsg\ndxe3\nsave later.zsg\n").succeeds();
    assert_contains(&folder.read("start.zsg"), &["\n; zrf 1 "]);
    assert_eq!(folder.fen(&["start.zsg"]), game[2]);
    assert_eq!(folder.show(&["later.zsg"]), folder.show(&[&game[..], &["--moves", "dxe3"]].concat()));
}

#[test]
fn a_game_saved_in_mid_chain_goes_on_from_there() {
    let folder = Folder::with_game(jumps());
    folder.repl(&["game.zrf"], "c3-e5\nsave game.zsg\n").succeeds();
    assert_eq!(folder.moves(&["game.zsg"]), ["partial 2 Man e5 - g7 x f6"]);
}

#[test]
fn like_titled_variants_are_told_apart() {
    let twin = r#"(variant (title "Race") (board-setup (White (Man a2)) (Black (Man c3))))"#;
    let folder = Folder::with_game(format!("{RACE}{twin}"));
    for number in ["1", "2"] {
        folder.repl(&["game.zrf", "--variant", number], "save! game.zsg\n").succeeds();
        assert_eq!(folder.show(&["game.zsg"]), folder.show(&["game.zrf", "--variant", number]));
    }
}

#[test]
fn rolls_are_saved_and_never_rolled_again() {
    let folder = Folder::with_game(dice());
    let run = folder.repl(&["game.zrf", "--seed", "1"], "a2\na3\nsave game.zsg\nshow\n").succeeds();
    assert_contains(&folder.read("game.zsg"), &["0.02 HC\r\n"]);
    assert_eq!(folder.json(&["replay", "game.zsg"])["played"], 5);
    run.prints(&[&folder.run(&["show", "game.zsg", "--seed", "2"]).succeeds().stdout]);
}

#[test]
fn saving_never_overwrites_the_rules() {
    let folder = Folder::with_game(RACE);
    folder.repl(&["game.zrf"], "save game.zrf\n");
    assert_eq!(folder.read("game.zrf"), RACE);
    folder.repl(&["game.zrf"], "save absent/game.zsg\n").fails().reports(&["cannot write", "game.zsg"]);
}

#[test]
fn edits_use_up_no_turn_and_may_come_anywhere() {
    let folder = saved(&["(x a1)", "(White Man c3)", "(Black Man a3)", "1. Man b1 - b2", "(x c3)"]);
    let replayed = folder.json(&["replay", "game.zsg"]);
    assert_eq!(pieces(&replayed), ["a3 Black Man", "b2 White Man"]);
    assert_eq!((&replayed["played"], &replayed["to_move"]), (&json!(1), &json!("Black")));
    folder.repl(&["game.zsg"], "save again.zsg\n").succeeds();
    assert_eq!(folder.json(&["replay", "again.zsg"]), replayed);
}

#[test]
fn comments_and_odd_numbers_are_ignored_and_stray_lines_warned_of() {
    let folder = saved(&["; a note", "", "7. Man a1 - a2 ; bold", "Black thinks", "7. Man c3 - c2"]);
    let run = folder.run(&["replay", "game.zsg", "--json"]).succeeds().reports(&["warning", "game.zsg:7"]);
    assert_eq!(run.json()["played"], 2);
    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn an_illegal_line_is_reported_with_its_place_and_the_board() {
    let run = saved(&["1. Man a1 - a2", "1. Man c3 - b2"]).run(&["replay", "game.zsg"]).fails();
    assert_eq!(run.stdout, "");
    insta::assert_snapshot!(run.reports(&["game.zsg:5", "Man c3 - c2"]).stderr);
}

#[test]
fn a_move_after_the_end_is_illegal() {
    let folder = saved(&["1. Man a1 - a2", "1. Man c3 - c2", "2. Man a2 - a3", "2. Man c2 - c1"]);
    folder.run(&["replay", "game.zsg"]).fails().reports(&["game.zsg:7", "over"]);
}

#[test]
fn literal_replay_does_what_the_lines_say() {
    let folder = saved(&["1. Man a1 - c2 x b1", "1. Man c3 x c2 Black Man a2"]);
    folder.run(&["replay", "game.zsg"]).fails().reports(&["--literal"]);
    assert_eq!(pieces(&folder.json(&["replay", "game.zsg", "--literal"])), ["a2 Black Man", "c2 Black Man"]);
    saved(&["1. Man a1 - z9"]).run(&["replay", "game.zsg", "--literal"]).fails().reports(&["game.zsg:4"]);
}

#[test]
fn a_game_played_with_a_dll_replays_only_literally() {
    let folder = saved(&["1. Man a1 - a2"]);
    folder.write("game.zrf", race_in_a_dll());
    folder.run(&["replay", "game.zsg"]).fails().reports(&["race.dll", "--literal"]);
    assert_eq!(pieces(&folder.json(&["replay", "game.zsg", "--literal"]))[0], "a2 White Man");
}

#[test]
fn rules_are_found_by_file_name_beside_the_game_or_in_the_library() {
    let folder = Folder::empty();
    folder.write("saves/game.zsg", saved_race(r"C:\Program Files\Zillions\Rules\My RACE.zrf", &[]));
    folder.run(&["replay", "saves/game.zsg"]).fails().reports(&["My RACE.zrf", "--rules"]);
    folder.write("Zillions/Rules/my race.zrf", RACE);
    folder.run(&["replay", "saves/game.zsg", "--library", "Zillions"]).succeeds();
    folder.write("saves/my race.zrf", RACE);
    folder.run(&["replay", "saves/game.zsg"]).succeeds();
}

#[test]
fn the_rules_option_overrides_the_file_that_is_named() {
    let folder = saved(&["1. Man a1 - a3"]);
    folder.write("leaps.zrf", RACE.replace("($1 ", "($1 $1 "));
    folder.run(&["replay", "game.zsg"]).fails();
    assert_eq!(folder.json(&["replay", "game.zsg", "--rules", "leaps.zrf"])["played"], 1);
}

#[test]
fn a_saved_game_cannot_name_an_absolute_path() {
    let (folder, elsewhere) = (Folder::empty(), Folder::with_game(RACE));
    let path = elsewhere.path("game.zrf").display().to_string();
    folder.write("game.zsg", saved_race(&path, &[&format!("; zrf 1 rules {path}")]));
    folder.run(&["replay", "game.zsg"]).fails().reports(&["cannot find"]);
}

#[test]
fn a_variant_that_is_gone_is_named() {
    let folder = saved(&[]);
    folder.write("game.zrf", race_titled("Dash") + r#"(variant (title "Sprint"))"#);
    folder.run(&["replay", "game.zsg"]).fails().reports(&["\"Race\"", "--variant"]);
    assert_eq!(folder.json(&["replay", "game.zsg", "--variant", "2"])["title"], "Sprint");
}

#[test]
fn additions_of_a_later_version_are_refused_rather_than_misread() {
    saved(&["; zrf 99 position anything"]).run(&["replay", "game.zsg"]).fails().reports(&["later"]);
}

/// People keep their saved games, so these samples must never be changed to make a test pass.
#[test]
fn games_saved_with_version_1_additions_still_open() {
    let folder = Folder::empty();
    let sample = |name| format!("{}/tests/cli/samples/{name}", env!("CARGO_MANIFEST_DIR"));

    let replayed = folder.json(&["replay", &sample("version-1.zsg")]);
    assert_eq!((&replayed["played"], &replayed["to_move"]), (&json!(2), &json!("Black")));
    assert_eq!(replayed["moves"], json!(["Man c3 - c2"]));
    // Only the second of the like-titled variants is won on c2.
    assert_eq!(folder.show(&[&sample("version-1.zsg"), "--moves", "c2"])["result"]["Black"], "win");
    assert_eq!(pieces(&replayed), ["a1 Black Man", "b2 White Man", "c3 Black Man"]);

    let fen = folder.fen(&[&sample("version-1-built-in.zsg")]);
    assert!(fen.starts_with("r3k2r/8/8/8/8/4p3/8/R4RK1 b q - "), "{fen}");
}

#[test]
fn a_fen_s_counters_survive_saving() {
    let folder = Folder::empty();
    folder.repl(&["chess", "--position", "4k3/8/8/8/8/8/4P3/4K3 w - - 5 30"], "Kd1\nsave game\n").succeeds();
    assert_eq!(folder.fen(&["game.zsg"]), "4k3/8/8/8/8/8/4P3/3K4 b - - 6 30");
}
