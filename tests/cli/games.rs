//! Games small enough to work out by hand.

use crate::support::edited;

/// White has two men and Black one. The first to reach the far rank wins.
pub const RACE: &str = r#"(define step ($1 (verify empty?) add))
(game
  (title "Race")
  (players White Black)
  (turn-order White Black)
  (board
    (grid
      (start-rectangle 0 0 10 10)
      (dimensions ("a/b/c" (10 0)) ("3/2/1" (0 10)))
      (directions (n 0 -1) (s 0 1) (e 1 0) (w -1 0)))
    (symmetry Black (n s) (s n)))
  (piece (name Man) (moves (step n)))
  (board-setup (White (Man a1 b1)) (Black (Man c3)))
  (win-condition (White) (or (absolute-config Man (a3)) (absolute-config Man (b3))))
  (win-condition (Black) (absolute-config Man (c1))))
"#;

pub const RACE_MOVES: [&str; 2] = ["Man a1 - a2", "Man b1 - b2"];

pub fn race_titled(title: &str) -> String {
    edited(RACE, "\"Race\"", &format!("\"{title}\""))
}

/// The race with one more section, on line 3.
pub fn race_with(section: &str) -> String {
    edited(RACE, "(title \"Race\")", &format!("(title \"Race\") {section}"))
}

/// The race with other move blocks, on line 12.
pub fn race_moving(blocks: &str) -> String {
    edited(RACE, "(step n)", blocks)
}

/// The race with an include on line 1 in place of its macro, which is `STEP`.
pub fn race_including(path: &str) -> String {
    edited(RACE, STEP, &format!("(include \"{path}\")"))
}

pub const STEP: &str = "(define step ($1 (verify empty?) add))";

/// The race with all its moves left to a Windows plug-in.
pub fn race_in_a_dll() -> String {
    edited(&race_with(r#"(engine "Engines\race.dll")"#), " (moves (step n))", "")
}

/// White and Black take turns on a board of seven by seven, and lose when they cannot move.
pub fn on_open_board(sections: &str) -> String {
    format!(
        r#"(game
  (title "Open board")
  (players White Black)
  (turn-order White Black)
  (board
    (grid
      (start-rectangle 0 0 10 10)
      (dimensions ("a/b/c/d/e/f/g" (10 0)) ("7/6/5/4/3/2/1" (0 10)))
      (directions (n 0 -1) (s 0 1) (e 1 0) (w -1 0) (ne 1 -1) (sw -1 1))))
  {sections}
  (loss-condition (White Black) stalemated))
"#
    )
}

/// White must jump c3-e5-g7, taking two men.
pub fn jumps() -> String {
    on_open_board(
        "(move-priorities jump walk)
         (piece (name Man)
           (moves (move-type jump) (ne (verify enemy?) capture ne (verify empty?) (add-partial jump))
                  (move-type walk) (s (verify empty?) add)))
         (board-setup (White (Man c3)) (Black (Man d4 f6 a7)))",
    )
}

/// A die drops a pip on one of six positions before each of White's steps.
pub fn dice() -> String {
    let game = on_open_board(
        "(piece (name Man) (moves (n add)))
         (piece (name Pip) (drops (b1 add) (c1 add) (d1 add) (e1 add) (f1 add) (g1 add)))
         (board-setup (White (Man a1)) (?Die (Pip off 100)))",
    );
    let game = edited(&game, "(players White Black)", "(players White ?Die)");
    let game = edited(&game, "(turn-order White Black)", "(turn-order ?Die White)");
    edited(
        &game,
        "(loss-condition (White Black) stalemated)",
        "(win-condition (White) (absolute-config Man (a7)))",
    )
}

/// A saved game of the race, as Zillions writes one.
pub fn saved_race(rules_file: &str, lines: &[&str]) -> String {
    let header =
        format!("Zillions Save Game File Version 0.02 HC\r\nRulesFile={rules_file}\r\nVariantName=Race\r\n");
    lines.iter().fold(header, |text, line| text + line + "\r\n")
}
