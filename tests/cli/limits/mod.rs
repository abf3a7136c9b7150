//! Rules that would never finish, or would fill the memory, end in a short error at the cause.

mod files;
mod sizes;
mod work;

use crate::games::{RACE, race_including, race_moving};
use crate::support::{Folder, Run, edited};

/// Runs within 2 GB of memory, where the system can see to that.
fn capped(folder: &Folder, args: &[&str]) -> Run {
    match cfg!(target_os = "linux") {
        true => Run::of(folder.command_after("ulimit -v 2097152", args), ""),
        false => folder.run(args),
    }
}

/// The pattern so many times, with a different number for `#` in each.
fn numbered(pattern: &str, count: usize) -> String {
    (0..count).map(|number| pattern.replace('#', &number.to_string())).collect()
}

/// The race on a board of so many more files, with three positions each.
fn widened(rules: &str, files: usize) -> String {
    edited(rules, "a/b/c", &format!("a/b/c{}", numbered("/f#r", files)))
}

#[track_caller]
fn assert_stops(folder: &Folder, args: &[&str], parts: &[&str]) {
    let text = capped(folder, args).fails().reports(parts).stderr;
    assert!(text.lines().count() <= 60 && text.chars().count() <= 3000, "too long to read:\n{text}");
}

#[track_caller]
fn assert_refused(rules: &str, parts: &[&str]) {
    assert_stops(&Folder::with_game(rules), &["moves", "game.zrf"], parts);
}

#[test]
fn an_endless_loop() {
    let folder = Folder::with_game(race_moving("(n\n(while empty? (set-flag seen true))\nadd)"));
    for args in [&["moves", "game.zrf"][..], &["moves", "game.zrf", "--plain-vm"], &["check", "game.zrf"]] {
        assert_stops(&folder, args, &["limit of 5000000", "game.zrf:13:1", "Man"]);
    }
}

#[test]
fn an_endless_loop_that_only_later_play_reaches() {
    let folder = Folder::with_game(race_moving("(\n(while (position? c3) (set-flag seen true))\nn add)"));
    let parts = ["limit of 5000000", "game.zrf:13:1", "c3"];
    assert_stops(&folder, &["perft", "game.zrf", "2"], &parts);
    assert_stops(&folder, &["playtest", "game.zrf", "--player", "random", "--threads", "2"], &parts);
}

#[test]
fn an_endless_loop_that_adds_moves() {
    assert_refused(&race_moving("(n\n(while empty? add))"), &["limit of 1000000 moves", "game.zrf:13:1"]);
}

#[test]
fn a_macro_that_calls_itself() {
    assert_refused(&edited(RACE, "add))", "(step $1)))"), &["limit of 100", "game.zrf:1:", "`step`"]);
}

#[test]
fn macros_that_double_at_each_level() {
    let doubling = |level| format!("(define m{level} (m{0}) (m{0}))\n", level - 1);
    let macros: String = (1..=40).map(doubling).collect();
    let rules = format!("{}(define m0 n s)\n{macros}", race_moving("((m40) add)"));
    assert_refused(&rules, &["limit of 12000000", "game.zrf:"]);
}

#[test]
fn an_include_cycle() {
    let folder = Folder::with_game(race_including("first.inc"));
    folder.write("first.inc", r#"(include "second.inc")"#);
    folder.write("second.inc", r#"(include ".\FIRST.inc")"#);
    assert_stops(&folder, &["moves", "game.zrf"], &["cycle", "first.inc", "second.inc:1"]);
}

#[test]
fn includes_nested_too_deeply() {
    let folder = Folder::with_game(race_including("0.inc"));
    for level in 0..40 {
        folder.write(&format!("{level}.inc"), format!("(include \"{}.inc\")", level + 1));
    }
    assert_stops(&folder, &["moves", "game.zrf"], &["limit of 32", ".inc:1"]);
}

#[test]
fn brackets_nested_too_deeply() {
    let condition = format!("{}empty?{}", "(not ".repeat(50_000), ")".repeat(50_000));
    assert_refused(&edited(RACE, "empty?", &condition), &["limit of 300", "game.zrf:1:"]);
}

#[test]
fn nesting_just_within_the_limit_runs() {
    let condition = format!("{}empty?{}", "(not ".repeat(280), ")".repeat(280));
    assert_eq!(Folder::with_game(edited(RACE, "empty?", &condition)).moves(&["game.zrf"]).len(), 2);
}

#[test]
fn a_huge_board() {
    let labels: Vec<String> = (0..1000).map(|number| format!("p{number}")).collect();
    let dimensions = format!("(\"{}\" (10 0)) ", labels.join("/")).repeat(4);
    assert_refused(&edited(RACE, r#"("a/b/c" (10 0))"#, &dimensions), &["limit of 30000", "game.zrf:"]);
}

#[test]
fn a_huge_file_in_a_small_package() {
    let folder = Folder::empty();
    folder.write_zip("pack.zip", &[("game.zrf", &" ".repeat(33 << 20))]);
    assert_stops(&folder, &["moves", "pack.zip"], &["limit of 32", "game.zrf"]);
}

#[test]
fn a_perft_too_deep() {
    assert_stops(&Folder::with_game(RACE), &["perft", "game.zrf", "100000"], &["limit of 500"]);
}
