//! FEN and position text, in and out.

use crate::games::{RACE, dice, jumps};
use crate::support::{Folder, edited, pieces};

#[test]
fn the_start_is_written_as_other_programs_write_it() {
    let folder = Folder::empty();
    assert_eq!(folder.fen(&["chess"]), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    assert_eq!(
        folder.fen(&["janus"]),
        "rjnbkqbnjr/pppppppppp/10/10/10/10/PPPPPPPPPP/RJNBKQBNJR w KQkq - 0 1"
    );
}

#[test]
fn fen_reads_back_as_written() {
    let folder = Folder::empty();
    for fen in ["r3k2r/8/8/8/8/8/8/R3K2R b Kq - 0 1", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"] {
        assert_eq!(folder.fen(&["chess", "--position", fen]), fen);
    }
}

#[test]
fn fen_follows_the_moves() {
    let fen = Folder::empty().fen(&["chess", "--moves", "a4; h6; Ra3; Rh7; a5; b5"]);
    assert_eq!(fen, "rnbqkbn1/p1pppppr/7p/Pp6/8/R7/1PPPPPPP/1NBQKBNR w Kq b6 0 4");
}

#[test]
fn en_passant_needs_its_field() {
    let folder = Folder::empty();
    let take = |fen| folder.run(&["show", "chess", "--fen", "--position", fen, "--moves", "exd6"]);
    take("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1").succeeds().prints(&["4k3/8/3P4/8/8/8/8/4K3 b"]);
    take("4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1").fails();
}

#[test]
fn fen_works_for_any_rectangular_board() {
    let shown = Folder::with_game(RACE).show(&["game.zrf", "--position", "1m1/M2/3 b"]);
    assert_eq!(pieces(&shown), ["a2 White Man", "b3 Black Man"]);
    assert_eq!(shown["to_move"], "Black");
}

#[test]
fn a_board_that_is_no_rectangle_has_position_text_but_no_fen() {
    let folder = Folder::with_game(
        "(game (title \"Pair\") (players You) (turn-order You)
           (board (positions (here 0 0 9 9) (there 20 30 29 39)) (links on (here there)))
           (piece (name Man) (moves (on add)))
           (board-setup (You (Man here)))
           (win-condition (You) (absolute-config Man (there))))",
    );
    folder.run(&["show", "game.zrf", "--fen"]).fails().reports(&["--position-text"]);
    let text = folder.position_text(&["game.zrf"]);
    assert_eq!(folder.moves(&["game.zrf", "--position", &text]), ["Man here - there"]);
}

#[test]
fn position_text_keeps_all_that_decides_the_moves() {
    let folder = Folder::empty();
    folder.write("jumps.zrf", jumps());
    folder.write("dice.zrf", edited(&dice(), "off 100", "off 1"));
    for (game, moves) in [
        // A rook that has been away, and a pawn that can be taken en passant.
        ("chess", "e4; a6; Nf3; a5; Be2; a4; Rg1; h6; Rh1; h5; e5; d5"),
        ("jumps.zrf", "c3-e5"),
        ("dice.zrf", "b1; a1-a2"),
    ] {
        let text = folder.position_text(&[game, "--moves", moves]);
        assert_eq!(
            folder.show(&[game, "--position", &text]),
            folder.show(&[game, "--moves", moves]),
            "{text}"
        );
        assert_eq!(folder.position_text(&[game, "--position", &text]), text);
    }
}

#[test]
fn a_faulty_position_says_what_is_wrong() {
    let folder = Folder::empty();
    for (text, cause) in [
        ("8/8 w", "2 ranks"),
        ("4k3/8/8/8/8/8/8/4K2Z w", "`Z`"),
        ("4k3/8/8/8/8/8/8/4K3 x", "`x`"),
        ("4k3/8/8/8/8/8/8/4K3 w K - 0 1", "h1"),
        ("(position 1 (pieces White Kng e1))", "did you mean `King`?"),
        ("(position 1 (pieces White King e1) (pieces Black King e1))", "two pieces on e1"),
        ("(position 99)", "later"),
    ] {
        folder.run(&["show", "chess", "--position", text]).fails().reports(&["--position", cause]);
    }
}

const JANUS_CASTLING: &str = "r3k4r/10/10/10/10/10/10/R3K4R w KQkq - 0 1";

#[test]
fn janus_castles_to_the_b_and_i_files() {
    let folder = Folder::empty();
    assert_eq!(folder.moves(&["janus", "--position", JANUS_CASTLING]).len(), 28);
    for (text, rank) in [("e1-b1", "1KR6R"), ("O-O-O", "1KR6R"), ("e1-i1", "R6RK1"), ("O-O", "R6RK1")] {
        let fen = folder.fen(&["janus", "--position", JANUS_CASTLING, "--moves", text]);
        assert!(fen.contains(&format!("/{rank} b kq ")), "{text}: {fen}");
    }
}

#[test]
fn janus_does_not_castle_without_the_right() {
    let fen = edited(JANUS_CASTLING, "KQkq", "-");
    assert_eq!(Folder::empty().moves(&["janus", "--position", &fen]).len(), 26);
}

#[test]
fn an_attack_on_any_square_that_the_janus_king_crosses_bars_castling() {
    let folder = Folder::empty();
    for file in 'a'..='j' {
        let position = format!(
            "(position 1 (turn White) (pieces White King e1) (pieces White Rook a1 j1) \
             (pieces Black King e8) (pieces Black Rook {file}5))"
        );
        let moves = folder.moves(&["janus", "--position", &position]);
        let has = |start| moves.iter().any(|text| text.starts_with(start));
        assert_eq!(has("King e1 - b1"), !('b'..='e').contains(&file), "a rook on {file}5");
        assert_eq!(has("King e1 - i1"), !('e'..='i').contains(&file), "a rook on {file}5");
    }
}

#[test]
fn a_position_that_play_cannot_reach_gets_a_warning() {
    let show = |fen| Folder::empty().run(&["show", "chess", "--position", fen]).succeeds();
    show("4k3/4R3/8/8/8/8/8/4K3 w - - 0 1").reports(&["warning", "is in check"]);
    assert_eq!(show("4k3/4R3/8/8/8/8/8/4K3 b - - 0 1").stderr, "");
}

#[test]
fn fen_keeps_its_counters_and_names_only_a_usable_en_passant_square() {
    let folder = Folder::empty();
    let start = ["chess", "--position", "4k3/8/8/8/3p4/8/P3P3/4K3 b - - 7 20", "--moves"];
    for (moves, fen) in [
        ("Kd8", "3k4/8/8/8/3p4/8/P3P3/4K3 w - - 8 21"),
        ("Kd8; a4", "3k4/8/8/8/P2p4/8/4P3/4K3 b - - 0 21"),
        ("Kd8; e4", "3k4/8/8/8/3pP3/8/P7/4K3 b - e3 0 21"),
    ] {
        assert_eq!(folder.fen(&[&start[..], &[moves]].concat()), fen);
    }
}

/// People keep positions in their notes, so these samples must never be changed to make a test pass.
#[test]
fn position_text_of_version_1_still_opens() {
    let folder = Folder::empty();
    let samples = include_str!("samples/positions-version-1.txt").lines().skip(1);
    for sample in Vec::from_iter(samples.filter(|line| !line.is_empty())).chunks(3) {
        let game = [sample[0], "--position", sample[1]];
        let moves = folder.moves(&game);
        assert!(matches!(&moves[..], [only] if only.contains(sample[2])), "{sample:?}: {moves:?}");
        let (_, clauses) = sample[1].split_once(" 1 ").unwrap();
        crate::support::assert_contains(&folder.position_text(&game), &[clauses]);
    }
}

#[test]
fn an_enormous_en_passant_field_is_not_repeated_in_full() {
    let fen = format!("4k3/8/8/8/8/8/8/4K3 w - {}", "w".repeat(5000));
    let run = Folder::empty().run(&["show", "chess", "--position", &fen]).fails().reports(&["en passant"]);
    assert!(run.stderr.len() < 500, "{}", run.stderr);
}
