//! The board, shaded by how often something happened at each position.

use std::cmp::Reverse;

use maud::{Markup, html};
use zrf_rules::geometry::{Point, Rect};

use super::charts::rounded;
use crate::detail::Place;

/// From seldom to often.
const RAMP: [[f64; 3]; 4] =
    [[255.0, 246.0, 214.0], [250.0, 190.0, 90.0], [222.0, 90.0, 50.0], [122.0, 22.0, 54.0]];
const NEVER: &str = "#dfe3e8";
/// A map is drawn about this wide, in pixels, and has names where they would be at least this high.
const SHOWN_WIDTH: f32 = 420.0;
const SMALLEST_NAME: f32 = 8.0;
/// Larger boards are not searched for positions that overlap.
const MOST_COMPARED: usize = 4000;

pub(super) struct Board<'a> {
    places: &'a [Place],
    frame: Rect,
    /// Both by place. Rectangles that overlap their like, as those of hexagons do, are drawn as discs.
    bounds: Vec<Rect>,
    radii: Vec<Option<f32>>,
}

fn corners(place: &Place) -> impl Iterator<Item = Point> {
    place.corners.iter().map(|&[x, y]| Point { x, y })
}

impl<'a> Board<'a> {
    pub fn new(places: &'a [Place]) -> Board<'a> {
        let bounds: Vec<Rect> =
            places.iter().map(|it| Rect::bounding(corners(it)).unwrap_or_default()).collect();
        let radius = |(place, &own): (&Place, &Rect)| {
            if places.len() > MOST_COMPARED || !corners(place).all(|corner| own.corners().contains(&corner)) {
                return None;
            }
            let distance = |other: &Rect| own.centre().distance(other.centre());
            let is_alike = |other: &&Rect| {
                (other.width, other.height) == (own.width, own.height) && distance(other) > 0.0
            };
            let nearest = bounds.iter().filter(is_alike).map(distance).reduce(f32::min)?;
            bounds
                .iter()
                .filter(is_alike)
                .any(|&other| own.overlap(other) > 0.1 * own.area())
                .then_some(nearest / 2.0)
        };
        let radii = places.iter().zip(&bounds).map(radius).collect();
        Board {
            places,
            frame: Rect::bounding(places.iter().flat_map(corners)).unwrap_or_default(),
            bounds,
            radii,
        }
    }

    /// `counts` are by place, and `most` is the greatest of all maps that are to be compared. The scale
    /// starts at 0, lest chance look like a pattern, and follows the square root, to show the seldom used.
    pub fn map(&self, caption: &str, counts: &[u64], most: u64, games: u64) -> Markup {
        let per_game = |count: u64| count as f64 / games.max(1) as f64;
        let mut order: Vec<usize> = (0..self.places.len()).collect();
        // Where positions overlap, the used lie on the unused, and the small on the large.
        order.sort_by_key(|&index| {
            (counts[index] > 0, Reverse(self.bounds[index].area() as u64), counts[index])
        });
        let heat = |count: u64| (count > 0).then(|| (count as f64 / most as f64).sqrt());
        let ramp =
            [0.0, 1.0, 2.0, 3.0].map(|step| format!("{} {:.0}%", colour(step / 3.0), step * step / 0.09));
        let Rect { x, y, width, height } = self.frame;
        html! {
            figure {
                figcaption { (caption) }
                svg.map viewBox=(format!("{x} {y} {width} {height}")) role="img" aria-label=(caption) {
                    @for index in order { (self.cell(index, heat(counts[index]), per_game(counts[index]))) }
                }
                .legend {
                    "0 " i.ramp style={ "background:linear-gradient(90deg," (ramp.join(",")) ")" } {}
                    " " (rate(per_game(most))) " a game "
                    @if counts.contains(&0) { i.swatch style={ "background:" (NEVER) } {} " never" }
                }
            }
        }
    }

    fn cell(&self, index: usize, heat: Option<f64>, per_game: f64) -> Markup {
        let (Place { name, corners }, bounds, radius) =
            (&self.places[index], self.bounds[index], self.radii[index]);
        let Point { x, y } = bounds.centre();
        let (width, height) =
            radius.map_or((bounds.width, bounds.height), |radius| (2.0 * radius, 2.0 * radius));
        let pixel = self.frame.width.max(self.frame.height) / SHOWN_WIDTH;
        let size = (0.45 * height).min(1.3 * width / name.chars().count().max(3) as f32).min(12.0 * pixel);
        let ink = if heat.is_some_and(|heat| heat > 0.62) { "#fff" } else { "#4a4038" };
        html! {
            g fill=(heat.map_or(NEVER.to_owned(), colour)) {
                title { (name) ": " (rate(per_game)) " a game" }
                @match radius {
                    Some(radius) => circle cx=(x) cy=(y) r=(rounded(radius)) {},
                    None => polygon points={ @for [x, y] in corners { (x) "," (y) " " } } {},
                }
                @if size >= SMALLEST_NAME * pixel {
                    text x=(x) y=(rounded(y + 0.35 * size)) font-size=(rounded(size)) fill=(ink) { (name) }
                }
            }
        }
    }
}

/// With two digits that matter.
pub(super) fn rate(per_game: f64) -> String {
    let decimals = if per_game > 0.0 { (1.0 - per_game.log10().floor()).max(0.0) } else { 0.0 };
    format!("{per_game:.*}", decimals as usize)
}

fn colour(heat: f64) -> String {
    let along = heat * (RAMP.len() - 1) as f64;
    let step = (along as usize).min(RAMP.len() - 2);
    let mixed =
        |part: usize| RAMP[step][part] + (RAMP[step + 1][part] - RAMP[step][part]) * (along - step as f64);
    let [red, green, blue] = [0, 1, 2].map(|part| mixed(part).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
