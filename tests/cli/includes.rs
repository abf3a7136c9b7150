//! Where includes are found.

use crate::games::{RACE, RACE_MOVES, STEP, race_including};
use crate::support::{Folder, Run, edited};

#[test]
fn windows_paths_are_followed_in_any_case() {
    for (written, actual) in [
        (r"INCLUDE\Step.INC", "Rules/include/step.inc"),
        ("./include/step.inc", "Rules/Include/STEP.inc"),
        (r"..\common files\step.inc", "Common Files/Step.inc"),
        (r"\Include\step.inc", "Rules/Include/step.inc"),
        (r"Include\step.inc", "Include/step.inc"),
    ] {
        let folder = Folder::empty();
        folder.write("Rules/race.zrf", race_including(written));
        folder.write(actual, STEP);
        assert_eq!(folder.moves(&["Rules/race.zrf"]), RACE_MOVES, "{written}");

        let mut from_inside = folder.command(&["check", "race.zrf"]);
        from_inside.current_dir(folder.path("Rules"));
        Run::of(from_inside, "").succeeds();
    }
}

#[test]
fn no_include_is_taken_as_absolute() {
    let elsewhere = Folder::empty();
    elsewhere.write("step.inc", STEP);
    let folder = Folder::with_game(race_including(elsewhere.path("step.inc").to_str().unwrap()));
    folder.run(&["show", "game.zrf"]).fails().reports(&["game.zrf:1", "step.inc"]);
}

#[test]
fn an_include_finds_its_own_neighbours() {
    let folder = Folder::with_game(race_including(r"parts\outer.inc"));
    folder.write("parts/outer.inc", r#"(include "inner.inc")"#);
    folder.write("parts/inner.inc", STEP);
    assert_eq!(folder.moves(&["game.zrf"]), RACE_MOVES);
}

#[test]
fn brackets_may_open_in_one_file_and_close_in_another() {
    let (head, tail) = RACE.split_at(RACE.find("(board-setup").unwrap());
    let folder = Folder::empty();
    folder.write("head.inc", head);
    folder.write("tail.inc", tail);
    folder.write("closes.zrf", format!("(include \"head.inc\")\n{tail}"));
    folder.write("opens.zrf", format!("{head}(include \"tail.inc\")\n"));
    assert_eq!(folder.moves(&["closes.zrf"]), RACE_MOVES);
    assert_eq!(folder.moves(&["opens.zrf"]), RACE_MOVES);
}

#[test]
fn half_a_game_is_no_fault_of_the_package_that_includes_it() {
    let (head, tail) = RACE.split_at(RACE.find("(board-setup").unwrap());
    let folder = Folder::empty();
    folder.write_zip(
        "pack.zip",
        &[("head.zrf", head), ("race.zrf", &format!("(include \"head.zrf\")\n{tail}"))],
    );
    assert_eq!(folder.moves(&["pack.zip"]), RACE_MOVES);
    folder.run(&["check", "pack.zip"]).succeeds();
}

#[test]
fn the_library_supplies_what_a_game_lacks() {
    let folder = Folder::with_game(race_including(r"Include\step.inc"));
    folder.write("Zillions/include/Step.inc", STEP);
    folder.run(&["moves", "game.zrf"]).fails();
    assert_eq!(folder.moves(&["game.zrf", "--library", "Zillions"]), RACE_MOVES);

    let mut command = folder.command(&["moves", "game.zrf"]);
    command.env("ZRF_LIBRARY", "Zillions");
    Run::of(command, "").succeeds().prints(&RACE_MOVES);
}

#[test]
fn a_games_own_file_comes_before_the_librarys() {
    let folder = Folder::with_game(race_including("step.inc"));
    folder.write("step.inc", STEP);
    folder.write("Zillions/step.inc", "(define step ($1 $1 add))");
    assert_eq!(folder.moves(&["game.zrf", "--library", "Zillions"]), RACE_MOVES);
}

#[test]
fn a_library_that_is_not_there_is_named() {
    Folder::empty().run(&["show", "chess", "--library", "Zilions"]).fails().reports(&["Zilions"]);
}

#[test]
fn the_built_in_chess_pieces_can_be_included_from_any_folder() {
    let rules = edited(&race_including("lib/chess.zrf"), "(step n)", "(knight-moves)");
    let rules = edited(&rules, "(w -1 0))", "(w -1 0) (ne 1 -1) (se 1 1) (sw -1 1) (nw -1 -1))");
    let folder = Folder::empty();
    folder.write("far/away/game.zrf", &rules);
    folder.write_zip("pack.zip", &[("game.zrf", &rules)]);
    for game in ["far/away/game.zrf", "pack.zip"] {
        assert_eq!(folder.moves(&[game]), ["Man a1 - b3", "Man a1 - c2", "Man b1 - a3", "Man b1 x c3"]);
    }
}

#[test]
fn a_built_in_game_ignores_the_files_around_it() {
    let folder = Folder::empty();
    folder.write("lib/chess.zrf", "(");
    folder.write("chess/notes.txt", "");
    assert_eq!(folder.moves(&["chess"]).len(), 20);
}
