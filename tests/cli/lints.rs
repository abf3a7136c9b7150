//! The lints of `check`: what each says of a typical mistake, and what it leaves in peace.

use std::path::Path;

use insta::assert_snapshot;
use zrf_lint::Lint;

use crate::games::{RACE, on_open_board, race_moving, race_with};
use crate::support::{Folder, assert_contains, edited};

/// The names of the lints that speak. Nothing else may.
#[track_caller]
fn lints_with(rules: &str, options: &[&str]) -> Vec<String> {
    let checked = Folder::with_game(rules).json(&[&["check", "game.zrf"], options].concat());
    let found = checked[0]["diagnostics"].as_array().unwrap();
    found.iter().map(|found| found["lint"].as_str().unwrap_or_else(|| panic!("{found}")).to_owned()).collect()
}

#[track_caller]
fn assert_clean(rules: &str) {
    assert_eq!(lints_with(rules, &[]), [""; 0], "{rules}");
}

/// A snapshot for each mistake, which must set off its lint and no other.
macro_rules! mistakes {
    ($($name:ident: $lint:ident = $rules:expr;)*) => {
        const SHOWN: &[Lint] = &[$(Lint::$lint),*];
        $(#[test]
        fn $name() {
            let run = Folder::with_game($rules).run(&["check", "game.zrf"]).succeeds();
            let message = run.reports(&[&format!("[{}]", Lint::$lint.name())]).prints(&["ok, 1 warning"]).stderr;
            assert_snapshot!(message);
        })*
    };
}

fn race(right: &str, wrong: &str) -> String {
    edited(RACE, right, wrong)
}

/// The race with one more block.
fn race_also(block: &str) -> String {
    race_moving(&format!("(step n) {block}"))
}

/// Each player has five men to drop.
fn dropping(block: &str) -> String {
    on_open_board(&format!(
        "(piece (name Man) (drops {block}))\n  (board-setup (White (Man off 5)) (Black (Man off 5)))"
    ))
}

/// White's only move takes two of Black's three men.
fn double_capture() -> String {
    on_open_board(
        "(piece (name Man) (moves ((capture n) (capture s) e (verify empty?) add)))
  (board-setup (White (Man a2)) (Black (Man a1 a3 d7)))
  (loss-condition (Black) (pieces-remaining 2))",
    )
}

mistakes! {
    section_given_twice: GivenTwice = race_with("(turn-order Black White)");
    piece_given_twice: GivenTwice = race("  (piece", "  (piece (name Man) (moves (step e)))\n  (piece");
    macro_defined_twice: GivenTwice = format!("(define step ($1 add))\n{RACE}");
    argument_that_no_parameter_takes: UnusedArgument = race_moving("(step n e)");
    misspelt_allowance: UnknownLint = format!("; zrf-allow: no-ad\n{RACE}");

    label_typed_twice: RepeatedLabel = race("a/b/c", "a/b/c/c");
    size_in_place_of_a_corner: InsideOutRectangle = race("0 0 10 10", "20 20 10 10");
    direction_with_one_offset: DirectionOffsets = race("(e 1 0)", "(e 1)");
    direction_with_the_wrong_sign: SameDirection = race("(w -1 0)", "(w 1 0)");
    half_a_symmetry: OneWaySymmetry = edited(&race_also("(step s)"), "(n s) (s n)", "(n s)");
    two_pieces_on_one_position: SetUpTwice = race("(Man c3)", "(Man c3 b1)");

    block_without_add: NoAdd = race_also("(e (verify empty?))");
    verify_before_the_step: DeadBlock = race_also("((verify empty?) e add)");
    leap_longer_than_the_board: DeadBlock = race_also("(e e e (verify empty?) add)");
    block_copied_and_not_changed: RepeatedBlock = race_also("(step e) (step e)");
    capture_after_add: LostEffect = race_also("(e (verify empty?) add (capture n))");
    capture_where_the_piece_lands: CapturesItself = race_also("(e (verify enemy?) capture add)");
    attribute_set_before_the_step: AttributeLeftBehind = edited(
        &race_also("((set-attribute moved? true) e (verify empty?) add)"),
        "(name Man)",
        "(name Man) (attribute moved? false)\n   ",
    );
    loop_without_a_step: EndlessLoop = race_also("(e (verify enemy?) n (while empty? add))");
    misspelt_number: NumberNeverRead =
        race_also("((set-number lft 2)\n    (while (> left 0) e (set-number left (- left 1))) e (verify empty?) add)");
    misspelt_flag: FlagNeverSet = race_also("((set-flag clear (empty? e))\n    (verify (flag? claer)) e add)");
    misspelt_priority: EmptyMoveType =
        edited(&race_with("(move-priorities wlaking)"), "(step n)", "(move-type walking) (step n)");
    move_type_that_no_turn_allows: UnplayableMoveType = edited(
        &race_moving("(move-type walk) (step n) (move-type shuffle) (step e)"),
        "order White Black",
        "order (White walk) (Black walk)",
    );
    drops_without_a_reserve: NothingToDrop = race("(name Man)", "(name Man) (drops ((verify empty?) add))");

    variant_that_loses_the_goals: NobodyWins =
        format!("{RACE}(variant (title \"Short\") (draw-condition (White Black) repetition))");
    zone_for_only_one_player: ImpossibleGoal = edited(
        &race("(n s) (s n))", "(n s) (s n)) (zone (name end) (players White) (positions a3))"),
        "(absolute-config Man (c1))",
        "(absolute-config Man (end))",
    );
    positions_meant_as_any_one: ImpossibleGoal = race("Man (c1)", "Man (a1 b1 c1)");
    line_longer_than_the_board: ImpossibleGoal =
        race("(absolute-config Man (c1))", "(relative-config Man e Man e Man e Man)");

    pieces_never_set_up: NoFirstMove = race("(White (Man a1 b1)) ", "");
    symmetry_forgotten: PlayerNeverMoves = race("(symmetry Black (n s) (s n))", "");
    reserves_not_counted: EndsAtOnce = edited(
        &dropping("((verify empty?) add)"),
        "stalemated)",
        "stalemated)\n  (loss-condition (White Black) (pieces-remaining 0))",
    );
    step_that_never_looks: LandsOnFriend = race_also("(e add)");
    drop_that_never_looks: LandsOnFriend = dropping("(add)");
    look_without_a_step: GoesNowhere = race_also("((verify (empty? e)) add)");
    count_that_a_double_capture_skips: CountSkipped = double_capture();
    variant_piece_that_only_adds_drops: MovesLost = format!(
        "{RACE}(variant (title \"Drops\") (piece (name Man) (drops ((verify empty?) add)))
           (board-setup (White (Man off 2)) (Black (Man off 2))))"
    );
    losing_every_piece_draws: WipedOutDraw = edited(
        &race_moving("(n (verify not-friend?) add)"),
        "(Man a1 b1)) (Black (Man c3",
        "(Man a1 c1)) (Black (Man c3",
    );
    loop_that_only_play_shows_to_be_endless: FailsInPlay =
        race_also("((verify (position? a2)) (while (on-board? e) e w) n (verify empty?) add)");
}

#[test]
fn every_lint_has_a_snapshot_and_a_row_in_the_manual() {
    let manual =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/checking.md")).unwrap();
    for lint in Lint::ALL {
        assert!(SHOWN.contains(lint), "{lint:?}");
        assert_contains(&manual, &[&format!("| `{}` |", lint.name())]);
    }
}

#[test]
fn the_built_in_games_and_the_examples_are_clean() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["rules", "examples"].map(|folder| root.join(folder).display().to_string());
    let checked = Folder::empty().json(&["check", &folders[0], &folders[1]]);
    let files = checked.as_array().unwrap();
    assert!(files.len() > 10);
    for file in files {
        assert_eq!(file["diagnostics"], serde_json::json!([]), "{}", file["path"]);
    }
}

#[test]
fn code_that_only_resembles_a_mistake_is_left_alone() {
    for block in [
        "(e (verify (and not-friend? not-enemy?)) add)",
        "(add) (add) (add)",
        "((verify (empty? e)) e add)",
        "((verify false) e add)",
        "(e (while empty? add (capture n) e))",
        "(e (verify enemy?) (verify (position? b3)) capture (capture s) add)",
        "((set-flag clear (empty? e))) ((verify (flag? clear)) e (verify empty?) add)",
    ] {
        assert_clean(&race_also(block));
    }
    assert_clean(&edited(&race_also("(e (verify empty?) add-copy)"), "Man (c1)", "Man (b1 c1)"));
    assert_clean(&dropping("((verify empty?) add)"));
    assert_clean(&edited(&double_capture(), "remaining 2", "remaining 0"));
}

#[test]
fn a_macro_is_cleared_by_any_call_that_works() {
    let with_leaps = |calls| format!("(define leap ($1 $1 $2 (verify empty?) add))\n{}", race_also(calls));
    assert_eq!(lints_with(&with_leaps("(leap e e) (leap w w)"), &[]), ["dead-block"]);
    assert_clean(&with_leaps("(leap e e) (leap e n)"));
}

#[test]
fn a_quick_check_plays_no_games() {
    let rules = race_also("(e add) (w)");
    assert_eq!(lints_with(&rules, &[]), ["lands-on-friend", "no-add"]);
    assert_eq!(lints_with(&rules, &["--quick"]), ["no-add"]);
}

#[test]
fn a_comment_allows_a_lint_on_its_line_or_everywhere() {
    let rules = race_also("(e) ; first\n (w) ; second\n");
    assert_eq!(lints_with(&rules, &[]).len(), 2);
    assert_eq!(lints_with(&edited(&rules, "first", "zrf-allow: no-add ; it is a sketch"), &[]).len(), 1);
    assert_eq!(lints_with(&edited(&rules, "first", "zrf-allow: dead-block"), &[]).len(), 2);
    assert_clean(&format!("; zrf-allow: dead-block, no-add\n{rules}"));
    let careless = format!("(define rush ($1 add))\n{}", race_also("(rush e) ; call\n"));
    assert_eq!(lints_with(&careless, &[]), ["lands-on-friend"]);
    assert_clean(&edited(&careless, "call", "zrf-allow: lands-on-friend"));
}
