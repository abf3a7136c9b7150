//! Makes a maze: tiles the board at random, then lays patches afresh and keeps the better ones.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::lattice::{Lattice, Shape};
use super::solve::difficulty;
use super::tiling::Maze;
use crate::Difficulty;
use crate::chance::Chance;
use crate::input::{Error, within};

const SIDES: RangeInclusive<usize> = 7..=15;
const LARGEST_AREA: usize = 8;
/// In strips of the lattice. It is too short for a tile to reach from one goal to another.
const LONGEST_TILE: usize = 4;

const ROUNDS: usize = 8000;
/// While a wanted difficulty is not met.
const ROUNDS_TO_MEET: usize = 24_000;

/// What a tenth of difficulty is worth, against the costs that follow.
const TENTH_WORTH: i64 = 2;
/// For each tenth by which a wanted difficulty is missed.
const MISS_COST: i64 = 5;
/// One-unit tiles make hard mazes cheaply, but dull ones.
const UNIT_TILE_COST: i64 = 3;
/// For each step by which the solution falls short of twice the way without the area rule.
const SHORTFALL_COST: i64 = 6;
/// Now and then a patch is kept that loses up to this much, to get out of a rut.
const SETBACK: i64 = 8;
const SETBACK_ODDS: usize = 20;

/// A solvable maze, in which the area rule at least doubles the shortest way.
pub fn generate(shape: Shape, side: i64, wanted: Option<Difficulty>, seed: u64) -> Result<Maze, Error> {
    let tiler = Tiler::new(Lattice::new(shape, within("SIZE, the side in unit cells,", side, SIDES)?));
    let mut chance = Chance::new(seed);
    let mut maze = tiler.fill(vec![None; tiler.lattice.cells.len()], &mut chance);
    let mut merit = i64::MIN;
    let mut best: Option<(Rating, Maze)> = None;
    let mut round = 0;
    loop {
        round += 1;
        let trial = tiler.patch(&maze, &mut chance);
        match Rating::of(&trial, wanted) {
            Some(rating) => {
                if rating.is_twisty && best.as_ref().is_none_or(|(best, _)| rating.beats(best)) {
                    best = Some((rating, trial.clone()));
                }
                let allowance = if chance.below(SETBACK_ODDS) == 0 { SETBACK } else { 0 };
                if rating.merit + allowance >= merit {
                    (maze, merit) = (trial, rating.merit);
                }
            }
            None if merit == i64::MIN => maze = trial,
            None => {}
        }
        let is_done = |rating: &Rating| round >= if rating.miss == 0 { ROUNDS } else { ROUNDS_TO_MEET };
        if let Some((_, maze)) = best.take_if(|(rating, _)| is_done(rating)) {
            return Ok(maze);
        }
    }
}

#[derive(Clone, Copy)]
struct Rating {
    merit: i64,
    /// The tenths by which it misses the wanted difficulty.
    miss: u32,
    is_twisty: bool,
}

impl Rating {
    /// A maze with no solution has none.
    fn of(maze: &Maze, wanted: Option<Difficulty>) -> Option<Rating> {
        let tour = maze.solution()?;
        let reached = difficulty(&tour);
        let miss = wanted.map_or(0, |wanted| reached.miss(wanted));
        let worth =
            if wanted.is_some() { -MISS_COST * i64::from(miss) } else { TENTH_WORTH * i64::from(reached.0) };
        let shortfall = (2 * maze.steps_without_rule()).saturating_sub(tour.len() - 1) as i64;
        let units = maze.tiles.iter().filter(|tile| tile.cells.len() == 1).count() as i64;
        let merit = worth - UNIT_TILE_COST * units - SHORTFALL_COST * shortfall;
        Some(Rating { merit, miss, is_twisty: shortfall == 0 })
    }

    fn beats(&self, other: &Rating) -> bool {
        (self.miss, other.merit) < (other.miss, self.merit)
    }
}

struct Tiler {
    lattice: Arc<Lattice>,
    /// By first cell, the cells of each tile that could lie there.
    tiles: Vec<Vec<Vec<usize>>>,
}

impl Tiler {
    fn new(lattice: Lattice) -> Tiler {
        let tiles = (0..lattice.cells.len()).map(|first| convex_tiles(&lattice, first)).collect();
        Tiler { lattice: Arc::new(lattice), tiles }
    }

    /// Takes out the tiles round a random cell, and fills the hole.
    fn patch(&self, maze: &Maze, chance: &mut Chance) -> Maze {
        let cells = &self.lattice.cells;
        let mut labels: Vec<_> = maze.tile_at.iter().copied().map(Some).collect();
        let middle = chance.below(cells.len());
        let further = chance.pick(&cells[middle].neighbours);
        for &cell in cells[middle].neighbours.iter().chain(&cells[further].neighbours) {
            maze.tiles[maze.tile_at[cell]].cells.iter().for_each(|&cell| labels[cell] = None);
        }
        self.fill(labels, chance)
    }

    fn fill(&self, mut labels: Vec<Option<usize>>, chance: &mut Chance) -> Maze {
        let centre = &self.lattice.centre;
        // The centre goes first, while there is room to cover all of it with one tile.
        for cell in [centre[0]].into_iter().chain(0..labels.len()) {
            if labels[cell].is_some() {
                continue;
            }
            let is_free = |tile: &&Vec<usize>| tile.iter().all(|&cell| labels[cell].is_none());
            let choices: Vec<&Vec<usize>> = if cell == centre[0] {
                let covers_centre = |tile: &&Vec<usize>| centre.iter().all(|cell| tile.contains(cell));
                self.tiles[..=cell].iter().flatten().filter(covers_centre).filter(is_free).collect()
            } else {
                self.tiles[cell].iter().filter(is_free).collect()
            };
            let unused_label = labels.len() + cell;
            chance.pick(&choices).iter().for_each(|&cell| labels[cell] = Some(unused_label));
        }
        Maze::new(self.lattice.clone(), labels.into_iter())
    }
}

/// A convex tile is where a run of strips in each direction crosses those in the others.
fn convex_tiles(lattice: &Lattice, first: usize) -> Vec<Vec<usize>> {
    let mut tiles = BTreeSet::from([Vec::from_iter(0..lattice.cells.len())]);
    for (direction, &own) in lattice.cells[first].strips.iter().enumerate() {
        let starts = own.saturating_sub(LONGEST_TILE - 1)..=own;
        let runs = starts.flat_map(|start| (own..start + LONGEST_TILE).map(move |end| start..=end));
        let cut = |run: &RangeInclusive<usize>, tile: &[usize]| {
            tile.iter()
                .copied()
                .filter(|&cell| run.contains(&lattice.cells[cell].strips[direction]))
                .collect()
        };
        tiles = runs.flat_map(|run| tiles.iter().map(move |tile| cut(&run, tile))).collect();
    }
    // The area of a pentagon is hard to see at a glance.
    let is_plain = |tile: &Vec<usize>| tile.len() <= LARGEST_AREA && lattice.outline(tile).len() != 5;
    tiles.into_iter().filter(|tile| tile[0] == first).filter(is_plain).collect()
}
