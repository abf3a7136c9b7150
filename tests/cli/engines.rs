//! `zrf uci` and `zrf gtp`.

use crate::support::{Folder, Run};

fn talk(args: &[&str], lines: &str) -> Run {
    Run::of(Folder::empty().command(&[args, &["--threads", "1"]].concat()), lines).succeeds()
}

#[test]
fn uci_gives_several_lines_and_counts_a_mate_in_moves() {
    let position = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    let run = talk(&["uci"], &format!("uci\nsetoption name MultiPV value 2\n{position}\ngo depth 5\n"));
    run.prints(&["var crazyhouse", "uciok", "multipv 1 score mate 2", "multipv 2", "bestmove a1a6"]);
}

#[test]
fn uci_castles_onto_the_rook_in_chess960() {
    let position = "position fen 4rkr1/4p1p1/8/8/8/8/8/6KR w H - 0 1";
    talk(&["uci"], &format!("setoption name UCI_Chess960 value true\n{position}\ngo depth 2\n"))
        .prints(&["mate 1", "bestmove g1h1"]);
}

#[test]
fn uci_gives_no_move_in_a_position_that_it_refused() {
    talk(&["uci"], "position startpos moves e2e5\ngo depth 1\n")
        .prints(&["`e2e5` is not a legal move", "bestmove (none)"]);
}

#[test]
fn uci_answers_an_endless_search_once_it_is_stopped() {
    let run = talk(&["uci"], "go infinite\nisready\nstop\n").prints(&["readyok"]);
    assert_eq!(run.stdout.matches("bestmove").count(), 1);
}

#[test]
fn gtp_takes_any_size_and_moves_out_of_turn() {
    let lines = "1 boardsize 11\n2 play b J9\n3 play b K9 # twice\n4 play w J9\n5 undo\n6 play w K9\n7 boardsize 0\n8 what\n";
    let answers: Vec<String> =
        talk(&["gtp", "go"], lines).stdout.split_terminator("\n\n").map(|it| it.trim().to_owned()).collect();
    assert_eq!(
        answers,
        ["=1", "=2", "=3", "?4 illegal move", "=5", "=6", "?7 unacceptable size", "?8 unknown command"]
    );
}

#[test]
fn gtp_places_handicap_stones_only_on_an_empty_board() {
    let lines = "boardsize 19\nset_free_handicap D4 D4\nfixed_handicap 10\nfixed_handicap 7\nundo\nplay w K10\nfixed_handicap 2\n";
    let answers = "= \n\n? bad vertex list\n\n? invalid number of stones\n\n= D4 Q16 D16 Q4 D10 Q10 K10\n\n? cannot undo\n\n\
        ? illegal move\n\n? board not empty\n\n";
    assert_eq!(talk(&["gtp", "go"], lines).stdout, answers);
}

#[test]
fn uci_searches_only_the_moves_that_it_is_given() {
    let position = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
    talk(&["uci"], &format!("{position}\ngo searchmoves a1a2 depth 3\ngo depth 3\n"))
        .prints(&["bestmove a1a2", "bestmove a1a8"]);
}

#[test]
fn positions_keep_their_names_in_a_game_that_engines_do_not_know() {
    let folder = Folder::with_game(
        r#"(game (title "Upside down") (players White Black) (turn-order White Black)
             (board (grid (start-rectangle 0 0 9 9) (dimensions ("x/y" (9 0)) ("1/2/3" (0 9))) (directions (s 0 1))))
             (piece (name Man) (moves (s add)))
             (board-setup (White (Man x1)) (Black (Man y1))))"#,
    );
    Run::of(folder.command(&["xboard", "game.zrf"]), "new\nsd 1\nusermove x1x2\nping 1\n")
        .prints(&["move y1y2"]);
}
