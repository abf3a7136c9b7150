//! The solver's short cuts, and games that are solved outright.

use serde_json::{Value, json};

use crate::support::Folder;

fn solve(folder: &Folder, args: &[&str]) -> Value {
    folder.run(&[&["solve", "--json", "--threads", "1"], args].concat()).json()
}

fn level(rows: &[String]) -> String {
    format!(
        "(game (extends \"sokoban\") (level {}))",
        rows.iter().map(|row| format!("\"{row}\" ")).collect::<String>()
    )
}

/// Plain breadth-first search through the library.
fn shortest(rules: &str) -> Option<u64> {
    let start = zrf::Game::from_rules(rules).unwrap();
    let (mut seen, mut front) = (std::collections::HashSet::from([start.position_hash()]), vec![start]);
    for turns in 1.. {
        let mut next = Vec::new();
        for (game, chosen) in
            front.iter().flat_map(|game| game.moves().iter().map(move |chosen| (game, chosen)))
        {
            let mut after = game.clone();
            after.play(chosen).unwrap();
            if after.verdict("You") == Some(zrf::Verdict::Win) {
                return Some(turns);
            }
            next.extend(seen.insert(after.position_hash()).then_some(after));
        }
        front = Some(next).filter(|next| !next.is_empty())?;
    }
    None
}

#[test]
fn generated_puzzles_get_the_answers_of_plain_search() {
    let (mut dice, mut solved) = (zrf_playtest::dice(1, 0), 0);
    for _ in 0..30 {
        let mut cells = [' '; 25];
        for mark in "@$$..##".chars() {
            // Boxes stay off the rim, or hardly any level could be solved.
            let free = |&at: &usize| {
                cells[at] == ' ' && (mark != '$' || (1..4).contains(&(at / 5)) && (1..4).contains(&(at % 5)))
            };
            let free: Vec<usize> = (0..25).filter(free).collect();
            cells[free[dice(free.len())]] = mark;
        }
        let rows = cells.chunks(5).map(|row| format!("#{}#", String::from_iter(row)));
        let rules = level(&[vec!["#".repeat(7)], rows.collect(), vec!["#".repeat(7)]].concat());
        let (answer, expected) = (solve(&Folder::with_game(&rules), &["game.zrf"]), shortest(&rules));
        assert_eq!(
            (answer["turns"].as_u64(), answer["status"] == "none"),
            (expected, expected.is_none()),
            "{rules}"
        );
        solved += u32::from(expected.is_some());
    }
    assert!((5..30).contains(&solved), "{solved}");
}

#[test]
fn many_boxes_are_pushed_home_far_beyond_breadth_first() {
    let rows = [
        "##############",
        "#            #",
        "# $ $ $ $  ..#",
        "#          ..#",
        "#@$ $ $ $  ..#",
        "#          ..#",
        "##############",
    ];
    let folder = Folder::with_game(level(&rows.map(String::from)));
    let answer = solve(&folder, &["game.zrf", "--save", "won"]);
    assert_eq!([&answer["status"], &answer["shortest"]], [&json!("solved"), &json!(false)]);
    assert_eq!(folder.show(&["won.zsg"])["result"]["You"], "win");
}

#[test]
fn a_hint_says_when_a_puzzle_is_lost() {
    let folder = Folder::with_game(level(&["######", "#@$  #", "# .  #", "######"].map(String::from)));
    folder.repl(&["game.zrf"], "hint\n").succeeds().prints(&["can no longer be won"]);
}

#[test]
fn checks_only_passes_over_a_quiet_key() {
    let (folder, quiet) =
        (Folder::empty(), ["chess", "--position", "kbK5/pp6/1P6/8/8/8/8/R7 w", "--within", "2"]);
    assert_eq!(solve(&folder, &quiet)["turns"], 2);
    assert_eq!(solve(&folder, &[&quiet[..], &["--checks"]].concat())["status"], "none");
    let smothered = ["chess", "--position", "5r1k/6pp/8/6N1/2Q5/8/8/6K1 w", "--checks"];
    assert_eq!(solve(&folder, &smothered)["turns"], 4);
}

#[test]
fn small_games_are_solved_outright() {
    let folder = Folder::empty();
    let values = |args: &[&str]| {
        let answer = solve(&folder, &[args, &["--outright"]].concat());
        let count = |value: &str| {
            answer["moves"].as_array().unwrap().iter().filter(|it| it["value"] == value).count()
        };
        (answer["value"].as_str().unwrap().to_owned(), ["win", "draw", "loss"].map(count))
    };
    assert_eq!(values(&["tic-tac-toe"]), ("draw".to_owned(), [0, 9, 0]));
    assert_eq!(values(&["tic-tac-toe", "--moves", "a1"]), ("draw".to_owned(), [0, 1, 7]));
    // Positions come again here. Only taking the rook keeps the draw.
    folder.write("game.zrf", "(game (extends \"chess\") (size 4 4) (start \"k3/4/4/3K w\"))");
    assert_eq!(values(&["game.zrf", "--position", "k3/R3/4/3K b"]), ("draw".to_owned(), [0, 1, 1]));
    folder.run(&["solve", "ur", "--outright"]).fails().reports(&["it has dice"]);
}
