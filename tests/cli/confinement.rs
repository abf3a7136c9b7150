//! A file reaches nothing but its own game.

use serde_json::json;

use crate::canvas::{PAIR, RED, plain};
use crate::games::{RACE, RACE_MOVES, STEP, race_including, race_with, saved_race};
use crate::support::{Folder, Run, edited};

const SECRET: &str = "private-words";

#[track_caller]
fn assert_refused(folder: &Folder, game: &str, why: &str) {
    for command in ["check", "expand", "pack"] {
        let run = folder.run(&[command, game]).fails().reports(&[why]);
        assert!(!run.stdout.contains(SECRET) && !run.stderr.contains(SECRET), "{run:?}");
    }
}

#[test]
fn above_its_folder_a_file_includes_only_rules() {
    let folder = Folder::empty();
    folder.write("notes.txt", SECRET);
    folder.write("a/notes.txt", SECRET);
    for path in ["../../notes.txt", r"..\notes.txt", "notes.txt"] {
        folder.write("a/b/game.zrf", race_including(path));
        assert_refused(&folder, "a/b/game.zrf", "only .zrf and .inc files");
    }
    for (path, file) in [("../../step.inc", "step.inc"), ("parts/step.txt", "a/b/parts/step.txt")] {
        folder.write("a/b/game.zrf", race_including(path));
        folder.write(file, STEP);
        assert_eq!(folder.moves(&["a/b/game.zrf"]), RACE_MOVES);
    }
}

#[test]
fn an_archive_reaches_only_itself() {
    let folder = Folder::empty();
    folder.write("step.inc", SECRET);
    for path in ["../step.inc", "step.inc", "../pack.zip/../step.inc"] {
        folder.write_zip("pack.zip", &[("game.zrf", &race_including(path))]);
        folder.run(&["check", "pack.zip"]).fails().reports(&["outside the archive"]);
    }
}

#[test]
fn the_library_has_a_ceiling_too() {
    let folder = Folder::empty();
    folder.write("Zillions/Rules/any.zrf", RACE);
    folder.write("notes.txt", SECRET);
    folder.write_zip("a/b/c/pack.zip", &[("game.zrf", &race_including("../notes.txt"))]);
    let run = folder.run(&["check", "a/b/c/pack.zip", "--library", "Zillions"]).fails();
    assert!(!run.stderr.contains(SECRET), "{run:?}");
}

#[test]
fn no_path_goes_through_a_hidden_name() {
    let folder = Folder::with_game(race_including(".ssh/key.inc"));
    folder.write(".ssh/key.inc", SECRET);
    assert_refused(&folder, "game.zrf", "hidden");
}

#[test]
#[cfg(unix)]
fn a_link_counts_as_the_place_that_it_leads_to() {
    let folder = Folder::empty();
    folder.write("notes.txt", SECRET);
    folder.write("game/game.zrf", race_including("step.inc"));
    for link in ["game/step.inc", "game/other.zrf"] {
        std::os::unix::fs::symlink("../notes.txt", folder.path(link)).unwrap();
    }
    assert_refused(&folder, "game", "only .zrf and .inc files");
}

#[test]
fn pictures_come_from_no_higher_than_the_folder_above() {
    let folder = Folder::empty();
    folder.write("photo.bmp", plain(20, 20, RED));
    let rules = edited(PAIR, r"Images\man.bmp", r"..\photo.bmp");
    for (game, is_shown) in [("a/game.zrf", true), ("a/b/game.zrf", false)] {
        folder.write(game, &rules);
        let substitutes = folder.json(&["render", game, "-o", "out.png"])["substitutes"].take();
        assert_eq!(substitutes.as_array().unwrap().contains(&json!(r"..\photo.bmp")), !is_shown, "{game}");
    }
}

#[test]
fn a_sound_must_be_one() {
    let folder = Folder::with_game(race_with(r#"(move-sound "notes.wav")"#));
    folder.write("notes.wav", SECRET);
    assert_eq!(folder.json(&["pack", "game.zrf"])["files"], json!(["game.zrf"]));
}

#[test]
fn a_saved_game_reaches_far_only_for_the_game_that_it_names() {
    let folder = Folder::empty();
    folder.write("a/b/game.zsg", saved_race("race.txt", &["; zrf 1 rules ../../.games/race.txt"]));
    folder.write(".games/race.txt", format!("({SECRET}"));
    assert_refused(&folder, "a/b/game.zsg", "cannot find");
    folder.write(".games/race.txt", RACE);
    assert_eq!(folder.moves(&["a/b/game.zsg"]), RACE_MOVES);
}

/// [`Run::of`] fails if an escape sequence is printed.
#[test]
fn names_and_titles_reach_the_terminal_as_text() {
    let (folder, name) = (Folder::empty(), "\x1b]0;x\x07a.zrf");
    folder.write_zip("pack.zip", &[(name, RACE), ("b.zrf", RACE), ("\x1b[2Jc.zrf", "(game")]);
    folder.run(&["list", "pack.zip"]).succeeds().prints(&[r"\u001b]0;x\u0007a.zrf"]);
    folder.run(&["check", "pack.zip"]).fails();
    assert!(folder.json(&["list", "pack.zip"])[0]["path"].as_str().unwrap().ends_with(name));

    folder.run(&["playtest", "pack.zip/b.zrf", "--games", "1", "--results", "run.json"]).succeeds();
    folder.write("run.json", edited(&folder.read("run.json"), "\"Race\"", r#""\u001b[2J""#));
    Run::of(folder.command(&["merge", "run.json"]), "").succeeds().prints(&[r"\u001b[2J"]);
}
