//! Throughout a game, tracing changes nothing, and every move gets a verdict with a reason.

use std::path::Path;

use zrf_explain::{why, why_drop, why_shift};
use zrf_game::{Game, Loader};
use zrf_vm::inspect::Detour;

fn open(name: &str) -> Game {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rules").join(name).with_extension("zrf");
    Loader::default().open(&path, None).unwrap()
}

fn each_position(name: &str, length: usize, mut check: impl FnMut(&mut Game, usize)) {
    let mut game = open(name);
    for count in 0..length {
        check(&mut game, count);
        let mut moves = game.legal_moves().unwrap();
        game.play(moves.swap_remove(count * 7919 % moves.len())).unwrap();
    }
}

#[test]
fn a_traced_block_makes_the_moves_that_it_makes_in_play() {
    for name in ["alice", "janggi", "entrapment", "reversi"] {
        each_position(name, 10, |game, _| {
            let mut inspector = game.machine().inspect();
            let runs = inspector.runs(game.machine().turn().side).unwrap();
            for run in &runs {
                let trace = inspector.trace(run, Detour::NONE).unwrap();
                assert!(trace.moves().eq(&run.moves), "{name}: {run:?}");
            }
            for legal in game.legal_moves().unwrap().iter().filter(|legal| !legal.is_pass()) {
                assert!(runs.iter().any(|run| run.moves.contains(legal)), "{name}: {legal:?}");
            }
        });
    }
}

#[test]
fn a_dragged_piece_gets_the_verdict_of_play_and_a_reason() {
    for name in ["chess", "xiangqi", "connect-four"] {
        each_position(name, 6, |game, count| {
            let legal: Vec<_> =
                game.legal_moves().unwrap().iter().filter_map(|it| it.key_segment()).collect();
            let (from, reached) = legal[count * 5 % legal.len()];
            for to in game.rules().board.positions.ids().step_by(5).chain([reached]) {
                let found =
                    from.map_or_else(|| why_drop(game, None, to), |from| why_shift(game, from, to)).unwrap();
                assert_eq!(found.is_legal, legal.contains(&(from, to)), "{name}: {found}");
                assert!(!found.points.is_empty(), "{name}: {found}");
            }
        });
    }
}

#[test]
fn a_player_gets_a_reason_without_the_words_of_the_rules_file() {
    let cases: [(&str, &[&str], &str, &str); 5] = [
        ("chess", &[], "a1-a3", "The Rook on a1 cannot go there now: a2 holds White's Pawn."),
        ("chess", &[], "pass", "The rules allow no pass here."),
        (
            "chess",
            &["e4", "e5", "Qh5"],
            "f7-f6",
            "After it, the White Queen on h5 could take the Black King on e8.",
        ),
        (
            "english-draughts",
            &["c3-d4", "f6-e5"],
            "a3-b4",
            "Another move must be played instead: Man d4 - f6 x e5.",
        ),
        ("tic-tac-toe", &[], "a1-a2", "There is nothing to move: a1 is empty."),
    ];
    for (name, moves, refused, reason) in cases {
        let mut game = open(name);
        moves.iter().for_each(|text| game.play_text(text).unwrap());
        let lead = why(&game, refused).unwrap().points.into_iter().find_map(|point| point.plain);
        assert_eq!(lead.as_deref(), Some(reason));
    }
}
