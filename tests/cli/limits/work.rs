//! How much work one position may take.

use super::{assert_refused, assert_stops, numbered, widened};
use crate::games::{on_open_board, race_moving, race_with};
use crate::support::{Folder, Run, edited};

/// A drop on each position takes nine tenths of what one block may. Tests for attack spend that fastest.
fn slow_drops() -> String {
    let code = "(set-number i 0) (while (< i 21000) (verify not-attacked?) (set-number i (+ i 1))) add";
    let rules = race_with(&format!("(piece (name Stone) (drops ({code})))"));
    widened(&edited(&rules, "(Man a1 b1)", "(Man a1 b1) (Stone off 1)"), 1000)
}

#[test]
fn blocks_that_are_each_within_their_limit() {
    assert_refused(
        &slow_drops(),
        &["limit of 500000000 instructions for one position", "game.zrf:3", "Stone"],
    );
}

#[test]
fn every_command_stops_at_an_endless_loop() {
    let folder = Folder::with_game(race_moving("(n\n(while empty? (set-flag seen true))\nadd)"));
    let parts = ["limit of 5000000", "game.zrf:13:1"];
    for command in ["show", "best", "solve", "playtest"] {
        assert_stops(&folder, &[command, "game.zrf"], &parts);
    }
    for command in ["play", "repl"] {
        let run = Run::of(folder.command(&[command, "game.zrf"]), "why a1-a2\n");
        crate::support::assert_contains(&(run.stdout + &run.stderr), &parts);
    }
}

#[test]
fn too_many_effects() {
    let (effects, types) = (numbered("(create Man f#r2) ", 1000), "Man ".repeat(500_000));
    let rules = widened(&race_moving(&format!("(n {effects}\n(add {types}))")), 1000);
    assert_refused(&rules, &["limit of 20000000 effects", "game.zrf:"]);
}

#[test]
fn a_condition_that_calls_itself() {
    let rules =
        edited(&race_with("(condition deep? (and deep? empty?))"), "(verify empty?)", "(verify deep?)");
    assert_refused(&rules, &["limit of 100000 conditions", "game.zrf:"]);
}

/// No way through the chain can save the King, and each way leaves a different trail.
#[test]
fn a_chain_with_too_many_ways_out_of_check() {
    let hops = ["n", "e", "s", "w"].map(|way| format!("({way} (verify empty?) add-copy-partial)")).concat();
    let rules = on_open_board(&format!(
        "(piece (name King)) (piece (name Gun) (moves (a7 add))) (piece (name Man) (moves {hops}))
         (board-setup (White (King a7) (Man d4)) (Black (Gun g1)))
         (loss-condition (White Black) (checkmated King))"
    ));
    assert_refused(&rules, &["limit of 250000", "game.zrf:10"]);
}

#[test]
fn a_solution_of_too_many_moves() {
    let folder = Folder::with_game(
        "(game (title \"Count\") (players You) (turn-order You)
           (board (positions (a 0 0 9 9) (b 9 0 18 9)) (links over (a b) (b a)))
           (counter steps) (repetition (includes steps))
           (piece (name Man) (moves (over (add-to-counter steps 1) add)))
           (board-setup (You (Man a)))
           (win-condition (You) (= steps 20002)))",
    );
    assert_eq!(folder.run(&["solve", "game.zrf", "--json"]).fails().json()["status"], "gave-up");
}
