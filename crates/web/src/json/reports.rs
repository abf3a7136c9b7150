//! Errors, warnings and explanations.

use serde_json::{Value, json};
use zrf_explain::{Explanation, Point, SourceLine};
use zrf_rules::Id;
use zrf_syntax::{Location, Report};

const MOST_REPORTS: usize = 30;
/// Characters of a line that are quoted.
const LONGEST_LINE: usize = 200;

/// The errors come first.
pub fn reports(reports: &[Report]) -> Value {
    let (errors, warnings): (Vec<_>, Vec<_>) = reports.iter().partition(|report| report.is_error());
    let report = |report: &Report| {
        let locations = report.location.iter().chain(report.trace.iter().map(|(_, location)| location));
        json!({
            "isError": report.is_error(),
            "message": crate::uploads::with_bare_names(&report.message),
            "hint": report.hint,
            "source": locations.map(quoted).collect::<Value>(),
        })
    };
    errors.into_iter().chain(warnings).take(MOST_REPORTS).map(report).collect()
}

fn quoted(location: &Location) -> Value {
    let (line, _) = location.line_and_column();
    let code = location.source.text.lines().nth(line - 1).unwrap_or_default().trim();
    let file = location.source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    source_line(&SourceLine { file, line, code: code.chars().take(LONGEST_LINE).collect() })
}

fn source_line(SourceLine { file, line, code }: &SourceLine) -> Value {
    json!({"place": format!("{file}:{line}"), "code": code})
}

/// The lines of the rules file are for its owner.
pub fn explanation(explanation: &Explanation, with_source: bool) -> Value {
    let point = |point: &Point| {
        json!({
            "text": point.text,
            "plain": point.plain,
            "source": point.source.iter().filter(|_| with_source).map(source_line).collect::<Value>(),
            "positions": point.positions.iter().map(|pos| pos.index()).collect::<Value>(),
        })
    };
    json!({"summary": explanation.summary, "points": explanation.points.iter().map(point).collect::<Value>()})
}
