//! What each command prints, and its exit status.

use std::io;

use serde_json::json;

use crate::games::{RACE, RACE_MOVES, jumps, race_moving, race_with, saved_race};
use crate::support::{Folder, edited, pieces, sorted, titles};

#[test]
fn list_names_built_in_games_that_all_open() {
    let folder = Folder::empty();
    let run = folder.run(&["list"]).succeeds().prints(&["chess", "janus"]);
    let listed = folder.json(&["list"]);
    assert_eq!(run.lines().len(), titles(&listed).len());
    assert!(titles(&listed).contains(&"Janus Chess"));
    let names = run.lines().into_iter().map(|line| line.split(' ').next().unwrap());
    let checked = folder.run(&["check"].into_iter().chain(names).collect::<Vec<_>>()).succeeds();
    assert_eq!(checked.stderr, "");
}

#[test]
fn info_prints_the_prose_and_the_help_of_each_piece() {
    let rules = race_with(r#"(description "Get there first.") (history "Old.") (strategy "Hurry.")"#);
    let folder = Folder::with_game(edited(&rules, "(name Man)", r#"(name Man) (help "Steps forward")"#));
    let parts = ["Race", "Get there first.", "Old.", "Hurry.", "Man", "Steps forward"];
    folder.run(&["info", "game.zrf"]).succeeds().prints(&parts);
}

#[test]
fn show_draws_the_board() {
    insta::assert_snapshot!(Folder::empty().run(&["show", "chess", "--moves", "e4"]).succeeds().stdout);
}

#[test]
fn show_gives_the_position_as_json() {
    let shown = Folder::with_game(RACE).show(&["game.zrf", "--moves", "Man a1 - a2"]);
    assert_eq!(shown["title"], "Race");
    assert_eq!(shown["to_move"], "Black");
    assert_eq!(pieces(&shown), ["a2 White Man", "b1 White Man", "c3 Black Man"]);
    assert_eq!(shown["moves"], json!(["Man c3 - c2"]));
    assert_eq!(shown.get("result"), Some(&json!(null)));
}

#[test]
fn a_finished_game_has_a_result_and_no_moves() {
    let (folder, mate) = (Folder::empty(), "f3; e5; g4; Qh4#");
    let shown = folder.show(&["chess", "--moves", mate]);
    assert_eq!(shown["result"], json!({"White": "loss", "Black": "win"}));
    assert_eq!(shown["moves"], json!([]));
    folder.run(&["show", "chess", "--moves", mate]).succeeds().prints(&["Black wins", "checkmate"]);
    assert_eq!(folder.run(&["moves", "chess", "--moves", mate]).succeeds().stdout, "");
    assert_eq!(folder.run(&["perft", "chess", "1", "--moves", mate]).succeeds().lines(), ["0"]);
    folder.run(&["show", "chess", "--moves", &format!("{mate}; a3")]).fails().reports(&["move 5", "over"]);
}

#[test]
fn stalemate_is_a_draw_for_both() {
    let shown = Folder::empty().show(&["chess", "--position", "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"]);
    assert_eq!(shown["result"], json!({"White": "draw", "Black": "draw"}));
}

#[test]
fn moves_prints_one_a_line_in_saved_game_notation() {
    let folder = Folder::with_game(RACE);
    assert_eq!(sorted(folder.run(&["moves", "game.zrf"]).succeeds().lines()), RACE_MOVES);
    folder.write("jumps.zrf", jumps());
    assert_eq!(folder.run(&["moves", "jumps.zrf"]).succeeds().lines(), ["partial 2 Man c3 - e5 x d4"]);
}

#[test]
fn perft_ends_with_the_bare_number() {
    let folder = Folder::with_game(RACE);
    for (depth, count) in [("0", "1"), ("1", "2"), ("2", "2"), ("3", "4"), ("4", "2"), ("5", "0")] {
        assert_eq!(folder.run(&["perft", "game.zrf", depth]).succeeds().lines().last(), Some(&count));
    }
}

#[test]
fn perft_divides_by_first_move() {
    let run = Folder::with_game(RACE).run(&["perft", "game.zrf", "3", "--divide"]).succeeds();
    let mut lines = run.lines();
    assert_eq!(lines.pop(), Some("4"));
    assert_eq!(sorted(lines), ["Man a1 - a2: 2", "Man b1 - b2: 2"]);
}

#[test]
fn the_plain_vm_gives_the_same_moves() {
    let folder = Folder::empty();
    let game = ["chess", "--moves", "e4; a6; e5; d5"];
    assert_eq!(folder.moves(&game), folder.moves(&[&game[..], &["--plain-vm"]].concat()));
}

#[test]
fn check_reports_every_file_and_fails_if_one_is_faulty() {
    let folder = Folder::with_game(RACE);
    assert_eq!(folder.run(&["check", "game.zrf"]).succeeds().stderr, "");
    folder.write("bad.zrf", edited(&race_moving("(step up)"), "(Man c3)", "(Man z9)"));
    let run = folder.run(&["check", "bad.zrf", "absent.zrf", "game.zrf"]).fails();
    run.reports(&["`up`", "`z9`", "absent.zrf"]).prints(&["bad.zrf: 2 errors", "game.zrf: ok"]);
}

#[test]
fn strict_check_rejects_extensions() {
    let folder = Folder::with_game(RACE);
    folder.run(&["check", "--strict", "game.zrf"]).succeeds();
    folder.write("extended.zrf", race_with(r#"(fen (name "race"))"#));
    folder.run(&["check", "extended.zrf"]).succeeds();
    folder.run(&["check", "--strict", "extended.zrf"]).fails().reports(&["`fen`", "extension"]);
}

#[test]
fn expanded_rules_are_the_same_game() {
    let folder = Folder::empty();
    let expanded = folder.run(&["expand", "janus"]).succeeds().stdout;
    assert!(!expanded.contains("(define") && !expanded.contains("(include"), "{expanded}");
    folder.write("flat.zrf", expanded);
    assert_eq!(folder.show(&["flat.zrf"]), folder.show(&["janus"]));
}

#[test]
fn disasm_speaks_in_the_names_of_the_rules() {
    Folder::with_game(RACE).run(&["disasm", "game.zrf"]).succeeds().prints(&["Man", "empty?", "add"]);
}

#[test]
fn disasm_explains_what_keeps_each_block_from_the_tables() {
    let blocks = "(step n) (e (verify (not-piece? Man)) add)\n(s (verify (< (count neighbours (friend? from)) 2)) add)\n((go last-to) add)";
    let run = Folder::with_game(race_moving(blocks)).run(&["disasm", "game.zrf", "--explain"]);
    run.succeeds().prints(&[
        "[tables] Man moves 1-2",
        "[tables, then code] Man move 3\n  Not faster, because it asks something",
        "game.zrf:13  (verify (< (count",
        "[code] Man move 4\n  Not faster, because there is no telling where its move begins or ends.\n    game.zrf:14  add",
    ]);
}

#[test]
fn flips_in_every_direction_are_worked_out_only_for_moves_that_are_played() {
    let run = Folder::empty().run(&["disasm", "reversi", "--explain"]);
    run.succeeds().prints(&["[tables, effects by code] Disc drop 1", "depends on the position in many ways"]);
}

/// Ways of writing chess that change none of its moves.
const REWRITES: [&str; 4] = [
    "(define leap ((verify (>= (reserve Pawn) 0)) $1 $2 (verify not-friend?) (arrive add)))",
    "(define slide ((verify (any? King friend?)) $1 (while empty? (arrive add) $1) (verify enemy?) (arrive add)))",
    "(define slide ((set-flag open true)
       (while (and (flag? open) (on-board? $1)) $1 (if not-friend? (arrive add)) (set-flag open empty?))))",
    "(define arrive (if (can? (after (verify (any? King friend?)))) $1))",
];

#[test]
fn chess_stays_in_the_tables_and_is_judged_alike_however_it_is_written() {
    let folder = Folder::empty();
    let judge = |game: &[&str]| {
        let options =
            ["--moves", "e4; e5; Nf3; Nc6; Bc4", "--depth", "1", "--seed", "1", "--threads", "1", "--json"];
        let answer = folder.run(&[&["best"], game, &options].concat()).succeeds().stdout;
        serde_json::from_str::<serde_json::Value>(&answer).unwrap()["score"].as_i64().unwrap()
    };
    let score = judge(&["chess"]);
    assert_eq!(judge(&["chess", "--plain-vm"]), score);
    for rewrite in REWRITES {
        folder.write("game.zrf", format!("(include \"chess.zrf\")\n{rewrite}"));
        let explained = folder.run(&["disasm", "game.zrf", "--explain"]).succeeds().stdout;
        assert!(!explained.contains("[code]"), "{rewrite}\n{explained}");
        assert_eq!(judge(&["game.zrf"]), score, "{rewrite}");
    }
}

/// Every command that answers and exits, run on `game.zrf` or a saved game of it.
const COMMANDS: [&[&str]; 10] = [
    &["list", "game.zrf"],
    &["info", "game.zrf"],
    &["check", "game.zrf"],
    &["show", "game.zrf"],
    &["moves", "game.zrf"],
    &["perft", "game.zrf", "2", "--divide"],
    &["replay", "game.zsg"],
    &["playtest", "game.zrf", "--player", "random", "--games", "2"],
    &["expand", "game.zrf"],
    &["disasm", "game.zrf"],
];

fn folder_for_commands(rules: &str) -> Folder {
    let folder = Folder::with_game(rules);
    folder.write("game.zsg", saved_race("game.zrf", &["1. Man a1 - a2"]));
    folder
}

#[test]
fn warnings_stay_out_of_the_json() {
    let folder = folder_for_commands(&format!("{RACE})"));
    folder.run(&["show", "game.zrf", "--json"]).succeeds().reports(&["warning"]);
    for command in COMMANDS {
        folder.json(command);
    }
}

#[test]
fn faulty_input_exits_with_1_and_leaves_standard_output_clean() {
    let folder = folder_for_commands("(game");
    for command in COMMANDS {
        let run = folder.run(&[command, &["--json"]].concat()).fails().reports(&["error", "game.zrf:1:"]);
        if !run.stdout.is_empty() {
            run.json();
        }
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder_for_commands(RACE);
    for command in COMMANDS {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = folder.command(command).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {output:?}");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::empty();
    for args in [
        &[][..],
        &["frobnicate"],
        &["show"],
        &["check"],
        &["repl", "--moves", "e4"],
        &["serve", ".", "--moves", "e4"],
        &["show", "chess", "--frobnicate"],
        &["perft", "chess", "deep"],
        &["playtest", "chess", "--threads", "0"],
        &["playtest", "chess", "--player", "nobody"],
        &["playtest", "chess", "--player", "random", "--player", "random", "--player", "random"],
    ] {
        let run = folder.run(args).exits(2);
        assert!(run.stdout.is_empty() && !run.stderr.is_empty(), "{args:?}: {run:?}");
    }
}

#[test]
fn help_and_version_go_to_standard_output() {
    let folder = Folder::empty();
    folder.run(&["--help"]).succeeds().prints(&COMMANDS.map(|command| command[0]));
    folder.run(&["--version"]).succeeds().prints(&[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn a_game_that_is_not_there_is_named() {
    let folder = Folder::empty();
    folder.run(&["show", "ches"]).fails().reports(&["`ches`", "did you mean `chess`?"]);
    for name in ["absent.zrf", "absent.zip", "absent.zsg"] {
        folder.run(&["show", name]).fails().reports(&[name]);
    }
}

#[test]
fn players_who_have_left_do_not_hide_how_the_game_ended() {
    let ending = |condition: &str| {
        let rules = format!(
            "(game (title \"T\") (players A B C D) (turn-order A B C D)
               (board (positions (a 0 0 9 9) (b 10 0 19 9) (c 20 0 29 9) (d 30 0 39 9)))
               (piece (name Man) (drops ((verify empty?) add)))
               (board-setup (A (Man off 1)) (C (Man off 1)) (D (Man off 1)))
               (elimination-condition (B) stalemated)
               ({condition} (C) (pieces-remaining 1)))"
        );
        let shown = Folder::with_game(rules).run(&["show", "game.zrf", "--moves", "a; b"]).succeeds().stdout;
        shown.lines().last().unwrap().to_owned()
    };
    assert_eq!(ending("draw-condition"), "Drawn between A, C and D.");
    assert_eq!(ending("loss-condition"), "A and D win.");
}
