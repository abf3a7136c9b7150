//! Errors and warnings on standard error.

use std::io::{self, Write};
use std::ops::Range;

use ariadne::{Color, Config, Fmt, IndexType, Label, ReportKind};
use zrf_syntax::{Location, Report};

use crate::output::{as_text, counted, takes_colour};

/// A longer line is not quoted.
const LONGEST_LINE: usize = 400;
/// Past this many characters, a report names its places instead of quoting them.
const LONGEST_QUOTATION: usize = 3000;
/// Warnings that commands other than `check` print.
const BRIEF: usize = 3;

/// Prints each report with the source lines that it points at.
pub fn print(reports: &[Report]) {
    let is_coloured = takes_colour(io::stderr());
    for report in reports {
        let is_short = quoted(report, false).is_some_and(|text| text.chars().count() <= LONGEST_QUOTATION);
        let quotation = if is_short { quoted(report, is_coloured) } else { None };
        match quotation {
            Some(text) => say_styled(&text),
            None => say(&plain(report)),
        }
    }
}

/// Prints the first few warnings, one to a line.
pub fn print_briefly(warnings: &[Report]) {
    for warning in warnings.iter().take(BRIEF) {
        say(&plain(&Report { trace: Vec::new(), hint: None, ..warning.clone() }));
    }
    if warnings.len() > BRIEF {
        say(&format!("`zrf check` shows these and {}", counted(warnings.len() - BRIEF, "more warning")));
    }
}

pub fn say(text: &str) {
    say_styled(&as_text(text));
}

/// With standard error closed there is nobody to tell, so a failure is ignored.
fn say_styled(text: &str) {
    let _ = writeln!(io::stderr(), "{}", text.trim_end());
}

fn severity(report: &Report) -> (&'static str, Color) {
    if report.is_error() { ("error", Color::Red) } else { ("warning", Color::Yellow) }
}

fn plain(report: &Report) -> String {
    format!("{}: {report}", severity(report).0)
}

fn quoted(report: &Report, is_coloured: bool) -> Option<String> {
    let (word, colour) = severity(report);
    let main = report.location.as_ref()?;
    let config = Config::default().with_index_type(IndexType::Byte).with_color(is_coloured);
    let mut builder = ariadne::Report::build(ReportKind::Error, span(main)?).with_config(config);
    builder.add_label(Label::new(span(main)?).with_color(colour).with_message("here"));
    let trace = || report.trace.iter();
    for (order, (how, location)) in trace().enumerate() {
        builder.add_label(
            Label::new(span(location)?)
                .with_color(Color::Blue)
                .with_message(how)
                .with_order(order as i32 + 1),
        );
    }
    builder.with_helps(report.hint.as_deref().map(as_text));
    let locations = trace().map(|(_, location)| location).chain([main]);
    let sources = ariadne::sources(locations.map(|location| (name(location), location.source.text.as_str())));
    let mut text = Vec::new();
    builder.finish().write(sources, &mut text).ok()?;
    let text = String::from_utf8(text).ok()?;
    // The heading is our own, to match those of reports that quote nothing.
    let heading = format!("{}: {}\n", word.fg(is_coloured.then_some(colour)), as_text(&report.message));
    Some(text.lines().skip(1).fold(heading, |text, line| text + line.trim_end() + "\n"))
}

fn name(location: &Location) -> String {
    as_text(&location.source.path.to_string_lossy())
}

/// The first line of a location, unless that line is too long to show.
fn span(location: &Location) -> Option<(String, Range<usize>)> {
    let (text, start) = (&location.source.text, location.bytes.start);
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    (line_end - line_start <= LONGEST_LINE).then(|| (name(location), start..location.bytes.end.min(line_end)))
}
