//! The board, shaded by how often something happened at each position.

use std::cmp::Reverse;

use super::markup::{Html, html, rounded};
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

#[derive(Clone, Copy)]
struct Bounds {
    low: [f32; 2],
    high: [f32; 2],
}

impl Bounds {
    fn of<'a>(corners: impl Iterator<Item = &'a [f32; 2]> + Clone) -> Bounds {
        let fold = |pick: fn(f32, f32) -> f32| {
            [0, 1].map(|axis| corners.clone().map(|it| it[axis]).reduce(pick).unwrap_or(0.0))
        };
        Bounds { low: fold(f32::min), high: fold(f32::max) }
    }

    fn size(self) -> [f32; 2] {
        [0, 1].map(|axis| (self.high[axis] - self.low[axis]).max(1.0))
    }

    fn area(self) -> f32 {
        self.size().iter().product()
    }

    fn centre(self) -> [f32; 2] {
        [0, 1].map(|axis| self.low[axis].midpoint(self.high[axis]))
    }

    fn overlap(self, other: Bounds) -> f32 {
        let along = |axis: usize| self.high[axis].min(other.high[axis]) - self.low[axis].max(other.low[axis]);
        along(0).max(0.0) * along(1).max(0.0)
    }

    fn distance(self, other: Bounds) -> f32 {
        let ([x, y], [other_x, other_y]) = (self.centre(), other.centre());
        (x - other_x).hypot(y - other_y)
    }
}

pub(super) struct Board<'a> {
    places: &'a [Place],
    frame: Bounds,
    /// Both by place. Rectangles that overlap their like, as those of hexagons do, are drawn as discs.
    bounds: Vec<Bounds>,
    radii: Vec<Option<f32>>,
}

impl<'a> Board<'a> {
    pub fn new(places: &'a [Place]) -> Board<'a> {
        let bounds: Vec<Bounds> = places.iter().map(|place| Bounds::of(place.corners.iter())).collect();
        let radius = |(place, &own): (&Place, &Bounds)| {
            let is_on_edge =
                |corner: &[f32; 2]| (0..2).all(|it| [own.low[it], own.high[it]].contains(&corner[it]));
            if !place.corners.iter().all(is_on_edge) || places.len() > MOST_COMPARED {
                return None;
            }
            let alike =
                bounds.iter().filter(|other| other.size() == own.size() && own.distance(**other) > 0.0);
            let nearest = alike.clone().map(|&other| own.distance(other)).reduce(f32::min)?;
            alike.into_iter().any(|&other| own.overlap(other) > 0.1 * own.area()).then_some(nearest / 2.0)
        };
        let radii = places.iter().zip(&bounds).map(radius).collect();
        Board { places, frame: Bounds::of(places.iter().flat_map(|place| &place.corners)), bounds, radii }
    }

    /// `counts` are by place, and `most` is the greatest of all maps that are to be compared. The scale
    /// starts at 0, lest chance look like a pattern, and follows the square root, to show the seldom used.
    pub fn map(&self, caption: &str, counts: &[u64], most: u64, games: u64) -> Html {
        let per_game = |count: u64| count as f64 / games.max(1) as f64;
        let mut order: Vec<usize> = (0..self.places.len()).collect();
        // Where positions overlap, the used lie on the unused, and the small on the large.
        order.sort_by_key(|&index| {
            (counts[index] > 0, Reverse(self.bounds[index].area() as u64), counts[index])
        });
        let cells = order.into_iter().map(|index| {
            let heat = (counts[index] > 0).then(|| (counts[index] as f64 / most as f64).sqrt());
            self.cell(index, heat, per_game(counts[index]))
        });
        let ([left, top], [width, height]) = (self.frame.low, self.frame.size());
        let never = counts
            .contains(&0)
            .then(|| html!(r#"<i class="swatch" style="background:{}"></i> never"#, NEVER));
        html!(
            r#"<figure><figcaption>{}</figcaption><svg class="map" viewBox="{} {} {} {}" role="img" aria-label="{}">{}</svg>
<div class="legend">0 <i class="ramp" style="background:linear-gradient(90deg,{})"></i> {} a game {}</div></figure>
"#,
            caption,
            left,
            top,
            width,
            height,
            caption,
            cells.collect::<Html>(),
            [0.0, 1.0, 2.0, 3.0]
                .map(|step| format!("{} {:.0}%", colour(step / 3.0), step * step / 0.09))
                .join(","),
            rate(per_game(most)),
            never.unwrap_or_default()
        )
    }

    fn cell(&self, index: usize, heat: Option<f64>, per_game: f64) -> Html {
        let (Place { name, corners }, bounds) = (&self.places[index], self.bounds[index]);
        let ([x, y], fill) = (bounds.centre(), heat.map_or(NEVER.to_owned(), colour));
        let (shape, [width, height]) = match self.radii[index] {
            Some(radius) => {
                (html!(r#"<circle cx="{}" cy="{}" r="{}"/>"#, x, y, rounded(radius)), [2.0 * radius; 2])
            }
            None => {
                let points: Html = corners.iter().map(|[x, y]| html!("{},{} ", x, y)).collect();
                (html!(r#"<polygon points="{}"/>"#, points), bounds.size())
            }
        };
        let pixel = self.frame.size().into_iter().fold(0.0, f32::max) / SHOWN_WIDTH;
        let size = (0.45 * height).min(1.3 * width / name.chars().count().max(3) as f32).min(12.0 * pixel);
        let label = (size >= SMALLEST_NAME * pixel).then(|| {
            let ink = if heat.is_some_and(|heat| heat > 0.62) { "#fff" } else { "#4a4038" };
            html!(
                r#"<text x="{}" y="{}" font-size="{}" fill="{}">{}</text>"#,
                x,
                rounded(y + 0.35 * size),
                rounded(size),
                ink,
                name
            )
        });
        html!(
            r#"<g fill="{}"><title>{}: {} a game</title>{}{}</g>"#,
            fill,
            name,
            rate(per_game),
            shape,
            label.unwrap_or_default()
        )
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
