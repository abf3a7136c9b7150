//! Feeds each reader with mutations of our own rules, moves, positions and saved games. Any answer
//! will do but a panic, a hang, a long message, or text that is accepted and does not read back.
//!
//! `ZRF_FUZZ_SECONDS` runs each target for that long in place of its few cases, and `ZRF_SEED` picks
//! other cases.
#![cfg(feature = "cli")]

mod campaign;
#[expect(dead_code, reason = "only the rules of each case are wanted")]
#[path = "../language/cases.rs"]
mod cases;
mod mutate;
mod seeds;

use std::path::Path;
use std::sync::Arc;

use zrf_game::{Error, Game, Loader, Replay};
use zrf_notation::{Dialect, Style, read_position, write_fen, write_position};
use zrf_package::{Package, Store};
use zrf_rules::{Rules, RulesFile};
use zrf_syntax::{File, Report};
use zrf_vm::{Machine, Program, Tier};

use crate::campaign::{Seed, fuzz};

/// In characters, with its hint and trace.
const LONGEST_MESSAGE: usize = 3000;

fn loader() -> Loader {
    Loader { store: Store::new(zrf_games::files(), None), tier: Tier::Fast }
}

fn assert_short(report: &Report) {
    assert!(report.to_string().chars().count() <= LONGEST_MESSAGE, "too long to read: {report}");
}

fn accepted<T>(outcome: Result<T, Error>) -> Option<T> {
    outcome.map_err(|error| error.reports.iter().for_each(assert_short)).ok()
}

/// What any front end does with a position.
fn carry_on(game: &mut Game) {
    let text = write_position(game.rules(), &game.machine().setup());
    if let Ok((setup, _)) = read_position(game.rules(), &text) {
        assert_eq!(setup, game.machine().setup(), "{text} reads as another position");
    }
    accepted(game.outcome());
    accepted(game.status_lines());
    if let Some(moves) = accepted(game.legal_moves()) {
        write_fen(game.rules(), &game.machine().setup(), &moves, game.round());
    }
    accepted(game.examine(|machine| machine.playout(4, &mut |count| count / 2)));
    accepted(to_zsg(game));
}

fn compare_tiers(rules: Rules) {
    let rules = Arc::new(rules);
    let start = |tier| Machine::new(Arc::new(Program::new(rules.clone(), tier)));
    let mut machines = [Tier::Plain, Tier::Fast].map(start);
    for step in 0..6 {
        // One tier may pass a limit where the other does not.
        let [Ok(plain), Ok(fast)] = machines.each_mut().map(Machine::legal_moves) else { return };
        assert_eq!(plain, fast, "the tiers differ after {step} moves");
        zrf_notation::write_moves(&rules, &machines[0].setup(), &plain, Style::Saved);
        let Some(chosen) = plain.get(step * 7 % plain.len().max(1)) else { return };
        if machines.iter_mut().any(|machine| machine.play(chosen).is_err()) {
            return;
        }
    }
}

#[test]
fn rules() {
    let store = loader().store;
    fuzz("rules", 500, &seeds::rules(), |(), bytes| {
        let path = Path::new("fuzz.zrf");
        let file = File { path: path.into(), bytes: bytes.into() };
        let read = RulesFile::read(file, &Package { store: &store, main: path });
        let Some(mut file) = accepted(read.map_err(Error::from)) else { return false };
        let Some(last) = file.variants().len().checked_sub(1) else { return false };
        let checked = zrf_lint::check(&mut file, zrf_lint::Options { variant: Some(last), ..<_>::default() });
        checked.findings.iter().for_each(|finding| assert_short(&finding.report));
        file.load(last).0.map(compare_tiers).is_some()
    });
}

#[test]
fn formatter() {
    let format = |bytes: &[u8]| {
        let file = File { path: "fuzz.zrf".into(), bytes: bytes.into() };
        accepted(zrf_format::format(&file, &zrf_syntax::NoFiles, || true).map_err(Error::from))
    };
    fuzz("formatter", 200, &seeds::rules(), |(), bytes| {
        let Some(once) = format(bytes) else { return false };
        assert!(format(&once.bytes).is_some_and(|twice| twice.bytes == once.bytes), "it does not settle");
        true
    });
}

#[test]
fn moves() {
    let seeds = seeds::in_positions(|game| {
        let mut texts = Vec::new();
        for chosen in game.legal_moves().unwrap().iter().rev().step_by(11).take(3) {
            texts
                .extend([Style::Saved, Style::Plain].map(|style| game.describe(chosen, style).unwrap().text));
            texts.push(game.examine(|machine| Dialect::XBoard.write(machine, chosen)).unwrap());
        }
        texts.extend(["Nf3 exd5 O-O b7-a8=Janus c3-b3xb2 pass", "c3-e5-g7"].map(String::from));
        texts
    });
    fuzz("moves", 400, &seeds, |game, bytes| {
        let (mut game, text) = (game.clone(), String::from_utf8_lossy(bytes));
        // It costs far more than all the rest.
        if bytes.len() % 8 == 0 {
            accepted(zrf_explain::why(&game, &text));
        }
        accepted(game.examine(|machine| Ok(Dialect::XBoard.find_turn(machine, &text))));
        let Some(found) = accepted(game.find(&text)) else { return false };
        for chosen in found {
            assert!(game.legal_moves().unwrap().contains(&chosen), "an illegal move was accepted");
            game.play(chosen).unwrap();
        }
        true
    });
}

fn sets_up(game: &Game, bytes: &[u8]) -> bool {
    let mut game = game.clone();
    accepted(game.set_position(&String::from_utf8_lossy(bytes))).map(|()| carry_on(&mut game)).is_some()
}

#[test]
fn fen() {
    let seeds = seeds::in_positions(|game| {
        let moves = game.legal_moves().unwrap();
        Vec::from_iter(write_fen(game.rules(), &game.machine().setup(), &moves, game.round()))
    });
    fuzz("fen", 600, &seeds, sets_up);
}

#[test]
fn position_text() {
    let seeds = seeds::in_positions(|game| vec![write_position(game.rules(), &game.machine().setup())]);
    fuzz("position_text", 600, &seeds, sets_up);
}

#[test]
fn saved_games() {
    // Each case compiles its rules anew, which takes far less time without the fast tier.
    let (loader, folder) = (Loader { tier: Tier::Plain, ..loader() }, tempfile::tempdir().unwrap());
    let path = folder.path().join("fuzz.zsg");
    let seeds = seeds::in_positions(|game| {
        let mut edited = game.restarted();
        edited.set_up(game.machine().setup());
        [game, &mut edited].map(|game| zrf_syntax::decode(&to_zsg(game).unwrap())).into()
    });
    fuzz("saved_games", 100, &seeds, |_, bytes| {
        std::fs::write(&path, bytes).unwrap();
        let how = Replay { is_literal: bytes.len() % 2 == 0, ..Replay::default() };
        let replayed = accepted(loader.replay(&path, &how).map_err(|(error, _)| error));
        replayed.map(|(mut game, _)| carry_on(&mut game)).is_some()
    });
}

#[test]
fn xboard_commands() {
    let session = |game| Seed { context: game, label: format!("for {game}"), text: seeds::XBOARD.into() };
    let seeds = ["chess", "minishogi", "english-draughts", "ur"].map(session);
    fuzz("xboard_commands", 6, &seeds, |game, bytes| {
        let mut input = Vec::new();
        for line in bytes.split(|&byte| byte == b'\n') {
            // The engine would rightly take all the time and memory that a command grants it.
            if !String::from_utf8_lossy(line).contains("memory") {
                input.extend([line, b"\nsd 1\n"].concat());
            }
        }
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_zrf"));
        command.args(["xboard", game, "--threads", "1"]).write_stdin(input).timeout(campaign::PATIENCE / 2);
        command.assert().success().get_output().stdout.windows(5).any(|word| word == b"move ")
    });
}

fn to_zsg(game: &Game) -> Result<Vec<u8>, Error> {
    let record = zrf_game::Record::new(game.clone())?;
    record.to_zsg(record.at(), None)
}
