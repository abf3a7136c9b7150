//! examples/lines-of-action.zrf against the game's rules.

use serde_json::{Value, json};

use crate::support::Folder;

fn lines_of_action() -> Folder {
    Folder::with_game(include_str!("../../examples/lines-of-action.zrf"))
}

/// The game after Black, who is to move among these checkers, has played.
fn played(black: &str, white: &str, moves: &str) -> Value {
    let position = format!("(position 1 (pieces Black Checker {black}) (pieces White Checker {white}))");
    lines_of_action().show(&["game.zrf", "--position", &position, "--moves", moves])
}

/// Those of Scrambled Eggs are from a separate program, which gives the known ones for the main game too.
#[test]
fn move_counts_match() {
    let folder = lines_of_action();
    for (variant, counts) in [("Lines of Action", [36, 1244, 44952]), ("Scrambled Eggs", [32, 992, 32000])] {
        for (depth, leaves) in ["1", "2", "3"].into_iter().zip(counts) {
            assert_eq!(folder.json(&["perft", "game.zrf", depth, "--variant", variant])["leaves"], leaves);
        }
    }
}

#[test]
fn one_group_wins_even_if_joined_only_at_a_corner() {
    assert_eq!(played("a1 c2", "h8 h6", "c2-b2")["result"], json!({"Black": "win", "White": "loss"}));
    assert_eq!(played("a1 c2", "h8 h6", "c2-c3")["result"], Value::Null);
}

#[test]
fn a_capture_that_leaves_one_enemy_loses() {
    assert_eq!(played("a8 d2", "b2 h7", "d2-b2")["result"]["White"], "win");
}

#[test]
fn the_mover_wins_if_both_are_connected() {
    assert_eq!(played("a1 d2", "b2 h7 h8", "d2-b2")["result"]["Black"], "win");
    assert_eq!(played("b2 h7 f8", "a1 d2", "f8-g8; d2-b2")["result"]["White"], "win");
}

#[test]
fn a_player_who_is_hemmed_in_passes() {
    let shown = played("a2 b2 b1 g8 g7 h7 d3", "a1 h8", "d3-d4");
    assert_eq!((&shown["moves"], &shown["result"]), (&json!(["Pass"]), &Value::Null));
}

#[test]
fn a_wrong_distance_and_a_split_side_are_explained_by_their_numbers() {
    lines_of_action()
        .repl(&["game.zrf"], "why b1-b4\ntest connected?\n")
        .prints(&["ends too soon: `steps` is 1; (> 1 1) is false", "(= 6 12) is false"]);
}
