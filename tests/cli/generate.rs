//! `zrf generate`, and the puzzles as they play.

use serde_json::{Value, json};

use crate::support::{Folder, Run, edited, pieces, titles};

const SQUARE: &str = include_str!("samples/grids/square.txt");
const TRIANGLE: &str = include_str!("samples/grids/triangle.txt");
const LETTERS_5: &str = include_str!("samples/grids/letters-5.txt");
const LETTERS_10: &str = include_str!("samples/grids/letters-10.txt");

/// Writes `AUTOMATIC.ZRF` from a grid, and returns the report.
fn from_grid(folder: &Folder, kind: &str, grid: impl AsRef<[u8]>) -> Value {
    folder.write("grid.txt", grid);
    folder.json(&["generate", kind, "--from", "grid.txt"])
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

fn result(folder: &Folder, game: &[&str], moves: &str) -> Value {
    folder.show(&[game, &["--moves", moves]].concat())["result"]["Player"].clone()
}

#[track_caller]
fn assert_last_move_wins(folder: &Folder, game: &[&str], report: &Value) {
    // A move after the end would be refused, so the game cannot have been won earlier.
    assert_eq!(result(folder, game, &texts(&report["solution"]).join(";")), "win", "{game:?}");
}

/// The grids in the comments of a rules file, each of which opens a paragraph.
fn grids(rules: &str) -> Vec<String> {
    let comment = |paragraph: &str| -> String {
        paragraph.lines().map_while(|line| line.strip_prefix(';')).flat_map(|row| [row, "\n"]).collect()
    };
    rules.replace('\r', "").split("\n\n").skip(1).map(comment).filter(|grid| !grid.is_empty()).collect()
}

#[test]
fn known_mazes_give_their_figures() {
    let folder = Folder::empty();
    for (kind, grid, goals, steps, without) in
        [("a-maze", SQUARE, "t1 t5 t21 t25 t10", 28, 13), ("a-maze-2", TRIANGLE, "t1 t24 t28 t12", 33, 14)]
    {
        let report = from_grid(&folder, kind, grid);
        assert_eq!(texts(&report["goals"]).join(" "), goals);
        assert_eq!((&report["steps"], &report["steps_without_rule"]), (&json!(steps), &json!(without)));
        assert_last_move_wins(&folder, &["AUTOMATIC.ZRF"], &report);
    }
}

#[test]
fn known_letter_boards_give_their_figures() {
    let folder = Folder::empty();
    let long = "a10 b10 b9 c9 c8 c7 c6 d6 e6 e5 f5 f4 g4 h4 h5 h6 i6 j6 j5 j4 j3 i3 i2 i1 j1";
    for (grid, route, hopeful, difficulty) in [
        (LETTERS_5, "a5 b5 b4 b3 a3 a2 a1 b1 c1 c2 d2 e2 e1", [254, 254], 4.3),
        (LETTERS_10, long, [38_002, 38_245], 10.6),
    ] {
        let report = from_grid(&folder, "a-to-z", grid);
        let steps: Vec<String> =
            route.split(' ').collect::<Vec<_>>().windows(2).map(|pair| pair.join("-")).collect();
        assert_eq!((&report["solutions"], &report["solution"]), (&json!(1), &json!(steps)));
        assert_eq!((&report["hopeful_routes"], &report["difficulty"]), (&json!(hopeful), &json!(difficulty)));
        assert_last_move_wins(&folder, &["AUTOMATIC.ZRF"], &report);
    }
}

#[test]
fn built_in_puzzles_rise_in_difficulty_and_can_be_won() {
    let folder = Folder::empty();
    for (game, rules, count, variants) in [
        ("a-to-z", include_str!("../../rules/a-to-z.zrf"), 15, 15),
        ("a-maze", include_str!("../../rules/a-maze.zrf"), 8, 16),
        ("a-maze-2", include_str!("../../rules/a-maze-2.zrf"), 8, 16),
    ] {
        assert_eq!(titles(&folder.json(&["list", game])).len(), variants);
        assert_eq!(folder.json(&["check", game])[0]["diagnostics"], json!([]));
        let reports: Vec<Value> = grids(rules).iter().map(|grid| from_grid(&folder, game, grid)).collect();
        assert_eq!(reports.len(), count);
        assert!(reports.is_sorted_by(|a, b| a["difficulty"].as_f64() < b["difficulty"].as_f64()), "{game}");
        for (variant, report) in (1..=variants).zip(reports.iter().cycle()) {
            match report["steps"].as_u64() {
                Some(steps) => assert!(steps >= 2 * report["steps_without_rule"].as_u64().unwrap()),
                None => assert_eq!(report["solutions"], 1),
            }
            assert_last_move_wins(&folder, &[game, "--variant", &variant.to_string()], report);
        }
    }
}

#[test]
fn generated_puzzles_repeat_by_seed_check_cleanly_and_can_be_won() {
    let folder = Folder::empty();
    for puzzle in [&["a-to-z", "7", "6", "18"][..], &["a-maze", "8"], &["a-maze-2", "9"]] {
        let generate = |seed| folder.json(&[&["generate"], puzzle, &["--seed", seed]].concat());
        let (other, first, again) = (generate("2"), generate("1"), generate("1"));
        assert_eq!(first, again);
        assert_ne!(first["grid"], other["grid"]);
        assert_eq!(folder.json(&["check", "AUTOMATIC.ZRF"])[0]["diagnostics"], json!([]));
        assert_last_move_wins(&folder, &["AUTOMATIC.ZRF"], &first);
    }
}

#[test]
fn a_wrong_step_loses_or_is_refused() {
    let folder = Folder::empty();
    from_grid(&folder, "a-maze", SQUARE);
    let gentle = ["AUTOMATIC.ZRF", "--variant", "gentle"];
    // Up twice, down twice, and level.
    for (right, wrong) in [("@t1; t1-t2", "t2-t6"), ("@t6; t6-t2", "t2-t1"), ("@t2", "t2-t3")] {
        let moves = format!("{right}; {wrong}");
        assert_eq!(result(&folder, &["AUTOMATIC.ZRF"], right), Value::Null);
        assert_eq!(result(&folder, &["AUTOMATIC.ZRF"], &moves), "loss");
        assert_eq!(result(&folder, &gentle, right), Value::Null);
        folder.run(&[&["show", "--moves", &moves], &gentle[..]].concat()).fails().reports(&[wrong]);
    }
    assert_eq!(result(&folder, &gentle, &format!("@t1{}", "; t1-t2; t2-t1".repeat(5))), Value::Null);
}

#[test]
fn a_wrong_step_onto_the_last_goal_loses() {
    let folder = Folder::empty();
    from_grid(&folder, "a-maze", "1 2 2\n3 4 5\n6 7 5");
    let all_but_one = "@t1; t1-t2; t2-t4; t4-t5; t5-t7";
    assert_eq!(result(&folder, &["AUTOMATIC.ZRF"], all_but_one), Value::Null);
    assert_eq!(result(&folder, &["AUTOMATIC.ZRF"], &format!("{all_but_one}; t7-t6")), "loss");
}

#[test]
fn the_stones_are_pieces_and_a_used_letter_bars_the_way() {
    let folder = Folder::empty();
    from_grid(&folder, "a-to-z", LETTERS_5);
    let stones = pieces(&folder.show(&["AUTOMATIC.ZRF"]));
    assert_eq!(stones.len(), 25);
    assert!(
        ["a5 Player A", "b5 Stones I", "e1 Stones Z"].iter().all(|stone| stones.contains(&stone.to_string()))
    );
    let walk = "a5-b5; b5-b4; b4-c4";
    assert_eq!(folder.moves(&["AUTOMATIC.ZRF", "--moves", walk]), ["A c4 x c5", "A c4 x d4"]);
    folder.run(&["show", "AUTOMATIC.ZRF", "--moves", walk]).succeeds().prints(&[
        "[A] [I]",
        "[C] [@]",
        "the L under",
    ]);
    assert_eq!(result(&folder, &["AUTOMATIC.ZRF"], "a5-b5; b5-c5; c5-d5; d5-e5"), "loss");
}

#[test]
fn only_the_automatic_file_is_replaced_unasked() {
    let folder = Folder::empty();
    let generate = |more: &[&str]| folder.run(&[&["generate", "a-to-z", "5", "5", "11"], more].concat());
    folder.write("AUTOMATIC.ZRF", "old");
    folder.write("mine.zrf", "old");
    generate(&[]).succeeds().prints(&["Difficulty", "--seed", "zrf repl AUTOMATIC.ZRF"]);
    generate(&["-o", "mine.zrf"]).fails().reports(&["mine.zrf already exists", "--force"]);
    assert_eq!(folder.read("mine.zrf"), "old");
    generate(&["-o", "mine.zrf", "--force"]).succeeds();
    assert_eq!(folder.show(&["mine.zrf"])["title"], folder.show(&["AUTOMATIC.ZRF"])["title"]);
    generate(&["-o", "nowhere/new.zrf"]).fails().reports(&["cannot write"]);
}

#[test]
fn play_starts_the_prompt() {
    let folder = Folder::empty();
    let command = folder.command(&["generate", "a-maze", "7", "--play", "--variant", "gentle"]);
    Run::of(command, "@t1\nshow\n").succeeds().prints(&["Gentle A-Maze", "1 of 5"]);
}

#[test]
fn what_cannot_be_met_is_said() {
    let folder = Folder::empty();
    let generate =
        |more: &[&str]| folder.run(&[&["generate", "a-to-z", "5", "5", "--seed", "1"], more].concat());
    generate(&["12"]).succeeds().prints(&["11 stones", "cannot have 12"]);
    generate(&["25"]).succeeds().prints(&["17 stones", "cannot have 25"]);
    generate(&["9", "--difficulty", "hard"]).succeeds().reports(&["nearest found to difficulty 9.0"]);
}

#[test]
fn numbers_out_of_range_are_told_their_range() {
    let folder = Folder::empty();
    for (numbers, message) in [
        ("a-to-z 4 5 12", "from 5 to 10, not 4"),
        ("a-to-z 5 -1 12", "from 5 to 10, not -1"),
        ("a-to-z 8 9 15", "from 16 to 25, not 15"),
        ("a-to-z 8 9 26", "from 16 to 25, not 26"),
        ("a-maze 6", "from 7 to 15, not 6"),
        ("a-maze-2 16", "from 7 to 15, not 16"),
        ("a-maze 7 --difficulty NaN", "from 0 to 30"),
    ] {
        let args: Vec<&str> = ["generate"].into_iter().chain(numbers.split(' ')).collect();
        folder.run(&args).exits(2).reports(&[message]);
    }
    assert!(!folder.path("AUTOMATIC.ZRF").exists());
}

#[test]
fn a_fault_in_a_grid_is_placed() {
    let folder = Folder::empty();
    for (kind, grid, message) in [
        ("a-to-z", String::new(), "rows must be from 5 to 10, not 0"),
        ("a-to-z", edited(LETTERS_5, "C L", "C é"), "line 2, column 5: `é` is not a letter"),
        ("a-to-z", edited(LETTERS_5, "C L", "C Z"), "line 2, column 5: Z must be at the bottom right"),
        ("a-to-z", edited(LETTERS_5, "C L", "C L L"), "line 2: this row has 6 letters"),
        ("a-maze", edited(SQUARE, " 7  8", " x  8"), "line 2, column 17: `x` is not a tile's number"),
        ("a-maze", edited(SQUARE, " 7  8", " 1  8"), "line 2, column 17: tile 1 is in several parts"),
        ("a-maze", "1 1 1\n2 3 4\n5 6 7".to_owned(), "line 1, column 5: tile 1 holds two goals"),
        ("a-maze-2", "1\n2 3 4\n5 6 7 8 9".to_owned(), "line 2, column 3: tile 3 shares the centre"),
        ("a-maze-2", SQUARE.to_owned(), "line 1: this row needs 1"),
    ] {
        folder.write("grid.txt", grid);
        folder.run(&["generate", kind, "--from", "grid.txt"]).fails().reports(&["grid.txt", message]);
    }
    assert!(!folder.path("AUTOMATIC.ZRF").exists());
}

#[test]
fn a_grid_may_have_any_encoding_case_and_spacing() {
    let folder = Folder::empty();
    let typed = format!("\u{feff}\r\n{}", LETTERS_5.to_lowercase().replace(' ', "").replace('\n', "\r\n"));
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(from_grid(&folder, "a-to-z", utf16), from_grid(&folder, "a-to-z", LETTERS_5));
}

#[test]
fn an_author_is_told_of_no_solution_or_of_many() {
    let folder = Folder::empty();
    let blocked = edited(LETTERS_5, "L E K D Z", "L E K I Z").replace("B G", "B I");
    let report = from_grid(&folder, "a-to-z", blocked.replace("H C L", "I C L"));
    assert_eq!((&report["solutions"], &report["difficulty"]), (&json!(0), &Value::Null));
    // With one letter to a diagonal, each route with no detour is a solution: 18 choose 9.
    let open: Vec<&str> = (0..10).map(|row| &"ABCDEFGHIJKLMNOPQRZ"[row..row + 10]).collect();
    assert_eq!(from_grid(&folder, "a-to-z", open.join("\n"))["solutions"], 48_620);
    assert_eq!(from_grid(&folder, "a-maze", "1 2 3\n4 5 6\n7 8 9")["solution"], Value::Null);
}
