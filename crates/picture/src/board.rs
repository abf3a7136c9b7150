//! A board drawn from its geometry and its looks, for a game that has no picture of one.

use std::collections::{BTreeSet, HashMap};

use zrf_rules::looks::Colour;
use zrf_rules::{Pos, Rules};

use crate::Picture;
use crate::limits::SIDE;
use crate::markup::{INK, PAPER, circle, fill, group, mixed, polygon, polyline, rectangle, stroke};
use zrf_rules::geometry::{Layout, Place, Point, Rect};

const FRAME: Colour = [0x6b, 0x4a, 0x2f];
const WOOD: Colour = [0xe6, 0xc4, 0x8a];
const LIGHT: Colour = [0xf0, 0xdc, 0xb8];
const DARK: Colour = [0xb8, 0x8c, 0x62];

/// Links drawn from one position.
const MOST_LINKS: usize = 12;

enum Style {
    /// Only what the looks describe.
    Stated,
    Chequered,
    Squares,
    /// The corners of a cell, from its centre.
    Hexagons(Vec<Point>),
    /// Points, joined along the links that are at most so many times the usual spacing.
    Points(f32),
}

struct Drawing<'a> {
    rules: &'a Rules,
    layout: Layout,
    /// The usual distance from a position to the nearest other.
    pitch: f32,
    bounds: Rect,
    /// The colour of a position that has none of its own.
    ground: Option<Colour>,
    colours: HashMap<Pos, Colour>,
}

/// `hint` is the style and colour that the name of the missing picture suggests.
pub(crate) fn draw(rules: &Rules, hint: Option<(&str, Option<Colour>)>) -> Picture {
    let layout = shown(rules);
    let surroundings = layout.surroundings();
    let drawing = Drawing {
        rules,
        pitch: layout.pitch(),
        bounds: layout.bounds(),
        layout,
        ground: hint.and_then(|(_, colour)| colour),
        colours: rules.looks.position_colours.iter().copied().collect(),
    };
    let style = drawing.style(hint.map(|(style, _)| style), &surroundings);
    let frame = drawing.frame(&style);
    let is_lined = matches!(style, Style::Points(_))
        || matches!(style, Style::Stated) && rules.looks.outlines.is_empty();
    let background = match style {
        _ if is_lined => drawing.ground.unwrap_or(WOOD),
        Style::Stated => PAPER,
        _ => FRAME,
    };
    let layers = [
        rectangle(frame, &fill(background)),
        drawing.cells(&style),
        drawing.lines(&style),
        drawing.outlines(),
    ];
    Picture::drawing(frame, layers.concat())
}

/// The positions that the missing picture could have shown: none lay above it or to its left.
fn shown(rules: &Rules) -> Layout {
    let layout = Layout::new(rules);
    if rules.board.images.is_empty() { layout } else { layout.within(Rect::sized(SIDE as f32, SIDE as f32)) }
}

/// Where to put a stranger's picture of a board when the game has none to measure it by: at its own
/// size if it has about the margin that the rectangles leave, and otherwise stretched to that.
pub(crate) fn area_of_picture(rules: &Rules, picture: Rect) -> Rect {
    let bounds = shown(rules).bounds();
    let (across, down) = (bounds.x.max(0.0), bounds.y.max(0.0));
    let expected = Rect::around(bounds.centre(), bounds.width + 2.0 * across, bounds.height + 2.0 * down);
    let is_near = |a: f32, b: f32| (a / b - 1.0).abs() < 0.05;
    if is_near(picture.width, expected.width) && is_near(picture.height, expected.height) {
        picture
    } else {
        expected
    }
}

impl Drawing<'_> {
    fn style(&self, hint: Option<&str>, surroundings: &[Vec<Point>]) -> Style {
        let looks = &self.rules.looks;
        if !looks.outlines.is_empty() || !looks.lines.is_empty() {
            return Style::Stated;
        }
        if let Some(corners) = hexagon(surroundings) {
            return Style::Hexagons(corners);
        }
        let has_movers = self.rules.piece_types.ids().any(|piece| !self.rules.piece(piece).moves.is_empty());
        match hint {
            Some("chequered") => Style::Chequered,
            Some("squares") => Style::Squares,
            Some("lines") => Style::Points(1.2),
            Some("links") => Style::Points(3.2),
            _ if !self.colours.is_empty() => Style::Squares,
            _ if self.pitch > 1.45 * self.layout.cell => Style::Points(3.2),
            _ if !self.is_square_grid(surroundings) => Style::Squares,
            _ if has_movers && self.rules.contestants().len() > 1 => Style::Chequered,
            _ => Style::Squares,
        }
    }

    /// Whether most positions lie side by side in rows and columns, so that two colours can part them.
    fn is_square_grid(&self, surroundings: &[Vec<Point>]) -> bool {
        let is_in_line = |offset: &&Point| offset.x.abs().min(offset.y.abs()) < 0.1 * self.pitch;
        let in_line = surroundings.iter().filter_map(|offsets| offsets.first()).filter(is_in_line).count();
        self.pitch > 0.85 * self.layout.cell && 5 * in_line >= 4 * surroundings.len()
    }

    fn frame(&self, style: &Style) -> Rect {
        let looks = &self.rules.looks;
        let stated = looks.lines.iter().flatten().map(|&point| Point::from(point));
        let labels = looks.labels.iter().flat_map(|(point, text)| {
            let size = label_size(&self.layout);
            Rect::around((*point).into(), 0.7 * size * text.chars().count().min(40) as f32, size).corners()
        });
        let cells = self.layout.places().flat_map(|(_, place)| self.shape(style, place));
        let covered = Rect::bounding(cells.chain(stated).chain(labels)).unwrap_or(self.bounds);
        let frame = covered.grown(0.14 * self.layout.cell);
        let (x, y) = (frame.x.floor(), frame.y.floor());
        Rect { x, y, width: frame.right().ceil() - x, height: frame.bottom().ceil() - y }
    }

    /// Squares grow to close the thin gaps between them.
    fn shape(&self, style: &Style, place: &Place) -> Vec<Point> {
        let (centre, gap) = (place.area.centre(), self.pitch - self.layout.cell);
        match style {
            Style::Hexagons(corners) => {
                corners.iter().map(|corner| centre.shifted(corner.x, corner.y)).collect()
            }
            Style::Chequered | Style::Squares
                if (0.0..0.3 * self.layout.cell).contains(&gap) && self.colours.is_empty() =>
            {
                place.area.grown(gap / 2.0).corners().to_vec()
            }
            _ => place.corners(),
        }
    }

    fn colour(&self, style: &Style, pos: Pos, place: &Place) -> Option<Colour> {
        let light = self.ground.unwrap_or(LIGHT);
        self.colours.get(&pos).copied().or(match style {
            Style::Chequered if self.is_dark(place) => Some(DARK),
            Style::Points(_) => None,
            Style::Stated => (!self.rules.looks.outlines.is_empty()).then_some(light),
            _ => Some(light),
        })
    }

    /// The corner at the bottom left is dark.
    fn is_dark(&self, Place { area, .. }: &Place) -> bool {
        let gap = if self.pitch < 1.3 * self.layout.cell { self.pitch - self.layout.cell } else { 0.0 };
        let column = ((area.x - self.bounds.x) / (area.width + gap).max(1.0)).round();
        let row = ((self.bounds.bottom() - area.bottom()) / (area.height + gap).max(1.0)).round();
        (column + row) % 2.0 == 0.0
    }

    fn cells(&self, style: &Style) -> String {
        let cell = |(pos, place): (Pos, &Place)| {
            Some(polygon(&self.shape(style, place), &fill(self.colour(style, pos, place)?)))
        };
        let edges = match style {
            Style::Squares | Style::Hexagons(_) => {
                stroke(mixed(self.ground.unwrap_or(DARK), INK, 0.5), self.layout.cell / 40.0)
            }
            // Smoothed edges would let the background through between neighbours.
            _ => r#"shape-rendering="crispEdges""#.to_owned(),
        };
        group(&edges, &self.layout.places().filter_map(cell).collect::<String>())
    }

    fn lines(&self, style: &Style) -> String {
        let looks = &self.rules.looks;
        let stated =
            |points: &Vec<(i32, i32)>| polyline(&points.iter().map(|&it| it.into()).collect::<Vec<_>>());
        let mut lines: String = looks.lines.iter().map(stated).collect();
        if let Style::Points(reach) = style {
            lines += &self.links(reach * self.pitch);
            let radius = self.layout.cell * if *reach > 2.0 { 0.11 } else { 0.03 };
            lines.extend(
                self.layout.places().map(|(_, place)| circle(place.area.centre(), radius, &fill(INK))),
            );
        }
        // Among outlines, lines are only a guide.
        let opacity = if looks.outlines.is_empty() { 1.0 } else { 0.22 };
        let width = (self.layout.cell / 36.0).max(self.bounds.width / 500.0);
        group(&format!(r#"fill="none" opacity="{opacity}" {}"#, stroke(INK, width)), &lines)
    }

    fn links(&self, longest: f32) -> String {
        let centre = |pos| self.layout.place(pos).map(|place| place.area.centre());
        let mut pairs = BTreeSet::new();
        for (from, place) in self.layout.places() {
            let is_near =
                |to: &Pos| centre(*to).is_some_and(|to| to.distance(place.area.centre()) <= longest);
            let near = self.rules.board.neighbours(from).filter(is_near).take(MOST_LINKS);
            pairs.extend(near.map(|to| (from.min(to), from.max(to))));
        }
        pairs.into_iter().filter_map(|(from, to)| Some(polyline(&[centre(from)?, centre(to)?]))).collect()
    }

    fn outlines(&self) -> String {
        let outlines =
            self.layout.places().filter_map(|(_, place)| Some(polygon(place.outline.as_ref()?, "")));
        group(
            &format!(r#"fill="none" {}"#, stroke(FRAME, self.layout.cell / 16.0)),
            &outlines.collect::<String>(),
        )
    }
}

pub(crate) fn label_size(layout: &Layout) -> f32 {
    0.45 * layout.cell
}

/// The cell that tiles a board on which positions have six neighbours.
fn hexagon(surroundings: &[Vec<Point>]) -> Option<Vec<Point>> {
    let inner: Vec<&Vec<Point>> = surroundings.iter().filter(|offsets| offsets.len() == 6).collect();
    let mut offsets = inner.get(inner.len() / 2).filter(|_| 10 * inner.len() >= surroundings.len())?.to_vec();
    offsets.sort_by(|a, b| a.y.atan2(a.x).total_cmp(&b.y.atan2(b.x)));
    let between = |(a, b): (&Point, &Point)| Point { x: (a.x + b.x) / 3.0, y: (a.y + b.y) / 3.0 };
    Some(offsets.iter().zip(offsets.iter().cycle().skip(1)).map(between).collect())
}
