//! Text that could mean two things is read rightly or refused, and a message names its cause.

use serde_json::json;

use crate::games::{RACE, race_moving, race_titled, race_with, saved_race};
use crate::support::{Folder, edited, pieces};

#[test]
fn a_plus_promotes_in_shogi_and_is_doubted_where_it_could_be_check() {
    let folder = Folder::with_game(edited(
        &race_moving("(n add (add King))"),
        "(board-setup",
        "(piece (name King)) (board-setup",
    ));
    let after = |text| folder.fen(&["shogi", "--position", "k8/9/9/5S3/9/9/9/9/4K4 w", "--moves", text]);
    assert!(after("f6f7+").starts_with("k8/9/5+S3/"));
    assert!(after("f6f7").starts_with("k8/9/5S3/") && after("f6f7=") == after("f6f7"));
    folder.run(&["show", "game.zrf", "--moves", "a1a2+"]).fails().reports(&["Man a1 - a2;", "= King"]);
}

#[test]
fn a_capital_is_a_piece_before_it_is_a_file() {
    let folder = Folder::empty();
    let has =
        |game, text, piece: &str| pieces(&folder.show(&[game, "--moves", text])).contains(&piece.to_owned());
    assert!(has("xiangqi", "Hc3", "c3 Red Horse") && has("xiangqi", "hc3", "c3 Red Cannon"));
    folder.run(&["show", "janggi", "--moves", "Ed4"]).fails();
    folder.run(&["show", "chess", "--moves", "b4; c5; Bxc5"]).fails();
    assert!(has("chess", "e4; d5; Exd5", "d5 White Pawn"));
}

#[test]
fn sfen_has_its_own_sides_and_hands() {
    let folder = Folder::empty();
    let read = folder.fen(&["shogi", "--position", "4k4/9/4P4/9/9/9/9/9/4K4 b G2p 5"]);
    assert_eq!(read, "4k4/9/4P4/9/9/9/9/9/4K4[Gpp] w - - 0 3");
    folder
        .run(&["show", "shogi", "--position", "4k4/9/9/9/9/9/9/9/4K4 b -"])
        .fails()
        .reports(&["FEN", "SFEN"]);
}

#[test]
fn a_fen_that_contradicts_itself_is_refused() {
    for (fen, cause) in [
        ("4k3/8/8/8/8/8/8/4K2N w K - 0 1", "Rook on h1"),
        ("4k3/8/8/8/8/8/8/4K2r w K - 0 1", "Rook on h1"),
        ("4k3/8/8/3*4/8/8/8/4K3 w - - 0 1", "d5 is a position"),
        ("4k3/4p3/8/3Pp3/8/8/8/4K3 w - e6 0 1", "stepped over e6"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 +1+0", "`+1+0` follows"),
    ] {
        Folder::empty().run(&["show", "chess", "--position", fen]).fails().reports(&[cause]);
    }
}

#[test]
fn a_position_that_cannot_arise_gets_a_warning() {
    for (fen, why) in [
        ("4k3/8/8/8/8/8/4P3/8 w", "White has no King"),
        ("4k3/8/8/8/8/8/8/P3K3 w", "no Pawn can stand on a1"),
        ("4k3/8/8/8/8/8/8/p3K3 w", "no Pawn can stand on a1"),
    ] {
        Folder::empty().run(&["show", "chess", "--position", fen]).succeeds().reports(&["cannot arise", why]);
    }
}

#[test]
fn counters_are_in_the_json() {
    let counters = Folder::empty().show(&["oware", "--moves", "A"])["counters"].take();
    let counters = counters.as_array().unwrap();
    assert!(counters.contains(&json!({"name": "seeds", "of": "B", "value": 5})));
    assert!(counters.contains(&json!({"name": "taken", "of": "North", "value": 0})));
}

#[test]
fn translated_titles_are_listed_and_can_be_chosen() {
    let folder =
        Folder::with_game(format!(r#"(translate ("Sprint" "Course")) {RACE} (variant (title "Sprint"))"#));
    folder.run(&["list", "game.zrf"]).succeeds().prints(&["2  Course"]);
    for wanted in ["course", "Cou", "Sprint"] {
        assert_eq!(folder.show(&["game.zrf", "--variant", wanted])["title"], "Sprint");
    }
}

#[test]
fn windows_1251_is_read_in_rules_and_in_their_saved_games() {
    let cyrillic = |text: &str| -> Vec<u8> {
        text.chars()
            .map(|it| if it.is_ascii() { it as u8 } else { (it as u32 - 'А' as u32 + 0xc0) as u8 })
            .collect()
    };
    let folder = Folder::with_game(cyrillic(&race_titled("Русские шашки").replace("Man", "Я")));
    folder.write("game.zsg", cyrillic("RulesFile=game.zrf\n1. Я a1 - a2\n"));
    let shown = folder.show(&["game.zsg"]);
    assert_eq!((&shown["title"], &shown["moves"]), (&json!("Русские шашки"), &json!(["Я c3 - c2"])));
}

#[test]
fn a_plug_in_is_named_where_its_rules_may_be_missing() {
    let folder = Folder::with_game(edited(&race_with(r#"(engine "race.dll")"#), "(step n)", "(from add)"));
    folder.run(&["playtest", "game.zrf"]).fails().reports(&["race.dll", "cannot run"]);
    folder.write("game.zrf", race_with(r#"(engine "race.dll")"#));
    folder.run(&["playtest", "game.zrf", "--ladder", "0", "--report", "run.html"]).succeeds();
    assert!(folder.read("run.html").contains("race.dll"));
}

#[test]
fn common_mix_ups_are_named() {
    let folder = Folder::empty();
    folder.write("game.zsg.txt", saved_race("game.zrf", &[]));
    folder.write_zip("outer.zip", &[("inner.zip", "PK")]);
    folder.write("curly.zrf", edited(RACE, "\"a/b/c\"", "“a/b/c”"));
    folder.write("half.zrf", edited(RACE, "\"Race\"", "\"Race”"));
    let zone = edited(RACE, "(symmetry", "(zone (name home) (players White) (positions (home))) (symmetry");
    let zone = edited(&zone, "(moves", "(drops (home (verify empty?) add)) (moves");
    folder.write("zone.zrf", format!("(define home a1 b1 c1) {zone}"));
    for (game, cause) in [
        ("game.zsg.txt", "is a saved game"),
        ("outer.zip", "an archive inside an archive"),
        ("outer.zip/inner.zip", "an archive inside an archive"),
        ("outer.zip/inner.zip/game.zrf", "an archive inside an archive"),
        ("half.zrf", "straight quotation marks"),
        ("curly.zrf", "curly quotation mark"),
    ] {
        folder.run(&["show", game]).fails().reports(&[cause]);
    }
    folder.run(&["check", "zone.zrf"]).fails().reports(&["both a zone and a macro"]).prints(&["1 error"]);
}
