//! What a playtest finds, its page, and merging runs.

use serde_json::{Value, json};

use crate::games::{RACE, on_open_board, race_titled};
use crate::support::{Folder, assert_contains, edited};

/// The men never leave the a-file, so none can step west and be crowned.
fn with_idle_rules() -> String {
    on_open_board(
        "(piece (name Man) (moves (n (verify not-friend?) add)
           (w (add King))))
         (piece (name King) (moves (s add)))
         (board-setup (White (Man a5)) (Black (Man a6)))
         (win-condition (White) (absolute-config King (g7)))",
    )
}

fn store(folder: &Folder, game: &str, seed: &str, name: &str, options: &[&str]) -> Value {
    folder.json(
        &[&["playtest", game, "--games", "30", "--seed", seed, "--results", name, "--force"][..], options]
            .concat(),
    )
}

#[test]
fn detail_counts_choices_and_names_what_was_never_used() {
    let folder = Folder::with_game(with_idle_rules());
    let report = folder.json(&["playtest", "game.zrf", "--detail", "--games", "4"]);
    assert_eq!(report["choices"], json!({"mean": 1.0, "least": 1, "median": 1, "most": 1}));
    let unused = json!({
        "pieces": ["King"],
        "moves": [{"piece": "Man", "rule": {"text": "(w (add King))", "file": "game.zrf", "line": 11}}],
        "end_conditions":
            [{"text": "(win-condition (White) (absolute-config King (g7)))", "file": "game.zrf", "line": 14}],
    });
    assert_eq!(report["unused"], unused);
    let text = folder.run(&["playtest", "game.zrf", "--detail"]).succeeds();
    text.prints(&["King never came into play", "game.zrf:11  (w (add King))", "Only 1 different game"]);
}

#[test]
fn a_rule_from_a_macro_is_named_by_its_call() {
    let folder = Folder::with_game(
        edited(RACE, "(step n)", "(step n) (step w)").replace("a1 b1", "a1").replace("c3", "a3 a2"),
    );
    let report = folder.json(&["playtest", "game.zrf", "--detail"]);
    assert_eq!(report["unused"]["moves"][1]["rule"]["text"], "(step w)");
}

#[test]
fn the_page_stands_alone_and_text_from_the_rules_stays_text() {
    let rules = race_titled("</title><script>alert(1)</script>")
        .replace("Man", "<b>Man")
        .replace("White", "<img>&amp");
    let folder = Folder::with_game(rules.replace("a/b/c", "a/b/c/<svg>"));
    folder
        .run(&["playtest", "game.zrf", "--ladder", "2", "--report", "page.html"])
        .succeeds()
        .prints(&["Wrote page.html"]);
    let page = folder.read("page.html");
    assert_contains(
        &page,
        &["&lt;script&gt;alert(1)", "&lt;b&gt;Man", "Where &lt;img&gt;&amp;amp plays", "&lt;svg&gt;1"],
    );
    assert_contains(
        &page,
        &["Who wins", "Does skill matter?", "How long games last", "<polygon", "default-src 'none'"],
    );
    for absent in ["<script", "<img", "<b>Man", "<svg>", "src=", "href=", "url(", "NaN"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

#[test]
fn a_page_is_written_even_with_nothing_to_show() {
    let folder = Folder::with_game(RACE);
    for options in [["--games", "0"], ["--max-moves", "0"], ["--max-moves", "1"]] {
        folder
            .run(
                &[
                    &["playtest", "game.zrf", "--ladder", "1", "--report", "page.html", "--force"][..],
                    &options,
                ]
                .concat(),
            )
            .succeeds();
        assert!(!folder.read("page.html").contains("NaN"));
    }
}

#[test]
fn a_bad_file_name_is_refused_before_any_game() {
    let folder = Folder::with_game(RACE);
    let endless = ["playtest", "game.zrf", "--games", "1000000000000"];
    folder
        .run(&[&endless[..], &["--report", "game.zrf"]].concat())
        .exits(2)
        .reports(&["should end in .html"]);
    folder
        .run(&[&endless[..], &["--results", "absent/a.json"]].concat())
        .fails()
        .reports(&["folder does not exist"]);
}

#[test]
fn the_ladder_shows_skill_where_there_is_some() {
    let ladder = ["--games", "1", "--seed", "1", "--ladder", "20", "--levels", "3"];
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man a1)"));
    folder
        .run(&[&["playtest", "connect-four"][..], &ladder].concat())
        .succeeds()
        .prints(&["Skill pays at every step"]);
    folder
        .run(&[&["playtest", "game.zrf"][..], &ladder].concat())
        .succeeds()
        .prints(&["do not show that skill pays"]);
}

#[test]
fn runs_add_up_without_their_rules() {
    let folder = Folder::empty();
    let runs = [("1", "a.json"), ("2", "b.json")]
        .map(|(seed, name)| store(&folder, "tic-tac-toe", seed, name, &["--ladder", "2"]));
    let merged =
        folder.json(&["merge", "a.json", "b.json", "--results", "both.json", "--report", "both.html"]);
    for field in ["/games", "/moves", "/results/X/win", "/results/O/draw", "/endings/goal", "/ladder/0/win"] {
        let count = |report: &Value| report.pointer(field).and_then(Value::as_u64).expect(field);
        assert_eq!(count(&merged), count(&runs[0]) + count(&runs[1]), "{field}");
    }
    assert_contains(&folder.read("both.html"), &["60 games", "seeds 1 and 2"]);
    assert_eq!(folder.json(&["merge", "both.json"])["results"], merged["results"]);
    folder.run(&["merge", "both.json", "b.json"]).fails().reports(&["both have seed 2"]);
}

#[test]
fn only_runs_of_the_same_rules_and_conditions_merge() {
    let folder = Folder::with_game(RACE);
    store(&folder, "game.zrf", "1", "a.json", &[]);
    let merged_with = |rules: &str, options: &[&str]| {
        folder.write("other.zrf", rules);
        store(&folder, "other.zrf", "2", "b.json", options);
        folder.run(&["merge", "a.json", "b.json"])
    };
    merged_with(&format!("; A comment.\r\n{}", RACE.replace('\n', "\r\n ")), &[]).succeeds();
    merged_with(&edited(RACE, "empty?", "not-friend?"), &[])
        .fails()
        .reports(&["b.json with a.json", "different rules"]);
    merged_with(&race_titled("Chase"), &[]).fails().reports(&["\"Chase\" and \"Race\""]);
    merged_with(RACE, &["--moves", "a1-a2"]).fails().reports(&["different positions"]);
    merged_with(RACE, &["--max-moves", "9"]).fails().reports(&["differ in --max-moves"]);
    merged_with(RACE, &["--player", "ai:nodes=9"]).fails().reports(&["differ in --player"]);
}

/// Never write the sample afresh: it stands for the files that users have.
const FIRST_FORMAT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/results/format-1.json");

#[test]
fn a_file_of_the_first_format_still_opens_and_merges() {
    let folder = Folder::with_game(RACE);
    assert_eq!(folder.json(&["merge", FIRST_FORMAT])["games"], 30);
    store(&folder, "game.zrf", "2", "new.json", &[]);
    assert_eq!(folder.json(&["merge", FIRST_FORMAT, "new.json", "--report", "page.html"])["games"], 60);
}

#[test]
fn a_damaged_or_later_file_is_refused() {
    let sample: Value = serde_json::from_slice(&std::fs::read(FIRST_FORMAT).unwrap()).unwrap();
    let folder = Folder::empty();
    for (field, value, complaint) in [
        ("/zrf_results", json!(2), "needs a later zrf"),
        ("/zrf_results", Value::Null, "not written by"),
        ("/tally/scores/0", json!([]), "damaged"),
        ("/tally/moves", json!(u64::MAX), "damaged"),
        ("/tally/lengths", json!({"0": 1, "18446744073709551615": 1}), "damaged"),
        ("/detail/counts/arrivals/1", json!([1]), "damaged"),
        ("/detail/inventory/moves/0/0", json!(7), "damaged"),
        ("/runs", json!([]), "damaged"),
    ] {
        let mut damaged = sample.clone();
        *damaged.pointer_mut(field).expect(field) = value;
        folder.write("bad.json", damaged.to_string());
        folder.run(&["merge", "bad.json", "--report", "page.html"]).fails().reports(&["bad.json", complaint]);
    }
}

#[test]
fn the_results_file_does_not_grow_with_the_games() {
    let folder = Folder::empty();
    let size = |games| {
        folder.json(&[
            "playtest",
            "tic-tac-toe",
            "--games",
            games,
            "--seed",
            "1",
            "--results",
            "a.json",
            "--force",
        ]);
        folder.read("a.json").len()
    };
    assert!(size("8000") < size("2000") + 200);
}
