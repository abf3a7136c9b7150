//! The options that commands share.

use std::path::PathBuf;

use clap::{Args, value_parser};
use zrf_package::FilesRead;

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
    /// The folder in which games are kept as they are played
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Make all chance repeatable
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads for search and playtests [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// What `zrf learn` wrote, for the opponent [default: any that was learnt for these rules]
    #[arg(long, global = true, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Let the opponent use nothing that was learnt
    #[arg(long, global = true, conflicts_with = "weights")]
    pub no_weights: bool,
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
    /// A built-in name, a .zrf file, a .zip package, or a game in .zsg, .pgn, .pdn, .sgf or .kif
    pub game: PathBuf,
    #[command(flatten)]
    pub start: Start,
}

/// A game with somebody's view of it.
#[derive(Args)]
pub struct ViewArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// In a game with hidden information, show what this player sees [default: the one to move]
    #[arg(long = "as", value_name = "PLAYER")]
    pub viewer: Option<String>,
    /// Show all that is hidden
    #[arg(long, conflicts_with = "viewer")]
    pub reveal: bool,
}

#[derive(Args, Default)]
pub struct Start {
    /// Start from FEN or position text
    #[arg(long, value_name = "TEXT", requires = "game")]
    pub position: Option<String>,
    /// Play these moves first; they may also be written as in a book
    #[arg(long, value_name = "\"M; M; …\"", requires = "game")]
    pub moves: Option<String>,
    #[command(flatten)]
    pub choice: Choice,
}

/// What to take from a file of games that were played.
#[derive(Args, Default)]
pub struct Choice {
    /// The game of a file that holds several, from 1
    #[arg(long = "game", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub number: Option<u32>,
    /// Use these rules in place of those that the file names
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}
