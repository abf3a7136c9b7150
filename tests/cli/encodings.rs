//! Text as different editors save it.

use crate::games::{RACE, RACE_MOVES, race_moving, race_titled, saved_race};
use crate::support::Folder;

/// The same text in each encoding. Its only letters beyond ASCII may be those of Latin-1, and `’`.
fn encodings(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{text}");
    [
        text.into(),
        text.chars().map(|letter| if letter == '’' { 0x92 } else { letter.try_into().unwrap() }).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[test]
fn rules_read_the_same_in_every_encoding() {
    for bytes in encodings(&race_titled("Schöndorf’s race").replace("Man", "Läufer")) {
        let shown = Folder::with_game(bytes).show(&["game.zrf", "--moves", "Läufer a1 - a2"]);
        assert_eq!(shown["title"], "Schöndorf’s race");
        assert_eq!(shown["moves"][0], "Läufer c3 - c2");
    }
}

#[test]
fn a_saved_game_need_not_be_encoded_as_its_rules_are() {
    let folder = Folder::with_game(RACE.replace("Man", "Läufer"));
    for bytes in encodings(&saved_race("game.zrf", &["1. Läufer a1 - a2"])) {
        folder.write("game.zsg", bytes);
        assert_eq!(folder.json(&["replay", "game.zsg"])["played"], 1);
    }
}

#[test]
fn any_line_ending_ends_a_comment_and_counts_as_one_line() {
    for ending in ["\n", "\r\n", "\r"] {
        let saved = |rules: &str| Folder::with_game(format!("; A race (\n{rules}").replace('\n', ending));
        assert_eq!(saved(RACE).moves(&["game.zrf"]), RACE_MOVES);
        saved(&race_moving("(step up)")).run(&["check", "game.zrf"]).fails().reports(&["game.zrf:13:34"]);
    }
}

#[test]
fn saving_keeps_letters_that_windows_1252_lacks() {
    for name in ["Läufer", "Пешка"] {
        let folder = Folder::with_game(race_titled(name).replace("Man", name));
        folder.repl(&["game.zrf"], "a1-a2\nsave game.zsg\n").succeeds();
        assert_eq!(folder.moves(&["game.zsg"]), [format!("{name} c3 - c2")]);
    }
}
