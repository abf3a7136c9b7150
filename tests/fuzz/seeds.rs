//! Sound inputs, from which the faulty ones are made.

use std::path::Path;

use zrf_game::Game;
use zrf_syntax::tokens;

use crate::campaign::Seed;
use crate::{cases, loader};

/// Between them they have drops, promotion, chains, dice, counters, attributes and two boards.
const GAMES: [&str; 8] =
    ["chess", "alice", "minishogi", "xiangqi", "english-draughts", "oware", "ur", "reversi"];
/// Larger rules take too long to compile for each case.
const LARGEST_RULES: usize = 6000;

pub const XBOARD: &str = "xboard\nprotover 2\nnew\nvariant normal\nlevel 40 0:30 0\ntime 3000\notim 3000
option Level=3\npost\nusermove e2e4\nping 1\nremove\ngo\nforce\nundo\ncores 1\nst 1\nsd 2
setboard 4k3/1P6/8/8/8/8/8/4K2R w K - 0 1\nusermove b7b8q\ne8e7\nplayother\nusermove c3d4,d4e5\nP@c3
analyze\n.\nexit\ngo\n?\nresult 1-0 {resigns}\nnew\ngo\n";

/// The language's cases, each with all its `with` sections in turn, and the smaller built-in games.
pub fn rules() -> Vec<Seed<()>> {
    let mut texts = Vec::new();
    for case in cases::all() {
        let added = case.steps.iter().filter(|step| step.directive == "with");
        let variants = added.map(|step| format!("(variant (title \"With\") {})", step.argument));
        for variant in variants.chain([String::new()]) {
            texts.push(with_macros(format!("{}{variant}", case.rules), &case.prelude));
        }
    }
    let files = zrf_games::files().into_iter().filter(|file| zrf_package::has_extension(file.path, "zrf"));
    texts.extend(files.map(|file| zrf_syntax::decode(file.bytes)));
    texts.retain(|text| (1..=LARGEST_RULES).contains(&text.len()));
    texts.into_iter().map(|text| Seed { context: (), label: "rules".into(), text }).collect()
}

/// Adds only the macros that the rules call, as a change to any other would be wasted.
fn with_macros(mut rules: String, prelude: &str) -> String {
    let mut macros: Vec<&str> = prelude.split("\n(define ").skip(1).collect();
    let is_called = |rules: &str, definition: &str| {
        let name = definition.split_whitespace().next();
        tokens(rules).any(|(_, bytes)| Some(&rules[bytes]) == name)
    };
    while let Some(index) = macros.iter().position(|definition| is_called(&rules, definition)) {
        let code = macros.swap_remove(index).lines().filter(|line| !line.starts_with(';'));
        rules = format!("(define {}\n{rules}", code.collect::<Vec<_>>().join("\n").trim_end());
    }
    rules
}

/// What `write` makes of a few positions from a random game of each kind.
pub fn in_positions(write: impl Fn(&mut Game) -> Vec<String>) -> Vec<Seed<Game>> {
    let (mut seeds, mut dice) = (Vec::new(), zrf_playtest::dice(0, 0));
    for name in GAMES {
        let mut game = loader().open(Path::new(name), None).unwrap();
        for played in 0..=30 {
            if played % 10 == 0 || game.machine().partial().is_some() {
                let position = zrf_notation::write_position(game.rules(), &game.machine().setup());
                let texts = write(&mut game);
                let seed =
                    |text| Seed { context: game.clone(), label: format!("{name} at {position}"), text };
                seeds.extend(texts.into_iter().map(seed));
            }
            let mut moves = game.legal_moves().unwrap();
            if moves.is_empty() {
                break;
            }
            game.play(moves.swap_remove(dice(moves.len()))).unwrap();
        }
    }
    seeds
}
