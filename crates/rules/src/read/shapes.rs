//! Boards of the usual shapes: `hexagon` and `lattice`.

use zrf_syntax::Form;

use super::args::{Args, declare_named, keyword_of, too_many};
use super::board::Draft;
use super::size::{file_label, rank_label};
use super::{Reader, Result};
use crate::keywords::LatticeWord;
use crate::looks::parse_colour;
use crate::{Dimension, Grid, Id, Player, Pos, Rectangle, Rules};

/// The pixels from one hexagon to the next, and from one row of them to the next.
const HEXAGON: (i32, i32) = (60, 52);
/// The pixels across a square of a lattice, and across an edge.
const SQUARE: i32 = 48;
const EDGE: i32 = 16;
const LATTICE_ZONES: [&str; 3] = ["corners", "edges", "squares"];
/// The colour of the edges and corners.
const GROOVE: &str = "#c9a978";

impl Reader<'_> {
    /// Sets the edges and corners of a lattice off from its squares. The board's own `looks` come later, and win.
    pub(super) fn lattice_looks(&mut self) {
        let Rules { board, looks, .. } = &mut self.rules;
        let zones = LATTICE_ZONES[..2].iter().filter_map(|name| board.zones.find(name));
        if board.grids.iter().any(|grid| grid.has_edges) {
            for &at in zones.flat_map(|zone| board.zone(zone, Player::new(0))) {
                looks.position_symbols.push((at, " ".to_owned()));
                looks.position_colours.extend(parse_colour(GROOVE).map(|colour| (at, colour)));
            }
        }
    }
}

impl Draft {
    pub(super) fn hexagon(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let side = args.extent("the number of cells along a side")?;
        args.end()?;
        let (rows, (width, height)) = (2 * side - 1, HEXAGON);
        let dimensions = vec![
            Dimension { labels: (0..rows).map(file_label).collect(), shift: (width, 0) },
            Dimension { labels: (0..rows).map(rank_label).collect(), shift: (-width / 2, -height) },
        ];
        let (left, top) = (width / 2 * (side as i32 - 1), height * (rows as i32 - 1));
        let ways = [("e", 1, 0), ("se", 0, -1), ("sw", -1, -1), ("w", -1, 0), ("nw", 0, 1), ("ne", 1, 1)];
        let mut directions = Vec::new();
        for (name, files, ranks) in ways {
            directions
                .push((declare_named(&mut self.board.directions, name, form.span)?, vec![files, ranks]));
        }
        let first = Rectangle { left, top, right: left + width, bottom: top + height };
        self.lay_out(first, dimensions, directions, form.span)?;
        // The grid is a rhombus, whose two sharp corners go.
        let cells = self.board.grids[self.board.grids.len() - 1].cells.iter().enumerate();
        let outside = cells.filter(|(cell, _)| (cell / rows).abs_diff(cell % rows) >= side);
        self.killed.extend(outside.filter_map(|(_, pos)| *pos));
        Ok(())
    }

    /// In the doubled coordinates that are used here, a square is odd in both, and a corner in neither.
    pub(super) fn lattice(&mut self, form: &Form, players: usize) -> Result<()> {
        let mut args = Args::of(form);
        let (files, ranks) = (args.extent("the number of files")?, args.extent("the number of ranks")?);
        let inset = usize::from(args.optional().map(keyword_of::<LatticeWord>).transpose()?.is_none());
        args.end()?;
        let (columns, rows) = (inset..2 * files + 1 - inset, inset..2 * ranks + 1 - inset);
        if columns.len() * rows.len() > Pos::LIMIT {
            return Err(too_many::<Pos>(form.span));
        }
        self.spend(5 * columns.len() * rows.len(), form.span)?;
        let pixel = |index: usize| (index / 2) as i32 * SQUARE + index.div_ceil(2) as i32 * EDGE;
        let (mut places, mut kinds) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()]);
        for (x, y) in columns.flat_map(|x| rows.clone().map(move |y| (x, y))) {
            let down = 2 * ranks - y;
            let area =
                Rectangle { left: pixel(x), top: pixel(down), right: pixel(x + 1), bottom: pixel(down + 1) };
            let pos = self.position(&lattice_name(x, y), Some(area), form.span)?;
            places.push(pos);
            kinds[x % 2 + y % 2].push(pos);
        }
        let dimensions = vec![
            Dimension { labels: (0..files).map(file_label).collect(), shift: (SQUARE + EDGE, 0) },
            Dimension { labels: (0..ranks).map(rank_label).collect(), shift: (0, -SQUARE - EDGE) },
        ];
        let cells = kinds[2].iter().copied().map(Some).collect();
        self.board.grids.push(Grid { dimensions, cells, has_edges: true });
        for (name, positions) in LATTICE_ZONES.into_iter().zip(kinds) {
            let zone = declare_named(&mut self.board.zones, name, form.span)?;
            self.board.zone_members.resize(self.board.zones.len(), vec![Vec::new(); players]);
            (0..players).for_each(|player| self.board.add_to_zone(zone, Player::new(player), &positions));
        }
        let mut direction = |name| declare_named(&mut self.board.directions, name, form.span);
        let (north, east, south, west) = (direction("n")?, direction("e")?, direction("s")?, direction("w")?);
        let upward = places.chunks(rows.len()).flat_map(|column| column.iter().zip(&column[1..]));
        let across = places.iter().zip(&places[rows.len()..]);
        for ((&from, &to), forth, back) in
            upward.map(|pair| (pair, north, south)).chain(across.map(|pair| (pair, east, west)))
        {
            *self.link(from, forth) = Some(to);
            *self.link(to, back) = Some(from);
        }
        Ok(())
    }
}

/// An edge or corner is named after the square to its south or west, if there is one.
fn lattice_name(x: usize, y: usize) -> String {
    let side = |index: usize, before, after| match index {
        0 => before,
        _ if index.is_multiple_of(2) => after,
        _ => "",
    };
    let square = |index: usize| index.saturating_sub(1) / 2;
    [&file_label(square(x)), &rank_label(square(y)), side(y, "s", "n"), side(x, "w", "e")].concat()
}
