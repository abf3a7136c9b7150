//! Bars, columns and curves.

use maud::{Markup, html};
use zrf_game::words::counted;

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
    pub label: Markup,
    pub share: Estimate,
    pub colour: &'static str,
    /// A share to compare it with.
    pub mark: Option<f64>,
    pub note: String,
}

/// Each with its interval as a whisker.
pub(super) fn bars(bars: impl IntoIterator<Item = Bar>) -> Markup {
    let of_track = |share: f64| format!("{}%", rounded(100.0 * share));
    html! {
        @for Bar { label, share, colour, mark, note } in bars {
            .bar {
                div { (label) }
                .track {
                    i.fill style={ "width:" (of_track(share.value)) ";background:" (colour) } {}
                    @if let Some(mark) = mark { i.mark style={ "left:" (of_track(mark)) } {} }
                    i.whisker style={ "left:" (of_track(share.low)) ";width:" (of_track(share.high - share.low)) } {}
                }
                div { b { (percent(share.value)) } " " small { (interval(share)) br; (note) } }
            }
        }
    }
}

/// To one decimal, which is enough for a coordinate and for a reader.
pub(super) fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 10.0).round() / 10.0
}

/// An even number of moves keeps a game that ends on one side's move from looking like a comb.
fn even_or_one(moves: u64) -> u64 {
    if moves <= 1 { 1 } else { moves.next_multiple_of(2) }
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

fn plot(across: &Axis, up: &Axis, [across_name, up_name]: [&str; 2], marks: Markup) -> Markup {
    html! {
        svg.plot viewBox="0 0 440 230" role="img" aria-label={ (up_name) " by " (across_name) } {
            @for tick in up.ticks() {
                @let y = rounded(up.y(tick));
                path.grid d={ "M" (LEFT) " " (y) "h" (WIDTH) } {}
                text x=(LEFT - 6.0) y=(y + 4.0) text-anchor="end" { (tick) }
            }
            @for tick in across.ticks() {
                text x=(rounded(across.x(tick))) y=(BOTTOM + 16.0) text-anchor="middle" { (tick) }
            }
            (marks)
            text x="237" y="225" text-anchor="middle" { (across_name) }
            text transform="translate(12 102) rotate(-90)" text-anchor="middle" { (up_name) }
        }
    }
}

pub(super) fn lengths(histogram: &Histogram) -> Markup {
    let (least, most) = (histogram.quantile(0.0), histogram.quantile(1.0));
    let width = even_or_one((most - least) / MOST_COLUMNS + 1);
    let mut columns = vec![0; ((most - least) / width + 1) as usize];
    histogram.entries().for_each(|(length, count)| columns[((length - least) / width) as usize] += count);
    let share = |count: u64| 100.0 * count as f64 / histogram.total().max(1) as f64;
    let edge = |index: usize| least as f64 + index as f64 * width as f64 - 0.5;
    let across = Axis::new(edge(0) - width as f64 / 2.0, edge(columns.len()) + width as f64 / 2.0);
    let up = Axis::up_to(share(columns.iter().copied().max().unwrap_or(0)));
    let marks = html! {
        @for (index, &count) in columns.iter().enumerate().filter(|(_, count)| **count > 0) {
            @let (left, right) = (across.x(edge(index)), across.x(edge(index + 1)));
            @let top = up.y(share(count)).min(BOTTOM - 1.0);
            rect.column x=(rounded(left + 0.5)) y=(rounded(top)) width=(rounded(right - left - 1.0)) height=(rounded(BOTTOM - top)) {
                title { (edge(index) + 0.5) @if width > 1 { " to " (edge(index + 1) - 0.5) } " moves: " (counted(count, "game")) }
            }
        }
    };
    plot(&across, &up, ["moves in the game", "% of finished games"], marks)
}

/// `decisions` and `options` are by the move's number.
pub(super) fn choice(decisions: &[u64], options: &[u64]) -> Markup {
    // The few longest games would make a ragged tail.
    let enough = decisions.iter().max().map_or(0, |most| most / 10);
    let moves = decisions.iter().rposition(|&count| count > enough).map_or(0, |last| last + 1);
    let stride = even_or_one(moves.div_ceil(MOST_POINTS) as u64) as usize;
    let stretches = decisions[..moves].chunks(stride).zip(options[..moves].chunks(stride)).enumerate();
    let points = stretches.filter_map(|(index, (decisions, options))| {
        let [count, sum] = [decisions, options].map(|part| part.iter().sum::<u64>() as f64);
        (count > 0.0).then(|| ((index * stride) as f64 + (decisions.len() + 1) as f64 / 2.0, sum / count))
    });
    let points: Vec<(f64, f64)> = points.collect();
    let across = Axis::new(0.0, moves as f64);
    let up = Axis::up_to(points.iter().map(|point| point.1).fold(0.0, f64::max));
    let marks = html! {
        polyline.curve points={ @for &(x, y) in &points { (rounded(across.x(x))) "," (rounded(up.y(y))) " " } } {}
    };
    plot(&across, &up, ["move number", "legal moves"], marks)
}
