//! `zrf solve`. Keys and counts are checked against a plain search through the library.

use serde_json::{Value, json};
use zrf::{Game, Verdict};

use crate::support::{Folder, edited, sorted};

const HEXAPAWN: &str = include_str!("../../examples/hexapawn.zrf");

/// A man on a1 must reach the far corner, a step up or right at a time.
const CORNER: &str = r#"
(define step ($1 (verify empty?) add))
(game (title "Corner") (players You) (turn-order You)
  (board (grid (start-rectangle 0 0 9 9) (dimensions ("a/b/c" (9 0)) ("3/2/1" (0 9)))
    (directions (n 0 -1) (e 1 0) (s 0 1) (w -1 0))))
  (piece (name Man) (moves (step n) (step e)))
  (board-setup (You (Man a1)))
  (win-condition (You) (absolute-config Man (c3))))"#;

fn solve(folder: &Folder, args: &[&str], status: i32) -> Value {
    folder.run(&[&["solve", "--json"], args].concat()).exits(status).json()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap().to_owned()).collect()
}

/// For each legal move, how many ways lead on to `aim` for `solver` in at most `turns` of its turns.
/// Where the other side resists, a way exists only if each of its moves leaves one.
fn ways(game: &mut Game, solver: &str, aim: Verdict, turns: u32, is_resisted: bool) -> Vec<(String, u64)> {
    let later = turns - u32::from(game.to_move() == solver);
    let moves = game.moves().to_vec();
    let count = |chosen: zrf::Move| {
        game.play(&chosen).unwrap();
        let count = if game.is_over() || later == 0 && game.to_move() == solver {
            u64::from(game.verdict(solver) == Some(aim))
        } else {
            let counts = ways(game, solver, aim, later, is_resisted).into_iter().map(|(_, count)| count);
            if is_resisted && game.to_move() != solver { counts.min().unwrap() } else { counts.sum() }
        };
        game.undo().unwrap();
        (chosen.to_string(), count)
    };
    moves.into_iter().map(count).collect()
}

/// Solves a problem of so many turns, and checks the line, the keys and the count.
#[track_caller]
fn check_problem(name: &str, fen: &str, kind: &str, turns: u32) -> Value {
    let solution = solve(&Folder::empty(), &[name, "--position", fen, "--kind", kind, "--all"], 0);
    assert_eq!((&solution["turns"], &solution["shortest"]), (&json!(turns), &json!(true)));
    let mut game = Game::open(name).unwrap();
    game.set_position(fen).unwrap();
    let (solver, aim) =
        (game.to_move().to_owned(), if kind == "direct" { Verdict::Win } else { Verdict::Loss });
    // The plain search is too slow for more.
    if turns == 2 {
        let mut keys = ways(&mut game, &solver, aim, turns, kind != "help");
        keys.retain(|(_, count)| *count > 0);
        let solutions =
            if kind == "help" { keys.iter().map(|(_, count)| count).sum() } else { keys.len() as u64 };
        assert_eq!(solution["solutions"], solutions);
        assert_eq!(
            sorted(texts(&solution["keys"])),
            sorted(keys.into_iter().map(|(text, _)| text).collect())
        );
    }
    texts(&solution["line"]).iter().for_each(|text| game.play_text(text).unwrap());
    assert_eq!(game.verdict(&solver), Some(aim));
    solution
}

#[test]
fn tic_tac_toe_has_no_forced_win_until_someone_errs() {
    let folder = Folder::empty();
    let solution = solve(&folder, &["tic-tac-toe"], 1);
    assert_eq!((&solution["status"], &solution["line"]), (&json!("none"), &json!([])));
    assert_eq!(solve(&folder, &["tic-tac-toe", "--moves", "b2; b3"], 0)["turns"], 3);
}

#[test]
fn black_wins_hexapawn_after_any_opening() {
    let folder = Folder::with_game(HEXAPAWN);
    assert_eq!(solve(&folder, &["game.zrf"], 1)["status"], "none");
    for opening in folder.moves(&["game.zrf"]) {
        assert_eq!(solve(&folder, &["game.zrf", "--moves", &opening], 0)["status"], "solved");
    }
}

#[test]
fn mates_in_two() {
    // By Paul Morphy.
    let morphy = check_problem("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "direct", 2);
    assert_eq!(morphy["keys"], json!(["Rook a1 - a6 @ a6 0 0"]));
    check_problem("janus", "8k1/10/10/7K2/10/10/10/R2J6 w - - 0 1", "direct", 2);
    check_problem("alice", "7k/8/8/5K2/8/8/8/R7|8/8/8/8/8/8/8/1R6 w - - 0 1", "direct", 2);
}

#[test]
fn mates_in_three() {
    let chess = check_problem("chess", "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", "direct", 3);
    assert_eq!(chess["keys"], json!(["Rook f6 - a6 @ a6 0 0"]));
    check_problem("janus", "9k/10/7K2/10/10/10/10/J9 w - - 0 1", "direct", 3);
    check_problem("alice", "8/7k/8/8/8/5K2/8/R7|8/8/8/8/8/8/8/1R6 w - - 0 1", "direct", 3);
}

#[test]
fn helpmates() {
    check_problem("chess", "7k/8/8/6K1/8/8/8/R7 b - - 0 1", "help", 2);
    check_problem("janus", "9k/10/10/8K1/10/10/10/R9 b - - 0 1", "help", 2);
    check_problem("alice", "7k/8/8/8/8/8/8/R3K3|8/8/8/8/8/8/8/1R6 b - - 0 1", "help", 2);
    // The fool's mates: two pawn moves in either order, one of two lengths, and Black's of two lengths.
    assert_eq!(solve(&Folder::empty(), &["chess", "--kind", "help", "--all"], 0)["solutions"], 8);
}

#[test]
fn a_selfmate() {
    // By Wolfgang Pauly.
    let pauly = check_problem("chess", "KB3N2/P1P1p1P1/5P1k/4P2p/7P/8/6B1/7b w - - 0 1", "self", 2);
    assert_eq!(pauly["keys"], json!(["Pawn c7 - c8 = Knight"]));
}

#[test]
fn the_tree_answers_every_defence() {
    let (folder, fen) = (Folder::empty(), "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    let tree = &solve(&folder, &["chess", "--position", fen, "--tree"], 0)["tree"];
    let defences = tree[0]["replies"].as_array().unwrap();
    let listed = defences.iter().map(|defence| defence["move"].as_str().unwrap().to_owned()).collect();
    assert_eq!(sorted(listed), folder.moves(&["chess", "--position", fen, "--moves", "Ra6"]));
    assert!(defences.iter().all(|defence| defence["replies"].as_array().unwrap().len() == 1));
    let text = ["White: Rook a1 - a6\n", "\n  Black: Pawn b7 x a6\n    White: Pawn b6 - b7\n"];
    folder.run(&["solve", "chess", "--position", fen, "--tree"]).succeeds().prints(&text);
}

#[test]
fn none_within_a_bound_differs_from_giving_up() {
    let folder = Folder::empty();
    assert_eq!(solve(&folder, &["chess", "--within", "2"], 1)["status"], "none");
    let given_up = solve(&folder, &["chess", "--time", "50ms"], 1);
    assert_eq!((&given_up["status"], &given_up["solutions"]), (&json!("gave-up"), &Value::Null));
}

#[test]
fn a_puzzle_is_solved_shortest_and_its_lines_are_counted() {
    // Corner to corner on a 3×3 grid: 6 ways up and right, and 12 that never cross themselves.
    let free = edited(CORNER, "(step n)", "(step n) (step s) (step w)");
    for (rules, lines, short_lines) in [(CORNER, 6, 6), (&free, 12, 6)] {
        let folder = Folder::with_game(rules);
        for tier in [&[][..], &["--plain-vm"]] {
            let solution = solve(&folder, &[&["game.zrf", "--all"], tier].concat(), 0);
            assert_eq!((&solution["turns"], &solution["solutions"]), (&json!(4), &json!(lines)));
        }
        assert_eq!(solve(&folder, &["game.zrf", "--all", "--within", "5"], 0)["solutions"], short_lines);
        assert_eq!(solve(&folder, &["game.zrf", "--within", "3"], 1)["status"], "none");
    }
}

#[test]
fn a_solution_is_saved_as_a_game_that_ends_in_a_win() {
    let folder = Folder::with_game(CORNER);
    folder.run(&["solve", "game.zrf", "--save", "solved"]).succeeds().prints(&["takes 4 turns", "You win."]);
    assert_eq!(folder.show(&["solved.zsg"])["result"], json!({"You": "win"}));
}

#[test]
fn a_chain_is_one_turn_even_if_it_could_go_round_for_ever() {
    let hopping = edited(CORNER, "(verify empty?) add", "(verify empty?) (add-partial hop)");
    let hopping = edited(&hopping, "(step n)", "(move-type hop) (step n) (step s) (step w)");
    let alone = edited(&hopping, "(players You)", "(option \"pass partial\" true) (players You Other)");
    let opposed = edited(&alone, "(turn-order You)", "(turn-order You Other)");
    for rules in [alone, opposed] {
        let solution = solve(&Folder::with_game(rules), &["game.zrf"], 0);
        assert_eq!(
            (&solution["turns"], texts(&solution["line"]).last().unwrap().as_str()),
            (&json!(1), "Pass")
        );
    }
}

#[test]
fn a_housekeeping_player_is_part_of_the_line() {
    let rules =
        edited(CORNER, "(players You) (turn-order You)", "(players You ?Keeper) (turn-order You ?Keeper)");
    let rules = edited(&rules, "(board ", "(piece (name Tick) (moves (add))) (board (dummy store) ");
    let folder = Folder::with_game(edited(&rules, "(You (Man a1))", "(You (Man a1)) (?Keeper (Tick store))"));
    let solution = solve(&folder, &["game.zrf"], 0);
    assert_eq!((texts(&solution["line"]).len(), &solution["needs_luck"]), (7, &json!(false)));
}

#[test]
fn a_guided_search_takes_over_when_the_memory_is_too_small_and_says_so() {
    let rules = edited(CORNER, "\"a/b/c\"", "\"a/b/c/d/e/f/g/h\"");
    let rules = edited(&edited(&rules, "\"3/2/1\"", "\"8/7/6/5/4/3/2/1\""), "(Man a1)", "(Man a1 a2 b1 b2)");
    let folder = Folder::with_game(edited(&rules, "(c3)", "(g7 g8 h7 h8)"));
    let args = ["solve", "game.zrf", "--memory", "1", "--save", "solved.zsg"];
    folder.run(&args).succeeds().prints(&["not proved shortest"]);
    assert_eq!(folder.show(&["solved.zsg"])["result"], json!({"You": "win"}));
}

/// Two men, each with two positions to shuttle between.
const SHUTTLE: &str = r#"
(game (title "Shuttle") (players White Black) (turn-order White Black)
  (board (dummy a b c d) (links over (a b) (b a) (c d) (d c)))
  (piece (name Man) (moves (over add)))
  (board-setup (White (Man a)) (Black (Man c)))
  (loss-condition (White Black) repetition))"#;

#[test]
fn a_win_by_repetition_is_found() {
    let alone = edited(&edited(SHUTTLE, "(turn-order White Black)", "(turn-order White)"), "loss-", "win-");
    for rules in [SHUTTLE, &alone] {
        assert_eq!(solve(&Folder::with_game(rules), &["game.zrf"], 0)["turns"], 4);
    }
}

#[test]
fn a_defender_who_can_only_go_round_for_ever_has_not_lost() {
    let rules = edited(SHUTTLE, "(over add)))", "(over add))) (piece (name Top) (moves (over add-partial)))");
    let folder = Folder::with_game(edited(&rules, "(Man c)", "(Top c)"));
    assert_eq!(solve(&folder, &["game.zrf"], 1)["status"], "none");
}

#[test]
fn a_line_does_not_stray_into_a_circle_of_hops() {
    let rules = r#"
(game (title "Hops") (players White Black) (turn-order White Black)
  (board (dummy start x y goal)
    (links one (start x) (x y) (y x)) (links other (start y)) (links out (x goal)))
  (piece (name Man) (moves (one add-partial) (other add-partial) (out add)))
  (board-setup (White (Man start)))
  (win-condition (White) (absolute-config Man (goal))))"#;
    let solution = solve(&Folder::with_game(rules), &["game.zrf", "--all"], 0);
    assert_eq!(solution["line"], json!(["partial 0 Man start - x", "Man x - goal"]));
}

#[test]
fn a_clock_does_not_make_a_repeated_position_new() {
    let rules = edited(CORNER, "(step n)", "(step n) (step s) (step w)");
    let rules =
        edited(&rules, "(players You)", "(players You) (clock steps) (loss-condition (You) (>= steps 20))");
    assert_eq!(solve(&Folder::with_game(rules), &["game.zrf", "--all"], 0)["solutions"], 12);
}
