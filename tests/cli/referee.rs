//! `zrf playtest` as the referee of outside engines.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::games::{RACE, jumps};
use crate::support::{Folder, Run, assert_contains};

const FEATURES: &str = "ping=1 usermove=1 variants=\\\"zrf-race\\\" done=1";

/// An engine for the race that does as `cases` say, and otherwise only shakes hands.
fn with_mock(cases: &str) -> Folder {
    let folder = Folder::with_game(RACE);
    let script = format!(
        "echo started >> starts
         while read -r command rest; do
           case $command in
             {cases}
             protover) echo \"feature {FEATURES}\";;
             ping) echo \"pong $rest\";;
             quit) exit;;
           esac
         done"
    );
    folder.write("mock engine.sh", script);
    folder
}

fn against_random(folder: &Folder, options: &[&str]) -> Run {
    let players = ["--player", "random", "--player", "xboard:sh 'mock engine.sh'", "--threads", "1"];
    folder.run(&[&["playtest", "game.zrf", "--games", "2", "--json"][..], &players, options].concat())
}

fn own_engine(game: &str) -> String {
    format!("xboard:'{}' xboard {game} --level 3 --threads 1", env!("CARGO_BIN_EXE_zrf"))
}

#[track_caller]
fn assert_forfeits(cases: &str, options: &[&str], reason: &str) {
    let folder = with_mock(cases);
    let run =
        against_random(&folder, options).succeeds().reports(&["forfeits game 2 as Black, at move 2", reason]);
    let report = run.json();
    assert_eq!(report["results"]["White"]["win"], 2);
    assert_eq!([&report["players"][1]["forfeits"], &report["endings"]["forfeit"]], [2, 2]);
    assert_eq!(folder.read("starts").lines().count(), 2, "it is started afresh after a forfeit");
}

#[test]
fn a_crash_forfeits() {
    assert_forfeits(
        "go) echo 'out of memory' >&2; exit 3;;",
        &[],
        "exit status: 3); its last line was `out of memory`",
    );
}

#[test]
fn a_hang_forfeits() {
    let clock = ["--clock", "50ms", "--grace", "50ms"];
    assert_forfeits("go) exec sleep 600;;", &clock, "it ran out of time");
    assert_forfeits("go) exec yes thinking;;", &clock, "it ran out of time");
}

#[test]
fn an_illegal_move_forfeits() {
    assert_forfeits("go) echo 'move c3c1';;", &[], "played `c3c1`, which is not a legal move");
    assert_forfeits("go) printf 'move c3c2,\\nmove a1a2\\n';;", &[], "played `c3c2,a1a2`");
}

#[test]
fn a_false_claim_forfeits() {
    let clock = ["--clock", "1s", "--grace", "0s"];
    assert_forfeits("go) echo '0-1 {I win}';;", &clock, "claimed `0-1 {I win}` and would not move");
}

#[test]
fn a_resignation_is_no_forfeit_and_the_engine_plays_on() {
    let folder = with_mock("go) echo resign;;");
    let report = against_random(&folder, &[]).succeeds().json();
    assert_eq!(report["endings"], json!({"resignation": 2}));
    assert_eq!([&report["players"][1]["loss"], &report["players"][1]["forfeits"]], [2, 0]);
    assert_eq!(folder.read("starts").lines().count(), 1);
}

#[test]
fn an_engine_is_told_the_variant_the_clock_and_the_moves_so_far() {
    let options = ["--clock", "90s+250ms", "--moves", "b1-b2", "--show-protocol"];
    let talk = against_random(&with_mock("go) echo resign;;"), &options).succeeds().stderr;
    let sent: Vec<&str> = talk.lines().filter_map(|line| Some(line.split_once(" < ")?.1)).collect();
    let game = "new; variant zrf-race; force; level 0 1:30 0.25; easy; nopost; usermove b1b2; ping 2; \
        time 9000; otim 9000; go; result 1-0 {resignation}";
    assert_contains(&sent.join("; "), &["xboard; protover 2; accepted ping", game, "quit"]);
}

#[test]
fn an_engine_that_cannot_play_at_all_is_an_error() {
    let folder = with_mock("");
    against_random(&folder, &["--engine-variant", "go"]).fails().reports(&["does not play the variant `go`"]);
    against_random(&folder, &["--position", "2m/3/M2 w"]).fails().reports(&["lacks `setboard`"]);
    let missing = folder.run(&["playtest", "game.zrf", "--opening", "0", "--player", "xboard:./absent"]);
    missing.fails().reports(&["cannot start `./absent`"]);
    folder.run(&["playtest", "game.zrf", "--player", "xboard:"]).exits(2).reports(&["needs a command"]);
    folder.run(&["playtest", "game.zrf", "--clock", "fast"]).exits(2).reports(&["5s+50ms"]);
}

/// Chains, promotions and drops, ten ranks, two turns in a row, and dice.
#[test]
fn our_own_engine_is_refereed_without_a_quarrel() {
    let folder = Folder::with_game(jumps());
    for game in ["game.zrf", "english-draughts", "minishogi", "xiangqi", "entrapment", "ur"] {
        let engine = own_engine(game);
        let options = ["--games", "2", "--max-moves", "40", "--rotate", "--clock", "1m", "--threads", "1"];
        let players = ["--seed", "1", "--player", &engine, "--player", "random"];
        let report = folder.json(&[&["playtest", game][..], &options, &players].concat());
        assert_eq!(report["endings"]["forfeit"], Value::Null, "{game}: {report}");
        assert!(report["moves"].as_u64() > Some(3), "{game}: {report}");
    }
}

#[test]
fn an_engine_is_given_a_position() {
    let mate_in_one = ["--position", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "--opening", "0", "--games", "1"];
    let engine = own_engine("chess").replace("--level 3", "--level 7");
    let report =
        Folder::empty().json(&[&["playtest", "chess", "--player", &engine][..], &mate_in_one].concat());
    assert_eq!([&report["moves"], &report["endings"]["checkmate"]], [1, 1]);
}

#[test]
fn a_flag_falls_to_a_draw_if_the_other_side_could_not_mate() {
    let folder = with_mock(r#"protover) echo "feature ping=1 setboard=1 done=1";; go) exec sleep 600;;"#);
    for (position, result) in [("4k3/8/8/8/8/8/4P3/4K3 w", "draw"), ("4k3/4p3/8/8/8/8/4P3/4K3 w", "loss")] {
        let players = ["--player", "xboard:sh 'mock engine.sh'", "--player", "random", "--games", "1"];
        let options = ["playtest", "chess", "--position", position, "--clock", "50ms", "--grace", "50ms"];
        assert_eq!(
            folder.json(&[&options[..], &players].concat())["results"]["White"][result],
            1,
            "{position}"
        );
    }
}

#[test]
fn a_disagreement_about_notation_is_an_error_and_no_win() {
    against_random(&with_mock("usermove) echo \"Illegal move: $rest\";;"), &[])
        .fails()
        .reports(&["refused a legal move"]);
    against_random(&with_mock("go) printf 'move \\377\\033[2J\\n';;"), &[])
        .fails()
        .reports(&["no way of writing a move"]);
}

#[test]
fn numbered_moves_refused_options_and_resignations_are_understood() {
    let folder = with_mock(
        "easy) echo 'Illegal move: easy';; go) echo 'Black resigns';; result) echo $rest >> results;;",
    );
    let report = against_random(&folder, &[]).succeeds().json();
    assert_eq!([&report["results"]["White"]["win"], &report["players"][1]["forfeits"]], [2, 0]);
    assert_contains(&folder.read("results"), &["1-0"]);
}

#[test]
fn engines_of_uci_and_gtp_play_whole_games() {
    for (game, protocol, arguments) in
        [("chess", "uci", ""), ("crazyhouse", "uci", ""), ("hex", "gtp", "hex")]
    {
        let engine = format!("{protocol}:'{}' {protocol} {arguments} --level 2", env!("CARGO_BIN_EXE_zrf"));
        let players = ["--player", "random", "--player", &engine, "--threads", "1", "--max-moves", "30"];
        let report = Folder::empty().json(
            &[&["playtest", game, "--games", "2", "--rotate", "--clock", "20s"][..], &players].concat(),
        );
        assert_eq!(report["players"][1]["forfeits"], 0, "{game}");
    }
}
