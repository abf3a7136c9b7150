//! The `zrf` command.

mod args;
mod commands;
mod engines;
mod interrupt;
mod open;
mod opponent;
mod output;
mod progress;
mod repl;
mod reports;
mod view;
mod writing;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::args::ViewArgs;
use crate::args::{Common, GameArgs, Start};
use crate::output::Failure;

/// Plays board games and puzzles written in ZRF, the rules language of Zillions of Games.
#[derive(Parser)]
#[command(
    name = "zrf",
    version,
    after_help = "GAME is a built-in name (see `zrf list`), a .zrf file, a .zip package, a rules file \
    inside one\n(pack.zip/Rules/Foo.zrf) or a game in .zsg, .pgn, .pdn, .sgf or .kif.\n\nTo start playing: zrf play janus"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Play against the computer
    Play(repl::PlayArgs),
    /// Play on a board in the browser
    Serve(commands::ServeArgs),
    /// Play and inspect a game at a prompt
    Repl {
        /// A built-in name, a .zrf file, a .zip package or a .zsg saved game
        game: Option<PathBuf>,
        #[command(flatten)]
        start: Start,
    },
    /// List the built-in games, the variants of a game, or the games in a package or folder
    List {
        /// A game, package or folder [default: list the built-in games]
        game: Option<PathBuf>,
    },
    /// Print a game's description, history, strategy and pieces
    Info(GameArgs),
    /// Draw the position
    Show(commands::ShowArgs),
    /// List the legal moves, in the notation of saved games
    Moves(ViewArgs),
    /// Ask the computer for its move
    Best(commands::BestArgs),
    /// Judge each move of a game, and mark the mistakes
    Review(commands::ReviewArgs),
    /// Find a shortest win in a puzzle, or a forced one in a game
    Solve(commands::SolveArgs),
    /// Play through a saved game, checking each move
    Replay(commands::ReplayArgs),
    /// Write a game in another format: .zsg, .pgn, .pdn or .sgf
    Convert(commands::ConvertArgs),
    /// Draw a position as PNG or SVG, or a saved game as GIF
    Render(commands::RenderArgs),
    /// Make a new puzzle, or turn your own into a rules file
    Generate(commands::GenerateArgs),
    /// Start a rules file of your own
    New(commands::NewArgs),
    /// Report every error and warning of every variant
    Check(commands::CheckArgs),
    /// Explain a keyword of the rules language
    ///
    /// The text is wrapped to the terminal, or to COLUMNS.
    Doc(commands::DocArgs),
    /// Lay out rules files in the standard style
    Fmt(commands::FmtArgs),
    /// Play many games unattended, and say what they show
    Playtest(commands::PlaytestArgs),
    /// Join the results of playtests into one report
    Merge(commands::MergeArgs),
    /// Make the opponent stronger at a game, by self-play
    Learn(commands::LearnArgs),
    /// Measure piece values and the weights of the evaluation; short for `learn --hints`
    Tune(commands::SelfPlayArgs),
    /// Bundle a game with all that it needs into one zip
    Pack(commands::PackArgs),
    /// Print a rules file with its includes and macros expanded
    Expand {
        /// A built-in name, a .zrf file or a .zip package
        file: PathBuf,
    },
    /// Print a game's bytecode
    Disasm(commands::DisasmArgs),
    /// Count the sequences of legal moves
    Perft(commands::PerftArgs),
    /// Run the language server, for an editor
    Lsp(commands::LspArgs),
    /// Play as an engine for XBoard
    Xboard(engines::EngineArgs),
    /// Play as a UCI engine
    Uci(engines::UciArgs),
    /// Play Go or Hex as an engine of the Go Text Protocol
    Gtp(engines::EngineArgs),
    /// Print a script that completes these commands in a shell
    Completions(commands::CompletionsArgs),
    /// Print the manual page
    Man(commands::ManArgs),
}

/// Runs a command line, whose first word is the program. Returns the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    // The older console of Windows shows colour only when asked to.
    _ = anstyle_query::windows::enable_ansi_colors();
    let Cli { command, common } = Cli::parse_from(words);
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
        Command::Xboard(args) => engines::xboard(&common, &args),
        Command::Uci(args) => engines::uci(&common, &args),
        Command::Gtp(args) => engines::gtp(&common, &args),
        Command::Convert(args) => commands::convert(&common, &args),
        Command::Doc(args) => commands::doc(&common, &args),
        Command::New(args) => commands::new(&common, &args),
        Command::Fmt(args) => commands::fmt(&common, &args),
        Command::Lsp(_) => commands::lsp(&common),
        Command::Replay(args) => commands::replay(&common, &args),
        Command::Playtest(args) => commands::playtest(&common, &args),
        Command::Merge(args) => commands::merge(&common, &args),
        Command::Learn(args) => commands::learn(&common, &args),
        Command::Review(args) => commands::review(&common, &args),
        Command::Tune(args) => commands::tune(&common, &args),
        Command::Generate(args) => commands::generate(&common, &args).and_then(|to_play| match to_play {
            Some(game) => repl::run(&common, Some(&game), &Start::default()),
            None => Ok(()),
        }),
        Command::Expand { file } => commands::expand(&common, &file),
        Command::Disasm(args) => commands::disasm(&common, &args),
        Command::Play(args) => repl::play(&common, &args),
        Command::Serve(args) => commands::serve(&common, &args),
        Command::Repl { game, start } => repl::run(&common, game.as_deref(), &start),
        Command::Completions(args) => commands::completions(&common, &args, command_line()),
        Command::Man(args) => commands::man(&common, &args, command_line()),
    };
    match outcome {
        Ok(()) | Err(Failure::PipeClosed) => 0,
        Err(Failure::Input(error)) => {
            reports::print(&error.reports);
            1
        }
        Err(Failure::Misused) => unreachable!("the prompt answers that itself"),
        Err(Failure::Usage(message)) => {
            reports::print(&[zrf_syntax::Report::error(message)]);
            2
        }
    }
}

/// `help` would repeat every command.
fn command_line() -> clap::Command {
    Cli::command().disable_help_subcommand(true)
}
