//! Each pass of the optimiser, as the text of a block without it and with it.

use zrf_game::Loader;
use zrf_package::Store;
use zrf_vm::{Pass, Passes, Program, Tier};

/// `piece` is the lists of one piece. `earlier` are the passes that this one builds on.
fn check(pass: Pass, earlier: &[Pass], piece: &str) {
    let text = format!(
        "(game (title \"Passes\") (players White Black) (turn-order White Black)
           (board (grid (start-rectangle 0 0 9 9) (dimensions (\"a/b/c/d\" (9 0)) (\"4/3/2/1\" (0 9)))
                        (directions (n 0 -1) (e 1 0) (s 0 1) (w -1 0)))
                  (links next (a1 b1) (b1 c1) (c1 d1) (d1 a2) (a2 b2) (b2 c2) (c2 d2) (d2 a3) (a3 b3) (b3 c3)
                              (c3 d3) (d3 a4) (a4 b4) (b4 c4) (c4 d4)))
           (piece (name King)) (piece (name Tower)) (piece (name Man) {piece})
           (board-setup (White (Man a1 off 9)) (Black (Man d4 off 9))))"
    );
    let game =
        Loader { store: Store::new(Vec::new(), None), tier: Tier::Plain }.open_text(&text, None).unwrap();
    let without = earlier.iter().fold(Passes::NONE, |passes, &pass| passes.with(pass));
    let [before, after] = [without, without.with(pass)].map(|passes| {
        let listing =
            Program::with_passes(game.machine().program().rules().clone(), Tier::Fast, passes).listing();
        // The last line has the sizes of the bytecode and the tables.
        listing.trim_end().rsplit_once('\n').expect("it has several lines").0.to_owned()
    });
    assert_ne!(before, after, "{pass:?} changes nothing");
    insta::assert_snapshot!(format!("{pass:?}"), format!("{before}\n\nbecomes\n\n{after}"), piece);
}

#[test]
fn simplify_folds_constants_and_joins_tests_of_one_position() {
    check(
        Pass::Simplify,
        &[],
        "(moves (n (verify (< 1 (+ 1 1))) (verify (and enemy? (not-piece? King))) add))",
    );
}

#[test]
fn sets_replace_loops_over_the_board() {
    check(Pass::Sets, &[Pass::Simplify], "(moves (n (verify (any? (chain friend?) (empty? e))) add))");
}

#[test]
fn switch_joins_tests_of_which_one_can_hold() {
    check(
        Pass::Switch,
        &[],
        "(moves (n (if (piece? King) add) (if (piece? Tower) (add King)) (if empty? add-copy)))",
    );
}

#[test]
fn scans_skip_the_rounds_that_only_step_on() {
    let block = "(moves (a1 (while (on-board? next) (if (piece? King) capture) next) back n add))";
    check(Pass::Scans, &[Pass::Simplify], block);
}

#[test]
fn trips_become_tests() {
    let block = "(drops (mark n (while empty? n) (verify (not-piece? King)) back add))";
    check(Pass::Trips, &[Pass::Simplify], block);
}

#[test]
fn slice_defers_effects_and_the_trips_that_only_serve_them() {
    let block = "(moves (n (verify empty?) mark (if (enemy? e) e (if (friend? e) capture) back) add))";
    check(Pass::Slice, &[Pass::Simplify], block);
}

#[test]
fn hoist_asks_once_what_no_start_changes() {
    let block = "(moves (a1 (while (not-piece? King) next) (verify friend?) back n add))";
    check(Pass::Hoist, &[Pass::Simplify, Pass::Slice], block);
}

#[test]
fn all_starts_finds_where_a_drop_is_legal() {
    let block = "(drops ((verify empty?) n (while enemy? n) (verify friend?) back add))";
    check(Pass::AllStarts, &[Pass::Simplify, Pass::Slice], block);
}

#[test]
fn partial_evaluation_puts_a_block_into_tables() {
    check(Pass::PartialEvaluation, &[], "(moves (n (while empty? add n) (verify enemy?) add))");
}
