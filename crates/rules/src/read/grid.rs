//! `grid`: one position for each combination of labels.

use zrf_syntax::{Diagnostic, Form, Span};

use super::Result;
use super::args::{Args, keyword_of, number, too_many, word};
use super::board::{Draft, rectangle};
use crate::keywords::GridItem;
use crate::{Dimension, Direction, Grid, Id, Pos, Rectangle, limits};

impl Draft {
    pub(super) fn grid(&mut self, form: &Form) -> Result<()> {
        let mut first = Rectangle::default();
        let mut dimensions = Vec::new();
        let mut directions = Vec::new();
        for item in form.tail() {
            match keyword_of(item)? {
                GridItem::StartRectangle => first = rectangle(&mut Args::of(item))?,
                GridItem::Dimensions => {
                    dimensions = item.tail().iter().map(dimension).collect::<Result<_>>()?
                }
                GridItem::Directions => directions.extend(item.tail()),
            }
        }
        if dimensions.is_empty() {
            return Err(Diagnostic::error(form.span, "this grid has no `dimensions`"));
        }
        if dimensions.len() > limits::GRID_DIMENSIONS {
            let message = format!("this grid passes the limit of {} dimensions", limits::GRID_DIMENSIONS);
            return Err(Diagnostic::error(form.span, message));
        }
        if let Some(size) = self.size.take() {
            self.is_resized = size.impose(&mut dimensions)?;
        }
        let directions = directions.into_iter().map(|form| {
            let mut args = Args::inside(form, "a direction with its offsets, such as (n 0 -1)")?;
            let direction = args.new_name(&mut self.board.directions)?;
            Ok((direction, args.rest().iter().map(number).collect::<Result<_>>()?))
        });
        let directions = directions.collect::<Result<_>>()?;
        self.lay_out(first, dimensions, directions, form.span)
    }

    /// Makes a grid whose first cell is drawn at `first`. Each direction comes with its offsets.
    pub(super) fn lay_out(
        &mut self,
        first: Rectangle,
        dimensions: Vec<Dimension>,
        directions: Vec<(Direction, Vec<i32>)>,
        span: Span,
    ) -> Result<()> {
        let size =
            dimensions.iter().fold(1, |size: usize, dimension| size.saturating_mul(dimension.labels.len()));
        if size > Pos::LIMIT {
            return Err(too_many::<Pos>(span));
        }
        self.spend(size * (1 + directions.len()), span)?;
        let mut grid = Grid { dimensions, cells: Vec::with_capacity(size), has_edges: false };
        for cell in 0..size {
            let mut name = String::new();
            let mut place = first;
            for (index, dimension) in grid.indexes(cell).zip(&grid.dimensions) {
                name += &dimension.labels[index];
                place = shifted(place, dimension.shift, index as i32);
            }
            let pos = self.position(&name, Some(place), span)?;
            grid.cells.push(Some(pos));
        }
        directions.into_iter().for_each(|(direction, offsets)| self.link_grid(&grid, direction, offsets));
        self.board.grids.push(grid);
        Ok(())
    }

    /// Counts positions and links towards their limit.
    pub(super) fn spend(&mut self, entries: usize, span: Span) -> Result<()> {
        self.grid_entries += entries;
        if self.grid_entries > limits::GRID_ENTRIES {
            let message = format!("the grids pass the limit of {} positions and links", limits::GRID_ENTRIES);
            return Err(Diagnostic::error(span, message));
        }
        Ok(())
    }

    fn link_grid(&mut self, grid: &Grid, direction: Direction, mut offsets: Vec<i32>) {
        offsets.resize(grid.dimensions.len(), 0);
        for (cell, from) in grid.cells.iter().enumerate() {
            let mut moved = grid.indexes(cell).zip(&offsets).zip(&grid.dimensions);
            let target = moved.try_fold(0, |target, ((index, &offset), Dimension { labels, .. })| {
                let index =
                    index.checked_add_signed(offset as isize).filter(|&index| index < labels.len())?;
                Some(target * labels.len() + index)
            });
            if let (Some(from), Some(to)) = (*from, target.and_then(|target| grid.cells[target])) {
                *self.link(from, direction) = Some(to);
            }
        }
    }
}

fn dimension(form: &Form) -> Result<Dimension> {
    let mut args = Args::inside(form, "labels with their spacing, such as (\"a/b/c\" (50 0))")?;
    let labels = word(args.next("a string of labels")?)?.split('/').map(str::to_owned).collect();
    let mut shift =
        Args::inside(args.next("the spacing in pixels")?, "the spacing in pixels, such as (50 0)")?;
    Ok(Dimension { labels, shift: (shift.number()?, shift.number()?) })
}

fn shifted(rectangle: Rectangle, (across, down): (i32, i32), times: i32) -> Rectangle {
    let shift = |edge: i32, step: i32| edge.saturating_add(step.saturating_mul(times));
    Rectangle {
        left: shift(rectangle.left, across),
        top: shift(rectangle.top, down),
        right: shift(rectangle.right, across),
        bottom: shift(rectangle.bottom, down),
    }
}
