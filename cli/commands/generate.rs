//! `zrf generate`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use zrf_game::Error;
use zrf_generate::maze::{Maze, Shape};
use zrf_generate::{Difficulty, a_to_z, maze};
use zrf_package::write_atomically;
use zrf_syntax::decode;

use crate::args::{Common, Start};
use crate::output::{Failure, Outcome, counted};
use crate::{repl, reports};

/// The one file that is replaced without asking.
const AUTOMATIC: &str = "AUTOMATIC.ZRF";

#[derive(Args)]
#[command(subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub struct GenerateArgs {
    #[command(subcommand)]
    kind: Kind,
    /// The rules file to write
    #[arg(short, long, global = true, value_name = "FILE", default_value = AUTOMATIC)]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long, global = true)]
    force: bool,
    /// Start the prompt on the new puzzle
    #[arg(long, global = true)]
    play: bool,
}

#[derive(Subcommand)]
enum Kind {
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

#[derive(Args)]
#[command(allow_negative_numbers = true)]
struct MazeArgs {
    /// The side in unit cells, from 7 to 15
    #[arg(required_unless_present = "from", conflicts_with = "from")]
    size: Option<i64>,
    #[command(flatten)]
    source: Source,
}

#[derive(Args)]
struct Source {
    /// The difficulty to aim for: a number such as 7.5, or easy, medium or hard
    #[arg(long, value_name = "D", conflicts_with = "from")]
    difficulty: Option<Difficulty>,
    /// Take your own board, in place of the numbers
    #[arg(long, value_name = "GRID.txt")]
    from: Option<PathBuf>,
}

/// A puzzle of any kind, with what there is to say about it.
struct Puzzle {
    rules: String,
    summary: String,
    figures: Value,
    /// As moves that can be typed.
    solution: Option<Vec<String>>,
    difficulty: Option<Difficulty>,
}

pub fn generate(common: &Common, args: &GenerateArgs) -> Outcome {
    if args.play && common.json {
        return Err(Failure::Usage("--play starts the prompt, which has no --json".to_owned()));
    }
    let (output, seed) = (&args.output, common.seed());
    if !args.force && output.file_name() != Some(AUTOMATIC.as_ref()) && output.symlink_metadata().is_ok() {
        let hint = "give another name with -o, or replace it with --force".to_owned();
        return Err(Error::new(format!("{} already exists", output.display()), hint).into());
    }
    let (puzzle, source) = match &args.kind {
        Kind::AToZ { x, y, n, source } => {
            (letter_puzzle(common, source, [x, y, n].map(|number| number.unwrap_or_default()), seed)?, source)
        }
        Kind::AMaze(args) => (maze_puzzle(common, args, Shape::Square, seed)?, &args.source),
        Kind::AMaze2(args) => (maze_puzzle(common, args, Shape::Triangle, seed)?, &args.source),
    };
    write_atomically(output, puzzle.rules.as_bytes()).map_err(|error| Error::new(error, None))?;
    report(common, args, puzzle, source, seed)?;
    if args.play { repl::run(common, Some(&as_game(output)), &Start::default()) } else { Ok(()) }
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
    let game = as_game(&args.output).display().to_string();
    let quote = if game.contains(' ') { "\"" } else { "" };
    let advice =
        if args.play { "\n\n".to_owned() } else { format!(" To play it: zrf repl {quote}{game}{quote}") };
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

impl Source {
    /// The author's board if there is one, and else a new one.
    fn board<T>(
        &self,
        common: &Common,
        parse: impl FnOnce(&str) -> Result<T, zrf_generate::Error>,
        make: impl FnOnce() -> Result<T, zrf_generate::Error>,
    ) -> Result<T, Failure> {
        let Some(path) = &self.from else { return make().map_err(|error| Failure::Usage(error.to_string())) };
        let file = common.loader()?.store.read(path).map_err(|error| Error::new(error, None))?;
        parse(&decode(&file.bytes))
            .map_err(|error| Error::new(format!("{}: {error}", path.display()), None).into())
    }

    /// For the header of the file: how to make it again.
    fn origin(&self, puzzle: &str, seed: u64) -> String {
        let difficulty = self.difficulty.map(|wanted| format!(" --difficulty {wanted}")).unwrap_or_default();
        match self.from {
            Some(_) => "This file was written by `zrf generate`, from an author's grid.".to_owned(),
            None => format!("This file was written by `zrf generate {puzzle}{difficulty} --seed {seed}`."),
        }
    }
}

fn letter_puzzle(
    common: &Common,
    source: &Source,
    [x, y, n]: [i64; 3],
    seed: u64,
) -> Result<Puzzle, Failure> {
    let board =
        source.board(common, a_to_z::Board::parse, || a_to_z::generate(x, y, n, source.difficulty, seed))?;
    let analysis = board.analyse();
    let stones = analysis.solution.as_ref().map(Vec::len);
    let solutions = match analysis.solutions {
        0 => "no solution".to_owned(),
        count => counted(count, "solution"),
    };
    let mut summary = format!("A-to-Z, {}, with {solutions}", board.dimensions());
    summary += &match stones {
        Some(stones) if analysis.solutions == 1 => format!(" of {stones} stones."),
        Some(stones) => format!(", the shortest of {stones} stones."),
        None => ".".to_owned(),
    };
    match stones {
        Some(stones) if source.from.is_none() && (stones as i64) < n => {
            let why = if stones as i64 + 1 == n {
                "each detour adds two"
            } else {
                "a longer one would have a short cut"
            };
            summary += &format!(" It cannot have {n}: {why}.");
        }
        _ if analysis.solutions != 1 => reports::say("warning: a board should have exactly one solution"),
        _ => {}
    }
    Ok(Puzzle {
        summary,
        figures: json!({
            "grid": board.rows(),
            "stones": stones,
            "solutions": analysis.solutions,
            "hopeful_routes": analysis.hopeful_routes,
        }),
        solution: analysis.solution.map(|positions| steps(&positions).collect()),
        difficulty: analysis.difficulty,
        rules: a_to_z::rules_file(&[board], &source.origin(&format!("a-to-z {x} {y} {n}"), seed)),
    })
}

fn maze_puzzle(common: &Common, args: &MazeArgs, shape: Shape, seed: u64) -> Result<Puzzle, Failure> {
    let (source, size) = (&args.source, args.size.unwrap_or_default());
    let maze = source.board(
        common,
        |grid| Maze::parse(shape, grid),
        || maze::generate(shape, size, source.difficulty, seed),
    )?;
    let analysis = maze.analyse();
    let (length, free) =
        (analysis.solution.as_ref().map(|tiles| tiles.len() - 1), analysis.steps_without_rule);
    let verdict = match length {
        Some(length) => format!("Its shortest solution has {length} steps"),
        None => {
            reports::say("warning: this maze cannot be solved");
            "It has no solution".to_owned()
        }
    };
    let kind = if shape == Shape::Square { "a-maze" } else { "a-maze-2" };
    Ok(Puzzle {
        summary: format!(
            "{} of {} tiles, with goals on {}.\n{verdict}; without the area rule {free} steps would do.",
            shape.title(),
            maze.tile_count(),
            maze.goals().join(", "),
        ),
        figures: json!({
            "grid": maze.rows(),
            "tiles": maze.tile_count(),
            "goals": maze.goals(),
            "steps": length,
            "steps_without_rule": free,
        }),
        solution: analysis
            .solution
            .map(|tiles| [format!("@{}", tiles[0])].into_iter().chain(steps(&tiles)).collect()),
        difficulty: analysis.difficulty,
        rules: maze::rules_file(shape, &[maze], &source.origin(&format!("{kind} {size}"), seed)),
    })
}

fn steps(positions: &[String]) -> impl Iterator<Item = String> {
    positions.windows(2).map(|pair| pair.join("-"))
}
