//! Hidden information, as people and scripts meet it.

use serde_json::json;

use crate::support::{Folder, Run};

/// Black guesses which card White holds.
const GUESS: &str = r#"(game (title "Guess") (players White Black ?Dealer) (turn-order ?Dealer Black White)
  (board (positions (card 0 0 50 50)) (zone (name table) (players ?Dealer) (positions card)))
  (piece (name Red)) (piece (name Blue))
  (board-setup (?Dealer (Red off 1) (Blue off 1)))
  (deal ?Dealer table) (hide (types true)) (counter verdict)
  (choice "red" (if (piece? Red) (set-counter verdict 1) else (set-counter verdict 2)))
  (choice "blue" (if (piece? Blue) (set-counter verdict 1) else (set-counter verdict 2)))
  (win-condition (Black) (= verdict 1)) (win-condition (White) (= verdict 2)))"#;

fn kuhn(first: &str, second: &str) -> String {
    format!("?Dealer {first} first; ?Dealer {second} second")
}

#[test]
fn each_player_is_shown_their_own_card() {
    let (folder, deal) = (Folder::empty(), kuhn("King", "Jack"));
    let cards = |options: &[&str]| {
        let shown = folder.show(&[&["kuhn-poker", "--moves", &deal], options].concat());
        json!([
            shown["pieces"][0]["piece"],
            shown["pieces"][1]["piece"],
            shown["reserves"][0]["piece"],
            shown["moves"]
        ])
    };
    assert_eq!(cards(&[]), json!(["King", null, null, ["check", "bet"]]));
    assert_eq!(cards(&["--as", "Second"]), json!([null, "Jack", null, []]));
    assert_eq!(cards(&["--reveal"]), json!(["King", "Jack", "Queen", ["bet", "check"]]));
    let ended = folder.run(&["show", "kuhn-poker", "--moves", &format!("{deal}; bet; call")]);
    ended.prints(&["Jack", "King", "First wins by the higher card, for 2 points."]);
}

#[test]
fn guessing_a_face_down_card_wins_half_the_time() {
    let results = Folder::with_game(GUESS).json(&[
        "playtest",
        "game.zrf",
        "--player",
        "ai:nodes=200",
        "--games",
        "200",
        "--seed",
        "1",
        "--opening",
        "0",
    ]);
    let wins = results["results"]["Black"]["win"].as_u64().unwrap();
    assert!((75..=125).contains(&wins), "{wins}");
}

#[test]
fn games_that_look_alike_get_the_same_answers_at_the_prompt() {
    let folder = Folder::empty();
    let questions = "show\nmoves\nhistory\nposition\nfen\nwhy Bb5-e8\nwhy e4-e6\nQd1-d8\nlook a6\nattackers e4\n\
                     test (count board enemy?)\ngoals\neval\nperft 2\nsolve\nput White Queen a5\ntrace d1\n";
    let [one, other] = ["e4; Nc6", "e4; Nf6"].map(|moves| {
        let run = folder.repl(&["dark-chess", "--moves", moves], questions);
        let best = folder.json(&["best", "dark-chess", "--moves", moves, "--nodes", "5000", "--seed", "1"]);
        (run.stdout, run.stderr, best["move"].clone(), best["score"].clone())
    });
    assert_eq!(one, other);
    assert!(one.0.contains("1. Black: (unseen)") && one.1.contains("cannot prove"), "{one:?}");
}

#[test]
fn the_computers_move_is_told_only_as_far_as_it_is_seen() {
    let run = Run::of(
        Folder::empty().command(&["play", "dark-chess", "--level", "1", "--seed", "1"]),
        "Nf3\nreveal\nhistory\n",
    );
    let run = run.succeeds().prints(&["Black: (unseen)\n"]);
    assert!(!run.lines().last().unwrap().contains("unseen"), "{}", run.stdout);
}

#[test]
fn a_view_is_not_taken_for_a_position() {
    let folder = Folder::empty();
    let view = folder.position_text(&["dark-chess"]);
    folder.run(&["show", "dark-chess", "--position", &view]).fails().reports(&["one player's view"]);
    let whole = folder.position_text(&["dark-chess", "--reveal"]);
    assert_eq!(folder.position_text(&["dark-chess", "--position", &whole]), view);
}

#[test]
fn a_stack_is_listed_from_the_bottom() {
    let (folder, game) = (Folder::empty(), ["tak", "--moves", "a2; a1; a1-a2"]);
    let owners: Vec<_> =
        folder.show(&game)["pieces"].as_array().unwrap().iter().map(|it| it["owner"].clone()).collect();
    assert_eq!(owners, ["Black", "White"]);
    folder.run(&[&["show"], &game[..]].concat()).prints(&["F2", "a2 f F"]);
    assert!(
        folder.position_text(&game).starts_with("(position 2 ")
            && folder.position_text(&["tak"]).starts_with("(position 1 ")
    );
}
