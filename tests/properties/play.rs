//! Plays one game on every tier at once.

use std::collections::HashSet;
use std::path::Path;

use zrf_game::Game;
use zrf_notation::{Style, read_position, write_position};
use zrf_vm::{Cause, Machine, Move, Tier};

use crate::loader;

/// Moves that are read back in each position.
const READ_BACK: usize = 3;

pub struct Trial {
    /// The plain tier first.
    games: [Game; 3],
}

/// All that can be seen of a position without playing on.
fn facts(machine: &Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    (machine.setup(), machine.repetition_key(), machine.state_key())
}

impl Trial {
    pub fn open(path: &Path, variant: usize) -> Trial {
        let open = |tier| {
            loader(tier).open(path, Some(&variant.to_string())).unwrap_or_else(|error| panic!("{error}"))
        };
        Trial { games: [Tier::Plain, Tier::Specialised, Tier::Portable].map(open) }
    }

    /// Returns how many moves were played.
    pub fn run(&self, seed: u64, max_moves: usize) -> usize {
        let mut dice = zrf_playtest::dice(seed, 0);
        let mut games = self.games.clone();
        // The same game again, but set up afresh after the first move, usually with the second player to move.
        let mut from_set_up = games[1].clone();
        let mut played = 0;
        while played < max_moves {
            // The tiers search chains in different orders, so one may pass a limit where another does not.
            let [Ok(moves), Ok(_), Ok(_)] = games.each_mut().map(Game::legal_moves) else { return played };
            tiers_agree(&mut games);
            position_reads_back(&games[1]);
            if moves.is_empty() {
                break;
            }
            moves_read_back(&mut games[1], &mut dice);
            let chosen = &moves[dice(moves.len())];
            games.iter_mut().for_each(|game| play_undo_and_play(game, chosen));
            if played == 0 {
                from_set_up.set_up(games[1].machine().setup());
            } else {
                from_set_up.play(chosen.clone()).unwrap();
            }
            played += 1;
        }
        if games[1].legal_moves().is_ok() {
            saved_game_reads_back(&mut games[1]);
            saved_game_reads_back(&mut from_set_up);
        }
        played
    }
}

fn tiers_agree(games: &mut [Game; 3]) {
    let seen = games.each_mut().map(|game| {
        let position = write_position(game.rules(), &game.machine().setup());
        let answers = game.examine(|machine| {
            let (moves, weighted) = (machine.legal_moves()?, machine.weighted_moves()?);
            // The ways through a chain may be endless, or just too many to count. A game that
            // repetition has ended lists no move, but `perft` plays on in it.
            let may_chain = moves.iter().any(Move::is_partial)
                || machine.goal_outcome().is_some_and(|outcome| outcome.cause == Cause::Repetition);
            let count = if may_chain { None } else { Some(machine.perft(1)?) };
            if let Some(count) = count.filter(|_| !moves.is_empty()) {
                assert_eq!(count, moves.len() as u64, "counting and listing differ in {position}");
            }
            // A playout also looks at the next position, which may pass a limit.
            if let Ok(playout) = machine.playout(1, &mut |count| count - 1) {
                assert_eq!(
                    playout.moves == 0,
                    moves.is_empty(),
                    "a playout and the list differ in {position}"
                );
            }
            for last in [false, true] {
                if let Ok(Some(drawn)) = machine.random_move(&mut |count| if last { count - 1 } else { 0 }) {
                    assert!(moves.contains(&drawn), "{drawn:?} is drawn but not listed in {position}");
                }
            }
            Ok((moves, weighted, count, machine.outcome()?, machine.in_check()?, facts(machine)))
        });
        (position, answers.unwrap())
    });
    assert_eq!(seen[0], seen[1], "the specialised tier differs");
    assert_eq!(seen[0], seen[2], "the portable tier differs");
}

fn play_undo_and_play(game: &mut Game, chosen: &Move) {
    let before = facts(game.machine());
    game.play(chosen.clone()).unwrap();
    assert_eq!(game.undo().as_ref(), Some(chosen));
    assert_eq!(facts(game.machine()), before, "undo does not restore the position");
    game.play(chosen.clone()).unwrap();
}

/// This also compares the hashes that were kept up move by move with fresh ones.
fn position_reads_back(game: &Game) {
    let text = write_position(game.rules(), &game.machine().setup());
    let (setup, _) = read_position(game.rules(), &text).unwrap();
    assert_eq!(
        facts(&Machine::from_setup(game.machine().program().clone(), &setup)),
        facts(game.machine()),
        "{text}"
    );
}

fn moves_read_back(game: &mut Game, dice: &mut impl FnMut(usize) -> usize) {
    for style in [Style::Saved, Style::Plain] {
        let written = game.written_moves(style).unwrap();
        let mut texts = HashSet::new();
        for (_, text) in &written {
            assert!(texts.insert(text), "two moves are both written `{text}`");
        }
        for (chosen, text) in (0..READ_BACK).map(|_| &written[dice(written.len())]) {
            assert_eq!(
                game.find(text).unwrap(),
                std::slice::from_ref(chosen),
                "`{text}` reads as another move"
            );
        }
    }
}

fn saved_game_reads_back(game: &mut Game) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.zsg");
    game.save(&path, zrf_package::Existing::Replace).unwrap();
    let mut reopened = loader(Tier::Plain).open(&path, None).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(facts(reopened.machine()), facts(game.machine()));
    assert_eq!(reopened.outcome().unwrap(), game.outcome().unwrap());
    assert_eq!(reopened.variant(), game.variant());
}
