//! The messages for typical mistakes in a rules file, just as their author reads them.

use insta::assert_snapshot;

use crate::games::{RACE, STEP, race_including, race_moving};
use crate::support::{Folder, edited};

/// The message, which must have these parts whatever becomes of its wording.
#[track_caller]
fn message(folder: &Folder, parts: &[&str]) -> String {
    let run = folder.run(&["show", "game.zrf"]).fails().reports(parts);
    assert_eq!(run.stdout, "");
    run.stderr
}

#[track_caller]
fn mistake(right: &str, wrong: &str, parts: &[&str]) -> String {
    message(&Folder::with_game(edited(RACE, right, wrong)), parts)
}

#[test]
fn misspelt_section() {
    assert_snapshot!(mistake("board-setup", "board-stup", &["game.zrf:13:4", "did you mean `board-setup`?"]));
}

#[test]
fn misspelt_player() {
    assert_snapshot!(mistake("order White", "order Whte", &["game.zrf:5:15", "did you mean `White`?"]));
}

#[test]
fn misspelt_piece() {
    assert_snapshot!(mistake("(Man c3)", "(Mann c3)", &["game.zrf:13", "did you mean `Man`?"]));
}

#[test]
fn position_off_the_board() {
    assert_snapshot!(mistake("(Man c3)", "(Man c4)", &["game.zrf:13", "`c4`"]));
}

#[test]
fn missing_section() {
    assert_snapshot!(mistake("(players White Black)", "", &["game.zrf:2", "`players`"]));
}

#[test]
fn unclosed_bracket() {
    assert_snapshot!(mistake("add))", "add)", &["game.zrf:1:", "a `)` is missing"]));
}

#[test]
fn unclosed_bracket_in_the_middle_of_the_game() {
    assert_snapshot!(mistake("(10 0))", "(10 0)", &["game.zrf:9:33", "a `)` is missing"]));
}

#[test]
fn unclosed_piece() {
    assert_snapshot!(mistake("(step n)))", "(step n))", &["game.zrf:12:", "before `(board-setup`"]));
}

#[test]
fn bracket_that_ends_the_game_early() {
    assert_snapshot!(mistake("order White Black)", "order White Black))", &["game.zrf:5:", "one too many"]));
}

#[test]
fn missing_opening_bracket() {
    assert_snapshot!(mistake("(name Man)", "name Man)", &["game.zrf:12:10", "a `(` is missing"]));
}

#[test]
fn unclosed_string_before_other_strings() {
    assert_snapshot!(mistake("\"Race\"", "\"Race", &["game.zrf:3:10", "never closed"]));
}

#[test]
fn section_inside_the_board() {
    assert_snapshot!(mistake("(symmetry", "(move-priorities) (symmetry", &["directly inside `game`"]));
}

#[test]
fn zone_outside_the_board() {
    let zone = "(zone (name home) (players White) (positions a1))\n  (piece";
    assert_snapshot!(mistake("(piece", zone, &["game.zrf:12", "directly inside `board`"]));
}

#[test]
fn condition_without_verify() {
    assert_snapshot!(mistake("(verify empty?)", "empty?", &["(verify empty?)"]));
}

#[test]
fn else_in_brackets_of_its_own() {
    assert_snapshot!(mistake("(step n)", "(n (if empty? add) (else capture))", &["belongs to no `if`"]));
}

#[test]
fn move_type_inside_a_block() {
    assert_snapshot!(mistake("(step n)", "(n (move-type walk) add)", &["between the blocks"]));
}

#[test]
fn block_without_its_brackets() {
    assert_snapshot!(mistake("(step n)", "(verify (empty? n) n add)", &["brackets of its own"]));
}

#[test]
fn macro_without_brackets_round_its_block() {
    assert_snapshot!(mistake(STEP, "(define step $1 add)", &["brackets round its body"]));
}

#[test]
fn block_macro_called_inside_a_block() {
    assert_snapshot!(mistake("(step n)", "(e (step n))", &["must not have brackets"]));
}

#[test]
fn misspelt_macro() {
    assert_snapshot!(mistake("(step n)", "(setp n)", &["did you mean `step`?"]));
}

#[test]
fn player_who_is_not_in_the_game() {
    assert_snapshot!(mistake("(Black (Man", "(Red (Man", &["`White`, `Black`"]));
}

#[test]
fn unclosed_string() {
    assert_snapshot!(mistake("(name Man)", "(name Man) (help \"Steps)", &["game.zrf:12", "never closed"]));
}

#[test]
fn misspelt_condition_in_a_macro() {
    assert_snapshot!(mistake("empty?", "emtpy?", &["game.zrf:1:26", "(step n)", "did you mean `empty?`?"]));
}

#[test]
fn unknown_direction_given_to_a_macro() {
    assert_snapshot!(mistake("(step n)", "(step nn)", &["game.zrf:12", "did you mean `n`?"]));
}

#[test]
fn macro_called_with_too_few_arguments() {
    assert_snapshot!(mistake("(step n)", "(step)", &["`$1`", "(step)", "too few arguments"]));
}

#[test]
fn unknown_zone_two_macros_deep() {
    let macros = "(define at-home (in-zone? home))\n(define step ($1 (verify (at-home)) add))";
    assert_snapshot!(mistake(STEP, macros, &["`home`", "call of `at-home`", "call of `step`"]));
}

#[test]
fn mistake_in_an_included_macro() {
    let folder = Folder::with_game(race_including("step.inc"));
    folder.write("step.inc", edited(STEP, "verify", "verfy"));
    assert_snapshot!(message(&folder, &["step.inc:1", "game.zrf:12", "did you mean `verify`?"]));
}

#[test]
fn missing_include() {
    let folder = Folder::with_game(race_including(r"Include\step.inc"));
    assert_snapshot!(message(&folder, &["game.zrf:1", r"Include\step.inc"]));
}

#[test]
fn check_gives_the_place_in_json_too() {
    let run = Folder::with_game(race_moving("(step nn)")).run(&["check", "game.zrf", "--json"]).fails();
    let found = &run.json()[0]["diagnostics"][0];
    assert_eq!([&found["severity"], &found["file"]], ["error", "game.zrf"]);
    assert_eq!([&found["line"], &found["column"]], [12, 34]);
}

#[test]
fn files_that_hold_no_rules_are_refused_briefly() {
    let binary: Vec<u8> = (0..=255).cycle().take(4096).collect();
    for bytes in [b"", STEP.as_bytes(), b"<html><body>Not found</body></html>", &binary] {
        let text = message(&Folder::with_game(bytes), &["game.zrf"]);
        assert!(text.len() < 2000, "{text}");
    }
}

#[test]
fn habits_from_other_languages_are_translated() {
    for (code, hint) in [
        ("(verify (left > 1))", "write (> left 1)"),
        ("(verify (!= left 1))", "write (not-= left 1)"),
        ("(verify Man)", "write (piece? Man)"),
        ("(verify (= (count friend?) 1))", "(count board friend?)"),
        ("(verify (any? (group friend?)))", "or a `chain`, found `(group …)`"),
        ("(verify (empty? opposite n))", "as in (opposite n)"),
        ("(add-to-counter left -1)", "change it with `set-number`"),
        ("(repeat left n)", "`while` repeats"),
    ] {
        mistake("(step n)", &format!("((set-number left 2) {code} add)"), &[hint]);
    }
    mistake("(Man a1 b1)", "(Man a1-c1)", &["list each position from a1 to c1"]);
}

#[test]
fn an_unknown_goal_may_be_meant_as_a_condition() {
    let goal = "(absolute-config Man (c1))";
    mistake(goal, "(connected Man)", &["unknown goal `connected`", "any condition"]);
    mistake(goal, "homme?) (condition home? (friend? c1)", &["did you mean `home?`?"]);
}

#[test]
fn counting_along_each_direction_is_one_mistake() {
    let rules = edited(&race_moving("(step n) (step e)"), "empty?", "(> (count $1) 0)");
    Folder::with_game(rules)
        .run(&["check", "game.zrf"])
        .fails()
        .reports(&["zrf doc lines"])
        .prints(&[": 1 error"]);
}
