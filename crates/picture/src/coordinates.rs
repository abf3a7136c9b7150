//! The names of the positions: along the edges where a grid allows, and otherwise on each.

use std::collections::{BTreeMap, HashSet};

use zrf_notation::Squares;
use zrf_rules::geometry::{Layout, Point, Rect};
use zrf_rules::notation::MoveForm;
use zrf_rules::{Grid, Pos, Rules};

use crate::markup::{INK, fill, rimmed_text, size_to_fit, text};

/// The labels of a grid's columns and rows, by the pixel at their middle.
#[derive(Default)]
struct Edges {
    columns: BTreeMap<i64, String>,
    rows: BTreeMap<i64, String>,
    named: HashSet<Pos>,
}

pub(crate) struct Coordinates {
    /// What the labels need all round the board.
    pub margin: f32,
    pub elements: String,
}

pub(crate) fn coordinates(rules: &Rules, layout: &Layout, board: Rect) -> Coordinates {
    let edges = rules.board.main_grid().and_then(|grid| edges(grid, layout)).unwrap_or_default();
    let size = (0.3 * layout.cell).max(board.width.max(board.height) / 48.0);
    let margin = if edges.named.is_empty() { 0.0 } else { (1.9 * size).ceil() };
    let spacing = edges.columns.keys().zip(edges.columns.keys().skip(1)).map(|(a, b)| (b - a) as f32);
    let room = spacing.fold(2.0 * layout.cell, f32::min);
    let common_size = |labels: &BTreeMap<i64, String>, room: f32| {
        labels.values().fold(size, |size, label| size_to_fit(label, 0.9 * room, size))
    };
    let (column_size, row_size) = (common_size(&edges.columns, room), common_size(&edges.rows, margin));
    let columns = edges.columns.iter().map(|(&x, label)| {
        text(label, Point { x: x as f32, y: board.bottom() + margin / 2.0 }, column_size, &fill(INK))
    });
    let rows = (edges.rows.iter()).map(|(&y, label)| {
        text(label, Point { x: board.x - margin / 2.0, y: y as f32 }, row_size, &fill(INK))
    });
    // A lattice's edges are too narrow for names, and are named after its squares.
    let is_lattice = rules.board.main_grid().is_some_and(|grid| grid.has_edges);
    let others =
        layout.places().filter(|(pos, _)| !is_lattice && !edges.named.contains(pos)).map(|(pos, place)| {
            let name = rules.about.translated(&rules.board.positions[pos]);
            let size = size_to_fit(name, place.area.width, (0.24 * layout.cell).max(0.8 * size));
            rimmed_text(
                name,
                place.area.centre().shifted(0.0, 0.4 * place.area.height.min(layout.cell)),
                size,
            )
        });
    let native = native_labels(rules, layout, board, (size, margin)).unwrap_or_default();
    Coordinates { margin, elements: columns.chain(rows).chain(others).chain(native).collect() }
}

/// Where the game's own notation has other names for the squares, they go where its players expect them.
fn native_labels(
    rules: &Rules,
    layout: &Layout,
    board: Rect,
    (size, margin): (f32, f32),
) -> Option<Vec<String>> {
    let squares = Squares::new(rules)?;
    match rules.notation.moves? {
        MoveForm::Numbered(first) => {
            let label = |(number, at): (usize, Pos)| {
                let area = layout.place(at)?.area;
                let corner = area.centre().shifted(-0.34 * area.width, -0.36 * area.height);
                Some(rimmed_text(&number.to_string(), corner, 0.22 * layout.cell))
            };
            (1..).zip(squares.numbered(first)).map(label).collect()
        }
        MoveForm::Usi => {
            let (files, ranks) = squares.size();
            let named = |file, rank| {
                let at = squares.at(file, rank)?;
                Some((layout.place(at)?.area.centre(), squares.usi(at)?))
            };
            let above = (0..files).filter_map(|file| named(file, 0)).map(|(centre, (file, _))| {
                text(&file.to_string(), Point { y: board.y - margin / 2.0, ..centre }, size, &fill(INK))
            });
            let beside = (0..ranks).filter_map(|rank| named(0, rank)).map(|(centre, (_, rank))| {
                text(&rank.to_string(), Point { x: board.right() + margin / 2.0, ..centre }, size, &fill(INK))
            });
            Some(above.chain(beside).collect())
        }
        _ => None,
    }
}

/// A position's column is named by the dimensions that run across, and its row by those that run down.
fn edges(grid: &Grid, layout: &Layout) -> Option<Edges> {
    let mut edges = Edges::default();
    for (cell, pos) in grid.cells.iter().enumerate() {
        let Some((pos, place)) = pos.and_then(|pos| Some((pos, layout.place(pos)?))) else { continue };
        let (mut column, mut row) = (String::new(), String::new());
        for (dimension, index) in grid.dimensions.iter().zip(grid.indexes(cell)) {
            let label = &dimension.labels[index];
            match dimension.shift {
                (_, 0) => column += label,
                (0, _) => row += label,
                _ => return None,
            }
        }
        let centre = place.area.centre();
        for (labels, at, label) in [(&mut edges.columns, centre.x, column), (&mut edges.rows, centre.y, row)]
        {
            if *labels.entry(at.round() as i64).or_insert_with(|| label.clone()) != label {
                return None;
            }
        }
        edges.named.insert(pos);
    }
    Some(edges)
}
