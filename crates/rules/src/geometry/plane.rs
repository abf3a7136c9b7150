//! Points and rectangles, in the pixels of the rules file.

use crate::Rectangle;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn distance(self, other: Point) -> f32 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    pub fn shifted(self, across: f32, down: f32) -> Point {
        Point { x: self.x + across, y: self.y + down }
    }
}

impl From<(i32, i32)> for Point {
    fn from((x, y): (i32, i32)) -> Point {
        Point { x: x as f32, y: y as f32 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn sized(width: f32, height: f32) -> Rect {
        Rect { x: 0.0, y: 0.0, width, height }
    }

    pub fn around(centre: Point, width: f32, height: f32) -> Rect {
        Rect { x: centre.x - width / 2.0, y: centre.y - height / 2.0, width, height }
    }

    /// The smallest that holds all the points. It is at least a pixel each way.
    pub fn bounding(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
        let spans = points.into_iter().map(|point| [point.x, point.y, point.x, point.y]);
        let [x, y, right, bottom] =
            spans.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        Some(Rect { x, y, width: (right - x).max(1.0), height: (bottom - y).max(1.0) })
    }

    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn shorter_side(self) -> f32 {
        self.width.min(self.height)
    }

    pub fn corners(self) -> [Point; 4] {
        [(self.x, self.y), (self.right(), self.y), (self.right(), self.bottom()), (self.x, self.bottom())]
            .map(|(x, y)| Point { x, y })
    }

    pub fn overlaps(self, other: Rect) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    /// The area that two have in common.
    pub fn overlap(self, other: Rect) -> f32 {
        let across = self.right().min(other.right()) - self.x.max(other.x);
        across.max(0.0) * (self.bottom().min(other.bottom()) - self.y.max(other.y)).max(0.0)
    }

    pub fn area(self) -> f32 {
        self.width * self.height
    }

    pub fn grown(self, margin: f32) -> Rect {
        Rect::around(self.centre(), self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    /// The largest rectangle of that shape that fits in the middle of this one.
    pub fn fitting(self, shape: Rect) -> Rect {
        let scale = (self.width / shape.width).min(self.height / shape.height);
        Rect::around(self.centre(), shape.width * scale, shape.height * scale)
    }
}

impl From<Rectangle> for Rect {
    /// Real files give corners in either order.
    fn from(Rectangle { left, top, right, bottom }: Rectangle) -> Rect {
        Rect::bounding([(left, top).into(), (right, bottom).into()]).unwrap_or_default()
    }
}
