//! A number as a heap of seeds.

use zrf_rules::geometry::Rect;

use crate::markup::{circle, fill, rimmed_text, stroke};

const COLOURS: [[u8; 3]; 3] = [[214, 208, 170], [178, 186, 142], [232, 220, 190]];
const RIM: [u8; 3] = [60, 48, 28];
/// More than these would only hide one another.
const MOST: i32 = 48;
/// The angle between one seed of a sunflower and the next.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub(crate) fn draw(count: i32, area: Rect) -> String {
    let (side, shown) = (area.shorter_side(), count.clamp(0, MOST));
    let pitch = (0.105 * side).min(0.34 * side / (shown as f32).sqrt());
    let seed = |index: i32| {
        let (reach, (sine, cosine)) =
            (pitch * (index as f32 + 0.5).sqrt(), (index as f32 * GOLDEN_ANGLE).sin_cos());
        let style =
            format!("{} {}", fill(COLOURS[index as usize % COLOURS.len()]), stroke(RIM, 0.012 * side));
        circle(area.centre().shifted(reach * cosine, reach * sine), 0.082 * side, &style)
    };
    let number =
        rimmed_text(&count.to_string(), area.centre().shifted(0.38 * side, 0.38 * side), 0.27 * side);
    (0..shown).map(seed).chain([number]).collect()
}
