//! Plays one game on every tier at once.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use zrf_game::Game;
use zrf_notation::{Style, read_position, write_position};
use zrf_vm::{Fault, Machine, Move, MoveId, Moves, Outcome, Pass, Passes, Program, Tier};

use crate::loader;

/// Moves that are read back in each position.
const READ_BACK: usize = 3;

pub struct Trial {
    /// The plain tier first.
    games: [Game; 3],
    /// The fast tier, without one pass each.
    lacking: Vec<(Pass, Machine)>,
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
        Trial { games: [Tier::Plain, Tier::Fast, Tier::Portable].map(open), lacking: Vec::new() }
    }

    /// Adds the fast tier without a pass.
    pub fn and_without(mut self, pass: Pass) -> Trial {
        let rules = self.games[0].machine().program().rules().clone();
        let program = Program::with_passes(rules, Tier::Fast, Passes::ALL.without(pass));
        self.lacking.push((pass, Machine::new(Arc::new(program))));
        self
    }

    /// Returns how many moves were played.
    pub fn run(&self, seed: u64, max_moves: usize) -> usize {
        let mut dice = zrf_playtest::dice(seed, 0);
        let (mut games, mut lacking) = (self.games.clone(), self.lacking.clone());
        // The same game again, but set up afresh after the first move, usually with the second player to move.
        let mut from_set_up = games[1].clone();
        let mut played = 0;
        while played < max_moves {
            let Some(moves) = tiers_agree(&mut games, &mut lacking) else { return played };
            position_reads_back(&games[1]);
            if moves.is_empty() {
                break;
            }
            moves_read_back(&mut games[1], &mut dice);
            let chosen = &moves[dice(moves.len())];
            games[1].examine(|machine| id_plays(machine, chosen)).ok();
            let is_played = games.each_mut().map(|game| play_undo_and_play(game, chosen));
            assert_eq!(is_played, [is_played[0]; 3], "{chosen:?} is a fault on some tiers alone");
            if !is_played[0] {
                return played;
            }
            lacking.iter_mut().for_each(|(_, machine)| machine.play(chosen).unwrap());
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

/// What must be the same however moves are found.
#[derive(Debug, PartialEq)]
struct Answers {
    moves: Vec<Move>,
    weighted: Vec<Move>,
    outcome: Option<Outcome>,
    in_check: bool,
    repetition_key: u64,
}

/// Returns the legal moves, unless the rules fail here on every tier.
fn tiers_agree(games: &mut [Game; 3], lacking: &mut [(Pass, Machine)]) -> Option<Vec<Move>> {
    let position = write_position(games[0].rules(), &games[0].machine().setup());
    let [plain, fast, portable] = games.each_mut().map(|game| game.examine(|it| answers(it, &position)).ok());
    assert_eq!(plain, fast, "the fast tier differs in {position}");
    assert_eq!(plain, portable, "the portable tier differs in {position}");
    assert!(
        games.iter().all(|game| facts(game.machine()) == facts(games[0].machine())),
        "keys differ in {position}"
    );
    for (pass, machine) in lacking {
        assert_eq!(plain, answers(machine, &position).ok(), "without {pass:?} it differs in {position}");
    }
    plain.map(|answers| answers.moves)
}

fn answers(machine: &mut Machine, position: &str) -> Result<Answers, Fault> {
    let (moves, weighted) = (machine.legal_moves()?, machine.weighted_moves()?);
    // The ways through a chain may be endless, or just too many to count.
    if !moves.is_empty() && !moves.iter().any(Move::is_partial) {
        assert_eq!(machine.perft(1)?, moves.len() as u64, "counting and listing differ in {position}");
    }
    // A playout also looks at the next position, which may pass a limit.
    if let Ok(playout) = machine.playout(1, &mut |count| count - 1) {
        assert_eq!(playout.moves == 0, moves.is_empty(), "a playout and the list differ in {position}");
    }
    for last in [false, true] {
        if let Ok(Some(drawn)) = machine.random_move(&mut |count| if last { count - 1 } else { 0 }) {
            assert!(moves.contains(&drawn), "{drawn:?} is drawn but not listed in {position}");
        }
    }
    assert!(no_check_is_left_out(machine)?, "a move that was thought harmless gives check in {position}");
    assert_eq!(found_lazily(machine)?, moves, "lazy tests leave other moves in {position}");
    let (outcome, in_check) = (machine.outcome()?, machine.in_check()?);
    Ok(Answers { moves, weighted, outcome, in_check, repetition_key: machine.repetition_key() })
}

fn found_lazily(machine: &mut Machine) -> Result<Vec<Move>, Fault> {
    let (mut moves, mut legal) = (Moves::default(), Vec::new());
    machine.generate_lazily(1, &mut moves)?;
    for index in 0..moves.len() {
        legal.extend(machine.is_legal(&moves, index)?.then(|| machine.generated(&moves, index)));
    }
    assert_eq!(legal.is_empty(), moves.is_empty(), "no move of a lazy list is legal");
    legal.sort_by_key(|it| (it.is_pass(), it.clone()));
    Ok(legal)
}

fn no_check_is_left_out(machine: &mut Machine) -> Result<bool, Fault> {
    let (mut moves, mut possible) = (Moves::default(), Vec::new());
    let next = machine.rules().turns[machine.rules().turn_after(machine.turn_index())].actor;
    machine.generate(&mut moves)?;
    machine.possible_checks(&moves, next, |index| possible.push(index));
    for index in (0..moves.len()).filter(|index| !possible.contains(index)) {
        // The rules may fail on a move that the game does not go on with.
        if machine.play_generated(&moves, index).is_ok() {
            let gives_check = machine.turn().actor == next && machine.in_check() == Ok(true);
            machine.undo();
            if gives_check {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn id_plays(machine: &mut Machine, chosen: &Move) -> Result<(), Fault> {
    let id = machine.id_of(chosen.actions())?.expect("a legal move has an id");
    machine.play(chosen)?;
    let after = facts(machine);
    machine.undo();
    assert!(machine.play_id(id)?, "{id:?} does not name {chosen:?}");
    assert_eq!(facts(machine), after, "{id:?} names another move than {chosen:?}");
    machine.undo();
    assert!(!machine.play_id(MoveId { choice: u32::MAX, ..id })?, "an id that names nothing is played");
    Ok(())
}

/// Returns false if the rules fail on the move.
fn play_undo_and_play(game: &mut Game, chosen: &Move) -> bool {
    let before = facts(game.machine());
    if game.play(chosen.clone()).is_err() {
        return false;
    }
    assert_eq!(game.undo().as_ref(), Some(chosen));
    assert_eq!(facts(game.machine()), before, "undo does not restore the position");
    game.play(chosen.clone()).unwrap();
    true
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
