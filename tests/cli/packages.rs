//! Folders and zip packages, and games that lack something.

use std::fs;

use serde_json::json;

use crate::games::{
    RACE, RACE_MOVES, STEP, race_in_a_dll, race_including, race_titled, race_with, saved_race,
};
use crate::support::{Folder, edited, pieces, sorted, titles};

const SCREEN: &str = r#"(game
  (title "Choose a game")
  (option "selection screen" true)
  (players You)
  (turn-order You)
  (board (positions (left 0 0 10 10) (right 10 0 20 10)))
  (piece (name One) (open "Rules\One.zrf"))
  (piece (name Two) (open "Rules\Two.zrf"))
  (board-setup (You (One left) (Two right))))
"#;

/// `pack.zip`, with two games and any further files.
fn pack(further: &[(&str, &str)]) -> Folder {
    let (folder, one, two) = (Folder::empty(), race_titled("One"), race_titled("Two"));
    folder.write_zip("pack.zip", &[&[("Rules/One.zrf", &*one), ("Rules/Two.zrf", &*two)], further].concat());
    folder
}

#[test]
fn a_package_opens_its_only_game_and_unpacks_nothing() {
    let folder = Folder::empty();
    let rules = race_including(r"..\INCLUDE\Macros.zrf");
    let files = [("Race/RACE.ZRF", &*rules), ("include/macros.zrf", STEP), ("ReadMe.txt", "Have fun :)")];
    folder.write_zip("Race.ZIP", &files);
    assert_eq!(folder.moves(&["Race.ZIP"]), RACE_MOVES);
    assert_eq!(titles(&folder.json(&["list", "Race.ZIP"])), ["Race"]);
    folder.run(&["check", "Race.ZIP"]).succeeds();
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_package_of_several_games_lists_them() {
    let folder = pack(&[]);
    folder.run(&["show", "pack.zip"]).fails().reports(&["One.zrf", "Two.zrf"]);
    folder.run(&["list", "pack.zip"]).succeeds().prints(&["One.zrf", "Two.zrf"]);
    assert_eq!(sorted(titles(&folder.json(&["list", "pack.zip"]))), ["One", "Two"]);
}

#[test]
fn a_rules_file_inside_a_package_opens_by_its_path() {
    let folder = pack(&[]);
    assert_eq!(folder.show(&["pack.zip/Rules/Two.zrf"])["title"], "Two");
    folder.run(&["show", "pack.zip/Rules/Three.zrf"]).fails().reports(&["Three.zrf"]);
}

#[test]
fn a_package_of_several_games_opens_its_selection_screen() {
    let folder = pack(&[("Start.zrf", SCREEN)]);
    let shown = folder.show(&["pack.zip"]);
    assert_eq!(shown["title"], "Choose a game");
    assert_eq!((&shown["moves"], &shown["result"]), (&json!([]), &json!(null)));
    folder.run(&["show", "pack.zip"]).succeeds().prints(&["One.zrf", "Two.zrf"]);
}

#[test]
fn a_selection_screen_is_no_error() {
    let folder = Folder::with_game(SCREEN);
    folder.run(&["check", "game.zrf"]).succeeds();
    let report = folder.json(&["playtest", "game.zrf", "--player", "random"]);
    assert_eq!([&report["moves"], &report["finished"]], [0, 0]);
}

#[test]
fn a_saved_game_inside_a_package_finds_its_rules_there() {
    let folder = Folder::empty();
    let saved = saved_race(r"C:\Zillions\Rules\RACE.zrf", &["1. Man a1 - a2"]);
    folder.write_zip("pack.zip", &[("Rules/Race.zrf", RACE), ("Solutions/First.zsg", &saved)]);
    assert_eq!(folder.json(&["replay", "pack.zip/Solutions/First.zsg"])["played"], 1);
}

#[test]
fn a_damaged_or_empty_package_is_named() {
    let folder = pack(&[]);
    let whole = fs::read(folder.path("pack.zip")).unwrap();
    folder.write("cut.zip", &whole[..whole.len() / 2]);
    folder.run(&["show", "cut.zip"]).fails().reports(&["cut.zip", "damaged"]);
    folder.write_zip("pictures.zip", &[("Images/Man.bmp", "BM")]);
    folder.run(&["show", "pictures.zip"]).fails().reports(&["pictures.zip", "no rules"]);
}

#[test]
fn list_and_check_take_a_folder() {
    let folder = Folder::empty();
    folder.write("my games/one.zrf", race_titled("One"));
    folder.write("my games/more/TWO.ZRF", race_titled("Two"));
    folder.write("my games/macros.zrf", STEP);
    folder.write_zip("my games/three.zip", &[("three.zrf", &race_titled("Three"))]);
    assert_eq!(sorted(titles(&folder.json(&["list", "my games"]))), ["One", "Three", "Two"]);
    folder.run(&["check", "my games"]).succeeds().prints(&["one.zrf", "TWO.ZRF", "three.zrf"]);
}

#[test]
fn a_broken_file_does_not_hide_the_rest_of_its_folder() {
    let folder = Folder::with_game(RACE);
    folder.write("broken.zrf", "(game");
    folder.write("broken.zsg", saved_race("game.zrf", &["1. Man a1 - c3"]));
    folder.run(&["list", "."]).succeeds().prints(&["Race"]).reports(&["broken.zrf"]);
    folder.run(&["check", "."]).fails().prints(&["game.zrf: ok"]).reports(&["broken.zrf:1", "broken.zsg:4"]);
}

#[test]
fn missing_pictures_and_sounds_do_not_stop_play() {
    let rules = race_with(r#"(move-sound "Audio\Step.wav") (music "Audio\Tune.mid")"#);
    let rules =
        edited(&rules, "(name Man)", r#"(name Man) (image White "Images\W.bmp" Black "Images\B.bmp")"#);
    let folder = Folder::with_game(edited(&rules, "(grid", r#"(image "Images\Board.bmp") (grid"#));
    assert_eq!(folder.moves(&["game.zrf"]), RACE_MOVES);
    folder.run(&["check", "game.zrf"]).succeeds();
}

#[test]
fn a_game_whose_moves_are_in_a_dll_is_listed_and_shown() {
    let folder = Folder::with_game(race_in_a_dll());
    assert_eq!(titles(&folder.json(&["list", "game.zrf"])), ["Race"]);
    folder.run(&["info", "game.zrf"]).succeeds().prints(&["Race", "plug-in"]);
    let shown = folder.show(&["game.zrf"]);
    assert_eq!(pieces(&shown), ["a1 White Man", "b1 White Man", "c3 Black Man"]);
    assert_eq!(shown["result"], json!(null));
}

#[test]
fn a_game_whose_moves_are_in_a_dll_says_why_it_cannot_be_played() {
    let folder = Folder::with_game(race_in_a_dll());
    for args in [
        &["moves", "game.zrf"][..],
        &["perft", "game.zrf", "1"],
        &["playtest", "game.zrf", "--player", "random"],
        &["show", "game.zrf", "--moves", "a1-a2"],
    ] {
        folder.run(args).fails().reports(&["race.dll", "cannot run"]);
    }
}

#[test]
fn a_game_that_names_a_dll_but_has_its_own_moves_plays() {
    let folder = Folder::with_game(race_with(r#"(engine "race.dll")"#));
    let run = folder.run(&["moves", "game.zrf"]).succeeds().reports(&["warning", "race.dll"]);
    assert_eq!(sorted(run.lines()), RACE_MOVES);
}

#[test]
fn a_rules_file_that_cannot_be_read_is_not_passed_over() {
    let folder = Folder::empty();
    let other = include_str!("../../examples/hexapawn.zrf");
    folder.write_zip("pack.zip", &[("main.zrf", "(game (title \"Main\")"), ("other.zrf", other)]);
    folder.run(&["moves", "pack.zip"]).fails().reports(&["main.zrf", "other.zrf"]);
    folder.run(&["list", "pack.zip"]).succeeds().prints(&["Hexapawn"]).reports(&["main.zrf"]);
}

#[test]
fn members_may_be_packed_by_any_usual_method() {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Bzip2);
    zip.start_file("game.zrf", options).unwrap();
    zip.write_all(RACE.as_bytes()).unwrap();
    let folder = Folder::empty();
    folder.write("pack.zip", zip.finish().unwrap().into_inner());
    assert_eq!(folder.moves(&["pack.zip"]), RACE_MOVES);
}

#[test]
fn a_member_is_found_however_its_accents_are_stored() {
    let (folder, rules) = (Folder::empty(), race_including("peão.inc"));
    folder.write_zip("apart.zip", &[("game.zrf", &rules), ("pea\u{303}o.inc", STEP)]);
    folder.write_zip("850.zip", &[("game.zrf", &rules), ("pe#o.inc", STEP)]);
    let mut bytes = fs::read(folder.path("850.zip")).unwrap();
    while let Some(at) = bytes.windows(4).position(|it| it == b"pe#o") {
        bytes[at + 2] = 0xc6;
    }
    folder.write("850.zip", bytes);
    for archive in ["apart.zip", "850.zip"] {
        assert_eq!(folder.moves(&[archive]), RACE_MOVES);
    }
}

#[test]
fn a_variant_can_put_the_selection_screen_back_to_its_default() {
    let variant = r#"(variant (title "Play") (option "selection screen" default))"#;
    let folder = Folder::with_game(race_with(r#"(option "selection screen" true)"#) + variant);
    assert_eq!(folder.moves(&["game.zrf", "--variant", "Play"]), RACE_MOVES);
}
