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

/// Asserts that the solver gives the same answer as `shortest`, and returns whether there is a solution.
fn solve_beside_plain_search(rules: &str, options: &[&str]) -> bool {
    let (answer, expected) =
        (solve(&Folder::with_game(rules), &[&["game.zrf"], options].concat()), shortest(rules));
    assert_eq!(
        (answer["turns"].as_u64(), answer["status"] == "none"),
        (expected, expected.is_none()),
        "{rules}"
    );
    expected.is_some()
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
        solved += u32::from(solve_beside_plain_search(&rules, &[]));
    }
    assert!((5..30).contains(&solved), "{solved}");
}

/// Pegs of two types jump on a board of four by four, in some directions.
fn pegs(ways: [&[&str]; 2], setup: &str, goal: &str) -> String {
    let [red, blue] = ways.map(|ways| ways.iter().map(|way| format!("(jump {way}) ")).collect::<String>());
    format!(
        "(define jump ($1 (verify not-empty?) capture $1 (verify empty?) add))
        (game (title \"Pegs\") (players You) (turn-order You)
          (board (grid (start-rectangle 0 0 9 9) (dimensions (\"a/b/c/d\" (9 0)) (\"4/3/2/1\" (0 9)))
              (directions (n 0 -1) (s 0 1) (e 1 0) (w -1 0) (ne 1 -1) (nw -1 -1)))
            (zone (name left) (players You) (positions a1 a2 a3 a4))
            (zone (name right) (players You) (positions d1 d2 d3 d4)))
          (piece (name Red) (moves {red})) (piece (name Blue) (moves {blue}))
          (board-setup (You {setup})) (win-condition (You) {goal}))"
    )
}

const STRAIGHT: &[&str] = &["n", "s", "e", "w"];

#[test]
fn a_symmetry_of_the_board_that_the_rules_break_hides_no_solution() {
    let ways = [
        STRAIGHT,
        &["n", "s", "e", "w", "ne"],
        &["n", "s", "e", "w", "nw"],
        &["n", "s", "e"],
        &["n", "s", "w"],
    ];
    let places = [
        "(total-piece-count 2)",
        "(pieces-remaining 0 Red)",
        "(pieces-remaining 0 Blue)",
        "(absolute-config Red (a3))",
        "(absolute-config Red (d3))",
        "(absolute-config Blue (left))",
        "(absolute-config Blue (right))",
        "(relative-config Red ne Blue)",
        "(relative-config Red nw Blue)",
    ];
    let (mut dice, mut solved) = (zrf_playtest::dice(2, 0), 0);
    for _ in 0..60 {
        let mut setup = String::new();
        for ([left, right], rank) in
            [["a", "d"], ["b", "c"]].into_iter().flat_map(|files| (1..=4).map(move |it| (files, it)))
        {
            if let Some(piece) = ["Red", "Blue"].get(dice(3)) {
                setup += &format!("({piece} {left}{rank} {right}{rank}) ");
            }
        }
        let goal = format!("(and (total-piece-count 2) {})", places[dice(places.len())]);
        let red = ways[dice(ways.len())];
        let rules = pegs([red, [red, STRAIGHT][dice(2)]], &setup, &goal);
        solved += u32::from(solve_beside_plain_search(&rules, &["--shortest"]));
    }
    assert!((10..50).contains(&solved), "{solved}");
}

#[test]
fn images_and_like_pieces_are_counted_once() {
    let positions = |setup: &str, goal: &str| {
        let answer = solve(&Folder::with_game(pegs([STRAIGHT; 2], setup, goal)), &["game.zrf"]);
        assert_eq!(answer["status"], "none");
        answer["positions"].as_u64().unwrap()
    };
    let (outer, inner) = ("a2 a3 b1 c1 d2 d3 b4 c4", "b2 b3 c2 c3");
    let (plain, mixed) = (format!("(Red {outer} {inner})"), format!("(Red {outer}) (Blue {inner})"));
    let (none_left, lopsided) =
        ("(total-piece-count 0)", "(and (total-piece-count 0) (absolute-config Red (a2)))");
    assert!(4 * positions(&plain, none_left) < positions(&plain, lopsided));
    assert_eq!(positions(&mixed, none_left), positions(&plain, none_left));
}

#[test]
fn a_search_from_the_goal_meets_that_from_the_start() {
    // Two rings of tiles share two positions. No link says how far a tile is from home.
    let rings = [[0, 1, 2, 3, 4, 5, 6, 7], [8, 9, 2, 10, 11, 12, 13, 5]];
    let turns = rings.map(|ring| [ring, std::array::from_fn(|index| ring[7 - index])]).concat();
    let (mut tiles, mut dice): (Vec<usize>, _) = ((0..14).collect(), zrf_playtest::dice(3, 0));
    for turn in 0..18 {
        let (ring, before) = (turns[2 * (turn % 2) + dice(2)], tiles.clone());
        (0..8).for_each(|index| tiles[ring[(index + 1) % 8]] = before[ring[index]]);
    }
    let each = |part: &dyn Fn(usize) -> String| (0..14).map(part).collect::<String>();
    let block = |ring: &[usize; 8]| {
        let onward: String = ring[1..].iter().map(|at| format!("p{at} cascade ")).collect();
        format!("((verify (position? p{0})) {onward} p{0} add)", ring[0])
    };
    let moves: String = turns.iter().map(block).collect();
    let folder = Folder::with_game(format!(
        "(game (title \"Rings\") (players You) (turn-order You) (board (positions {})) {} (board-setup (You {}))
          (win-condition (You) (and {})))",
        each(&|at| format!("(p{at} {at}0 0 {at}9 9)")),
        each(&|tile| format!("(piece (name T{tile}) (moves {moves}))")),
        each(&|at| format!("(T{} p{at})", tiles[at])),
        each(&|at| format!("(absolute-config T{at} (p{at}))")),
    ));
    let answer = solve(&folder, &["game.zrf", "--save", "won", "--memory", "64"]);
    assert!(answer["turns"].as_u64().is_some_and(|turns| turns <= 18), "{answer}");
    assert_eq!(folder.show(&["won.zsg"])["result"]["You"], "win");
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
    assert_eq!(values(&["connect-four", "--variant", "2"]), ("draw".to_owned(), [0, 3, 2]));
    // Positions come again here. Only taking the rook keeps the draw.
    folder.write("game.zrf", "(game (extends \"chess\") (size 4 4) (start \"k3/4/4/3K w\"))");
    assert_eq!(values(&["game.zrf", "--position", "k3/R3/4/3K b"]), ("draw".to_owned(), [0, 1, 1]));
    folder.run(&["solve", "ur", "--outright"]).fails().reports(&["it has dice"]);
}

#[test]
fn threads_and_a_small_table_agree_on_a_game_that_needs_advice() {
    let game =
        ["solve", "connect-four", "--outright", "--moves", "d1;c1;f1;g1;d2;d3;d4;c2;c3;f2;d5;d6;c4;c5;f3;f4"];
    let values = |options: &[&str]| {
        let answer = Folder::empty().json(&[&game, options].concat());
        assert!(answer["positions"].as_u64().unwrap() > 200_000, "{answer}");
        let mut moves: Vec<String> =
            answer["moves"].as_array().unwrap().iter().map(Value::to_string).collect();
        moves.sort();
        moves
    };
    assert_eq!(values(&["--threads", "3", "--memory", "1"]), values(&["--threads", "1"]));
}
