//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use zrf_package::FilesRead;

/// Plays board games and puzzles written in ZRF, the rules language of Zillions of Games.
#[derive(Parser)]
#[command(
    version,
    after_help = "GAME is a built-in name (see `zrf list`), a .zrf file, a .zip package, a rules file \
    inside one\n(pack.zip/Rules/Foo.zrf) or a .zsg saved game.\n\nTo start playing: zrf play janus"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play against the computer
    Play(crate::repl::PlayArgs),
    /// Play on a board in the browser
    Serve(crate::commands::ServeArgs),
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
    Show(crate::commands::ShowArgs),
    /// List the legal moves, in the notation of saved games
    Moves(GameArgs),
    /// Ask the computer for its move
    Best(crate::commands::BestArgs),
    /// Find a shortest win in a puzzle, or a forced one in a game
    Solve(crate::commands::SolveArgs),
    /// Play through a saved game, checking each move
    Replay(crate::commands::ReplayArgs),
    /// Draw a position as PNG or SVG, or a saved game as GIF
    Render(crate::commands::RenderArgs),
    /// Make a new puzzle, or turn your own into a rules file
    Generate(crate::commands::GenerateArgs),
    /// Start a rules file of your own
    New(crate::commands::NewArgs),
    /// Report every error and warning of every variant
    Check(crate::commands::CheckArgs),
    /// Explain a keyword of the rules language
    ///
    /// The text is wrapped to the terminal, or to COLUMNS.
    Doc(crate::commands::DocArgs),
    /// Lay out rules files in the standard style
    Fmt(crate::commands::FmtArgs),
    /// Play many games unattended, and say what they show
    Playtest(crate::commands::PlaytestArgs),
    /// Join the results of playtests into one report
    Merge(crate::commands::MergeArgs),
    /// Measure piece values and the weights of the evaluation by self-play
    Tune(crate::commands::TuneArgs),
    /// Bundle a game with all that it needs into one zip
    Pack(crate::commands::PackArgs),
    /// Print a rules file with its includes and macros expanded
    Expand {
        /// A built-in name, a .zrf file or a .zip package
        file: PathBuf,
    },
    /// Print a game's bytecode
    Disasm(crate::commands::DisasmArgs),
    /// Count the sequences of legal moves
    Perft(crate::commands::PerftArgs),
    /// Run the language server, for an editor
    Lsp(crate::commands::LspArgs),
    /// Play as an engine for XBoard
    Xboard(crate::xboard::XboardArgs),
    /// Print a script that completes these commands in a shell
    Completions(crate::commands::CompletionsArgs),
    /// Print the manual page
    Man(crate::commands::ManArgs),
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options for every command")]
pub struct Common {
    /// A variant's title, the start of its title, or its number from 1
    #[arg(long, global = true, value_name = "V")]
    pub variant: Option<String>,
    /// A Zillions folder, for its stock files
    #[arg(long, global = true, env = "ZRF_LIBRARY", value_name = "DIR")]
    pub library: Option<PathBuf>,
    /// A zip or folder of pictures to lay over the game's own; may be repeated
    #[arg(long, global = true, value_name = "PACK")]
    pub images: Vec<PathBuf>,
    /// Another of the game's sets of pictures, by name or by number from 1
    #[arg(long, global = true, value_name = "SET")]
    pub pieces: Option<String>,
    /// Make all chance repeatable
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads for search and playtests [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Run without the fast tier
    #[arg(long, global = true)]
    pub plain_vm: bool,
    /// Run the fast tier as a processor without BMI2 would
    #[arg(long, global = true, conflicts_with = "plain_vm")]
    pub portable_vm: bool,
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Replace results, a report, a saved game or a puzzle that exists
    #[arg(long, global = true)]
    pub force: bool,
    #[arg(skip)]
    pub files_read: FilesRead,
}

#[derive(Args)]
pub struct GameArgs {
    /// A built-in name, a .zrf file, a .zip package or a .zsg saved game
    pub game: PathBuf,
    #[command(flatten)]
    pub start: Start,
}

#[derive(Args, Default)]
pub struct Start {
    /// Start from FEN or position text
    #[arg(long, value_name = "TEXT", requires = "game")]
    pub position: Option<String>,
    /// Play these moves first
    #[arg(long, value_name = "\"M; M; …\"", requires = "game")]
    pub moves: Option<String>,
}
