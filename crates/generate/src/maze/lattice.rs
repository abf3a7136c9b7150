//! The unit cells of a square or triangular board.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Square,
    Triangle,
}

/// Across and down, in pixels.
pub(super) type Point = (i32, i32);

const UNIT: i32 = 48;
const TRIANGLE_HEIGHT: i32 = 42;

#[derive(Debug)]
pub(super) struct Cell {
    /// The strips between grid lines that it lies in, one for each direction of line. Its row is first.
    pub strips: [usize; 3],
    /// Clockwise.
    corners: Vec<Point>,
    pub neighbours: Vec<usize>,
}

impl Cell {
    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    pub fn centre(&self) -> Point {
        mean(self.corners.iter().copied())
    }
}

pub(super) fn mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as i32;
    let (x, y) = points.fold((0, 0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    (x / count, y / count)
}

#[derive(Debug)]
pub(super) struct Lattice {
    pub shape: Shape,
    pub side: usize,
    /// In reading order.
    pub cells: Vec<Cell>,
    pub corners: Vec<usize>,
    /// The cells that touch the centre: several, if it falls where grid lines cross.
    pub centre: Vec<usize>,
}

impl Shape {
    /// Of the game that is played on it.
    pub fn title(self) -> &'static str {
        match self {
            Shape::Square => "A-Maze",
            Shape::Triangle => "A-Maze II",
        }
    }

    /// Half the side of the rectangle in which a piece stands, at the centre of a cell.
    pub(super) fn reach(self) -> i32 {
        match self {
            Shape::Square => 19,
            Shape::Triangle => 12,
        }
    }

    pub(super) fn row_length(self, side: usize, row: usize) -> usize {
        match self {
            Shape::Square => side,
            Shape::Triangle => 2 * row + 1,
        }
    }

    fn cell(self, side: usize, row: usize, place: usize) -> Cell {
        let (strips, corners) = match self {
            Shape::Square => {
                let (x, y) = (place as i32 * UNIT, row as i32 * UNIT);
                ([row, place, 0], vec![(x, y), (x + UNIT, y), (x + UNIT, y + UNIT), (x, y + UNIT)])
            }
            Shape::Triangle => {
                let (x, top) = ((side - row + place) as i32 * UNIT / 2, row as i32 * TRIANGLE_HEIGHT);
                let (left, right, bottom) = (x - UNIT / 2, x + UNIT / 2, top + TRIANGLE_HEIGHT);
                let corners = match place % 2 {
                    0 => vec![(x, top), (right, bottom), (left, bottom)],
                    _ => vec![(left, top), (right, top), (x, bottom)],
                };
                ([row, place / 2, (2 * row - place) / 2], corners)
            }
        };
        Cell { strips, corners, neighbours: Vec::new() }
    }
}

impl Lattice {
    pub fn new(shape: Shape, side: usize) -> Lattice {
        let row = |row| (0..shape.row_length(side, row)).map(move |place| shape.cell(side, row, place));
        let mut cells: Vec<Cell> = (0..side).flat_map(row).collect();
        let owners: BTreeMap<_, usize> = cells
            .iter()
            .enumerate()
            .flat_map(|(index, cell)| cell.edges().map(move |edge| (edge, index)))
            .collect();
        for cell in &mut cells {
            cell.neighbours =
                cell.edges().filter_map(|(from, to)| owners.get(&(to, from)).copied()).collect();
        }
        let mut corners = vec![
            0,
            shape.row_length(side, 0) - 1,
            cells.len() - shape.row_length(side, side - 1),
            cells.len() - 1,
        ];
        corners.dedup();
        let middle = mean(corners.iter().map(|&corner| cells[corner].centre()));
        let touches_middle =
            |&index: &usize| cells[index].centre() == middle || cells[index].corners.contains(&middle);
        let centre = (0..cells.len()).filter(touches_middle).collect();
        Lattice { shape, side, cells, corners, centre }
    }

    /// The lines between the cells, each from edge to edge of the board.
    pub fn unit_lines(&self) -> Vec<[Point; 2]> {
        let side = self.side as i32;
        let left = |row| ((side - row) * UNIT / 2, row * TRIANGLE_HEIGHT);
        let right = |row| ((side + row) * UNIT / 2, row * TRIANGLE_HEIGHT);
        let bottom = |place| (place * UNIT, side * TRIANGLE_HEIGHT);
        let lines = |n| match self.shape {
            Shape::Square => {
                vec![[(0, n * UNIT), (side * UNIT, n * UNIT)], [(n * UNIT, 0), (n * UNIT, side * UNIT)]]
            }
            Shape::Triangle => vec![[left(n), right(n)], [left(n), bottom(side - n)], [right(n), bottom(n)]],
        };
        (1..side).flat_map(lines).collect()
    }

    /// The corners of a connected group of cells, clockwise. A hole is left to the tile that fills it.
    pub fn outline(&self, cells: &[usize]) -> Vec<Point> {
        let edges: BTreeSet<_> = cells.iter().flat_map(|&cell| self.cells[cell].edges()).collect();
        let mut border: Vec<_> = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from))).collect();
        let mut points = vec![self.cells[cells[0]].corners[0]];
        while let Some(next) = border.iter().position(|(from, _)| Some(from) == points.last())
            && border[next].1 != points[0]
        {
            points.push(border.remove(next).1);
        }
        let turns = |&index: &usize| {
            let [a, b, c] = [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]);
            (b.0 - a.0) * (c.1 - b.1) != (b.1 - a.1) * (c.0 - b.0)
        };
        (0..points.len()).filter(turns).map(|index| points[index]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unit_lines_run_along_every_edge_between_two_cells_and_no_other() {
        for lattice in [Lattice::new(Shape::Square, 7), Lattice::new(Shape::Triangle, 8)] {
            let lines = lattice.unit_lines();
            let is_on = |[a, b]: [Point; 2], p: Point| (b.0 - a.0) * (p.1 - a.1) == (b.1 - a.1) * (p.0 - a.0);
            let is_drawn =
                |&(from, to): &(Point, Point)| lines.iter().any(|&line| is_on(line, from) && is_on(line, to));
            for cell in &lattice.cells {
                assert_eq!(cell.edges().filter(is_drawn).count(), cell.neighbours.len(), "{cell:?}");
            }
        }
    }
}
