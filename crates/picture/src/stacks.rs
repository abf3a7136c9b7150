//! Where the pieces of a stack are drawn.

use zrf_rules::geometry::{Point, Rect};

/// A position this much longer than it is wide has its pieces in a row, as a point of backgammon does.
const LONG: f32 = 2.0;
/// As shares of a square position: the width of the gauge, and the most that each piece adds to its height.
const GAUGE: (f32, f32) = (0.27, 0.15);

pub(crate) struct Stack {
    /// From the bottom up. The pictures of all but the top are stretched to fill these.
    pub areas: Vec<Rect>,
    /// Where to write its height, if that is hard to count.
    pub label: Option<Point>,
}

/// A row begins at the end that is further from the middle of the board.
pub(crate) fn lay_out(place: Rect, height: usize, middle: Point) -> Stack {
    let side = place.shorter_side();
    if place.width.max(place.height) >= LONG * side {
        let (room, is_upright) = (place.width.max(place.height) - side, place.height > place.width);
        let step = side.min(room / (height.max(2) - 1) as f32);
        let is_reversed = if is_upright { place.centre().y > middle.y } else { place.centre().x > middle.x };
        let area = |layer: usize| {
            let along = if is_reversed { room - step * layer as f32 } else { step * layer as f32 };
            let (x, y) = if is_upright { (place.x, place.y + along) } else { (place.x + along, place.y) };
            Rect { x, y, width: side, height: side }
        };
        return Stack {
            areas: (0..height).map(area).collect(),
            label: (step < 0.9 * side).then(|| area(height - 1).centre()),
        };
    }
    if height == 1 {
        return Stack { areas: vec![place], label: None };
    }
    let (width, step) = (GAUGE.0 * side, side * GAUGE.1.min(0.9 / (height - 1) as f32));
    let buried = (1..height).map(|layer| Rect {
        y: place.bottom() - 0.04 * side - step * layer as f32,
        width,
        height: step,
        ..place
    });
    let top = Rect { x: place.x + 0.85 * width, width: place.width - 0.85 * width, ..place };
    Stack {
        areas: buried.chain([top]).collect(),
        label: Some(Point { x: place.right() - 0.15 * side, y: place.y + 0.17 * side }),
    }
}
