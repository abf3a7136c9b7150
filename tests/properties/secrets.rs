//! No peeking: two games that look alike to a player give that player the same output, and the same move.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use zrf_ai::{Budget, Knowledge, Opponent, Settings};
use zrf_game::{Game, Viewer};
use zrf_notation::{Style, write_position};
use zrf_vm::{Move, Setup, Tier};

use crate::loader;

/// The moves of a random game, with the first player's view after each.
fn random_game(start: &Game, length: usize, dice: &mut dyn FnMut(usize) -> usize) -> Vec<(Move, Setup)> {
    let mut game = start.clone();
    let mut play = || {
        let chosen = game.examine(|machine| machine.random_move(dice)).unwrap()?;
        game.play(chosen.clone()).unwrap();
        Some((chosen, game.view().unwrap()))
    };
    (0..length).map_while(|_| play()).collect()
}

/// Other moves that give the same views, as many as can be found by going back.
fn twin(
    game: &mut Game,
    record: &[(Move, Setup)],
    tries: &mut usize,
    dice: &mut dyn FnMut(usize) -> usize,
) -> bool {
    let Some(((_, view), later)) = record.split_first() else { return true };
    let mut moves = game.legal_moves().unwrap();
    while !moves.is_empty() && *tries > 0 {
        *tries -= 1;
        game.play(moves.swap_remove(dice(moves.len()))).unwrap();
        if game.view().unwrap() == *view && twin(game, later, tries, dice) {
            return true;
        }
        game.undo();
    }
    false
}

fn all_that_is_told(game: &mut Game, knowledge: &Arc<Knowledge>) -> String {
    let (view, moves) = (game.view().unwrap(), game.written_moves(Style::Saved).unwrap());
    let mut opponent = Opponent::new(knowledge.clone(), Settings::default());
    let thought =
        opponent.think(game.machine(), Budget::of_nodes(2000), &AtomicBool::new(false), &mut |_| ()).unwrap();
    let thought = thought.map(|it| (game.describe(&it.line[0], Style::Plain).unwrap(), it.judgement));
    let texts: Vec<String> = moves.into_iter().map(|(_, text)| text).collect();
    let whys: Vec<_> = ["a1-a2", "d1-d4", "b2-b3"]
        .map(|text| zrf_explain::why(game, text).map_err(|it| it.to_string()))
        .into();
    let (refusal, history) =
        (game.find("c3-h3").map(drop).map_err(|it| it.to_string()), game.history(Style::Saved).unwrap());
    format!(
        "{} {texts:?} {thought:?} {whys:?} {refusal:?} {history:?} {:?}",
        write_position(game.rules(), &view),
        game.status_lines()
    )
}

#[test]
fn games_that_look_alike_are_told_and_played_alike() {
    for (name, length) in [("kuhn-poker", 2), ("dark-chess", 6), ("banqi", 34)] {
        let mut start = loader(Tier::Fast).open(Path::new(name), None).unwrap();
        start.show_to(Viewer::Player(start.rules().contestants()[0]));
        let knowledge = Arc::new(Knowledge::study(start.machine(), start.rules().hints.clone(), None));
        let (mut dice, mut compared) = (zrf_playtest::dice(1, 0), 0);
        for _ in 0..12 {
            let (record, mut one) = (random_game(&start, length, &mut dice), start.clone());
            record.iter().for_each(|(chosen, _)| one.play(chosen.clone()).unwrap());
            let has_twin = |_| {
                Some(start.clone())
                    .and_then(|mut it| twin(&mut it, &record, &mut 150, &mut dice).then_some(it))
            };
            if let Some(mut other) =
                (0..60).filter_map(has_twin).find(|it| it.machine().setup() != one.machine().setup())
            {
                assert_eq!(
                    all_that_is_told(&mut one, &knowledge),
                    all_that_is_told(&mut other, &knowledge),
                    "{name}"
                );
                compared += 1;
            }
        }
        assert!(compared >= 2, "{name}: only {compared} pairs were found");
    }
}
