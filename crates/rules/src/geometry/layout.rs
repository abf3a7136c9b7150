//! Where each position is.

use crate::{Id, Pos, Rules};

use super::plane::{Point, Rect};

/// Positions measured to find the spacing.
const SAMPLES: usize = 200;
/// The side of a position on a board that has none to measure.
const USUAL_CELL: f32 = 48.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Where a piece stands.
    pub area: Rect,
    /// The position's shape, if that is not its rectangle.
    pub outline: Option<Vec<Point>>,
}

impl Place {
    pub fn corners(&self) -> Vec<Point> {
        self.outline.clone().unwrap_or_else(|| self.area.corners().to_vec())
    }
}

pub struct Layout {
    /// By position. A dummy has none, nor has a hidden one.
    places: Vec<Option<Place>>,
    /// The shorter side of a usual position: the measure for text and lines.
    pub cell: f32,
    /// The point about which the board has been turned.
    pivot: Option<Point>,
}

impl Layout {
    pub fn new(rules: &Rules) -> Layout {
        let place = |pos| Some(Place { area: rules.board.rectangle(pos)?.into(), outline: None });
        let mut places: Vec<Option<Place>> = rules.board.positions.ids().map(place).collect();
        for (pos, corners) in &rules.looks.outlines {
            if let Some(place) = &mut places[pos.index()] {
                place.outline = Some(corners.iter().map(|&corner| corner.into()).collect());
            }
        }
        let cell =
            median(places.iter().flatten().map(|place| place.area.shorter_side())).unwrap_or(USUAL_CELL);
        Layout { places, cell, pivot: None }
    }

    /// Authors hide positions by putting them off the picture, though never all of them.
    pub fn within(mut self, picture: Rect) -> Layout {
        if self.places().any(|(_, place)| picture.overlaps(place.area)) {
            for place in &mut self.places {
                place.take_if(|place| !picture.overlaps(place.area));
            }
        }
        self
    }

    /// The layout as the player opposite sees it.
    pub fn turned_about(mut self, pivot: Point) -> Layout {
        for place in self.places.iter_mut().flatten() {
            place.area =
                Rect::around(opposite(place.area.centre(), pivot), place.area.width, place.area.height);
            place.outline.iter_mut().flatten().for_each(|corner| *corner = opposite(*corner, pivot));
        }
        Layout { pivot: Some(pivot), ..self }
    }

    pub fn place(&self, pos: Pos) -> Option<&Place> {
        self.places[pos.index()].as_ref()
    }

    pub fn places(&self) -> impl Iterator<Item = (Pos, &Place)> + Clone {
        self.places.iter().enumerate().filter_map(|(index, place)| Some((Pos::new(index), place.as_ref()?)))
    }

    /// Where a point of the rules file has gone.
    pub fn point(&self, point: Point) -> Point {
        self.pivot.map_or(point, |pivot| opposite(point, pivot))
    }

    /// For a sample of the positions, the way to each of their closest neighbours, nearest first.
    pub fn surroundings(&self) -> Vec<Vec<Point>> {
        let centres: Vec<Point> = self.places().map(|(_, place)| place.area.centre()).collect();
        let around = |&centre: &Point| {
            let distances = centres.iter().map(|other| other.distance(centre));
            let nearest = distances.filter(|&distance| distance > 0.0).fold(f32::INFINITY, f32::min);
            let is_close = |other: &&Point| (nearest..=1.25 * nearest).contains(&other.distance(centre));
            let mut offsets: Vec<Point> =
                centres.iter().filter(is_close).map(|it| it.shifted(-centre.x, -centre.y)).collect();
            offsets.sort_by(|a, b| a.x.hypot(a.y).total_cmp(&b.x.hypot(b.y)));
            offsets
        };
        centres.iter().step_by(centres.len().div_ceil(SAMPLES).max(1)).map(around).collect()
    }

    /// The usual distance from a position to the nearest one that is drawn elsewhere.
    pub fn pitch(&self) -> f32 {
        let nearest = |offsets: &Vec<Point>| Some(offsets.first()?.distance(Point::default()));
        median(self.surroundings().iter().filter_map(nearest)).unwrap_or(self.cell)
    }

    /// What the positions cover.
    pub fn bounds(&self) -> Rect {
        let corners = self.places().flat_map(|(_, place)| place.corners());
        Rect::bounding(corners).unwrap_or(Rect::sized(USUAL_CELL, USUAL_CELL))
    }
}

fn opposite(point: Point, pivot: Point) -> Point {
    Point { x: 2.0 * pivot.x - point.x, y: 2.0 * pivot.y - point.y }
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
