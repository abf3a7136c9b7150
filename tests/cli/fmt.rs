//! `zrf fmt`.

use std::fs;

use serde_json::json;

use crate::support::{Folder, Run, edited};

const HEXAPAWN: &str = r#"; Three pawns a side.
(version "2.0")

; $1: which diagonal.
(define take ($1 (verify enemy?) add))

(game
  (title "Hexapawn")
  (players White Black)
  (turn-order White Black)
  (board
    (grid
      (start-rectangle 0 0 64 64)
      (dimensions ("a/b/c" (64 0)) ("3/2/1" (0 64)))
      (directions (n 0 -1) (ne 1 -1) (nw -1 -1) (s 0 1) (se 1 1) (sw -1 1)))
    ; Moves are written once.
    (symmetry Black (n s) (s n) (ne sw) (sw ne) (nw se) (se nw)))

  (piece
    (name Pawn)
    (moves
      (n (verify empty?) add)
      (take ne) (take nw)))
  (board-setup
    (White (Pawn a1 b1 c1))
    (Black (Pawn a3 b3 c3)))
  (loss-condition (White Black) stalemated))
"#;

fn formatted(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let folder = Folder::with_game(bytes);
    folder.run(&["fmt", "game.zrf"]).succeeds();
    folder.run(&["fmt", "--check", "game.zrf"]).succeeds();
    fs::read(folder.path("game.zrf")).unwrap()
}

#[track_caller]
fn assert_formats(before: &str, after: &str) {
    assert_eq!(String::from_utf8(formatted(before)).unwrap(), after);
}

#[test]
fn the_standard_style_is_recovered_from_any_indentation() {
    let mess = |(row, line): (usize, &str)| {
        let is_code = !line.contains([';', '"']);
        let line = if is_code { line.replace("))", " )\n  )").replace('(', "  ( ") } else { line.to_owned() };
        format!("{}{} \n", ["", "\t", "       "][row % 3], line.trim())
    };
    assert_formats(&HEXAPAWN.lines().enumerate().map(mess).collect::<String>(), HEXAPAWN);
}

#[test]
fn blocks_branches_and_conditions_take_their_shapes() {
    assert_formats(
        "(define jump (\n$1 (verify (or enemy?\nfriend?))\n(if (and empty?\nmarked?) add else\nback\n)\n))\n(define a b)",
        "\
(define jump
  ($1
   (verify
     (or enemy?
         friend?))
   (if (and empty?
            marked?)
     add
   else
     back)))

(define a b)
",
    );
}

#[test]
fn comments_stay_with_their_lines() {
    assert_formats(
        "\n\n;top\n\n\n\n(grid ; a\n(dimensions\n(\"a;\" (1 0))   ; files\n(\"1\" (0 1)) ; ranks\n)\n; (old)\n)\n(a ; b\n) ; c",
        "\
;top

(grid ; a
  (dimensions
    (\"a;\" (1 0)) ; files
    (\"1\" (0 1))) ; ranks
  ; (old)
)

(a ; b
) ; c
",
    );
}

#[test]
fn long_lines_are_wrapped_unless_a_comment_speaks_of_them() {
    let code: Vec<&str> = HEXAPAWN.lines().filter(|line| !line.trim().starts_with(';')).collect();
    let one_line = code.join(" ");
    let wrapped = String::from_utf8(formatted(&one_line)).unwrap();
    assert!(wrapped.lines().all(|line| line.len() <= 125), "{wrapped}");
    assert!(wrapped.contains("\n  (players White Black)\n  (turn-order White Black)\n"), "{wrapped}");
    assert_eq!(
        Folder::with_game(wrapped).moves(&["game.zrf"]),
        Folder::with_game(HEXAPAWN).moves(&["game.zrf"])
    );

    let remarked = format!("(moves{}) ; zrf-allow: repeated-block\n", " (n add)".repeat(30));
    assert_formats(&remarked, &remarked);
}

#[test]
fn encodings_line_ends_and_strings_are_kept() {
    let (before, after) = (
        "( title  \"Sch\u{f6}n \n\t x\" ) ; \u{e9}\n(a\nb\n)",
        "(title \"Sch\u{f6}n \n\t x\") ; \u{e9}\n\n(a\n  b)\n",
    );
    let encodings: [fn(String) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(
                formatted(encode(before.replace('\n', line_end))),
                encode(after.replace('\n', line_end))
            );
        }
    }
    // Cyrillic in a DOS code page, whose last byte is a space in Windows-1252.
    assert_eq!(formatted(b"(a  b) ; \x81\xa0 \n"), b"(a b) ; \x81\xa0\n");
}

#[test]
fn a_file_that_would_be_read_differently_is_left_alone() {
    for (bytes, why) in
        [(&b"(a\xa0\"\xc3\xa9\")"[..], "read differently"), (b"\xef\xbb\xbf(a  \xff)", "damaged")]
    {
        let folder = Folder::with_game(bytes);
        folder.run(&["fmt", "game.zrf"]).fails().reports(&["game.zrf", why]);
        assert_eq!(fs::read(folder.path("game.zrf")).unwrap(), bytes);
    }
}

#[test]
fn brackets_may_balance_only_with_includes() {
    let (head, tail) = HEXAPAWN.split_at(HEXAPAWN.find("  (board-setup").unwrap());
    let (start, middle) = head.split_at(head.find("  (players").unwrap());
    let folder =
        Folder::with_game(format!("(include   \"parts/start.zrf\")\n{middle}(include \"parts/end.zrf\")"));
    folder.write("parts/start.zrf", format!("{start}\n\n"));
    folder.write("parts/end.zrf", tail);
    let moves = folder.moves(&["game.zrf"]);
    let run = folder.run(&["fmt", "."]).succeeds().prints(&["game.zrf: formatted", "start.zrf", "end.zrf"]);
    assert_eq!(run.stderr, "");
    assert_eq!(folder.moves(&["game.zrf"]), moves);
    folder.run(&["fmt", "--check", "."]).succeeds();

    folder.write("game.zrf", format!("{head}(include \"parts/end.zrf\")"));
    folder.run(&["fmt", "game.zrf"]).succeeds();
    assert_eq!(folder.read("game.zrf"), format!("{head}  (include \"parts/end.zrf\")\n"));
}

#[test]
fn a_broken_file_is_reported_and_the_others_are_still_formatted() {
    let folder = Folder::with_game("(a  b)");
    let broken = [
        (edited(HEXAPAWN, "(name Pawn)", "(name   Pawn"), "a `)` is missing"),
        (edited(HEXAPAWN, "\"Hexapawn\"", "\"Hexapawn"), "never closed"),
        ("(".repeat(100_000), "limit of 300"),
    ];
    for (text, message) in broken {
        folder.write("broken.zrf", &text);
        folder.run(&["fmt", "broken.zrf", "game.zrf"]).fails().reports(&["broken.zrf", message]);
        assert_eq!(folder.read("broken.zrf"), text);
    }
    assert_eq!(folder.read("game.zrf"), "(a b)\n");
    folder.write_zip("pack.zip", &[("game.zrf", HEXAPAWN)]);
    folder.run(&["fmt", "pack.zip"]).fails().reports(&["unpack"]);
}

#[test]
fn a_surplus_bracket_is_kept_with_a_warning() {
    let folder = Folder::with_game(format!("{})", HEXAPAWN.trim_end()));
    folder.run(&["fmt", "game.zrf"]).succeeds().reports(&["warning", "`)`"]);
    assert_eq!(folder.read("game.zrf"), format!("{HEXAPAWN})\n"));
}

#[test]
fn check_and_standard_input_write_no_file() {
    let folder = Folder::with_game("(a  b)");
    let run = folder.run(&["fmt", "--check", "--json", "game.zrf"]).fails();
    assert_eq!(run.json(), json!({ "changed": ["game.zrf"] }));
    assert_eq!(folder.read("game.zrf"), "(a  b)");
    assert_eq!(Run::of(folder.command(&["fmt", "-"]), "(c  d)").succeeds().stdout, "(c d)\n");
    folder.run(&["fmt", "-", "game.zrf"]).exits(2);
}
