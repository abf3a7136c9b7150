//! The ways to type a move.

use crate::games::{RACE, jumps, on_open_board, race_moving, race_with};
use crate::support::{Folder, edited, pieces};

/// Each text plays the move that `full` spells out.
#[track_caller]
fn assert_means(folder: &Folder, game: &[&str], full: &str, texts: &[&str]) {
    let after = |moves| folder.position_text(&[game, &["--moves", moves]].concat());
    let expected = after(full);
    for text in texts {
        assert_eq!(after(text), expected, "{text}");
    }
}

/// No two legal moves print alike, or lead to the same position when typed back.
#[track_caller]
fn assert_moves_read_back(folder: &Folder, count: usize) {
    let listed = folder.repl(&["game.zrf"], "moves\n").succeeds();
    let plain = listed.lines().into_iter().map(str::to_owned).collect();
    for texts in [folder.moves(&["game.zrf"]), plain] {
        let mut reached: Vec<_> =
            texts.iter().map(|text| folder.position_text(&["game.zrf", "--moves", text])).collect();
        reached.sort();
        reached.dedup();
        assert_eq!((texts.len(), reached.len()), (count, count), "{texts:?}");
    }
}

#[test]
fn chess_moves_may_be_coordinates_or_algebraic() {
    let folder = Folder::empty();
    assert_means(&folder, &["chess"], "Pawn e2 - e4", &["e2-e4", "e2e4", "e4", "E2-E4"]);
    assert_means(&folder, &["chess"], "Knight g1 - f3", &["Nf3", "g1f3"]);
    assert_means(&folder, &["chess"], "e4; d5; Pawn e4 x d5", &["e4;d5;exd5", " e4 ; d5 ; e4-d5 ; "]);
}

#[test]
fn a_small_b_is_a_file_and_a_capital_one_a_bishop() {
    let (folder, game) = (Folder::empty(), ["chess", "--position", "4k3/8/8/8/8/2p5/1P1B4/4K3 w - - 0 1"]);
    assert_means(&folder, &game, "Pawn b2 x c3", &["bxc3"]);
    assert_means(&folder, &game, "Bishop d2 x c3", &["Bxc3"]);
}

#[test]
fn castling_is_typed_by_name_or_as_the_kings_move() {
    let folder = Folder::empty();
    let game = ["chess", "--position", "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"];
    assert_means(&folder, &game, "King e1 - g1 Rook h1 - f1", &["O-O", "0-0", "e1g1"]);
    assert_means(&folder, &game, "King e1 - c1 Rook a1 - d1", &["O-O-O", "e1-c1"]);
}

const PROMOTING: [&str; 3] = ["janus", "--position", "r3k5/1P8/10/10/10/10/10/4K5 w - - 0 1"];

#[test]
fn a_promotion_is_typed_by_name_or_letter() {
    assert_means(&Folder::empty(), &PROMOTING, "Pawn b7 x a8 = Janus", &["b7-a8=Janus", "b7a8j", "bxa8=J"]);
}

#[test]
fn a_promotion_is_never_guessed() {
    let run = Folder::empty().run(&[&["show"], &PROMOTING[..], &["--moves", "b7-a8"]].concat()).fails();
    run.reports(&["= Queen", "= Janus", "= Rook", "= Bishop", "= Knight"]);
}

#[test]
fn the_plain_move_is_meant_where_a_promoting_one_fits_too() {
    let folder = Folder::with_game(on_open_board(
        "(piece (name Man) (moves (n (add King) add))) (piece (name King)) (board-setup (White (Man a1)))",
    ));
    assert_eq!(pieces(&folder.show(&["game.zrf", "--moves", "a1-a2"])), ["a2 White Man"]);
    assert_eq!(pieces(&folder.show(&["game.zrf", "--moves", "a1-a2=King"])), ["a2 White King"]);
}

fn drops(reserve: &str) -> Folder {
    Folder::with_game(on_open_board(&format!(
        "(piece (name Pawn) (drops ((verify empty?) add)))
         (piece (name Rook) (drops ((verify empty?) add)))
         (board-setup (White {reserve}))"
    )))
}

#[test]
fn a_drop_is_typed_by_its_position() {
    assert_means(&drops("(Pawn off 1)"), &["game.zrf"], "White Pawn d4", &["@d4", "d4", "Pawn@d4", "P@d4"]);
}

#[test]
fn a_drop_names_its_type_where_there_is_a_choice() {
    let folder = drops("(Pawn off 1) (Rook off 1)");
    assert_means(&folder, &["game.zrf"], "White Rook d4", &["Rook@d4", "R@d4"]);
    folder.run(&["show", "game.zrf", "--moves", "@d4"]).fails().reports(&["White Pawn d4", "White Rook d4"]);
}

#[test]
fn a_capture_is_named_where_there_is_a_choice() {
    let folder = Folder::with_game(on_open_board(
        "(piece (name Man) (moves (w (capture n) add) (w (capture s) add)))
         (board-setup (White (Man c3)) (Black (Man b2 b4)))",
    ));
    assert_eq!(pieces(&folder.show(&["game.zrf", "--moves", "c3-b3xb2"])), ["b3 White Man", "b4 Black Man"]);
    folder.run(&["show", "game.zrf", "--moves", "c3-b3"]).fails().reports(&["x b2", "x b4"]);
}

#[test]
fn a_chain_is_typed_whole_or_one_hop_at_a_time() {
    let folder = Folder::with_game(jumps());
    let full = "partial 2 Man c3 - e5 x d4; partial 2 Man e5 - g7 x f6";
    assert_means(&folder, &["game.zrf"], full, &["c3-e5-g7", "c3-e5; e5-g7", "Man c3 - e5 x d4; g7"]);
    let shown = folder.show(&["game.zrf", "--moves", "c3-e5-g7"]);
    assert_eq!(pieces(&shown), ["a7 Black Man", "g7 White Man"]);
    assert_eq!(shown["to_move"], "Black");
}

#[test]
fn a_chain_cannot_stop_short() {
    let folder = Folder::with_game(jumps());
    assert_eq!(folder.moves(&["game.zrf", "--moves", "c3-e5"]), ["partial 2 Man e5 - g7 x f6"]);
    folder.run(&["show", "game.zrf", "--moves", "c3-e5; pass"]).fails().reports(&["move 2", "e5 - g7"]);
}

#[test]
fn a_pass_is_a_move_only_where_the_rules_allow_it() {
    let folder = Folder::with_game(race_with(r#"(option "pass turn" true)"#));
    assert_means(&folder, &["game.zrf"], "Pass", &["pass"]);
    assert_eq!(folder.show(&["game.zrf", "--moves", "pass"])["to_move"], "Black");
    Folder::with_game(RACE).run(&["show", "game.zrf", "--moves", "pass"]).fails();
}

#[test]
fn a_forced_pass_is_listed_like_any_move() {
    let rules = edited(&race_with(r#"(option "pass turn" forced)"#), "(Man c3)", "(Man a2 b2 c3)");
    let folder = Folder::with_game(rules);
    assert_eq!(folder.moves(&["game.zrf"]), ["Pass"]);
    assert_eq!(folder.moves(&["game.zrf", "--moves", "Pass"]), ["Man c3 - c2"]);
}

#[test]
fn an_ambiguous_move_lists_those_that_fit() {
    let (folder, game) = (Folder::empty(), ["chess", "--position", "4k3/8/8/8/8/8/4K3/R6R w - - 0 1"]);
    let run = folder.run(&[&["show"], &game[..], &["--moves", "Rd1"]].concat()).fails();
    assert!(!run.reports(&["Rook a1 - d1", "Rook h1 - d1"]).stderr.contains("King"));
    assert_means(&folder, &game, "Rook a1 - d1", &["Rad1"]);
}

#[test]
fn an_illegal_move_lists_the_nearest() {
    let run = Folder::empty().run(&["show", "chess", "--moves", "e4; h7-h4"]).fails();
    run.reports(&["move 2", "`h7-h4`", "Black", "Pawn h7 - h5", "Pawn h7 - h6"]);
}

#[test]
fn castling_by_one_step_is_told_from_the_kings_step() {
    let folder = Folder::with_game(on_open_board(
        "(piece (name King) (moves (e add) (e cascade e from w w add)))
         (piece (name Rook))
         (board-setup (White (King a1) (Rook c1)))",
    ));
    assert_eq!(folder.moves(&["game.zrf"]), ["King a1 - b1", "King a1 - b1 Rook c1 x a1"]);
    assert_moves_read_back(&folder, 2);
}

#[test]
fn moves_that_promote_two_pieces_are_told_apart() {
    let folder = Folder::with_game(on_open_board(
        "(piece (name Man) (moves (n (change-type King e) (add King Rook)) (n (change-type Rook e) (add King Rook))))
         (piece (name King)) (piece (name Rook))
         (board-setup (White (Man a1) (King b2)))",
    ));
    assert_moves_read_back(&folder, 4);
}

#[test]
fn hops_that_can_go_round_for_ever_still_play() {
    let rules = race_moving("(n add-partial) (s add-partial)");
    let folder = Folder::with_game(edited(&rules, "(players", r#"(option "pass partial" true) (players"#));
    let shown = folder.show(&["game.zrf", "--moves", "a1-a2-a1-a2; pass"]);
    assert_eq!(pieces(&shown), ["a2 White Man", "b1 White Man", "c3 Black Man"]);
    assert_eq!(shown["to_move"], "Black");
    folder.run(&["playtest", "game.zrf", "--player", "random", "--games", "5"]).succeeds();
    folder.run(&["perft", "game.zrf", "1"]).fails().reports(&["limit of 1000", "game.zrf:12"]);
}
