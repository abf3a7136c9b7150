//! How many of each thing a game may have.

use super::{assert_refused, assert_stops, capped, numbered, widened};
use crate::games::{RACE, race_moving, race_with};
use crate::support::{Folder, edited};

#[test]
fn one_too_many_of_each_kind_of_name() {
    let after =
        |place: &str, pattern, count| edited(RACE, place, &format!("{place}{}", numbered(pattern, count)));
    let (board, code, game) = ("(symmetry Black (n s) (s n))", "(verify empty?)", "(title \"Race\")");
    for (rules, limit) in [
        (after("(players White Black", " P#", 63), "64 players"),
        (widened(RACE, 9998), "30000 positions"),
        (after("(directions", " (d# 1 1)", 497), "500 directions"),
        (after(board, "(zone (name z#) (players White) (positions a1))", 501), "500 zones"),
        (after(game, "(piece (name P#))", 4000), "4000 piece types"),
        (after("(moves", " (move-type t#)", 4001), "4000 move types"),
        (after("(name Man)", "(attribute a#x true)", 41), "40 attributes"),
        (after(code, "(set-flag f# true)", 129), "128 flags"),
        (after(code, "(set-position-flag f# true)", 65), "64 position flags"),
        (after(game, "(condition c#? true)", 10_001), "10000 conditions"),
        (after(game, "(counter k#)", 201), "200 counters"),
        (after(board, "(numbers t# (a1 1))", 201), "200 table"),
        (after(code, "(set-number v# 1)", 201), "200 numbers"),
        (after("(turn-order", " White", 9999), "10000 turns"),
        (after("(dimensions", " (\"x#\" (0 0))", 4), "5 dimensions"),
        (RACE.to_owned() + &numbered("(variant (title \"#\"))", 5000), "5000 variants"),
    ] {
        assert_refused(&rules, &[&format!("limit of {limit}"), "game.zrf:"]);
    }
}

#[test]
fn too_many_players_for_some_to_leave() {
    let players = format!("(players White Black{})", numbered(" P#", 15));
    let rules =
        edited(&race_with("(elimination-condition (White) stalemated)"), "(players White Black)", &players);
    assert_refused(&rules, &["limit of 16 players", "game.zrf:3"]);
}

#[test]
fn too_many_values_in_counters() {
    let rules = widened(&race_with(&numbered("(counter k# per-position)", 21)), 997);
    assert_refused(&rules, &["limit of 60000 values", "game.zrf:3"]);
}

#[test]
fn too_large_a_reserve() {
    assert_refused(
        &edited(RACE, "(Man c3)", "(Man off 1000000001)"),
        &["limit of 1000000000", "game.zrf:13"],
    );
}

#[test]
fn a_grid_that_gives_one_direction_again_and_again() {
    let rules = edited(&widened(RACE, 9000), "(n 0 -1)", &"(n 0 -1)".repeat(100_000));
    assert_refused(&rules, &["limit of 20000000 positions and links", "game.zrf:7"]);
}

#[test]
fn many_types_on_a_large_board() {
    let rules = widened(&race_with(&numbered("(piece (name P#))", 3000)), 9000);
    assert_stops(&Folder::with_game(rules), &["best", "game.zrf"], &["limit of 5000000", "game.zrf:6"]);
}

#[test]
fn a_game_just_within_that_limit_is_shown_and_played() {
    let types = numbered("(piece (name P#) (moves (step n)))", 2490);
    let rules =
        edited(&race_with(&types), "(step n)))\n", &format!("(n (add {}))))\n", numbered(" P#", 2490)));
    let folder = Folder::with_game(widened(&rules, 330));
    capped(&folder, &["show", "game.zrf"]).succeeds().prints(&["White"]);
    capped(&folder, &["best", "game.zrf", "--depth", "1", "--threads", "1"]).succeeds().prints(&["Man"]);
}

#[test]
fn an_enormous_name_is_not_repeated_in_full() {
    let name = "x".repeat(1 << 20);
    assert_refused(&RACE.replace("Man", &name), &["limit of 250 bytes", "game.zrf:12"]);
    assert_refused(&edited(RACE, "a/b/c", &format!("a/b/c/{name}")), &["limit of 250 bytes", "game.zrf:7"]);
    assert_refused(&race_moving(&format!("({name} add)")), &["unknown", "game.zrf:12"]);
    assert_refused(
        &edited(RACE, "($1 (verify", "(up (verify").replace("step", &name),
        &["`up`", "in this call"],
    );
}

#[test]
fn only_the_first_hundred_of_many_faults_are_reported() {
    let faulty = widened(&race_moving(&format!("({} add)", numbered(" q#", 100_000))), 300);
    for (rules, word) in [(faulty, "error: "), (numbered("stray# ", 100_000) + RACE, "warning: ")] {
        let run = capped(&Folder::with_game(rules), &["check", "game.zrf"]);
        assert_eq!(run.stderr.matches(word).count(), 100);
    }
}
