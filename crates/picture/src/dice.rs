//! Dice.

use zrf_rules::geometry::Rect;

use crate::markup::{INK, PAPER, circle, fill, rectangle, size_to_fit, stroke, text};

/// For each face up to six, a bit for each of the nine places that has a pip.
const PIPS: [u16; 7] = [0, 0o020, 0o401, 0o421, 0o505, 0o525, 0o555];

/// The dice in a row, along the longer side of an area.
pub(crate) fn draw(dice: &[i32], area: Rect) -> String {
    let count = dice.len() as f32;
    let side = area.shorter_side().min(area.width.max(area.height) / count);
    let die = |(index, &pips): (usize, &i32)| {
        let along = side * (index as f32 - (count - 1.0) / 2.0);
        let centre = if area.width >= area.height {
            area.centre().shifted(along, 0.0)
        } else {
            area.centre().shifted(0.0, along)
        };
        face(pips, Rect::around(centre, 0.86 * side, 0.86 * side))
    };
    dice.iter().enumerate().map(die).collect()
}

fn face(pips: i32, area: Rect) -> String {
    let (centre, side) = (area.centre(), area.width);
    let pip = |place: i32| {
        let [x, y] = [place % 3, place / 3].map(|step| 0.26 * side * (step - 1) as f32);
        circle(centre.shifted(x, y), 0.09 * side, &fill(INK))
    };
    let marks: String = match PIPS.get(pips as usize) {
        Some(places) => (0..9).filter(|place| places >> place & 1 != 0).map(pip).collect(),
        None => text(
            &pips.to_string(),
            centre,
            size_to_fit(&pips.to_string(), 0.8 * side, 0.6 * side),
            &fill(INK),
        ),
    };
    rectangle(area, &format!(r#"{} {} rx="{}""#, fill(PAPER), stroke(INK, 0.04 * side), 0.16 * side)) + &marks
}
