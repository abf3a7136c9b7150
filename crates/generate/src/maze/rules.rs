//! Writes mazes as data for `lib/maze.zrf`.

use super::lattice::{Point, Shape, mean};
use super::tiling::{Maze, name};
use crate::text::{comment, list, preamble};

const READINGS: &str = "\
for Zillions of Games, and are stated in lib/maze.zrf. None of that edition's mazes is used.
Readings: tiles that meet only in a point are not adjacent. The token starts anywhere, and its first
step may go up or down. Any tile may be visited again. A wrong step loses, even onto the last goal;
the gentle variants refuse it instead.";

/// The colours of tiles, from an area of 1 up: the larger, the deeper. The last serves for all beyond.
const SHADES: [&str; 8] =
    ["#fcf6e0", "#e9efc9", "#cbe4bd", "#a8d6bd", "#8cc6c6", "#85b2d0", "#939fd0", "#a892c6"];

/// A file with two variants for each maze. `origin` says in its header where they came from.
pub fn rules_file(shape: Shape, mazes: &[Maze], origin: &str) -> String {
    let (game, board) = (shape.title(), if shape == Shape::Square { "square" } else { "triangle" });
    let header =
        format!("{game}, by Karl Scherer (1999). The rules are from the notes to its edition\n{READINGS}");
    let mut text = preamble(&header, origin, "maze");
    text += &format!("\n(game (title \"{game}\") (maze-rules {board}) (maze-1))\n");
    for number in 2..=mazes.len() {
        text += &format!("(variant (title \"{game} no. {number}\") (maze-{number}))\n");
    }
    for number in 1..=mazes.len() {
        let suffix = if mazes.len() > 1 { format!(" no. {number}") } else { String::new() };
        text += &format!("(variant (title \"Gentle {game}{suffix}\") (maze-{number}) (gentle))\n");
    }
    for (number, maze) in (1..).zip(mazes) {
        text += &format!("\n{}(define maze-{number}{})\n", comment(&picture(maze)), sections(maze));
    }
    text
}

/// The grid as an author would type it.
fn picture(maze: &Maze) -> String {
    let width = maze.tiles.len().to_string().len() + 1;
    let longest = maze.tiles_by_row().map(<[_]>::len).max().unwrap_or(0);
    let line = |row: &[usize]| {
        let cells: String = row.iter().map(|tile| format!("{:width$}", tile + 1)).collect();
        format!("{}{cells}\n", " ".repeat((longest - row.len()) / 2 * width))
    };
    maze.tiles_by_row().map(line).collect()
}

fn sections(maze: &Maze) -> String {
    let tiles = || maze.tiles.iter().enumerate().map(|(index, tile)| (name(index), tile));
    let reach = maze.lattice.shape.reach();
    let positions = tiles().map(|(name, tile)| {
        let (x, y) = middle(maze, &tile.cells);
        format!("({name} {} {} {} {})", x - reach, y - reach, x + reach, y + reach)
    });
    let most_neighbours = maze.tiles.iter().map(|tile| tile.neighbours.len()).max().unwrap_or(0);
    let links = (0..most_neighbours).map(|side| {
        let pairs = tiles()
            .filter_map(|(from, tile)| Some(format!("({from} {})", name(*tile.neighbours.get(side)?))));
        list(4, &format!("links border-{}", side + 1), pairs)
    });
    let goals = maze.goals().join(" ");
    format!(
        "\n  (board{}{}{}\n    (goal-tiles (positions {goals})){})\n  (board-setup (Player (Token off 1) (Goal {goals})))",
        list(4, "positions", positions),
        links.collect::<String>(),
        list(4, "numbers area", tiles().map(|(name, tile)| format!("({name} {})", tile.cells.len()))),
        list(4, "looks", looks(maze)),
    )
}

fn looks(maze: &Maze) -> impl Iterator<Item = String> {
    let points = |points: &[Point]| points.iter().map(|(x, y)| format!(" ({x} {y})")).collect::<String>();
    let tiles = || maze.tiles.iter().enumerate().map(|(index, tile)| (name(index), &tile.cells));
    let outlines =
        tiles().map(move |(name, cells)| format!("(outline {name}{})", points(&maze.lattice.outline(cells))));
    let colours = tiles()
        .map(|(name, cells)| format!("(colour {name} \"{}\")", SHADES[cells.len().min(SHADES.len()) - 1]));
    let lines = maze.lattice.unit_lines().into_iter().map(move |ends| format!("(line{})", points(&ends)));
    outlines.chain(colours).chain(lines)
}

/// The centre of the cell that is nearest to the middle of a tile. The middle itself may lie outside.
fn middle(maze: &Maze, cells: &[usize]) -> (i32, i32) {
    let centres = || cells.iter().map(|&cell| maze.lattice.cells[cell].centre());
    let (x, y) = mean(centres());
    centres().min_by_key(|centre| (centre.0 - x).pow(2) + (centre.1 - y).pow(2)).unwrap_or((x, y))
}
