//! Errors and warnings as data. Front ends decide how they look.

use std::fmt;

use crate::source::{Location, SourceMap, Span};

/// Of more macro calls and includes than this, only the innermost and outermost are shown.
const LONGEST_TRACE: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// A complaint about a stretch of a rules file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span, hint: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn with_hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into().or(self.hint), ..self }
    }
}

/// An error or warning that holds all that is needed to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    pub location: Option<Location>,
    /// The macro calls and includes that led to `location`, innermost first.
    pub trace: Vec<(String, Location)>,
}

impl Report {
    pub fn error(message: impl ToString) -> Self {
        let message = message.to_string();
        Self { severity: Severity::Error, message, hint: None, location: None, trace: Vec::new() }
    }

    pub fn warning(message: impl ToString) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn with_hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into().or(self.hint), ..self }
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl SourceMap {
    /// Attaches source text to a diagnostic, with the macro calls and includes that led to it.
    pub fn report(&self, diagnostic: Diagnostic) -> Report {
        let mut trace = Vec::new();
        let mut span = diagnostic.span;
        while let Some((called, outer)) = self.origin(span) {
            let how = match called {
                Some(name) => format!("in this call of `{}`", excerpt(name)),
                None => "included here".to_owned(),
            };
            let step = (how, self.locate(outer));
            // A runaway macro would repeat its calls a hundred times.
            if !trace.contains(&step) {
                trace.push(step);
            }
            span = outer;
        }
        if trace.len() > LONGEST_TRACE {
            let left_out = trace.drain(LONGEST_TRACE / 2..trace.len() - LONGEST_TRACE / 2).count();
            trace[LONGEST_TRACE / 2].0 += &format!(", by way of {left_out} more");
        }
        let Diagnostic { severity, message, span, hint } = diagnostic;
        Report { severity, message, hint, location: Some(self.locate(span)), trace }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(out, "{location}: ")?;
        }
        out.write_str(&self.message)?;
        for (how, location) in &self.trace {
            write!(out, "\n  {location}: {how}")?;
        }
        match &self.hint {
            Some(hint) => write!(out, "\n  {hint}"),
            None => Ok(()),
        }
    }
}

const LONGEST_EXCERPT: usize = 120;

/// Names that are compared with a misspelt one, which takes a while.
const MOST_CANDIDATES: usize = 5000;

/// Cuts text from a file to a length that a message can quote, and spells out what could not be seen.
pub fn excerpt(text: &str) -> String {
    let (mut shown, mut letters) = (String::new(), text.chars());
    for letter in letters.by_ref().take(LONGEST_EXCERPT) {
        match is_invisible(letter) {
            true => shown += &format!("<U+{:04X}>", u32::from(letter)),
            false => shown.push(letter),
        }
    }
    shown.extend(letters.next().map(|_| '…'));
    shown
}

/// Control codes, and the soft hyphens, zero-width spaces and direction marks that come with pasted text.
fn is_invisible(letter: char) -> bool {
    letter.is_control() && !letter.is_whitespace()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = excerpt(name).to_lowercase();
    let allowed = (name.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * allowed)
        .take(MOST_CANDIDATES)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// A hint that offers the [`nearest`] candidate.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}

#[test]
fn only_near_names_are_offered() {
    let names = ["verify", "add", "King"];
    assert_eq!(nearest("varify", names), Some("verify"));
    assert_eq!(nearest("king", names), Some("King"));
    assert_eq!(nearest("castle", names), None);
}
