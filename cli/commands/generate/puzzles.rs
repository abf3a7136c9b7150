//! Each kind of puzzle: made or read, analysed, and described.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use zrf_game::Error;
use zrf_generate::maze::{Maze, Shape};
use zrf_generate::{Difficulty, a_to_z, maze};
use zrf_syntax::decode;

use crate::args::Common;
use crate::output::{Failure, counted};
use crate::reports;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct MazeArgs {
    /// The side in unit cells, from 7 to 15
    #[arg(required_unless_present = "from", conflicts_with = "from")]
    pub size: Option<i64>,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Source {
    /// The difficulty to aim for: a number such as 7.5, or easy (3.5), medium (6.5) or hard (9)
    #[arg(long, value_name = "D", conflicts_with = "from")]
    pub difficulty: Option<Difficulty>,
    /// Take your own board, in place of the numbers
    #[arg(long, value_name = "GRID.txt")]
    pub from: Option<PathBuf>,
}

/// A puzzle of any kind, with what there is to say about it.
pub(super) struct Puzzle {
    pub rules: String,
    pub summary: String,
    pub figures: Value,
    /// As moves that can be typed.
    pub solution: Option<Vec<String>>,
    pub difficulty: Option<Difficulty>,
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
        let file = common.loader()?.store.read(path)?;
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

pub(super) fn letter_puzzle(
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

pub(super) fn maze_puzzle(
    common: &Common,
    args: &MazeArgs,
    shape: Shape,
    seed: u64,
) -> Result<Puzzle, Failure> {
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
