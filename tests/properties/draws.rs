//! A playout runs only some of the code, yet all legal moves must be equally likely.

use std::collections::BTreeMap;

use zrf_vm::Tier;

use crate::loader;

const DRAWS_PER_MOVE: usize = 300;

/// Blocks, and a section, that each take another way through the drawing of tickets.
const CASES: &[(&str, &str)] = &[
    // Graphs with few and many moves, and with one move made twice.
    (
        "(moves (n (verify (not-piece? Man)) add e add) (n (verify (not-piece? Man)) add)
           (e (while (not-piece? Man) add e)))",
        "",
    ),
    // Code with no graph, whose bound is loose.
    ("(moves ((go last-to) (if empty? add) n (if empty? add)) (n (verify empty?) add) ((go last-from) add))", ""),
    // Slides with no graph, which are bounded by the longest line.
    ("(moves (mark (go last-to) back n (while empty? add n)) (mark (go last-to) back e (while empty? add e)) (n add))", ""),
    // Drops that sweeps find.
    ("(drops ((verify (and empty? (not-empty? s))) add))", ""),
    // Every piece can make the same move, of another piece.
    ("(moves ((go last-to) from s add) (n (verify (not-piece? Man)) add) (e (verify (not-piece? Man)) add))", ""),
    // Two blocks that drop on the same positions, and one that drops elsewhere.
    (
        "(drops ((verify empty?) mark (go last-to) back add) ((verify (and empty? (not-piece? Man n))) (add Man King))
           ((verify (piece? Man)) n (verify empty?) add))",
        "(option \"pass turn\" true)",
    ),
    // The pass must not gain by a priority that turns out to have no move.
    (
        "(moves (move-type first) ((go last-to) (verify (piece? King)) add) ((go last-from) (verify friend?) add)
           (move-type second) (n (verify (not-piece? Man)) add) (e (verify (not-piece? Man)) add))",
        "(move-priorities first second) (option \"pass turn\" true)",
    ),
    // Flags pass from one block to the next.
    ("(moves (n (set-flag is-free empty?)) ((verify (flag? is-free)) e add) (n (verify empty?) add))", ""),
    ("(drops ((verify (and empty? adjacent-to-enemy?)) (verify (not-friend? n)) add))", "(option \"pass turn\" true)"),
    // One block that drops once, and turns pieces over.
    ("(drops ((verify empty?) (set-flag hit false) (if (enemy? n) (flip n) (set-flag hit true)) add))", ""),
];

#[test]
fn every_legal_move_is_as_likely_to_be_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("draws.zrf");
    for (blocks, section) in CASES {
        let rules = format!(
            "(game (title \"Draws\") (players White Black) (turn-order White Black)
               (board (grid (start-rectangle 0 0 9 9) (dimensions (\"a/b/c/d\" (9 0)) (\"4/3/2/1\" (0 9)))
                 (directions (n 0 -1) (e 1 0) (s 0 1) (w -1 0))))
               (piece (name Man) {blocks}) (piece (name King))
               (board-setup (White (Man a1 b1 a2 off 9)) (Black (Man a3 c2 c3 off 9))) {section})"
        );
        std::fs::write(&path, rules).unwrap();
        let game = loader(Tier::Fast).open(&path, None).unwrap_or_else(|error| panic!("{error}"));
        let (mut machine, mut dice) = (game.machine().clone(), zrf_playtest::dice(1, 0));
        for _ in 0..3 {
            let (moves, mut drawn) = (machine.legal_moves().unwrap(), BTreeMap::new());
            for _ in 0..DRAWS_PER_MOVE * moves.len() {
                *drawn.entry(machine.random_move(&mut dice).unwrap().unwrap()).or_insert(0) += 1;
            }
            // That is over four standard deviations, and a move with twice its odds is far outside.
            let is_fair = |count: &usize| count.abs_diff(DRAWS_PER_MOVE) < DRAWS_PER_MOVE / 4;
            assert!(moves.iter().all(|legal| drawn.get(legal).is_some_and(is_fair)), "{blocks}: {drawn:#?}");
            assert_eq!(drawn.len(), moves.len(), "{blocks}: {drawn:#?}");
            machine.play(&moves[0]).unwrap();
        }
    }
}
