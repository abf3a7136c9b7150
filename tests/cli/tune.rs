//! `zrf tune`.

use serde_json::Value;

use crate::games::{RACE, dice};
use crate::support::{Folder, edited};

/// The last to have a piece wins. Its hints have the two kinds the wrong way round.
const BRAWL: &str = r#"(define step ($1 (verify not-friend?) add))
(define slide ($1 (while empty? add $1) (verify enemy?) add))
(game
  (title "Brawl")
  (players White Black)
  (turn-order White Black)
  (board
    (grid
      (start-rectangle 0 0 10 10)
      (dimensions ("a/b/c/d/e/f" (10 0)) ("6/5/4/3/2/1" (0 10)))
      (directions (n 0 -1) (s 0 1) (e 1 0) (w -1 0) (ne 1 -1) (nw -1 -1) (se 1 1) (sw -1 1))))
  (piece (name Man) (moves (step n) (step s) (step e) (step w)))
  (piece (name Giant)
    (moves (slide n) (slide s) (slide e) (slide w) (slide ne) (slide nw) (slide se) (slide sw)))
  (board-setup
    (White (Man a2 b2 c2 d2 e2 f2) (Giant b1 c1 d1))
    (Black (Man a5 b5 c5 d5 e5 f5) (Giant c6 d6 e6)))
  (hints (value Man 100) (value Giant 60))
  (loss-condition (White Black) (pieces-remaining 3)))
"#;

fn tune(folder: &Folder, games: &str, options: &[&str]) -> Value {
    let quick = ["tune", "game.zrf", "--nodes", "100", "--max-moves", "60", "--seed", "1", "--games", games];
    folder.json(&[&quick[..], options].concat())
}

#[test]
fn a_wrong_value_is_put_right_and_the_hints_can_be_pasted() {
    let folder = Folder::with_game(BRAWL);
    let tuned = tune(&folder, "300", &["--trial", "40"]);
    let giant = &tuned["values"]["Giant"];
    assert_eq!((&tuned["unit"], &giant["before"]), (&"Man".into(), &60.into()), "{tuned}");
    assert!(giant["measured"]["low"].as_f64() > Some(60.0), "{tuned}");
    assert!(tuned["trial"]["score"]["value"].as_f64() > Some(0.5), "{tuned}");

    let hints = tuned["hints"].as_str().unwrap();
    folder.write("game.zrf", edited(BRAWL, "(hints (value Man 100) (value Giant 60))", hints));
    let pasted = tune(&folder, "0", &[])["values"]["Giant"]["before"].as_f64();
    assert_eq!(pasted, giant["measured"]["value"].as_f64().map(f64::round));
}

#[test]
fn a_seed_gives_the_same_answer_on_any_number_of_threads() {
    let folder = Folder::with_game(BRAWL);
    let [one, three] = ["1", "3"].map(|threads| tune(&folder, "60", &["--trial", "2", "--threads", threads]));
    assert_eq!(one, three);
    assert!(one["positions"].as_u64() > Some(40), "{one}");
}

#[test]
fn it_claims_nothing_from_too_few_games() {
    let folder = Folder::with_game(RACE);
    folder.run(&["tune", "game.zrf", "--games", "5"]).succeeds().prints(&["More --games"]);
    assert_eq!(tune(&folder, "5", &[])["hints"], Value::Null);
}

#[test]
fn it_needs_two_players() {
    Folder::with_game(dice()).run(&["tune", "game.zrf"]).fails().reports(&["two players", "has 1"]);
}
