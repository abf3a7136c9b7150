//! `zrf xboard`, as an interface talks to it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::games::{jumps, race_moving};
use crate::support::{Folder, Run, edited};

fn talk(folder: &Folder, game: &str, lines: &[&str]) -> Run {
    let input = format!("xboard\nprotover 2\nnew\nsd 2\n{}\n", lines.join("\n"));
    Run::of(folder.command(&["xboard", game, "--threads", "1"]), &input).succeeds()
}

#[test]
fn it_introduces_itself_and_answers_a_move_before_the_ping() {
    let run = talk(
        &Folder::empty(),
        "janus",
        &["variant janus", "level 40 0:30 0", "post", "usermove e2e4", "ping 7"],
    );
    let run = run.prints(&["variants=\"janus\"", "usermove=1", "done=1"]);
    let [.., thought, answer, pong] = run.lines()[..] else { panic!("{run:?}") };
    assert!(thought.starts_with("2 ") && answer.starts_with("move ") && pong == "pong 7", "{run:?}");
}

#[test]
fn it_castles_promotes_and_claims_a_mate() {
    let folder = Folder::empty();
    talk(&folder, "chess", &["force", "setboard 7k/P7/6K1/8/8/8/8/8 w - - 0 1", "go"])
        .prints(&["move a7a8", "1-0 {checkmate}"]);
    let lines = [
        "force",
        "setboard 4k3/1P6/8/8/8/8/8/4K2R w K - 0 1",
        "usermove e1g1",
        "e8e7",
        "usermove b7b8n",
        "undo",
        "usermove b7b8q",
    ];
    assert!(!talk(&folder, "chess", &lines).stdout.contains("Illegal"));
}

#[test]
fn ten_ranks_are_counted_from_zero() {
    let run = talk(
        &Folder::empty(),
        "xiangqi",
        &["variant xiangqi", "force", "usermove h2e2", "usermove h9g7", "usermove b1c3"],
    );
    assert_eq!(
        run.lines().iter().filter(|line| line.starts_with("Illegal")).collect::<Vec<_>>(),
        [&"Illegal move: b1c3"]
    );
}

#[test]
fn a_home_made_game_is_defined_and_a_chain_comes_in_legs() {
    let folder = Folder::with_game(jumps());
    talk(&folder, "game.zrf", &["variant zrf-open-board", "go"]).prints(&[
        "setup (",
        " 7x7+0_fairy ",
        "move c3e5,\nmove e5g7\n",
    ]);
    talk(&folder, "game.zrf", &["usermove c3e5", "usermove c3e5,e5g7"])
        .prints(&["Illegal move: c3e5\nmove a7a6"]);
}

#[test]
fn what_makes_no_sense_is_refused_and_play_goes_on() {
    let lines = [
        "dance",
        "level x",
        "st NaN",
        "memory -1",
        "variant shogi",
        "setboard 9",
        "usermove e2e4",
        "new",
        "sd 1",
        "go",
    ];
    talk(&Folder::empty(), "chess", &lines).prints(&[
        "Error (unknown command): dance",
        "Error (bad arguments): level x",
        "Error (bad arguments): st NaN",
        "Error (this engine plays normal): variant shogi",
        "tellusererror Illegal position",
        "Illegal move: e2e4",
        "\nmove ",
    ]);
}

#[test]
fn a_long_search_can_be_hurried_or_cancelled() {
    let folder = Folder::empty();
    let mut engine =
        folder.command(&["xboard", "chess"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (engine.stdin.take().unwrap(), BufReader::new(engine.stdout.take().unwrap()).lines());
    writeln!(input, "memory 8\nst 86400\ngo\n?").unwrap();
    assert!(output.next().unwrap().unwrap().starts_with("move "));
    writeln!(input, "go\nforce\nping 1\nanalyze").unwrap();
    assert_eq!(output.next().unwrap().unwrap(), "pong 1");
    assert!(output.next().unwrap().unwrap().starts_with("1 "));
    writeln!(input, "exit\nquit").unwrap();
    assert!(engine.wait().unwrap().success());
}

#[test]
fn a_game_in_which_the_engine_has_every_turn_stops_with_the_input() {
    let alone = edited(&race_moving("(step n) (step s)"), "(turn-order White Black)", "(turn-order White)");
    let endless = edited(&alone, "(Man a1 b1)", "(Man c1)");
    talk(&Folder::with_game(endless), "game.zrf", &["go"]).prints(&["move c1c2"]);
}
