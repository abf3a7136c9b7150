//! Bars, columns and curves.

use zrf_game::words::counted;

use super::markup::{Html, html, rounded};
use crate::words::{interval, percent};
use crate::{Estimate, Histogram};

/// The area that a plot fills, within a picture that leaves room for its axes.
const LEFT: f64 = 52.0;
const BOTTOM: f64 = 190.0;
const WIDTH: f64 = 370.0;
const HEIGHT: f64 = 176.0;
const MOST_COLUMNS: u64 = 40;
const MOST_POINTS: usize = 80;

pub(super) struct Bar {
    pub label: Html,
    pub share: Estimate,
    pub colour: &'static str,
    /// A share to compare it with.
    pub mark: Option<f64>,
    pub note: String,
}

/// Each with its interval as a whisker.
pub(super) fn bars(bars: impl IntoIterator<Item = Bar>) -> Html {
    let row = |Bar { label, share, colour, mark, note }| {
        let [value, low, span] =
            [share.value, share.low, share.high - share.low].map(|it| rounded(100.0 * it));
        let mark = mark.map(|mark| html!(r#"<i class="mark" style="left:{}%"></i>"#, rounded(100.0 * mark)));
        html!(
            r#"<div class="bar"><div>{}</div><div class="track"><i class="fill" style="width:{}%;background:{}"></i>{}<i class="whisker" style="left:{}%;width:{}%"></i></div><div><b>{}</b> <small>{}<br>{}</small></div></div>
"#,
            label,
            value,
            colour,
            mark.unwrap_or_default(),
            low,
            span,
            percent(share.value),
            interval(share),
            note
        )
    };
    bars.into_iter().map(row).collect()
}

/// From `low` to `high`, with ticks at round numbers.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    fn new(low: f64, high: f64) -> Axis {
        let rough = ((high - low) / 6.0).max(1.0);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&step| step >= rough);
        Axis { low, high: high.max(low + 1.0), step: step.unwrap_or(10.0 * power) }
    }

    /// From 0 to the first tick at or above `most`.
    fn up_to(most: f64) -> Axis {
        let axis = Axis::new(0.0, most);
        Axis { high: (axis.high / axis.step).ceil() * axis.step, ..axis }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn x(&self, value: f64) -> f64 {
        LEFT + WIDTH * self.share(value)
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - HEIGHT * self.share(value)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let first = (self.low / self.step).ceil().max(0.0).abs();
        (0..10).map(move |index| (first + f64::from(index)) * self.step).filter(|&tick| tick <= self.high)
    }
}

fn plot(across: &Axis, up: &Axis, [across_name, up_name]: [&str; 2], marks: Html) -> Html {
    let rows = up.ticks().map(|tick| {
        let y = rounded(up.y(tick));
        html!(
            r#"<path class="grid" d="M{} {}h{}"/><text x="{}" y="{}" text-anchor="end">{}</text>"#,
            LEFT,
            y,
            WIDTH,
            LEFT - 6.0,
            y + 4.0,
            tick
        )
    });
    let columns = across.ticks().map(|tick| {
        html!(
            r#"<text x="{}" y="{}" text-anchor="middle">{}</text>"#,
            rounded(across.x(tick)),
            BOTTOM + 16.0,
            tick
        )
    });
    html!(
        r#"<svg class="plot" viewBox="0 0 440 230" role="img" aria-label="{} by {}">{}{}<text x="237" y="225" text-anchor="middle">{}</text><text transform="translate(12 102) rotate(-90)" text-anchor="middle">{}</text></svg>"#,
        up_name,
        across_name,
        rows.chain(columns).collect::<Html>(),
        marks,
        across_name,
        up_name
    )
}

pub(super) fn lengths(histogram: &Histogram) -> Html {
    let (least, most) = (histogram.quantile(0.0), histogram.quantile(1.0));
    // An even width keeps a game that ends on one side's move from looking like a comb.
    let width =
        Some((most - least) / MOST_COLUMNS + 1).filter(|&width| width > 1).map_or(1, |it| it + it % 2);
    let mut columns = vec![0; ((most - least) / width + 1) as usize];
    histogram.entries().for_each(|(length, count)| columns[((length - least) / width) as usize] += count);
    let share = |count: u64| 100.0 * count as f64 / histogram.total().max(1) as f64;
    let edge = |index: usize| least as f64 + index as f64 * width as f64 - 0.5;
    let across = Axis::new(edge(0) - width as f64 / 2.0, edge(columns.len()) + width as f64 / 2.0);
    let up = Axis::up_to(share(columns.iter().copied().max().unwrap_or(0)));
    let marks = columns.iter().enumerate().filter(|(_, count)| **count > 0).map(|(index, &count)| {
        let (left, right, top) =
            (across.x(edge(index)), across.x(edge(index + 1)), up.y(share(count)).min(BOTTOM - 1.0));
        let first = edge(index) + 0.5;
        let range =
            if width == 1 { first.to_string() } else { format!("{first} to {}", edge(index + 1) - 0.5) };
        html!(
            r#"<rect class="column" x="{}" y="{}" width="{}" height="{}"><title>{} moves: {}</title></rect>"#,
            rounded(left + 0.5),
            rounded(top),
            rounded(right - left - 1.0),
            rounded(BOTTOM - top),
            range,
            counted(count, "game")
        )
    });
    plot(&across, &up, ["moves in the game", "% of finished games"], marks.collect())
}

/// `decisions` and `options` are by the move's number.
pub(super) fn choice(decisions: &[u64], options: &[u64]) -> Html {
    // The few longest games would make a ragged tail.
    let enough = decisions.iter().max().map_or(0, |most| most / 10);
    let moves = decisions.iter().rposition(|&count| count > enough).map_or(0, |last| last + 1);
    let stride = Some(moves.div_ceil(MOST_POINTS)).filter(|&stride| stride > 1).map_or(1, |it| it + it % 2);
    let stretches = decisions[..moves].chunks(stride).zip(options[..moves].chunks(stride)).enumerate();
    let points = stretches.filter_map(|(index, (decisions, options))| {
        let [count, sum] = [decisions, options].map(|part| part.iter().sum::<u64>() as f64);
        (count > 0.0).then(|| ((index * stride) as f64 + (decisions.len() + 1) as f64 / 2.0, sum / count))
    });
    let points: Vec<(f64, f64)> = points.collect();
    let across = Axis::new(0.0, moves as f64);
    let up = Axis::up_to(points.iter().map(|point| point.1).fold(0.0, f64::max));
    let line = points.iter().map(|&(x, y)| html!("{},{} ", rounded(across.x(x)), rounded(up.y(y))));
    let marks = html!(r#"<polyline class="curve" points="{}"/>"#, line.collect::<Html>());
    plot(&across, &up, ["move number", "legal moves"], marks)
}
