//! The prompt, with its commands piped in.

use crate::games::{RACE, RACE_MOVES, dice, jumps, race_with};
use crate::support::{Folder, assert_contains, pieces, sorted};

#[test]
fn moves_are_played_and_the_end_is_announced() {
    let run = Folder::with_game(RACE).repl(&["game.zrf"], "a1-a2\r\n\r\nc2\r\nMan a2 - a3").succeeds();
    assert_eq!(run.prints(&["White: Man a1 - a2", "Black: Man c3 - c2", "White wins"]).stderr, "");
}

#[test]
fn a_piece_that_stays_put_to_change_counters_is_named_once_and_can_be_typed_so() {
    let run = Folder::empty().repl(&["oware"], "House C\nmoves\n").succeeds();
    assert_eq!(run.lines()[0], "South: House C");
    assert!(run.lines().contains(&"House a"), "{run:?}");
}

#[test]
fn show_draws_what_the_command_draws() {
    let folder = Folder::with_game(RACE);
    let drawn = folder.run(&["show", "game.zrf", "--moves", "b2"]).succeeds().stdout;
    folder.repl(&["game.zrf"], "b2\nshow\n").succeeds().prints(&[&drawn]);
}

#[test]
fn moves_are_listed_without_partial_marks_and_attributes() {
    let folder = Folder::with_game(jumps());
    assert_eq!(folder.repl(&["game.zrf"], "moves\n").succeeds().lines(), ["Man c3 - e5 x d4"]);
    let run = folder.repl(&["chess", "--position", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"], "moves\n").succeeds();
    assert!(run.lines().contains(&"O-O") && !run.stdout.contains('@'), "{run:?}");
}

#[test]
fn undo_takes_back_a_move_even_one_that_ended_the_game() {
    let folder = Folder::with_game(RACE);
    folder.repl(&["game.zrf"], "a2\nc2\na3\nundo\nb2\nsave game.zsg\n").succeeds();
    assert_eq!(folder.show(&["game.zsg"]), folder.show(&["game.zrf", "--moves", "a2; c2; b2"]));
    folder.repl(&["game.zrf"], "undo\n").fails().reports(&["no move to take back"]);
}

#[test]
fn a_refused_line_changes_nothing_and_shows_in_the_exit_status() {
    let run = Folder::with_game(RACE).repl(&["game.zrf"], "a1-c3\nmvoes\nmoves\n").fails();
    assert_eq!(sorted(run.lines()), RACE_MOVES);
    run.reports(&["`a1-c3`", "did you mean `moves`?"]);
}

#[test]
fn a_chain_with_a_wrong_hop_is_not_played_in_part() {
    let run = Folder::with_game(jumps()).repl(&["game.zrf"], "c3-e5-e6\nmoves\n").fails();
    assert_eq!(run.lines(), ["Man c3 - e5 x d4"]);
}

#[test]
fn a_game_can_be_loaded_later() {
    let folder = Folder::with_game(RACE);
    folder.repl(&[], "moves\n").fails().reports(&["load"]);
    folder.repl(&[], "help\n").succeeds().prints(&["save [FILE]", "undo", "load"]);
    let run = folder.repl(&[], "load game.zrf\nmoves\nquit\nnonsense\n").succeeds();
    assert_eq!(sorted(run.lines()), RACE_MOVES);
}

#[test]
fn dice_roll_by_themselves_and_repeat_with_the_seed() {
    let folder = Folder::with_game(dice());
    let play =
        |seed| folder.repl(&["game.zrf", "--seed", seed], "a2\na3\na4\na5\na6\na7\n").succeeds().stdout;
    assert_eq!(play("1").matches("?Die Pip ").count(), 6);
    assert_eq!(play("1"), play("1"));
    assert_ne!(play("1"), play("2"));
}

#[test]
fn undo_goes_back_past_a_roll() {
    let folder = Folder::with_game(dice());
    folder.repl(&["game.zrf"], "save before.zsg\na2\nundo\nsave after.zsg\n").succeeds();
    assert!(folder.read("after.zsg").starts_with(&folder.read("before.zsg")));
    folder.repl(&["after.zsg"], "redo\nhistory\n").succeeds().prints(&["Man a1 - a2"]);
    assert!(pieces(&folder.show(&["after.zsg"])).contains(&"a1 White Man".to_owned()));
}

#[test]
fn redo_brings_back_what_undo_took_until_something_else_is_played() {
    let folder = Folder::with_game(RACE);
    let run = folder.repl(&["game.zrf"], "a2\nc2\nundo 2\nredo 5\nhistory\n").succeeds();
    assert!(run.stdout.ends_with("1. White: Man a1 - a2\n1. Black: Man c3 - c2\n"), "{run:?}");
    folder.repl(&["game.zrf"], "a2\nundo\nb2\nredo\n").fails().reports(&["nothing to redo"]);
}

#[test]
fn a_chain_is_played_whole_or_a_hop_at_a_time() {
    let folder = Folder::with_game(jumps());
    folder.repl(&["game.zrf"], "c3-e5-g7\nsave whole\n").succeeds();
    folder.repl(&["game.zrf"], "c3-e5\ne5-g7\nsave hops\n").succeeds().prints(&["going on from e5"]);
    assert_eq!(folder.read("whole.zsg"), folder.read("hops.zsg"));
}

#[test]
fn edits_are_saved_and_taken_back_one_by_one() {
    let folder = Folder::with_game(RACE);
    let lines =
        "clear\nput white man a2 b2\nput Black Man c2\nremove b2\nturn Black\nsave one\nundo 2\nsave two\n";
    folder.repl(&["game.zrf"], lines).succeeds();
    let (one, two) = (folder.show(&["one.zsg"]), folder.show(&["two.zsg"]));
    assert_eq!(pieces(&one), ["a2 White Man", "c2 Black Man"]);
    assert_eq!((&one["to_move"], &two["to_move"]), (&"Black".into(), &"White".into()));
    assert_eq!(pieces(&two).len(), 3);
}

#[test]
fn attributes_and_reserves_decide_the_moves() {
    let folder = Folder::with_game(dice());
    let run = folder.repl(&["chess"], "remove f1 g1\nattribute unmoved false h1\nmoves e1\n").succeeds();
    assert_eq!(run.lines().last(), Some(&"Kf1"));
    assert!(!run.stdout.contains("g1"), "{run:?}");
    let run = folder.repl(&["game.zrf"], "reserve ?Die Pip 0\nturn ?Die\nmoves\n").succeeds();
    assert_eq!(run.lines().last(), Some(&"There are no moves."));
}

#[test]
fn a_faulty_edit_changes_nothing() {
    let folder = Folder::with_game(RACE);
    let run =
        folder.repl(&["game.zrf"], "put White Man a2 z9\nput White Mann a2\nput White\nmoves\n").fails();
    assert_eq!(sorted(run.lines()), RACE_MOVES);
    run.reports(&["unknown position `z9`", "did you mean `Man`?", "put PLAYER PIECE POSITION"]);
}

#[test]
fn save_replaces_no_file_of_another_game_unless_told() {
    let folder = Folder::with_game(RACE);
    folder.write("old.zsg", "precious");
    folder.repl(&["game.zrf"], "save old\n").fails().reports(&["save! old"]);
    assert_eq!(folder.read("old.zsg"), "precious");
    folder.repl(&["game.zrf"], "save! old\na2\nsave\n").succeeds();
    folder.repl(&[], "load old\nhistory\n").succeeds().prints(&["Man a1 - a2"]);
}

#[test]
fn searches_play_nothing() {
    let run = Folder::with_game(RACE).repl(&["game.zrf"], "solve\nperft 3 --divide\nhistory\n").succeeds();
    run.prints(&["Man a1 - a2: 2\nMan b1 - b2: 2\n4\nNo move has been played."]);
}

#[test]
fn a_drop_names_its_player_once_and_a_die_its_face() {
    let folder = Folder::empty();
    let run = folder.repl(&["tic-tac-toe"], "b2\nhistory\n").succeeds();
    let drop = run.lines()[0];
    assert!(!drop.contains(':') && run.stdout.ends_with(&format!("1. {drop}\n")), "{run:?}");
    folder.repl(&["tic-tac-toe"], drop).succeeds();
    let run = folder.repl(&["ur-0.1", "--seed", "3"], "b1\nc3\na1\nsave game\n").succeeds();
    assert!(run.stdout.starts_with("White rolls Three.\n") && !run.stdout.contains("Dice"), "{run:?}");
    assert_contains(&folder.read("game.zsg"), &["1. White Three dice", "2. Pass"]);
}

#[test]
fn a_resignation_ends_the_game_until_it_is_taken_back() {
    let folder = Folder::with_game(RACE);
    let run = folder.repl(&["game.zrf"], "a2\nresign\nc2\ngo\nresign\nshow\nhistory\nsave game\n").fails();
    assert_eq!(run.stderr.matches("the game was resigned").count(), 3);
    assert_eq!(run.stdout.matches("Black resigned, and White won.").count(), 3);
    folder.repl(&["game.zsg"], "c2\n").fails().reports(&["the game was resigned"]);
    folder.repl(&["game.zrf"], "a2\nresign\nundo\nc2\nresign\nrestart\nb2\n").succeeds();
    folder.repl(&["game.zrf"], "a2\nc2\na3\nresign\n").fails().reports(&["the game is over"]);
}

#[test]
fn redo_brings_back_a_game_that_was_restarted() {
    let run = Folder::with_game(RACE).repl(&["game.zrf"], "a2\nc2\nrestart\nredo\na3\n");
    run.succeeds().prints(&["White wins"]);
}

#[test]
fn flip_turns_the_board_round_and_back() {
    let folder = Folder::empty();
    let run = folder.repl(&["chess"], "flip\nflip\n").succeeds();
    run.prints(&["Chess\n\n1  R N B K Q B N R", "h g f e d c b a", "Chess\n\n8  r n b q k b n r"]);
    for game in ["hex", "alice", "oware"] {
        folder.repl(&[game], "flip\n").succeeds();
    }
    folder.repl(&["a-maze"], "flip\n").fails().reports(&["outlines"]);
    let folder = Folder::with_game(race_with("(option \"prevent flipping\" true)"));
    folder.repl(&["game.zrf"], "flip\n").fails().reports(&["prevent flipping"]);
}

#[test]
fn fen_prints_and_sets_the_position() {
    const FEN: &str = "4k3/8/8/8/8/8/8/4K2R w K - 0 7";
    assert_eq!(Folder::empty().repl(&["chess"], &format!("fen {FEN}\nfen\n")).succeeds().lines()[1], FEN);
}

#[test]
fn a_direction_means_the_only_step_that_way() {
    let folder = Folder::with_game(RACE);
    folder.repl(&["a-to-z"], "s\nE\n").succeeds().prints(&["A a5 x a4", "A a4 x b4"]);
    folder.repl(&["game.zrf"], "n\n").fails();
}

#[test]
fn a_refusal_says_what_the_line_was_likely_meant_as() {
    let folder = Folder::empty();
    for (line, said) in [
        ("new", "did you mean `restart`?"),
        ("hello", "neither a command nor a legal move"),
        ("1. e4", "without its number"),
        ("e4; e5", "one move to a line"),
        ("e5", "`why e5`"),
        ("e4\u{200b}", "`e4<U+200B>`"),
    ] {
        folder.repl(&["chess"], line).fails().reports(&[said]);
    }
}

#[test]
fn help_fits_an_ordinary_terminal() {
    let run = Folder::empty().repl(&[], "help\nhelp reload\nhelp solve\n").succeeds();
    assert!(run.lines().iter().all(|line| line.chars().count() <= 80), "{}", run.stdout);
}
