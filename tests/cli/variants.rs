//! Listing and choosing variants.

use crate::games::RACE;
use crate::support::{Folder, titles};

const VARIANTS: &str = r#"
(variant (title "-"))
(variant (title "Race, long") (board-setup (White (Man a1)) (Black (Man c3))))
(variant (title "Broken") (board-setup (White (Man z9))))
(variant (title "-"))
(variant (title "Sprint") (board-setup (White (Man a2)) (Black (Man c3))))
"#;

fn menu() -> Folder {
    Folder::with_game(format!("{RACE}{VARIANTS}"))
}

#[track_caller]
fn assert_chosen(choices: &[(&str, &str)]) {
    let folder = menu();
    for (wanted, title) in choices {
        assert_eq!(folder.show(&["game.zrf", "--variant", wanted])["title"], *title, "{wanted}");
    }
}

#[test]
fn the_list_has_faulty_variants_but_no_separators() {
    let folder = menu();
    assert_eq!(titles(&folder.json(&["list", "game.zrf"])), ["Race", "Race, long", "Broken", "Sprint"]);
    folder.run(&["list", "game.zrf"]).succeeds().prints(&["3  Broken", "4  Sprint"]);
}

#[test]
fn numbers_count_faulty_variants_but_not_separators() {
    assert_chosen(&[("1", "Race"), ("2", "Race, long"), ("4", "Sprint")]);
}

#[test]
fn a_title_may_be_in_any_case_or_cut_short() {
    assert_chosen(&[("SPRINT", "Sprint"), ("sp", "Sprint"), ("race,", "Race, long")]);
}

#[test]
fn a_whole_title_beats_the_start_of_a_longer_one() {
    assert_chosen(&[("race", "Race")]);
}

#[test]
fn a_start_that_fits_several_lists_them() {
    let run =
        menu().run(&["show", "game.zrf", "--variant", "ra"]).fails().reports(&["1 Race", "2 Race, long"]);
    assert!(!run.stderr.contains("Sprint"));
}

#[test]
fn an_unknown_variant_lists_the_choices() {
    let folder = menu();
    for wanted in ["0", "5", "Marathon", "-"] {
        folder.run(&["show", "game.zrf", "--variant", wanted]).fails().reports(&["no variant", "4 Sprint"]);
    }
}

#[test]
fn a_faulty_variant_spoils_only_itself() {
    let folder = menu();
    assert_eq!(folder.run(&["show", "game.zrf"]).succeeds().stderr, "");
    assert_eq!(folder.moves(&["game.zrf", "--variant", "4"]), ["Man a2 - a3"]);
    folder.run(&["show", "game.zrf", "--variant", "3"]).fails().reports(&["`z9`"]);
    folder.run(&["check", "game.zrf"]).fails().reports(&["`z9`"]);
}

#[test]
fn the_default_variant_opens_when_none_is_named() {
    let folder = Folder::with_game(format!(r#"{RACE} (variant (title "Usual") (default))"#));
    assert_eq!(folder.show(&["game.zrf"])["title"], "Usual");
}
