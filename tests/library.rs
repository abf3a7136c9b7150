//! The library as other programs meet it. Its doctests and the programs in examples/ show the usual paths.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use zrf::{Error, Game, Limit, Move, Opponent, Playout, Random};

const HEXAPAWN: &str = include_str!("../examples/hexapawn.zrf");

fn played(name: &str, moves: &[&str]) -> Game {
    let mut game = Game::open(name).unwrap();
    moves.iter().for_each(|text| game.play_text(text).unwrap());
    game
}

#[test]
fn everything_can_be_handed_to_another_thread() {
    fn is_shared<T: Send + Sync + 'static>() {}
    fn is_sent<T: Send + 'static>() {}
    is_shared::<(Game, Move, Playout, Random, Error)>();
    is_sent::<Opponent>();
}

#[test]
fn random_moves_and_positions_read_back_in_every_built_in_game() {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("rules")).unwrap();
    for path in files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "zrf"))
    {
        let mut game = Game::open(path.file_stem().unwrap()).unwrap();
        let (mut typed, mut copy, mut random) = (game.clone(), game.clone(), Random::new(1));
        for _ in 0..12 {
            let Some(chosen) = game.play_random(&mut random).unwrap() else {
                assert!(game.is_over(), "{game:?}");
                break;
            };
            // The text is first written here, after the position has changed.
            typed.play_text(&chosen.to_string()).unwrap();
            assert_eq!(typed.position_text(), game.position_text());
            copy.set_position(&game.position_text()).unwrap();
            assert_eq!((copy.position_hash(), copy.reserves()), (game.position_hash(), game.reserves()));
        }
    }
}

#[test]
fn a_playout_follows_its_seed_and_its_limit_and_changes_nothing() {
    let mut game = played("connect-four", &["d1"]);
    let before = game.position_text();
    let mut lengths = |seed| {
        let mut random = Random::new(seed);
        [(); 20].map(|()| game.playout(100, &mut random).unwrap().length())
    };
    assert_eq!(lengths(1), lengths(1));
    assert_ne!(lengths(1), lengths(2));
    let short = game.playout(3, &mut Random::new(1)).unwrap();
    assert_eq!((short.length(), short.is_over(), short.verdict(game.to_move())), (3, false, None));
    assert_eq!(game.position_text(), before);
    assert!(game.undo().unwrap() && !game.undo().unwrap());
}

#[test]
fn dice_are_thrown_by_their_odds() {
    let (mut game, mut random) = (Game::open("ur").unwrap(), Random::new(1));
    let mut throws = Vec::new();
    for _ in 0..1600 {
        throws.extend(game.play_random(&mut random).unwrap());
        game.undo().unwrap();
    }
    for throw in game.moves() {
        let count = throws.iter().filter(|made| *made == throw).count() as f64;
        assert!((count - 1600.0 * throw.probability().unwrap()).abs() < 60.0, "{throw}: {count}");
    }
    assert_eq!(game.moves().len(), 5);
    assert_eq!(Game::open("tic-tac-toe").unwrap().moves()[0].probability(), None);
}

#[test]
fn a_drop_has_no_origin_and_a_pass_no_destination() {
    let game = Game::open("go").unwrap();
    assert!(
        game.moves().iter().all(|it| it.origin().is_none() && it.is_pass() == it.destination().is_none())
    );
    assert_eq!(game.moves().iter().filter(|it| it.is_pass()).count(), 1);
    let positions = game.positions();
    assert!(game.moves().iter().filter_map(Move::destination).all(|to| positions.contains(&to)));
}

#[test]
fn the_hash_finds_transpositions() {
    let lines = [["a1", "b2", "c3"], ["c3", "b2", "a1"], ["b2", "a1", "c3"]];
    let [one, transposed, other] = lines.map(|line| played("tic-tac-toe", &line));
    assert_eq!(one.position_hash(), transposed.position_hash());
    assert_ne!(one.position_hash(), other.position_hash());
    assert_eq!(HashSet::<&Move>::from_iter(one.moves().iter().chain(other.moves())).len(), 6);
}

#[test]
fn a_move_of_another_position_is_refused() {
    let mut game = Game::open("tic-tac-toe").unwrap();
    let first = game.moves()[0].clone();
    game.play(&first).unwrap();
    assert_eq!(game.play(&first).unwrap_err().to_string(), format!("`{first}` is not a legal move here"));
}

#[test]
fn one_opponent_plays_one_game_after_another_within_any_limit() {
    let mut opponent = Opponent::new().with_level(200).with_threads(0);
    for name in ["tic-tac-toe", "ur", "a-maze", "connect-four"] {
        let game = Game::open(name).unwrap();
        for limit in [Limit::Time(Duration::ZERO), Limit::Depth(0), Limit::Nodes(0)] {
            assert!(game.moves().contains(&opponent.choose(&game, limit).unwrap().unwrap()));
        }
    }
    let finished = played("tic-tac-toe", &["a1", "b1", "a2", "b2", "a3"]);
    assert_eq!(opponent.choose(&finished, Limit::Nodes(10)).unwrap(), None);
}

#[test]
fn an_opponent_follows_its_seed() {
    let game = Game::open("tic-tac-toe").unwrap();
    let choices = |seed| {
        let mut opponent = Opponent::new().with_seed(seed).with_level(1);
        [(); 12].map(|()| opponent.choose(&game, Limit::Nodes(100)).unwrap())
    };
    assert_eq!(choices(1), choices(1));
    assert_ne!(choices(1), choices(2));
}

#[test]
fn rules_from_text_have_variants_and_places_for_errors() {
    let rules = format!(r#"{HEXAPAWN} (variant (title "Réversé") (turn-order Black White))"#);
    assert_eq!(Game::from_rules(&rules).unwrap().to_move(), "White");
    assert_eq!(Game::from_rules_variant(&rules, "Réversé").unwrap().to_move(), "Black");
    assert!(Game::from_rules("\n(game").unwrap_err().to_string().starts_with("<rules>:2:"));
    assert!(Game::from_rules("").unwrap_err().to_string().contains("has no `game`"));
}

#[test]
fn rules_from_text_read_no_file() {
    assert!(Path::new("examples/hexapawn.zrf").is_file());
    for name in ["examples/hexapawn.zrf", "../examples/hexapawn.zrf"] {
        let error = Game::from_rules(&format!(r#"(include "{name}")"#)).unwrap_err();
        assert!(error.to_string().contains("only built-in files"), "{error}");
    }
}

#[test]
fn a_game_is_saved_only_if_it_can_be_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = (folder.path().join("game.zsg"), played("tic-tac-toe", &["b2"]));
    assert!(Game::from_rules(HEXAPAWN).unwrap().save(&path).is_err() && !path.exists());
    assert!(game.save(path.with_extension("zrf")).is_err() && !path.with_extension("zrf").exists());
    game.save(&path).unwrap();
    assert_eq!(Game::open(&path).unwrap().position_text(), game.position_text());
}

#[test]
fn each_error_has_its_kind() {
    use zrf::ErrorKind::*;
    const ENDLESS: &str = r#"(include "tic-tac-toe.zrf") (variant (default) (piece (name Loop) (drops ((while on-board? mark) add))) (board-setup (X (Loop off 1))))"#;
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let mut chess = Game::open("chess").unwrap();
    chess.save(folder.path().join("good.zsg")).unwrap();
    let saved = std::fs::read_to_string(folder.path().join("good.zsg")).unwrap();
    let errors = [
        (File, Game::open(folder.path().join("none.zrf")).err()),
        (File, Game::open("no-such-game").err()),
        (File, chess.save(folder.path().join("none/game.zsg")).err()),
        (InvalidRules, Game::open(file("bad.zrf", "(game (title")).err()),
        (InvalidRules, Game::from_rules("(game (players A))").err()),
        (UnknownVariant, Game::open_variant("chess", "no such variant").err()),
        (InvalidSavedGame, Game::open(file("bad.zsg", &(saved + "1. Pawn e2 - e5\n"))).err()),
        (InvalidPosition, chess.set_position("8/8").err()),
        (IllegalMove, chess.play_text("e2-e5").err()),
        (RulesFailed, Game::from_rules(ENDLESS).err()),
        (CannotSave, chess.save(folder.path().join("game.txt")).err()),
    ];
    for (kind, error) in errors {
        assert_eq!(error.as_ref().map(zrf::Error::kind), Some(kind), "{error:?}");
    }
}
