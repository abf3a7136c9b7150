//! Each game's own notation, and other programs' files.

use crate::support::{Folder, assert_contains, pieces};

const PGN: &str = r#"[Event "A \"quoted\" name"]
[Result "1-0"]

{Before} 1. e4 e5 $1 2. Bc4 (2. Nf3 {quieter} Nc6 (2... d6)) 2... Nc6 3. Qh5 Nf6?? 4. Qxf7# 1-0

[Variant "Crazyhouse"]

1. e4 d5 2. exd5 Qxd5 3. f4 @e4 *
"#;

fn with_file(name: &str, text: &str) -> Folder {
    let folder = Folder::empty();
    folder.write(name, text);
    folder
}

#[test]
fn players_own_notations_mean_the_same_as_ours() {
    let folder = Folder::empty();
    for (game, own, ours) in [
        ("chess", "1. e4 e5 2. Nf3", "e2-e4; e7-e5; g1-f3"),
        ("shogi", "7g7f 3c3d", "c3-c4; g7-g6"),
        ("xiangqi", "C2.5 H8+7", "h3-e3; h10-g8"),
        ("international-draughts", "32-28 19-23 28x19", "d4-e5; g7-f6; e5-g7"),
        ("amazons", "d1-d7/g7", "d1-d7; @g7"),
        ("connect-four", "44", "d1; d2"),
        ("reversi", "f5d6c3", "f5; d6; c3"),
    ] {
        assert_eq!(
            folder.position_text(&[game, "--moves", own]),
            folder.position_text(&[game, "--moves", ours]),
            "{game}"
        );
    }
}

#[test]
fn pgn_keeps_its_tags_comments_and_variations_through_a_saved_game() {
    let folder = with_file("in.pgn", PGN);
    folder.run(&["convert", "in.pgn", "--game", "1", "-o", "kept.zsg"]).succeeds();
    folder.run(&["convert", "kept.zsg", "-o", "out.pgn"]).succeeds();
    let text = folder.read("out.pgn").replace('\n', " ");
    assert_contains(
        &text,
        &[
            r#"[Event "A \"quoted\" name"]"#,
            "{ Before }",
            "e5 $1",
            "{ quieter }",
            "2... d6",
            "$4",
            "Qxf7# 1-0",
        ],
    );
    assert_eq!(folder.show(&["out.pgn"])["result"]["White"], "win");
}

#[test]
fn tags_choose_the_rules_of_each_game() {
    let folder = with_file("in.pgn", PGN);
    assert_eq!(folder.json(&["convert", "in.pgn", "-o", "out.pgn"])["games"], 2);
    assert!(pieces(&folder.show(&["out.pgn", "--game", "2"])).contains(&"e4 Black Pawn".to_owned()));
    folder.run(&["show", "in.pgn", "--game", "3"]).fails().reports(&["holds 2 games"]);
    folder.run(&["show", "in.pgn", "--game", "2", "--rules", "chess"]).fails().reports(&["@e4"]);
}

#[test]
fn an_illegal_move_names_its_game_line_and_reason() {
    let folder = with_file("in.pgn", &format!("{PGN}\n[Event \"?\"]\n\n1. e4 e5\n2. Qd3 *\n"));
    folder.run(&["check", "in.pgn"]).fails().reports(&["game 3, line 13", "`Qd3`", "d2"]);
}

#[test]
fn a_null_move_passes_the_turn() {
    let folder = with_file("in.pgn", "1. e4 -- 2. d4 *");
    folder.run(&["convert", "in.pgn", "-o", "kept.zsg"]).succeeds();
    assert_eq!(folder.show(&["kept.zsg"])["to_move"], "Black");
}

#[test]
fn pdn_with_no_type_is_the_game_in_which_it_is_legal() {
    for (moves, title) in
        [("1. 11-15 22-18 2. 15x22 *", "English"), ("1. 32-28 19-23 2. 28x19 *", "International")]
    {
        let folder = with_file("in.pdn", moves);
        folder.run(&["convert", "in.pdn", "-o", "out.pdn"]).succeeds();
        assert_contains(folder.show(&["out.pdn"])["title"].as_str().unwrap(), &[title]);
        assert_contains(&folder.read("out.pdn"), &[moves]);
    }
}

#[test]
fn sgf_keeps_its_size_stones_and_variations() {
    let folder = with_file("in.sgf", r"(;GM[1]SZ[7]KM[5.5]AB[aa:ba];W[cc]C[a \] b](;B[dd])(;B[ee]))");
    folder.run(&["convert", "in.sgf", "-o", "out.sgf"]).succeeds();
    assert_contains(&folder.read("out.sgf"), &["SZ[7]", "KM[5.5]", r"C[a \] b]", "B[ee]"]);
    assert_eq!(
        pieces(&folder.show(&["out.sgf"])),
        ["a7 Black Stone", "b7 Black Stone", "c5 White Stone", "d4 Black Stone"]
    );
}

#[test]
fn kif_is_read() {
    let folder = with_file(
        "in.kif",
        "手合割：平手\n手数----指手--\n1 ７六歩(77)\n2 ３四歩(33)\n3 ２二角成(88)\n4 同　銀(31)\n5 ４五角打\n6 投了\n",
    );
    assert_eq!(folder.fen(&["in.kif"]), folder.fen(&["shogi", "--moves", "7g7f 3c3d 8h2b+ 3a2b B*4e"]));
}
