//! `zrf pack`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::canvas::{BLUE, GREEN, PAIR, RED, plain};
use crate::support::{Folder, edited};

fn names(folder: &Folder, archive: &str) -> Vec<String> {
    folder.read_archive(archive).into_iter().map(|(name, _)| name).collect()
}

/// A folder that holds just that file of another.
fn elsewhere(folder: &Folder, name: &str) -> Folder {
    let other = Folder::empty();
    other.write(name, std::fs::read(folder.path(name)).unwrap());
    other
}

#[test]
fn a_package_has_all_that_its_game_needs_and_no_more() {
    let sounds =
        r#"(move-sound "Audio\step") (win-sound "Audio\absent.wav") (music "diary.txt") (board-setup"#;
    let rules = edited(&edited(PAIR, "(board-setup", sounds), "(e add)", "(step e)");
    let folder = Folder::empty();
    folder.write("Z/Rules/pair.zrf", format!("(include \"..\\Include\\moves.inc\")\n{rules}"));
    folder.write("Z/Include/moves.inc", "(define step ($1 add))");
    folder.write("Z/Images/board.bmp", plain(40, 20, BLUE));
    for name in ["man", "Other/man", "unused"] {
        folder.write(&format!("Z/Images/{name}.bmp"), plain(20, 20, RED));
    }
    folder.write("Z/Audio/step.wav", "RIFF....WAVE");
    folder.write("Z/Rules/diary.txt", "private");

    let answer = folder.json(&["pack", "Z/Rules/pair.zrf"]);
    assert_eq!(answer["missing"], json!([r"Audio\absent.wav", "diary.txt"]));
    let expected = [
        "Include/moves.inc",
        "Rules/Audio/step.wav",
        "Rules/Images/Other/man.bmp",
        "Rules/Images/board.bmp",
        "Rules/Images/man.bmp",
        "Rules/pair.zrf",
    ];
    assert_eq!(names(&folder, "pair.zip"), expected);
    let other = elsewhere(&folder, "pair.zip");
    assert!(other.render(&["pair.zip"]) == folder.render(&["Z/Rules/pair.zrf"]));
    assert_eq!(other.moves(&["pair.zip"]), ["Man a1 - b1"]);
}

#[test]
fn a_built_in_game_is_packed_with_its_includes() {
    let folder = Folder::empty();
    folder.run(&["pack", "janus"]).succeeds();
    assert_eq!(names(&folder, "janus.zip"), ["janus.zrf", "lib/chess.zrf"]);
    assert_eq!(folder.moves(&["janus.zip"]), folder.moves(&["janus"]));
}

#[test]
fn a_saved_game_is_packed_with_its_rules() {
    let folder = Folder::with_pictures(PAIR);
    folder.repl(&["game.zrf"], "a1-b1\nsave mine.zsg\n").succeeds();
    folder.run(&["pack", "mine.zsg"]).succeeds();
    let other = elsewhere(&folder, "mine.zip");
    assert!(other.render(&["mine.zip/mine.zsg"]) == folder.render(&["game.zrf", "--moves", "a1-b1"]));
}

#[test]
fn a_selection_screen_is_packed_with_the_games_that_it_opens() {
    let links = ["one.zrf>Pair", r"C:\Zillions\Rules\two.zrf", "http://example.com"];
    let pieces = links.iter().enumerate().map(|(n, link)| format!(r#"(piece (name P{n}) (open "{link}"))"#));
    let screen = edited(PAIR, "(board-setup", &format!("{} (board-setup", pieces.collect::<String>()));
    let folder = Folder::with_pictures(&screen);
    folder.write("Images/Other/man.bmp", plain(20, 20, RED));
    folder.write("one.zrf", PAIR);
    folder.write("two.zrf", PAIR);
    assert_eq!(folder.json(&["pack", "game.zrf"])["missing"], json!([]));
    let mut games = names(&folder, "game.zip");
    games.retain(|name| name.ends_with(".zrf"));
    assert_eq!(games, ["Zillions/Rules/two.zrf", "game.zrf", "one.zrf"]);
}

#[test]
fn a_file_is_replaced_only_by_name() {
    let folder = Folder::with_pictures(PAIR);
    folder.write("game.zip", "precious");
    folder.run(&["pack", "game.zrf"]).fails().reports(&["game.zip exists already"]);
    assert_eq!(folder.read("game.zip"), "precious");
    folder.run(&["pack", "game.zrf", "-o", "game.zip"]).succeeds();
    assert!(names(&folder, "game.zip").contains(&"game.zrf".to_owned()));
}

#[test]
fn the_whole_chess_set_answers_to_stock_names() {
    let folder = Folder::with_game(include_str!("../../examples/chess-set.zrf"));
    assert_eq!(folder.run(&["pack", "game.zrf", "--pictures-only"]).succeeds().stderr, "");
    let files = folder.read_archive("game.zip");
    assert!(files.iter().any(|(name, _)| name == "images/Chess/BNightrider.bmp"));
    let different: BTreeSet<&Vec<u8>> = files.iter().map(|(_, bytes)| bytes).collect();
    assert_eq!(different.len(), 2 * 29 + 1);
}

#[test]
fn a_set_is_exported_as_bitmaps_that_restyle_its_game() {
    let folder = Folder::empty();
    folder.run(&["pack", "xiangqi", "--pieces", "western", "--pictures-only", "-o", "set.zip"]).succeeds();
    let files = folder.read_archive("set.zip");
    assert_eq!(files.len(), 15);
    let (_, bytes) = files.iter().find(|(name, _)| name == "images/Xiangqi/RGeneral.bmp").unwrap();
    let general = image::load_from_memory_with_format(bytes, image::ImageFormat::Bmp).unwrap().into_rgb8();
    assert_eq!((general.dimensions(), general[(0, 0)]), ((48, 48), GREEN));

    // Only the pieces' rims may differ, since a bitmap has no soft edge.
    let western = folder.render(&["xiangqi", "--pieces", "western"]);
    let differences = |game: &[&str]| {
        let picture = folder.render(game);
        picture.iter().zip(western.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count()
    };
    assert!(5 * differences(&["xiangqi", "--images", "set.zip"]) < differences(&["xiangqi"]));
}
