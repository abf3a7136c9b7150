//! The commands that can take long, and that Ctrl-C stops.

use clap::Parser;
use zrf_notation::Style;

use super::session::Session;
use super::{table, words};
use crate::commands::{SolveOptions, solve_game};
use crate::interrupt::STOP;
use crate::output::{Outcome, print};

#[derive(Parser)]
#[command(name = "solve", no_binary_name = true, disable_help_flag = true)]
struct SolveLine {
    #[command(flatten)]
    options: SolveOptions,
}

pub fn solve(session: &mut Session, text: &str) -> Outcome {
    let line: SolveLine = words::options("solve", text)?;
    let game = session.game()?.clone();
    solve_game(session.common, game, &line.options, None).map(drop)
}

pub fn perft(session: &mut Session, text: &str) -> Outcome {
    let (depth, divides) = match words::split(text)[..] {
        [depth] => (words::count(depth)?, false),
        [depth, "--divide"] | ["--divide", depth] => (words::count(depth)?, true),
        _ => return Err(table::misused("perft").into()),
    };
    let game = session.game()?;
    let firsts = if divides && depth > 0 { game.written_moves(Style::Plain)? } else { Vec::new() };
    let mut parts: Vec<_> = firsts.iter().map(|(first, text)| (Some(first), text.as_str())).collect();
    parts.extend(parts.is_empty().then_some((None, "")));
    let mut total = 0;
    for (first, text) in parts {
        let Some(count) = game.examine(|machine| machine.inspect().perft(first, depth, &STOP))? else {
            return print("Stopped.");
        };
        total += count;
        if first.is_some() {
            print(format!("{text}: {count}"))?;
        }
    }
    print(total)
}
