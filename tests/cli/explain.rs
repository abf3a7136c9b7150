//! `why`, `trace` and the other questions of the prompt.

use insta::assert_snapshot;

use crate::games::{RACE, dice, jumps, on_open_board, race_moving, race_with};
use crate::support::{Folder, Run, edited};

fn ask(rules: impl AsRef<[u8]>, lines: &str) -> Run {
    Folder::with_game(rules).repl(&["game.zrf"], lines)
}

fn chess(fen: &str, lines: &str) -> Run {
    Folder::empty().repl(&["chess", "--position", fen], lines).succeeds()
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[test]
fn a_failed_verify_is_quoted_through_its_macros_with_what_stood_there() {
    let rules = edited(&race_moving("(forward)"), "(game", "(define forward (step n))\n(game");
    assert_snapshot!(ask(rules, "put Black Man a2\nturn White\nwhy a1-a2\nwhy b2\n").succeeds().stdout);
}

#[test]
fn the_blocker_is_blamed_and_not_the_place_where_the_block_gave_up() {
    chess(START, "why a1-a5\n").prints(&["a2 holds White's Pawn", "(while empty? …)", "(rook-slide n)"]);
    for castling in ["O-O", "e1-g1"] {
        chess(START, &format!("why {castling}\n"))
            .prints(&["f1 holds White's Bishop; g1 holds White's Knight"]);
    }
}

#[test]
fn each_block_that_came_near_is_told_of() {
    let run = chess("4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1", "why exd6\n");
    run.prints(&["d6 is empty", "Another of its blocks", "the last move did not end on d5"]);
}

#[test]
fn attackers_are_named_with_their_positions() {
    let run = chess("4kr2/8/8/8/1b6/8/3N4/4K2R w K - 0 1", "why Nf3\nwhy O-O\nattackers f1\n");
    run.prints(&[
        "the Black Bishop on b4 could take the White King on e1",
        "(checkmated King)",
        "f1 is attacked by the Black Rook on f8",
        "White attacks f1 with the Knight on d2, the King on e1, the Rook on h1.",
    ]);
}

#[test]
fn a_move_that_no_block_could_make_gets_the_ones_that_can_be_made() {
    chess(START, "why e2-e5\nwhy e7-e5\nwhy e4-e5\nwhy @e4\nwhy e2-e4=Queen\n").prints(&[
        "No block of the Pawn leads from e2 to e5, whatever stands on the board.\nIt can go to e3, e4.",
        "e7 holds Black's Pawn",
        "e4 is empty",
        "No piece has `drops`",
        "The legal ones that go there: Pawn e2 - e4.",
    ]);
    ask(RACE, "why nonsense\n").fails().reports(&["`nonsense` does not read as a move"]);
    ask(RACE, "a1-a3\n").fails().reports(&["`why a1-a3`"]);
}

#[test]
fn priorities_and_chains_overrule_a_move() {
    let run = ask(jumps(), "why c3-c2\nwhy c3-e5-g7\nwhy c3-e5-e4\nc3-e5\nwhy pass\n").succeeds();
    run.prints(&[
        "of type `walk`, and those of type `jump` come first: Man c3 - e5 x d4.",
        "(move-priorities jump walk)",
        "Man c3 - e5 x d4, then Man e5 - g7 x f6 is legal.",
        "It begins well, with Man c3 - e5 x d4.",
        "led to e5 allows only moves of type `jump`",
        "must be finished",
    ]);
    ask(jumps(), "remove f6\nwhy c3-e5-g7\n").succeeds().prints(&["is not legal", "f6 is empty"]);
}

#[test]
fn the_longest_capture_overrules_a_shorter_one() {
    let rules = edited(&jumps(), "(move-priorities", "(option \"maximal captures\" true) (move-priorities");
    let run = ask(rules, "put White Man c1\nput Black Man d2\nwhy c1-e3\n").succeeds();
    run.prints(&[
        "begins one of 1, but 2 can be had: Man c3 - e5 x d4.",
        "(option \"maximal captures\" true)",
    ]);
}

#[test]
fn a_flag_is_followed_to_where_it_was_set() {
    let rules = race_moving("((set-flag clear (empty? e)) n (verify (flag? clear)) add)");
    ask(rules, "why a1-a2\n")
        .succeeds()
        .prints(&["`clear` got its value on a1: b1 holds White's Man", "(set-flag clear"]);
}

#[test]
fn a_drop_may_travel_and_needs_a_piece_in_reserve() {
    let rules = on_open_board(
        "(piece (name Disc) (drops (a7 (verify empty?) (while (empty? s) s) add)))
         (board-setup (White (Disc off 1)))",
    );
    ask(&rules, "why a3\nwhy b1\n").succeeds().prints(&["goes on too long: a2 is empty", "No block drops"]);
    ask(&rules, "a1\nwhy a2\n").succeeds().prints(&["The game is over", "Black has no piece in reserve"]);
}

#[test]
fn the_turn_order_and_the_options_are_quoted() {
    let rules = edited(
        &race_moving("(move-type a) (step n) (move-type b) (step e)"),
        "order White",
        "order (White a)",
    );
    ask(rules, "why b1-c1\n").succeeds().prints(&["only moves of type `a`", "(turn-order (White a) Black)"]);
    let run = ask(race_with("(option \"pass turn\" forced)"), "why pass\n").succeeds();
    run.prints(&["exactly when there is no other move", "game.zrf:3"]);
    ask(RACE, "a2\nc2\na3\nwhy c1\n").succeeds().prints(&["a goal is met", "(win-condition (White)"]);
}

#[test]
fn a_loop_that_only_a_detour_makes_endless_is_no_fault() {
    let rules = race_moving("(n (if enemy? (while true)) add)");
    ask(rules, "why a1-a3\n").succeeds().prints(&["No block of the Man was found to lead"]);
}

#[test]
fn a_trace_shows_each_statement_with_its_registers() {
    let block = "(mark n (set-flag f empty?) (if (flag? f) to) back e (verify friend?) (after (verify (empty? a1))) capture add e e) (s add)";
    assert_snapshot!(ask(race_moving(block), "trace a1\ntrace a1 1\n").succeeds().stdout);
    ask(RACE, "trace a1 2\ntrace b2\nmore\n").fails().reports(&["from 1 to 1", "b2 is empty", "no more"]);
}

#[test]
fn conditions_numbers_and_goals_are_evaluated_with_the_macros_of_the_file() {
    let rules = format!("(define free (empty? $1)) {RACE}");
    let run =
        ask(rules, "test a1 (free n)\ntest a1 free e\ntest count Man friend?\ntest (pieces-remaining 2)\n");
    assert_eq!(run.succeeds().lines(), ["true: a2 is empty.", "false: b1 holds White's Man.", "2", "true"]);
    let run = ask(RACE, "test (empty? up)\ntest empty?) (game\ntest (count Mann)\n").fails();
    assert!(!run.reports(&["`up`", "do not balance", "did you mean `Man`?"]).stderr.contains("game.zrf"));
}

#[test]
fn a_question_is_about_the_variant_that_is_played() {
    let rules = format!("{RACE} (variant (title \"Other\") (condition clear? (empty? n)))");
    ask(rules, "variant 2\ntest a1 clear?\n")
        .succeeds()
        .prints(&["true: `clear?` is true on a1 (a2 is empty)."]);
}

#[test]
fn links_and_zones_are_listed_as_each_player_sees_them() {
    ask(RACE, "links a1\n").succeeds().prints(&["for White: n a2, e b1", "for Black: s a2, e b1"]);
    ask(dice(), "zones\n").succeeds().prints(&["no zones"]);
    let run = chess(START, "look e1\nzones king-home\n");
    run.prints(&["e1 holds White's King.", "unmoved true", "last-rank (Black)", "king-home (Black): e8"]);
}

#[test]
fn goals_know_what_the_last_move_captured() {
    let rules = edited(
        &race_moving("(n add)"),
        "(board-setup",
        "(loss-condition (White Black) (captured Man)) (board-setup",
    );
    let run = ask(rules, "put Black Man a2\ngoals\na1-a2\ngoals\n").succeeds();
    run.prints(&["Not met for White or Black:", "Met for Black, but not for White:"]);
}

#[test]
fn the_blocks_of_this_turn_come_before_those_of_another() {
    let rules = race_moving("(move-type bold) (n add) (move-type shy) (step n)");
    let run =
        ask(edited(&rules, "order White", "order (White shy)"), "put Black Man a2\nwhy a1-a2\n").succeeds();
    assert_eq!(run.lines()[2], "The Man on a1 is stopped by a `verify`: a2 holds Black's Man.");
    run.prints(&["only moves of type `shy`"]);
}

#[test]
fn a_ko_and_a_suicide_are_told_apart() {
    let go = |moves: &str, lines: &str| Folder::empty().repl(&["go", "--moves", moves], lines).succeeds();
    go("a1; c2; b2; d1; e5; b1; c1", "why b1\n")
        .prints(&["an earlier position", "(repetition (count 2) banned)"]);
    go("a2; e5; b1", "why a1\n").prints(&[
        "`will-have-liberty?` is false on a1",
        "about chains",
        "(verify will-have-liberty?)",
    ]);
}

#[test]
fn numbers_are_told_by_name() {
    let block =
        "((set-number left 1) (verify (can? (set-number left (+ left 2)))) (verify (> left fuel)) n add)";
    let rules = edited(&race_moving(block), "(piece", "(counter fuel 7) (piece");
    ask(rules, "why a1-a2\ntrace a1 1\n")
        .prints(&["`verify`: `left` is 3; `fuel` is 7; (> 3 7) is false.", "true: `left` becomes 3"]);
}

#[test]
fn a_long_named_condition_tells_how_it_ended() {
    let enemies = "(enemy? a1) (enemy? a2) (enemy? a3) (enemy? b1) (enemy? b2)";
    ask(race_with(&format!("(condition crowded? (or {enemies} (> (count Man) 9)))")), "test crowded?\n")
        .prints(&["(a1 holds White's Man, …, ", "(> 3 9) is false)."]);
}

#[test]
fn the_reference_and_the_checker_are_at_hand() {
    ask(RACE, "doc pass turn\ncheck\n").succeeds().prints(&["(pass-turn ", "game.zrf: ok"]);
    ask(race_moving("(step n) (n)"), "check\n").reports(&["[no-add]"]);
    ask(RACE, "help cascade\n").fails().reports(&["`doc cascade`"]);
    Folder::empty()
        .repl(&[], "doc verify\nload a-to-z\ncheck\n")
        .succeeds()
        .prints(&["(verify condition)", ": ok"]);
}
