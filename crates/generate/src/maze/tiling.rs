//! A board cut into tiles, and how an author types one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::lattice::{Lattice, Shape};
use crate::input::{self, Entry, Error};

/// Beyond this a tile could have more neighbours than a board may have directions.
const AUTHORS_SIDES: RangeInclusive<usize> = 3..=20;

#[derive(Clone, Debug)]
pub(super) struct Tile {
    /// In reading order.
    pub cells: Vec<usize>,
    pub neighbours: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Maze {
    pub(super) lattice: Arc<Lattice>,
    /// By cell.
    pub(super) tile_at: Vec<usize>,
    /// In the reading order of their first cells.
    pub(super) tiles: Vec<Tile>,
}

pub(super) fn name(tile: usize) -> String {
    format!("t{}", tile + 1)
}

impl Maze {
    /// Cells with the same label make one tile.
    pub(super) fn new<Label: Ord>(lattice: Arc<Lattice>, labels: impl Iterator<Item = Label>) -> Maze {
        let mut numbers = BTreeMap::new();
        let number = |label| {
            let next = numbers.len();
            *numbers.entry(label).or_insert(next)
        };
        let tile_at: Vec<usize> = labels.map(number).collect();
        let mut tiles = vec![Tile { cells: Vec::new(), neighbours: Vec::new() }; numbers.len()];
        for (cell, &tile) in tile_at.iter().enumerate() {
            let beside = lattice.cells[cell].neighbours.iter().map(|&other| tile_at[other]);
            tiles[tile].neighbours.extend(beside.filter(|&other| other != tile));
            tiles[tile].cells.push(cell);
        }
        for tile in &mut tiles {
            tile.neighbours.sort_unstable();
            tile.neighbours.dedup();
        }
        Maze { lattice, tile_at, tiles }
    }

    /// Reads a row of cells from each line. A cell is the number of its tile, as `7` or `t7`.
    pub fn parse(shape: Shape, grid: &str) -> Result<Maze, Error> {
        let rows = input::rows(grid, AUTHORS_SIDES)?;
        let (side, mut entries) = (rows.len(), Vec::new());
        for (index, row) in rows.iter().enumerate() {
            let (count, needed) = (row.words().count(), shape.row_length(side, index));
            if count != needed {
                let rule = match shape {
                    Shape::Square => format!("a square of {side} rows has {side} in each"),
                    Shape::Triangle => "the rows of a triangle have 1, 3, 5 and so on".to_owned(),
                };
                return Err(row.fault(format!("this row needs {needed} cells, not {count}: {rule}")));
            }
            entries.extend(row.words());
        }
        let label = |entry: &Entry| {
            let number = entry.text.strip_prefix(['t', 'T']).unwrap_or(entry.text).parse::<u32>();
            number.map_err(|_| {
                entry.fault(format!("`{}` is not a tile's number, such as 7 or t7", entry.excerpt()))
            })
        };
        let labels: Vec<u32> = entries.iter().map(label).collect::<Result<_, _>>()?;
        let maze = Maze::new(Arc::new(Lattice::new(shape, side)), labels.iter().copied());
        let fault = if let Some(cell) = maze.stray_cell() {
            Some((
                cell,
                "is in several parts: this cell must be joined to its first by cells that share a side",
            ))
        } else if let Some(cell) = maze.cell_that_splits_the_centre() {
            Some((cell, "shares the centre of the board, which must lie inside one tile"))
        } else {
            maze.doubled_goal()
                .map(|cell| (cell, "holds two goals: the corners and the centre need a tile each"))
        };
        fault.map_or(Ok(maze), |(cell, fault)| {
            Err(entries[cell].fault(format!("tile {} {fault}", labels[cell])))
        })
    }

    fn stray_cell(&self) -> Option<usize> {
        let mut is_joined = vec![false; self.tile_at.len()];
        let mut waiting: Vec<usize> = self.tiles.iter().map(|tile| tile.cells[0]).collect();
        while let Some(cell) = waiting.pop() {
            if !std::mem::replace(&mut is_joined[cell], true) {
                let beside = self.lattice.cells[cell].neighbours.iter();
                waiting.extend(beside.filter(|&&other| self.tile_at[other] == self.tile_at[cell]));
            }
        }
        is_joined.iter().position(|is_joined| !is_joined)
    }

    fn cell_that_splits_the_centre(&self) -> Option<usize> {
        let centre = &self.lattice.centre;
        centre.iter().copied().find(|&cell| self.tile_at[cell] != self.tile_at[centre[0]])
    }

    /// A goal's cell that lies in the same tile as an earlier goal.
    fn doubled_goal(&self) -> Option<usize> {
        let goals = self.goal_tiles();
        let is_doubled = |&(index, _): &(usize, usize)| goals[..index].contains(&goals[index]);
        self.goal_cells().enumerate().find(is_doubled).map(|(_, cell)| cell)
    }

    fn goal_cells(&self) -> impl Iterator<Item = usize> {
        self.lattice.corners.iter().copied().chain([self.lattice.centre[0]])
    }

    pub(super) fn goal_tiles(&self) -> Vec<usize> {
        self.goal_cells().map(|cell| self.tile_at[cell]).collect()
    }

    /// The names of the corners' tiles, and then of the centre's.
    pub fn goals(&self) -> Vec<String> {
        self.goal_tiles().into_iter().map(name).collect()
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The name of each cell's tile, from the top row down.
    pub fn rows(&self) -> Vec<String> {
        self.tiles_by_row().map(|row| row.iter().copied().map(name).collect::<Vec<_>>().join(" ")).collect()
    }

    pub(super) fn tiles_by_row(&self) -> impl Iterator<Item = &[usize]> {
        let Lattice { shape, side, .. } = *self.lattice;
        let mut rest = &self.tile_at[..];
        (0..side).filter_map(move |row| rest.split_off(..shape.row_length(side, row)))
    }
}
