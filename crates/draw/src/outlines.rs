//! Draws a board whose positions are polygons, at the least scale that lets each hold its caption.

use std::cmp::Reverse;

use zrf_rules::looks::Point;
use zrf_rules::{Pos, Rules, geometry};

use crate::canvas::{Canvas, Place};
use crate::ink::Width;

const MOST_COLUMNS: usize = 200;
const MOST_ROWS: usize = 120;
/// More could not be told apart in the largest picture.
const MOST_CORNERS: usize = 10_000;
/// The most rows from one level of corners to the next.
const LARGEST_SCALE: usize = 8;
/// The corners of an irregular board are rounded to this fraction of its smallest polygon.
const FINEST_DIVISION: f64 = 4.0;

/// Two lines to write inside a position.
pub(crate) struct Caption {
    pub name: String,
    pub contents: String,
    /// Kept free for the contents, so that the picture stays the same as pieces come and go.
    pub room: usize,
}

/// There is no picture if the board has no outlines, or would need too large a one.
pub(crate) fn diagram(rules: &Rules, caption: impl Fn(Pos) -> Caption) -> Option<Vec<String>> {
    if rules.looks.outlines.is_empty() {
        return None;
    }
    let outline = |(pos, place): (Pos, &geometry::Place)| {
        (place.corners().iter().map(|corner| (corner.x as i32, corner.y as i32)).collect(), caption(pos))
    };
    let (polygons, captions): (Vec<Vec<Point>>, Vec<Caption>) =
        geometry::Layout::new(rules).places().map(outline).unzip();
    if polygons.iter().map(Vec::len).sum::<usize>() > MOST_CORNERS {
        return None;
    }
    let (across, down) = (Axis::of(&polygons, |point| point.0)?, Axis::of(&polygons, |point| point.1)?);
    (1..=LARGEST_SCALE).find_map(|rows| {
        // A character is about twice as tall as it is wide.
        let columns = ((2 * rows) as f64 * across.step / down.step).max(1.0) as usize;
        let place = |&(x, y): &Point| (across.scaled(x, columns), down.scaled(y, rows));
        draw(&polygons.iter().map(|points| points.iter().map(place).collect()).collect::<Vec<_>>(), &captions)
    })
}

/// The evenly spaced levels at which corners lie. Scaling by whole levels keeps like edges alike.
struct Axis {
    start: f64,
    step: f64,
}

impl Axis {
    fn of(polygons: &[Vec<Point>], coordinate: fn(&Point) -> i32) -> Option<Axis> {
        let start = polygons.iter().flatten().map(coordinate).min()?;
        let offsets = polygons.iter().flatten().map(|point| coordinate(point).abs_diff(start));
        let extent = |points: &Vec<Point>| {
            Some(points.iter().map(coordinate).max()?.abs_diff(points.iter().map(coordinate).min()?))
        };
        let smallest = polygons.iter().filter_map(extent).min().filter(|&extent| extent > 0)?;
        let step = f64::from(offsets.fold(0, common_divisor)).max(f64::from(smallest) / FINEST_DIVISION);
        Some(Axis { start: start.into(), step })
    }

    fn scaled(&self, coordinate: i32, per_step: usize) -> usize {
        ((f64::from(coordinate) - self.start) / self.step * per_step as f64).round() as usize
    }
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

fn draw(polygons: &[Vec<Place>], captions: &[Caption]) -> Option<Vec<String>> {
    let corners = || polygons.iter().flatten().copied();
    let last_column = corners().map(|place| place.0).max().filter(|&last| last < MOST_COLUMNS)?;
    let last_row = corners().map(|place| place.1).max().filter(|&last| last < MOST_ROWS)?;
    let mut canvas = Canvas::new(last_column + 1, last_row + 1);
    polygons.iter().flat_map(|polygon| edges(polygon)).for_each(|(from, to)| canvas.line(from, to));
    corners().for_each(|corner| canvas.write(corner, "+"));

    // Where polygons overlap the smaller is on top, so one may lie in a hole of another.
    let mut insides: Vec<(usize, Vec<Place>)> =
        polygons.iter().map(|polygon| inside(polygon)).enumerate().collect();
    insides.sort_by_key(|(_, places)| Reverse(places.len()));
    let mut owners = vec![vec![None; last_column + 1]; last_row + 1];
    for (index, places) in &insides {
        for &(column, row) in places.iter().filter(|&&place| canvas.is_blank(place)) {
            owners[row][column] = Some(*index);
        }
    }
    for (index, places) in &insides {
        let is_free =
            |(column, row): Place| owners.get(row).and_then(|row| *row.get(column)?) == Some(*index);
        write_caption(&mut canvas, &captions[*index], places, is_free)?;
    }
    Some(canvas.into_lines())
}

fn edges(polygon: &[Place]) -> impl Iterator<Item = (Place, Place)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The places between each pair of edges that a row crosses.
fn inside(polygon: &[Place]) -> Vec<Place> {
    let mut crossings = Vec::new();
    for (from, to) in edges(polygon) {
        let (top, bottom) = if from.1 < to.1 { (from, to) } else { (to, from) };
        let column = |row: usize| (top.0 * (bottom.1 - row) + bottom.0 * (row - top.1)) / (bottom.1 - top.1);
        crossings.extend((top.1..bottom.1).map(|row| (row, column(row))));
    }
    crossings.sort_unstable();
    let between = |pair: &[(usize, usize)]| {
        let row = pair[0].0;
        (pair[0].1 + 1..=pair[1].1).map(move |column| (column, row))
    };
    crossings.chunks_exact(2).flat_map(between).collect()
}

/// Writes it as near to the middle as it fits. The name goes on top, unless only the other way up fits.
fn write_caption(
    canvas: &mut Canvas,
    caption: &Caption,
    places: &[Place],
    is_free: impl Fn(Place) -> bool,
) -> Option<()> {
    let free = || places.iter().copied().filter(|&place| is_free(place));
    let (count, columns, rows) =
        free().fold((0, 0, 0), |sum, place| (sum.0 + 1, sum.1 + place.0, sum.2 + place.1));
    let start = |(column, row): Place, width: usize| (column.saturating_sub(width / 2), row);
    let fits = |place: Place, width: usize| {
        let (first, row) = start(place, width);
        (first..first + width).all(|column| is_free((column, row)))
    };
    // Of the caption's middle from the polygon's, in half columns times `count`.
    let distance = |&((column, row), (_, other_row)): &(Place, Place)| {
        (2 * column * count).abs_diff(2 * columns) + 2 * ((row + other_row) * count).abs_diff(2 * rows)
    };
    let best = |is_name_on_top: bool| {
        let pair = |(column, row): Place| match is_name_on_top {
            true => ((column, row), (column, row + 1)),
            false => ((column, row + 1), (column, row)),
        };
        let pairs = free().map(pair);
        pairs
            .filter(|&(name, contents)| fits(name, caption.name.width()) && fits(contents, caption.room))
            .min_by_key(distance)
    };
    let (name, contents) = best(true).or_else(|| best(false))?;
    canvas.write(start(name, caption.name.width()), &caption.name);
    canvas.write(start(contents, caption.contents.width()), &caption.contents);
    Some(())
}
