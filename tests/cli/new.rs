//! `zrf new`.

use serde_json::json;

use crate::support::{Folder, pieces, titles};

/// Each template, with its numbers of pieces and of first moves.
const TEMPLATES: [(&str, usize, usize); 5] =
    [("stones", 0, 64), ("pieces", 16, 9), ("chess", 32, 22), ("hex", 18, 10), ("puzzle", 15, 2)];

#[test]
fn every_template_is_a_clean_game_that_ends() {
    for (template, piece_count, move_count) in TEMPLATES {
        let folder = Folder::empty();
        folder.run(&["new", "mine", "--template", template]).succeeds().prints(&["zrf repl mine.zrf"]);
        assert_eq!(folder.json(&["check", "mine.zrf"])[0]["diagnostics"], json!([]), "{template}");
        let shown = folder.show(&["mine.zrf"]);
        assert_eq!(shown["title"], "Mine");
        assert_eq!(
            (pieces(&shown).len(), folder.moves(&["mine.zrf"]).len()),
            (piece_count, move_count),
            "{template}"
        );
        let played =
            folder.json(&["playtest", "mine.zrf", "--games", "5", "--max-moves", "5000", "--seed", "1"]);
        assert_eq!(played["finished"], 5, "{template}");
    }
}

#[test]
fn every_level_of_the_puzzle_can_be_solved() {
    let folder = Folder::empty();
    folder.run(&["new", "pegs", "-t", "puzzle"]).succeeds();
    for (variant, jumps) in [("1", 14), ("2", 3)] {
        let solution = folder.json(&["solve", "pegs.zrf", "--variant", variant]);
        assert_eq!(solution["line"].as_array().unwrap().len(), jumps);
    }
}

#[test]
fn the_name_gives_the_file_and_the_title() {
    let folder = Folder::empty();
    folder.write("games/keep", "");
    for (name, file, title) in [
        ("big-fish", "big-fish.zrf", "Big Fish"),
        ("games/duel_2.zrf", "games/duel_2.zrf", "Duel 2"),
        ("v1.5", "v1.5.zrf", "V1.5"),
        ("échecs (fous); oui", "échecs (fous); oui.zrf", "Échecs (fous); Oui"),
        #[cfg(unix)]
        ("a\"b\nc", "a\"b\nc.zrf", "A B C"),
    ] {
        assert_eq!(folder.json(&["new", name]), json!({"file": file, "title": title}));
        assert_eq!(titles(&folder.json(&["list", file]))[0], title);
    }
}

#[test]
fn a_file_is_never_replaced() {
    let folder = Folder::with_game("precious");
    folder.run(&["new", "game"]).fails().reports(&["game.zrf already exists"]);
    assert_eq!(folder.read("game.zrf"), "precious");
}

#[test]
fn a_bad_name_or_template_is_refused() {
    let folder = Folder::empty();
    for name in ["-", ".", "..", "games/", "_.zrf"] {
        folder.run(&["new", name]).exits(2).reports(&["cannot name a game"]);
    }
    folder.run(&["new", "nowhere/game"]).fails().reports(&["game.zrf"]);
    folder.run(&["new", "game", "-t", "cards"]).exits(2).reports(&["stones, pieces, chess, hex, puzzle"]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}
