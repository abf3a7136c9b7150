//! The `zrf` command.

mod args;
#[path = "../zrf/built_in.rs"]
mod built_in;
mod commands;
mod interrupt;
mod open;
mod opponent;
mod output;
mod progress;
mod repl;
mod reports;
mod view;
mod writing;
mod xboard;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};
use crate::output::Failure;

/// Expanding macros and building tables make many small allocations, where this saves much of the start-up.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The older console of Windows shows colour only when asked to.
    _ = anstyle_query::windows::enable_ansi_colors();
    let Cli { command, common } = Cli::parse();
    let outcome = match command {
        Command::List { game } => commands::list(&common, game.as_deref()),
        Command::Info(game) => commands::info(&common, &game),
        Command::Check(args) => commands::check(&common, &args),
        Command::Show(args) => commands::show(&common, &args),
        Command::Moves(game) => commands::moves(&common, &game),
        Command::Perft(args) => commands::perft(&common, &args),
        Command::Solve(args) => commands::solve(&common, &args),
        Command::Best(args) => commands::best(&common, &args),
        Command::Render(args) => commands::render(&common, &args),
        Command::Pack(args) => commands::pack(&common, &args),
        Command::Xboard(args) => xboard::run(&common, &args),
        Command::Doc(args) => commands::doc(&common, &args),
        Command::New(args) => commands::new(&common, &args),
        Command::Fmt(args) => commands::fmt(&common, &args),
        Command::Lsp(_) => commands::lsp(&common),
        Command::Replay(args) => commands::replay(&common, &args),
        Command::Playtest(args) => commands::playtest(&common, &args),
        Command::Merge(args) => commands::merge(&common, &args),
        Command::Tune(args) => commands::tune(&common, &args),
        Command::Generate(args) => commands::generate(&common, &args),
        Command::Expand { file } => commands::expand(&common, &file),
        Command::Disasm(args) => commands::disasm(&common, &args),
        Command::Play(args) => repl::play(&common, &args),
        Command::Serve(args) => commands::serve(&common, &args),
        Command::Repl { game, start } => repl::run(&common, game.as_deref(), &start),
        Command::Completions(args) => commands::completions(&common, &args),
        Command::Man(args) => commands::man(&common, &args),
    };
    match outcome {
        Ok(()) | Err(Failure::PipeClosed) => ExitCode::SUCCESS,
        Err(Failure::Input(error)) => {
            reports::print(&error.0);
            ExitCode::FAILURE
        }
        Err(Failure::Usage(message)) => {
            reports::print(&[zrf_syntax::Report::error(message)]);
            ExitCode::from(2)
        }
    }
}
