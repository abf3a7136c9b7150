//! The commands that can take long, and that Ctrl-C stops.

use clap::Parser;

use super::prompt::Prompt;
use super::words;
use crate::commands::{SolveOptions, perft_game, solve_game};
use crate::interrupt::STOP;
use crate::output::{Failure, Outcome};

#[derive(Parser)]
#[command(name = "solve", no_binary_name = true, disable_help_flag = true)]
struct SolveLine {
    #[command(flatten)]
    options: SolveOptions,
}

pub fn solve(prompt: &mut Prompt, text: &str) -> Outcome {
    let line: SolveLine = words::options("solve", text)?;
    let game = prompt.game()?.clone();
    solve_game(prompt.common, game, &line.options, None).map(drop)
}

pub fn perft(prompt: &mut Prompt, text: &str) -> Outcome {
    let (depth, divides) = match words::split(text)[..] {
        [depth] => (words::count(depth)?, false),
        [depth, "--divide"] | ["--divide", depth] => (words::count(depth)?, true),
        _ => return Err(Failure::Misused),
    };
    prompt.check_revealed()?;
    perft_game(prompt.common, prompt.game()?, depth, divides, &STOP)
}
