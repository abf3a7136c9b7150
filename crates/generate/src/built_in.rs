//! The recipes of the puzzles that come with zrf.

use crate::maze::Shape;
use crate::{Difficulty, Error, a_to_z, maze};

const SEED: u64 = 1;

/// Columns, rows, stones, and difficulty in tenths.
const BOARDS: [(i64, i64, i64, u32); 15] = [
    (5, 5, 11, 20),
    (5, 5, 13, 30),
    (6, 5, 14, 37),
    (6, 6, 15, 44),
    (6, 6, 17, 51),
    (7, 6, 18, 57),
    (7, 7, 19, 63),
    (8, 7, 20, 69),
    (8, 8, 21, 75),
    (8, 8, 23, 82),
    (9, 8, 22, 88),
    (9, 9, 23, 94),
    (10, 9, 24, 100),
    (10, 10, 25, 107),
    (10, 10, 25, 115),
];

/// Side, and difficulty in tenths.
const MAZES: [(i64, u32); 8] = [(7, 28), (7, 38), (8, 48), (9, 60), (10, 72), (11, 85), (12, 98), (13, 115)];

/// The name and text of each file.
pub fn files() -> Result<[(&'static str, String); 3], Error> {
    let boards = (SEED..)
        .zip(BOARDS)
        .map(|(seed, (x, y, n, tenths))| a_to_z::generate(x, y, n, Some(Difficulty(tenths)), seed))
        .collect::<Result<Vec<_>, _>>()?;
    let difficulties = boards.iter().map(|board| board.analyse().difficulty);
    Ok([
        ("a-to-z.zrf", a_to_z::rules_file(&boards, &origin(difficulties))),
        ("a-maze.zrf", maze_file(Shape::Square)?),
        ("a-maze-2.zrf", maze_file(Shape::Triangle)?),
    ])
}

fn maze_file(shape: Shape) -> Result<String, Error> {
    let mazes = (SEED..)
        .zip(MAZES)
        .map(|(seed, (side, tenths))| maze::generate(shape, side, Some(Difficulty(tenths)), seed))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(maze::rules_file(shape, &mazes, &origin(mazes.iter().map(|maze| maze.analyse().difficulty))))
}

fn origin(difficulties: impl Iterator<Item = Option<Difficulty>>) -> String {
    let difficulties: Vec<String> = difficulties.flatten().map(|difficulty| difficulty.to_string()).collect();
    format!(
        "Difficulties: {}.\nThis file is written by `cargo run -p zrf-generate --example built_in rules`.",
        difficulties.join(", ")
    )
}
