//! `best`, `play` and the AI in playtests. Searches are limited by nodes or depth, never by time.

use serde_json::Value;

use crate::games::{RACE, dice, jumps, on_open_board, race_with};
use crate::support::{Folder, Run, assert_contains, edited};

fn best(folder: &Folder, args: &[&str]) -> Value {
    folder.json(&[&["best", "--threads", "1", "--seed", "1"], args].concat())
}

fn chess(fen: &str, limit: &[&str]) -> Value {
    best(&Folder::empty(), &[&["chess", "--position", fen], limit].concat())
}

#[track_caller]
fn assert_chooses(answer: &Value, start: &str) {
    assert!(answer["move"].as_str().unwrap().starts_with(start), "not {start}: {answer}");
}

/// The wins, losses and draws of one player.
fn record(folder: &Folder, args: &[&str], player: &str) -> [u64; 3] {
    let results = folder.json(&[&["playtest", "--seed", "1"], args].concat());
    ["win", "loss", "draw"].map(|verdict| results["results"][player][verdict].as_u64().unwrap())
}

#[test]
fn a_mate_within_the_depth_is_found_with_its_line() {
    // Morphy's problem: the key is a quiet sacrifice that puts Black in zugzwang.
    let answer = chess("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", &["--depth", "3"]);
    assert_chooses(&answer, "Rook a1 - a6");
    assert_eq!((&answer["wins_in"], &answer["score"]), (&3.into(), &99_997.into()));
    assert_eq!(answer["line"].as_array().unwrap().len(), 3);
}

#[test]
fn a_forced_loss_is_avoided_or_else_put_off() {
    // Taking the knight allows mate on the back rank.
    let answer = chess("4r1k1/5ppp/8/8/n7/8/5PPP/R5K1 w - - 0 1", &["--depth", "2"]);
    assert!(!answer["move"].as_str().unwrap().contains("a4") && answer["loses_in"].is_null(), "{answer}");
    assert_eq!(chess("7k/8/6K1/8/8/8/8/R7 b - - 0 1", &["--depth", "3"])["loses_in"], 2);
}

#[test]
fn a_defended_pawn_is_not_taken_at_the_horizon() {
    let answer = chess("6k1/5pp1/4p2p/3p4/8/8/5PPP/3Q2K1 w - - 0 1", &["--depth", "1"]);
    assert!(!answer["move"].as_str().unwrap().contains("d5"), "{answer}");
}

#[test]
fn both_searches_take_a_win_and_block_one() {
    let folder = Folder::empty();
    for search in ["alpha-beta", "mcts"] {
        let after = |moves| {
            best(&folder, &["connect-four", "--moves", moves, "--search", search, "--nodes", "60000"])
        };
        let winning = after("a1; g1; a2; g2; a3; g3");
        assert!(winning["move"].as_str().unwrap().ends_with("a4") && winning["wins_in"] == 1, "{winning}");
        assert!(after("a1; g1; a2; g2; a3")["move"].as_str().unwrap().ends_with("a4"));
        assert_eq!(after("c1; c2; d1; d2")["wins_in"], 3, "{search}");
    }
}

#[test]
fn no_score_rests_on_an_illegal_move() {
    // The king's recapture would bare White too, but it is into check.
    let rules = with_steppers(
        "(board-setup (White (King c4) (Man d3)) (Black (King d5) (Man d4)))
         (loss-condition (White Black) (or (checkmated King) (pieces-remaining 1)))",
    );
    let folder = Folder::with_game(rules);
    let answer = best(&folder, &["game.zrf", "--depth", "3"]);
    assert_chooses(&answer, "Man d3 x d4");
    assert_eq!(answer["wins_in"], 1);
}

/// With a King and a Man that step along ranks and files.
fn with_steppers(sections: &str) -> String {
    let pieces = ["King", "Man"]
        .map(|name| format!("(piece (name {name}) (moves (step n) (step s) (step e) (step w)))"));
    format!("(define step ($1 (verify not-friend?) add))\n{}", on_open_board(&(pieces.join("\n") + sections)))
}

#[test]
fn a_piece_is_worth_taking_though_it_could_lose_the_game_somewhere() {
    let rules = with_steppers(
        "(board-setup (White (Man c3 a1)) (Black (Man c4 g7 f7))) (loss-condition (Black) (absolute-config Man (d4)))",
    );
    assert_chooses(&best(&Folder::with_game(rules), &["game.zrf", "--depth", "1"]), "Man c3 x c4");
}

#[test]
fn a_win_by_stalemate_is_seen_on_the_last_turn() {
    let rules = with_steppers(
        "(board-setup (White (King b3)) (Black (King a1))) (loss-condition (White Black) (checkmated King))",
    );
    assert_eq!(best(&Folder::with_game(rules), &["game.zrf", "--depth", "1"])["wins_in"], 1);
}

#[test]
fn being_eliminated_is_a_loss_though_the_game_goes_on() {
    let rules = with_steppers(
        "(board-setup (White (King a1) (Man g4)) (Black (King g7) (Man a2 a3 g5)) (Grey (King d7)))
         (elimination-condition (White Black Grey) (captured King))",
    );
    let rules = edited(
        &edited(&rules, "players White Black", "players White Black Grey"),
        "order White Black",
        "order White Black Grey",
    );
    assert_chooses(&best(&Folder::with_game(rules), &["game.zrf", "--depth", "2"]), "King a1 - b1");
}

#[test]
fn hops_that_can_go_round_for_ever_come_to_an_end() {
    let rules = on_open_board(
        r#"(option "pass partial" true)
           (piece (name Man) (moves (walk n) (walk s) (hop n) (hop s) (hop e) (hop w)))
           (piece (name Post))
           (board-setup (White (Man b2) (Post b3 c4 d3 c2)) (Black (Man g7)))
           (win-condition (White) (absolute-config Man (d7)))"#,
    );
    let macros = "(define walk ($1 (verify empty?) add))
        (define hop ($1 (verify not-empty?) $1 (verify empty?) (add-partial hopping)))";
    let folder =
        Folder::with_game(format!("{macros}\n{}", edited(&rules, "(hop n)", "(move-type hopping) (hop n)")));
    for player in ["ai:nodes=3000", "ai:nodes=30000,search=mcts"] {
        let args =
            ["game.zrf", "--games", "2", "--max-moves", "200", "--player", player, "--player", "random"];
        assert_eq!(record(&folder, &args, "White"), [2, 0, 0], "{player}");
    }
}

#[test]
fn a_chain_is_one_turn_of_the_depth() {
    let answer = best(&Folder::with_game(jumps()), &["game.zrf", "--depth", "1"]);
    assert!(answer["line"][1].as_str().unwrap().ends_with("e5 - g7 x f6"), "{answer}");
}

#[test]
fn a_seed_and_a_count_of_nodes_repeat_the_search() {
    let folder = Folder::empty();
    for game in ["janus", "hex"] {
        let [first, second] = [(); 2].map(|()| best(&folder, &[game, "--nodes", "8000"]));
        for key in ["line", "score", "nodes"] {
            assert_eq!(first[key], second[key]);
        }
        // A playout that fills the board at once is finished.
        assert!((8000..8000 + 121).contains(&first["nodes"].as_u64().unwrap()));
    }
}

#[test]
fn threads_and_little_memory_still_find_the_win() {
    for search in ["alpha-beta", "mcts"] {
        let options = ["--search", search, "--threads", "3", "--memory", "1", "--nodes", "200000"];
        let answer = Folder::empty()
            .json(&[&["best", "connect-four", "--moves", "c1; c2; d1; d2"], &options[..]].concat());
        assert_eq!(answer["wins_in"], 3, "{search}");
    }
}

#[test]
fn a_puzzle_is_solved_and_a_finished_game_is_refused() {
    let folder = Folder::with_game(RACE);
    let shortest = folder.json(&["solve", "a-maze"])["line"].as_array().unwrap().len();
    assert_eq!(best(&folder, &["a-maze", "--depth", "100"])["wins_in"], shortest);
    folder
        .run(&["best", "game.zrf", "--moves", "a1-a2; c3-c2; a2-a3"])
        .fails()
        .reports(&["no move", "White wins"]);
}

#[test]
fn it_never_loses_at_tic_tac_toe() {
    let folder = Folder::empty();
    for (players, seat) in [(["ai", "random"], "X"), (["random", "ai"], "O")] {
        let [wins, losses, _] = record(
            &folder,
            &["tic-tac-toe", "--games", "40", "--player", players[0], "--player", players[1]],
            seat,
        );
        assert!(wins > 20 && losses == 0, "{wins} wins and {losses} losses");
    }
}

#[test]
fn it_plays_with_dice_and_among_three() {
    let args = ["game.zrf", "--games", "1", "--player", "ai:nodes=500"];
    assert_eq!(record(&Folder::with_game(dice()), &args, "White"), [1, 0, 0]);
    let folder = Folder::with_game(include_str!("../../examples/last-one-standing.zrf"));
    let first = folder.show(&["game.zrf"])["to_move"].as_str().unwrap().to_owned();
    let args =
        ["game.zrf", "--games", "6", "--player", "ai:nodes=3000", "--player", "random", "--player", "random"];
    assert!(record(&folder, &args, &first)[0] >= 5);
}

#[test]
fn a_higher_level_beats_a_lower() {
    let args = ["breakthrough", "--games", "6", "--player", "ai:level=1", "--player", "ai:level=5"];
    assert_eq!(record(&Folder::empty(), &args, "Black"), [6, 0, 0]);
}

#[test]
fn piece_values_come_from_the_rules_unless_hints_give_them() {
    let folder = Folder::with_game(race_with("(hints (value Man 777) (search mcts))"));
    folder.repl(&["game.zrf"], "eval\n").prints(&["(value Man 777)", "(search mcts)", "+7.77"]);
    let text = Run::of(folder.command(&["play", "janus", "--no-hints"]), "eval\n").succeeds().stdout;
    let value = |piece: &str| {
        text.split_once(&format!("(value {piece} "))
            .unwrap()
            .1
            .split_once(')')
            .unwrap()
            .0
            .parse::<u32>()
            .unwrap()
    };
    assert!(["Pawn", "Knight", "Rook", "Janus", "Queen"].map(value).is_sorted(), "{text}");
}

#[test]
fn play_answers_each_move_and_undo_takes_both_back() {
    let folder = Folder::with_game(RACE);
    let play = |args: &[&str], lines| {
        Run::of(folder.command(&[&["play", "game.zrf", "--nodes", "500"], args].concat()), lines)
    };
    let run = play(&[], "a1-a2\nundo\nhistory\nhint\ngo\ngo\n").succeeds();
    assert_contains(
        &run.stdout,
        &["computer plays Black", "Black: Man c3 - c2", "No move has been played", "Try Man", "White wins"],
    );
    play(&["--as", "black"], "history\n").succeeds().prints(&["computer plays White", "1. White: Man"]);
    play(&["--watch"], "show\n").succeeds().prints(&["White wins"]);
    play(&["--as", "Red"], "").fails().reports(&["`Red` is not a side", "White, Black"]);
    play(&[], "level 11\nthink soon\ncomputer off\na1-a2\n")
        .fails()
        .reports(&["from 1 to 10", "soon"])
        .prints(&["Black to move"]);
}

#[test]
fn pruning_and_the_table_hide_no_short_mate() {
    for (position, nodes, moves) in [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "100000", 3),
        ("k7/8/8/8/2K5/8/5R2/8 w - - 91 90", "1000000", 9),
    ] {
        let best = Folder::empty().json(&[
            "best",
            "chess",
            "--position",
            position,
            "--nodes",
            nodes,
            "--threads",
            "1",
            "--seed",
            "1",
        ]);
        assert_eq!(best["wins_in"], moves, "{position}");
    }
}

/// The figure that the prompt's `eval` gives for one part of the evaluation.
fn term(folder: &Folder, args: &[&str], name: &str) -> f64 {
    let text = folder.repl(&[args, &["--no-weights"]].concat(), "eval\n").succeeds().stdout;
    let line = text.lines().find(|line| line.trim_start().starts_with(name));
    line.map_or(0.0, |line| line.split_whitespace().last().unwrap().parse().unwrap())
}

#[test]
fn a_lead_of_one_piece_grows_as_pieces_are_exchanged() {
    let lead = |black: &str, white: &str| {
        let position = format!("(position 1 (turn 1) (pieces Black Man {black}) (pieces White Man {white}))");
        term(&Folder::empty(), &["english-draughts", "--position", &position], "material")
    };
    let (early, late) = (lead("a3 c3 e3 g3 b2 d2 f2 h2 a1", "b6 d6 f6 h6 a7 c7 e7 g7"), lead("a3 c3", "h6"));
    assert!(early > 0.0 && late > 1.25 * early, "{early}, then {late}");
}

#[test]
fn a_piece_in_hand_makes_a_bare_king_less_safe() {
    let safety = |hand: &str| {
        let position = format!("r5k1/ppp5/8/8/8/8/5PPP/5RK1[{hand}] w");
        term(&Folder::empty(), &["crazyhouse", "--position", &position], "mobility and safety")
    };
    assert!(safety("NNBnnb") > safety("") + 0.5);
}

#[test]
fn pieces_that_move_and_convert_are_counted_from_the_start() {
    let ways = ["n", "s", "e", "w"];
    let converts = ways.map(|way| format!("(if (enemy? {way}) (change-owner {way}))")).join(" ");
    let moves = ways.map(|way| format!("({way} (verify empty?) {converts} add-copy)")).join(" ");
    let rules = on_open_board(&format!(
        "(piece (name Blob) (moves {moves})) (board-setup (White (Blob a1 g7)) (Black (Blob a7 g1)))
         (option \"pass turn\" forced) (count-condition (total-piece-count 49))"
    ));
    let folder = Folder::with_game(rules);
    folder.repl(&["game.zrf"], "eval\n").prints(&["(search alpha-beta)"]);
    assert!(term(&folder, &["game.zrf", "--moves", "a1-a2"], "in all") < -0.5);
}
