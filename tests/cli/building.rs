//! Games that build on others, as the commands show them.

use crate::support::Folder;

#[test]
fn an_expanded_game_stands_by_itself() {
    let folder = Folder::empty();
    let text = folder.json(&["expand", "shako"]);
    let text = text.as_str().unwrap();
    assert!(!text.contains("(extends") && !text.contains("(betza") && !text.contains("(also"));
    folder.write("whole.zrf", text);
    folder.run(&["perft", "whole.zrf", "2"]).succeeds().prints(&["3364"]);
}

#[test]
fn a_mistake_in_betzas_notation_is_placed_at_its_letter() {
    let folder = Folder::empty();
    folder.write(
        "mine.zrf",
        "(game (title \"Mine\") (extends \"chess\")\n(piece (name Ox) (betza \"mRcpX\")))",
    );
    let diagnostic = &folder.run(&["check", "mine.zrf", "--json"]).fails().json()[0]["diagnostics"][0];
    assert_eq!([&diagnostic["line"], &diagnostic["column"]], [2, 30]);
}

#[test]
fn moves_and_endings_read_as_what_they_are() {
    let folder = Folder::empty();
    folder.repl(&["sokoban"], "c3\nmoves\n").succeeds().prints(&["Keeper c3 - c4 Box c4 - c5"]);
    folder.repl(&["quoridor"], "moves\n").succeeds().prints(&["wall e3n"]);
    folder
        .run(&["show", "yavalath", "--moves", "a1; e5; b1; e9; c1"])
        .succeeds()
        .prints(&["Black wins by a line of three."]);
    folder.write(
        "tower.zrf",
        r#"(game (title "Tower") (players You) (turn-order You) (board (positions (a 0 0 9 9)))
             (counter height) (piece (name Man) (moves ((add-to-counter height 1) add))) (board-setup (You (Man a))))"#,
    );
    folder.repl(&["tower.zrf"], "moves\n").succeeds().prints(&["Man a @ height + 1"]);
}

#[test]
fn a_bare_name_is_the_built_in_game_and_a_package_opens_the_game_on_top() {
    let folder = Folder::empty();
    folder.run(&["new", "chess", "--template", "chess"]).succeeds();
    folder.write("top.zrf", r#"(game (title "Top") (extends "chess.zrf"))"#);
    folder.run(&["pack", "top.zrf", "-o", "top.zip"]).succeeds();
    assert_eq!(folder.show(&["top.zip"])["title"], "Top");
    // Two more than in chess, by the Dragon.
    assert_eq!(folder.moves(&["top.zip"]).len(), 22);
}
