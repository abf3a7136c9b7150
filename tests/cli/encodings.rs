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

#[test]
fn a_saved_game_may_be_typed_in_any_case_and_spacing() {
    let folder = Folder::with_game(RACE);
    folder.write("tidy.zsg", saved_race("game.zrf", &["(Black Man b3)", "1. Man a1 - a2", "1. Man c3 - c2"]));
    let typed = "\n rulesfile = GAME.ZRF \nvariantname=  RACE\n( black  man B3 )\n 1 .  man  A1-a2  \n\n1. MAN c3\t-\tc2";
    folder.write("typed.zsg", typed);
    assert_eq!(folder.json(&["replay", "typed.zsg"]), folder.json(&["replay", "tidy.zsg"]));
}

#[test]
fn piped_moves_may_have_any_line_ending() {
    for ending in ["\n", "\r\n", "\r", " \n\n"] {
        let lines = "a1-a2\nc3-c2\n".replace('\n', ending);
        Folder::with_game(RACE)
            .repl(&["game.zrf"], &lines)
            .succeeds()
            .prints(&["Man a1 - a2", "Man c3 - c2"]);
    }
}

#[test]
fn moves_and_positions_may_be_pasted_from_a_book() {
    let folder = Folder::empty();
    assert_eq!(
        folder.fen(&["chess", "--moves", " E2–E4 ; d5; e4×d5"]),
        folder.fen(&["chess", "--moves", "e4; d5; exd5"])
    );
    let position = " (POSITION 1\n (Turn black) (Pieces white king E1)) ";
    assert_eq!(folder.fen(&["chess", "--position", position]), "8/8/8/8/8/8/8/4K3 b - - 0 1");
}

#[test]
fn rules_in_capitals_are_told_so() {
    Folder::with_game(RACE.replace("(game", "(GAME"))
        .run(&["moves", "game.zrf"])
        .fails()
        .reports(&["did you mean `game`?"]);
}
