//! Turns pixel rectangles into rows and columns of text.

use zrf_rules::geometry::{self, Place};
use zrf_rules::{Pos, Rules};

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub pos: Pos,
    pub row: usize,
    pub column: usize,
}

/// Positions that do not hide one another, in reading order.
pub(crate) struct TextGrid {
    pub spots: Vec<Spot>,
    /// Where each row and column is, as a multiple of the usual distance between neighbours.
    rows: Vec<f64>,
    columns: Vec<f64>,
}

impl TextGrid {
    /// One layout for most boards. Positions that are drawn on top of others go into further ones.
    pub fn layers(rules: &Rules, is_flipped: bool) -> Vec<TextGrid> {
        let board = geometry::Layout::new(rules);
        let unit = f64::from(if is_flipped { -board.pitch() } else { board.pitch() });
        let centre = |(pos, place): (Pos, &Place)| {
            let centre = place.area.centre();
            (pos, f64::from(centre.x) / unit, f64::from(centre.y) / unit)
        };
        let centres: Vec<(Pos, f64, f64)> = board.places().map(centre).collect();
        let (rows, columns) =
            (lines(centres.iter().map(|centre| centre.2)), lines(centres.iter().map(|centre| centre.1)));
        let line_of = |lines: &[f64], at: f64| lines.partition_point(|&line| line <= at) - 1;
        let mut spots: Vec<Spot> = centres
            .iter()
            .map(|&(pos, x, y)| Spot { pos, row: line_of(&rows, y), column: line_of(&columns, x) })
            .collect();
        spots.sort_by_key(|spot| (spot.row, spot.column));

        let mut layers: Vec<Vec<Spot>> = Vec::new();
        for stack in spots.chunk_by(|a, b| (a.row, a.column) == (b.row, b.column)) {
            layers.resize(layers.len().max(stack.len()), Vec::new());
            layers.iter_mut().zip(stack).for_each(|(layer, &spot)| layer.push(spot));
        }
        layers.into_iter().map(|spots| TextGrid::compact(spots, &rows, &columns)).collect()
    }

    /// Keeps only the rows and columns that the spots use.
    fn compact(mut spots: Vec<Spot>, rows: &[f64], columns: &[f64]) -> TextGrid {
        let mut renumber = |all: &[f64], line: fn(&mut Spot) -> &mut usize| {
            let mut used: Vec<usize> = spots.iter_mut().map(|spot| *line(spot)).collect();
            used.sort_unstable();
            used.dedup();
            spots.iter_mut().map(line).for_each(|index| *index = used.partition_point(|other| other < index));
            used.into_iter().map(|index| all[index]).collect()
        };
        let (rows, columns) =
            (renumber(rows, |spot| &mut spot.row), renumber(columns, |spot| &mut spot.column));
        TextGrid { spots, rows, columns }
    }

    pub fn by_row(&self) -> impl Iterator<Item = &[Spot]> {
        self.spots.chunk_by(|a, b| a.row == b.row)
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// Whether a row stands well apart from the one above.
    pub fn has_gap_above(&self, row: usize) -> bool {
        row > 0 && self.rows[row] - self.rows[row - 1] > 1.4
    }

    /// The character at which each column starts, for cells of a given width. Wide gaps are narrowed.
    pub fn offsets(&self, width: usize) -> Vec<usize> {
        // An even pitch lets the rows of a hexagonal board sit half a cell apart.
        let is_staggered = self.columns.windows(2).any(|pair| pair[1] - pair[0] < 0.75);
        let pitch = if is_staggered { (width + 1).max(4).next_multiple_of(2) } else { width + 1 };
        let mut left_neighbours = vec![Vec::new(); self.columns.len()];
        for pair in self.by_row().flat_map(|row| row.windows(2)) {
            left_neighbours[pair[1].column].push(pair[0].column);
        }
        let mut offsets = vec![0];
        for (column, pair) in self.columns.windows(2).enumerate() {
            let halves = ((pair[1] - pair[0]) * 2.0).round().clamp(1.0, 5.0) as usize;
            let clear = left_neighbours[column + 1].iter().map(|&left| offsets[left] + width + 1).max();
            offsets.push(clear.unwrap_or(0).max(offsets[column] + halves * pitch / 2));
        }
        offsets
    }
}

/// Gathers coordinates that are nearly the same into lines, and returns where each begins.
fn lines(coordinates: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut lines: Vec<f64> = coordinates.collect();
    lines.sort_by(f64::total_cmp);
    lines.dedup_by(|later, first| *later - *first < 0.3);
    lines
}
