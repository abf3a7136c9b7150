//! SVG elements as text.

use zrf_rules::looks::Colour;

use zrf_rules::geometry::{Point, Rect};

pub(crate) const INK: Colour = [0x2b, 0x22, 0x1a];
pub(crate) const PAPER: Colour = [0xf7, 0xf1, 0xe3];
/// Behind pieces off the board. Both light and dark ones show on it.
pub(crate) const TILE: Colour = [0xdd, 0xc0, 0x94];

/// Characters of one text that are drawn.
const LONGEST_TEXT: usize = 200;

pub(crate) fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(crate) fn is_dark([red, green, blue]: Colour) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 130_000
}

/// A colour that can be read against the background.
pub(crate) fn ink_on(background: Colour) -> Colour {
    if is_dark(background) { PAPER } else { INK }
}

/// `share` of the way from one colour to another.
pub(crate) fn mixed(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share).round() as u8)
}

/// Text that is safe in an element or attribute. Characters that XML forbids are left out.
pub(crate) fn escaped(text: &str) -> String {
    let allowed =
        text.chars().filter(|&letter| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}'));
    String::from_iter(allowed)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A whole SVG file that shows `frame` at the given size.
pub(crate) fn document(frame: Rect, (width, height): (f32, f32), body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"{}\" preserveAspectRatio=\"none\">\n{body}</svg>\n",
        view_box(frame)
    )
}

pub(crate) fn view_box(Rect { x, y, width, height }: Rect) -> String {
    format!("{x} {y} {width} {height}")
}

/// The attributes that put an element there.
pub(crate) fn placed(Rect { x, y, width, height }: Rect) -> String {
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

pub(crate) fn fill(colour: Colour) -> String {
    format!(r#"fill="{}""#, hex(colour))
}

pub(crate) fn stroke(colour: Colour, width: f32) -> String {
    format!(
        r#"stroke="{}" stroke-width="{width:.2}" stroke-linejoin="round" stroke-linecap="round""#,
        hex(colour)
    )
}

pub(crate) fn rectangle(area: Rect, style: &str) -> String {
    format!("<rect {} {style}/>\n", placed(area))
}

pub(crate) fn circle(Point { x, y }: Point, radius: f32, style: &str) -> String {
    format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius:.2}\" {style}/>\n")
}

pub(crate) fn polygon(corners: &[Point], style: &str) -> String {
    format!("<polygon points=\"{}\" {style}/>\n", listed(corners))
}

pub(crate) fn polyline(points: &[Point]) -> String {
    format!("<polyline points=\"{}\"/>\n", listed(points))
}

pub(crate) fn group(style: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("<g {style}>\n{body}</g>\n") }
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|Point { x, y }| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

/// One line of text around a point.
pub(crate) fn text(words: &str, centre: Point, size: f32, style: &str) -> String {
    let words: String = words.chars().take(LONGEST_TEXT).collect();
    if words.trim().is_empty() {
        return String::new();
    }
    format!(
        "<text x=\"{:.2}\" y=\"{:.2}\" font-size=\"{size:.2}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
         font-weight=\"bold\" text-anchor=\"middle\" {style}>{}</text>\n",
        centre.x,
        centre.y + 0.36 * size,
        escaped(&words)
    )
}

/// Dark text with a light rim, which can be read on any picture.
pub(crate) fn rimmed_text(words: &str, centre: Point, size: f32) -> String {
    text(words, centre, size, &format!(r#"{} {} paint-order="stroke""#, fill(INK), stroke(PAPER, size / 4.0)))
}

/// The size, up to `largest`, at which the words take about `width` at most.
pub(crate) fn size_to_fit(words: &str, width: f32, largest: f32) -> f32 {
    let ems = |letter: char| match letter {
        '\u{2e80}'.. => 1.0,
        _ if letter.is_uppercase() => 0.8,
        _ => 0.68,
    };
    largest.min(width / words.chars().map(ems).sum::<f32>().max(0.1))
}
