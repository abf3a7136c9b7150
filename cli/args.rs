//! The command line.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, value_parser};
use zrf_game::{Error, Game, Loader};
use zrf_package::Store;
use zrf_picture::{Choices, Gallery};
use zrf_vm::Tier;

use crate::{built_in, reports};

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
    /// List the built-in games, the variants of a game, or the games in a package or folder
    List { game: Option<PathBuf> },
    /// Print a game's description, history, strategy and pieces
    Info(GameArgs),
    /// Report every error and warning of every variant
    Check(crate::commands::CheckArgs),
    /// Draw the position
    Show(ShowArgs),
    /// List the legal moves, in the notation of saved games
    Moves(GameArgs),
    /// Count the sequences of legal moves
    Perft(PerftArgs),
    /// Find a shortest win in a puzzle, or a forced one in a game
    Solve(crate::commands::SolveArgs),
    /// Play through a saved game, checking each move
    Replay(ReplayArgs),
    /// Play many games unattended, and say what they show
    Playtest(crate::commands::PlaytestArgs),
    /// Join the results of playtests into one report
    Merge(crate::commands::MergeArgs),
    /// Measure piece values and the weights of the evaluation by self-play
    Tune(crate::commands::TuneArgs),
    /// Make a new puzzle, or turn your own into a rules file
    Generate(crate::commands::GenerateArgs),
    /// Print a rules file with its includes and macros expanded
    Expand { file: PathBuf },
    /// Print a game's bytecode
    Disasm(crate::commands::DisasmArgs),
    /// Ask the computer for its move
    Best(crate::commands::BestArgs),
    /// Draw a position as PNG or SVG, or a saved game as GIF
    Render(crate::commands::RenderArgs),
    /// Bundle a game with all that it needs into one zip
    Pack(crate::commands::PackArgs),
    /// Play as an engine for XBoard
    Xboard(crate::xboard::XboardArgs),
    /// Explain a keyword of the rules language
    Doc(crate::commands::DocArgs),
    /// Start a rules file of your own
    New(crate::commands::NewArgs),
    /// Lay out rules files in the standard style
    Fmt(crate::commands::FmtArgs),
    /// Run the language server, for an editor
    Lsp(crate::commands::LspArgs),
    /// Play on a board in the browser
    Serve(crate::commands::ServeArgs),
    /// Play and inspect a game at a prompt
    Repl {
        game: Option<PathBuf>,
        #[command(flatten)]
        start: Start,
    },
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
    library: Option<PathBuf>,
    /// A zip or folder of pictures to lay over the game's own; may be repeated
    #[arg(long, global = true, value_name = "PACK")]
    pub images: Vec<PathBuf>,
    /// Another of the game's sets of pictures, by name or by number from 1
    #[arg(long, global = true, value_name = "SET")]
    pub pieces: Option<String>,
    /// Make all chance repeatable
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Threads for search and playtests [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Run without the specialised tier
    #[arg(long, global = true)]
    plain_vm: bool,
    /// Run the specialised tier as a processor without BMI2 would
    #[arg(long, global = true, conflicts_with = "plain_vm")]
    portable_vm: bool,
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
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
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
    /// Play these moves first
    #[arg(long, value_name = "\"M; M; …\"")]
    moves: Option<String>,
}

#[derive(Args)]
pub struct ShowArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Print the position as FEN
    #[arg(long, conflicts_with = "position_text")]
    pub fen: bool,
    /// Print the position as text for --position, which fits any board
    #[arg(long)]
    pub position_text: bool,
}

#[derive(Args)]
pub struct PerftArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Turns to look ahead; a chain of partial moves is one
    pub depth: u32,
    /// Split the count by first move
    #[arg(long)]
    pub divide: bool,
}

#[derive(Args)]
pub struct ReplayArgs {
    /// A .zsg saved game
    pub file: PathBuf,
    /// Use these rules in place of those that it names
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Do what each line says without checking it, as Zillions does
    #[arg(long)]
    pub literal: bool,
}

impl Common {
    pub fn loader(&self) -> Result<Loader, Error> {
        if let Some(library) = self.library.as_ref().filter(|library| !library.is_dir()) {
            return Err(Error::new(format!("the library {} is not a folder", library.display()), None));
        }
        let tier = match (self.plain_vm, self.portable_vm) {
            (true, _) => Tier::Plain,
            (_, true) => Tier::Portable,
            _ => Tier::Specialised,
        };
        Ok(Loader { store: Store::new(built_in::files(), self.library.clone()), tier })
    }

    /// Finds a game's pictures, and prints what is amiss with them.
    pub fn gallery(&self, game: &Game) -> Result<Gallery, Error> {
        let choices = Choices { packs: &self.images, set: self.pieces.as_deref() };
        let gallery = Gallery::new(&self.loader()?.store, game, choices)?;
        reports::print(&gallery.warnings());
        Ok(gallery)
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32)
    }

    /// Opens a game, prints its warnings, and goes to the position that was asked for.
    pub fn open(&self, game: &Path, start: &Start) -> Result<Game, Error> {
        let mut game = self.loader()?.open(game, self.variant.as_deref())?;
        if let Some(position) = &start.position {
            game.set_position(position).map_err(|error| within("--position".to_owned(), error))?;
        }
        reports::print_briefly(game.warnings());
        let moves = start
            .moves
            .iter()
            .flat_map(|moves| moves.split([';', '\n']))
            .filter(|text| !text.trim().is_empty());
        for (index, text) in moves.enumerate() {
            game.play_text(text)
                .map_err(|error| within(format!("move {} of --moves", index + 1), unsplit(text, error)))?;
        }
        Ok(game)
    }
}

impl GameArgs {
    pub fn open(&self, common: &Common) -> Result<Game, Error> {
        common.open(&self.game, &self.start)
    }
}

fn within(place: String, mut error: Error) -> Error {
    for report in error.0.iter_mut().filter(|report| report.location.is_none()) {
        report.message = format!("{place}: {}", report.message);
    }
    error
}

/// Notices moves that were written as in a book.
fn unsplit(text: &str, mut error: Error) -> Error {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_numbered = words
        .first()
        .is_some_and(|first| first.strip_suffix('.').is_some_and(|digits| digits.parse::<u32>().is_ok()));
    if is_numbered
        || words.len() > 1 && words.iter().all(|word| word.contains(|letter: char| letter.is_ascii_digit()))
    {
        error.0[0].hint = Some("leave out move numbers, and put `;` between moves".to_owned());
    }
    error
}
