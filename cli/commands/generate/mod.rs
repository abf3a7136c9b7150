//! `zrf generate`.

mod puzzles;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::json;
use zrf_generate::Difficulty;
use zrf_generate::maze::Shape;

use self::puzzles::{MazeArgs, Puzzle, Source, letter_puzzle, maze_puzzle};
use crate::args::Common;
use crate::output::{Failure, Outcome, as_typed};
use crate::reports;

/// The one file that is replaced without asking.
const AUTOMATIC: &str = "AUTOMATIC.ZRF";

#[derive(Args)]
#[command(subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub struct GenerateArgs {
    #[command(subcommand)]
    family: Family,
    /// The rules file to write; only AUTOMATIC.ZRF is replaced without --force
    #[arg(short, long, global = true, value_name = "FILE", default_value = AUTOMATIC)]
    output: PathBuf,
    /// Start the prompt on the new puzzle
    #[arg(long, global = true)]
    play: bool,
}

#[derive(Subcommand)]
enum Family {
    /// A walk from A to Z that meets no letter twice
    #[command(allow_negative_numbers = true)]
    AToZ {
        /// Columns, from 5 to 10
        #[arg(required_unless_present = "from", conflicts_with = "from")]
        x: Option<i64>,
        /// Rows, from 5 to 10
        #[arg(required_unless_present = "from")]
        y: Option<i64>,
        /// Stones on the solution, from X+Y-1 to 25
        #[arg(required_unless_present = "from")]
        n: Option<i64>,
        #[command(flatten)]
        source: Source,
    },
    /// A square maze of tiles, whose areas must go up and down in turn
    AMaze(MazeArgs),
    /// The same in a triangle
    #[command(name = "a-maze-2")]
    AMaze2(MazeArgs),
}

/// Returns the game, if it is to be played at once.
pub fn generate(common: &Common, args: &GenerateArgs) -> Result<Option<PathBuf>, Failure> {
    if args.play && common.json {
        return Err(Failure::Usage("--play starts the prompt, which has no --json".to_owned()));
    }
    let (output, seed) = (&args.output, common.seed());
    if output.file_name() != Some(AUTOMATIC.as_ref()) {
        common.check_output(output)?;
    }
    let (puzzle, source) = match &args.family {
        Family::AToZ { x, y, n, source } => {
            (letter_puzzle(common, source, [x, y, n].map(|number| number.unwrap_or_default()), seed)?, source)
        }
        Family::AMaze(args) => (maze_puzzle(common, args, Shape::Square, seed)?, &args.source),
        Family::AMaze2(args) => (maze_puzzle(common, args, Shape::Triangle, seed)?, &args.source),
    };
    common.write_anew(output, puzzle.rules.as_bytes())?;
    report(common, args, puzzle, source, seed)?;
    Ok(args.play.then(|| as_game(output)))
}

fn report(common: &Common, args: &GenerateArgs, puzzle: Puzzle, source: &Source, seed: u64) -> Outcome {
    let Puzzle { summary, mut figures, solution, difficulty, .. } = puzzle;
    let mut lines = vec![summary];
    if let Some(reached) = difficulty {
        lines.push(format!("Difficulty {reached} ({}).", reached.grade()));
        if let Some(wanted) = source.difficulty.filter(|&wanted| !reached.meets(wanted)) {
            let size = if reached < wanted { "larger" } else { "smaller" };
            reports::say(&format!(
                "warning: the nearest found to difficulty {wanted} is {reached}; try a {size} puzzle or another seed"
            ));
        }
    }
    // An author wants the solution. A player does not.
    match (&source.from, &solution) {
        (None, _) => lines.push(format!("Made with --seed {seed}.")),
        (Some(_), Some(moves)) => lines.push(format!("A shortest solution: {}", moves.join("; "))),
        (Some(_), None) => {}
    }
    let game = as_typed(&as_game(&args.output));
    let advice = if args.play { "\n\n".to_owned() } else { format!(" To play it: zrf repl {game}") };
    lines.push(format!("Wrote {}.{advice}", args.output.display()));

    figures["difficulty"] = json!(difficulty.map(Difficulty::points));
    figures["solution"] = json!(solution);
    figures["seed"] = json!(source.from.is_none().then_some(seed));
    figures["file"] = json!(args.output.to_string_lossy());
    common.answer(figures, lines.join("\n"))
}

/// A bare name could be taken for a built-in game's.
fn as_game(file: &Path) -> PathBuf {
    if file.extension().is_none() { Path::new(".").join(file) } else { file.to_owned() }
}
