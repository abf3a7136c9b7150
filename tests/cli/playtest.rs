//! `zrf playtest`.

use serde_json::{Value, json};

use crate::games::{RACE, dice, on_open_board};
use crate::support::{Folder, edited};

/// The report without its one field that may vary.
#[track_caller]
fn playtest(folder: &Folder, options: &[&str]) -> Value {
    let mut report = folder.json(&[&["playtest", "game.zrf", "--player", "random"], options].concat());
    assert!(report["seconds"].take().is_number());
    report
}

#[test]
fn results_are_counted_for_each_player() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man a1)"));
    let report = playtest(&folder, &["--games", "7"]);
    assert_eq!([&report["games"], &report["finished"], &report["moves"]], [7, 7, 21]);
    let results =
        json!({"White": {"win": 7, "loss": 0, "draw": 0}, "Black": {"win": 0, "loss": 7, "draw": 0}});
    assert_eq!(report["results"], results);
    let text = folder.run(&["playtest", "game.zrf", "--player", "random", "--games", "7"]).succeeds();
    text.prints(&["7 games", "21 moves", "7 finished", "White", "Black"]);
}

#[test]
fn a_seed_gives_the_same_games_on_any_number_of_threads() {
    let folder = Folder::with_game(on_open_board(
        "(piece (name Man) (moves (n (verify empty?) add) (e (verify empty?) add) (ne (verify empty?) add)))
         (board-setup (White (Man a1 a2)) (Black (Man b1 b2)))",
    ));
    let with = |seed, threads| playtest(&folder, &["--games", "200", "--seed", seed, "--threads", threads]);
    let first = with("1", "1");
    for threads in ["1", "2", "7"] {
        assert_eq!(with("1", threads), first);
    }
    assert_ne!(with("2", "1")["moves"], first["moves"]);
}

#[test]
fn a_game_stopped_at_the_cap_is_not_a_draw() {
    let report = playtest(&Folder::with_game(RACE), &["--games", "5", "--max-moves", "2"]);
    assert_eq!([&report["games"], &report["finished"], &report["moves"]], [5, 0, 10]);
    assert_eq!(report["results"]["White"], json!({"win": 0, "loss": 0, "draw": 0}));
}

#[test]
fn a_game_that_ends_on_the_last_allowed_move_is_finished() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man a1)"));
    assert_eq!(playtest(&folder, &["--games", "5", "--max-moves", "3"])["finished"], 5);
}

#[test]
fn a_real_draw_is_counted() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man c2)"));
    let report = playtest(&folder, &["--games", "3"]);
    assert_eq!(report["finished"], 3);
    assert_eq!(report["results"]["Black"], json!({"win": 0, "loss": 0, "draw": 3}));
}

#[test]
fn random_players_make_moves_but_have_no_result() {
    let report = playtest(&Folder::with_game(dice()), &["--games", "2"]);
    assert_eq!(report["moves"], 24);
    assert_eq!(report["results"], json!({"White": {"win": 2, "loss": 0, "draw": 0}}));
}

#[test]
fn every_built_in_variant_is_free_of_warnings_and_plays_to_its_end_on_both_tiers() {
    let folder = Folder::empty();
    for game in folder.json(&["list"]).as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        assert_eq!(folder.json(&["check", name])[0]["diagnostics"], serde_json::json!([]), "{name}");
        for variant in 1..=folder.json(&["list", name]).as_array().unwrap().len() {
            let variant = variant.to_string();
            // A box in a corner leaves the keeper walking for ever.
            if name == "sokoban" {
                folder
                    .run(&["solve", name, "--variant", &variant, "--shortest"])
                    .succeeds()
                    .prints(&["The shortest solution"]);
                continue;
            }
            let args = [
                "playtest",
                name,
                "--variant",
                &variant,
                "--games",
                "2",
                "--max-moves",
                "10000000",
                "--seed",
                "1",
            ];
            for tier in [&[][..], &["--plain-vm"]] {
                assert_eq!(folder.json(&[&args, tier].concat())["finished"], 2, "{name} {variant} {tier:?}");
            }
        }
    }
}

#[test]
fn random_tic_tac_toe_has_its_known_odds_within_the_intervals() {
    let report = Folder::empty().json(&["playtest", "tic-tac-toe", "--games", "20000", "--seed", "1"]);
    for (field, odds) in [("/win_rates/X", 737.0), ("/win_rates/O", 363.0), ("/draw_rate", 160.0)] {
        let [low, high] = ["low", "high"].map(|end| report.pointer(field).unwrap()[end].as_f64().unwrap());
        assert!((low..high).contains(&(odds / 1260.0)) && high - low < 0.015, "{field}: {low} to {high}");
    }
    assert_eq!([&report["length"]["least"], &report["length"]["most"]], [5, 9]);
}

#[test]
fn detail_leaves_the_games_as_they_were() {
    let folder = Folder::empty();
    for game in ["ur", "english-draughts", "hex"] {
        let args = ["playtest", game, "--games", "4", "--seed", "1"];
        let [quick, detailed] = [&[][..], &["--detail"]].map(|option| folder.json(&[&args, option].concat()));
        for field in ["moves", "results", "length", "endings"] {
            assert_eq!(quick[field], detailed[field], "{game}");
        }
        assert!(quick["choices"].is_null() && detailed["choices"].is_object());
    }
}

#[test]
fn players_who_count_nodes_repeat_their_games_on_any_number_of_threads() {
    let folder = Folder::empty();
    let with = |threads| {
        let players = ["--player", "ai:nodes=300", "--player", "ai:nodes=300,search=mcts", "--rotate"];
        let options = ["--games", "12", "--seed", "1", "--threads", threads];
        let mut report = folder.json(&[&["playtest", "connect-four"][..], &players, &options].concat());
        report["seconds"].take();
        report
    };
    assert_eq!(with("1"), with("3"));
}

#[test]
fn rotation_gives_results_by_player_as_well_as_by_seat() {
    let folder = Folder::with_game(edited(RACE, "(Man a1 b1)", "(Man a1)"));
    let args = ["playtest", "game.zrf", "--player", "ai", "--player", "random", "--games", "6"];
    let wins = |report: Value| {
        ["/results/White/win", "/players/0/win", "/players/1/win"]
            .map(|at| report.pointer(at).unwrap().clone())
    };
    assert_eq!(wins(folder.json(&args)), [6, 6, 0]);
    assert_eq!(wins(folder.json(&[&args[..], &["--rotate"]].concat())), [6, 3, 3]);
}

#[test]
fn saved_games_replay_and_each_pair_shares_its_own_opening() {
    let folder = Folder::empty();
    let options = ["--rotate", "--games", "4", "--max-moves", "10", "--seed", "1"];
    let players = ["--player", "ai:nodes=50", "--player", "ai:nodes=60"];
    folder.run(&[&["playtest", "chess", "--save", "games"][..], &players, &options].concat()).succeeds();
    let openings = [1, 2, 3, 4].map(|game| {
        let name = format!("games/seed-1-game-{game}.zsg");
        assert_eq!(folder.json(&["replay", &name])["played"], 10);
        let saved = folder.read(&name);
        saved.lines().filter(|line| line.starts_with("1. ") || line.starts_with("2. ")).collect::<String>()
    });
    assert!(
        openings[0] == openings[1] && openings[2] == openings[3] && openings[0] != openings[2],
        "{openings:?}"
    );
}

#[test]
fn openings_do_not_decide_a_game_that_good_players_draw() {
    let report =
        Folder::empty().json(&["playtest", "tic-tac-toe", "--player", "ai", "--games", "20", "--seed", "1"]);
    assert_eq!(report["results"]["X"]["draw"], 20, "{report}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_played() {
    let folder = Folder::empty();
    let args =
        ["playtest", "tic-tac-toe", "--games", "1000000000000", "--results", "kept.json", "--threads", "1"];
    let mut terminal = rexpect::session::spawn_command(folder.command(&args), Some(120_000)).unwrap();
    terminal.exp_regex(r"\] [1-9]\d* of 1000000000000").unwrap();
    terminal.send_control('c').unwrap();
    crate::support::assert_contains(&terminal.exp_eof().unwrap(), &["Interrupted after", "Wrote kept.json"]);
    assert!(folder.json(&["merge", "kept.json"])["games"].as_u64() > Some(0));
}

#[test]
fn endings_are_told_by_name_and_length_in_turns() {
    let folder = Folder::empty();
    let args = ["playtest", "yavalath", "--games", "40", "--seed", "1"];
    folder.run(&args).succeeds().prints(&["ended by a line of three"]);
    // Stored results are played by the referee, and the others by the VM alone.
    for more in [&[][..], &["--results", "r.json"]] {
        let summary = folder.json(&[&args, more].concat());
        let named: u64 =
            summary["named_endings"].as_object().unwrap().values().filter_map(|it| it.as_u64()).sum();
        assert_eq!(summary["endings"]["goal"], named);
        let amazons = folder.json(&[&["playtest", "amazons", "--games", "1", "--force"], more].concat());
        assert_eq!(amazons["length"]["most"], 2 * amazons["turns"]["most"].as_u64().unwrap());
    }
}
