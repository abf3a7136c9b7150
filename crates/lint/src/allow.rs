//! Comments such as `; zrf-allow: no-add dead-block`. After code, one holds for its line; on a line
//! of its own, for the whole game.

use std::ops::Range;
use std::sync::Arc;

use zrf_syntax::{Location, Report, Source, comments, did_you_mean, excerpt};

use crate::{Finding, Lint};

const MARKER: &str = "zrf-allow:";

struct Allowance {
    name: Location,
    /// The code before the comment, if there is any.
    line: Option<Range<usize>>,
}

impl Allowance {
    fn name(&self) -> &str {
        self.name.text()
    }

    fn covers(&self, Finding { lint, report }: &Finding) -> bool {
        let mut places = report.location.iter().chain(report.trace.iter().map(|(_, call)| call));
        lint.is_some_and(|lint| lint.name() == self.name())
            && self.line.as_ref().is_none_or(|line| {
                places.any(|at| Arc::ptr_eq(&at.source, &self.name.source) && line.contains(&at.bytes.start))
            })
    }

    fn misspelling(&self) -> Option<Finding> {
        let names = || Lint::ALL.iter().map(|lint| lint.name());
        names().all(|name| name != self.name()).then(|| {
            let hint = did_you_mean(self.name(), names())
                .unwrap_or_else(|| "a warning gives its lint's name in square brackets".to_owned());
            let report = Report::warning(format!("there is no lint called `{}`", excerpt(self.name())));
            Finding { lint: Some(Lint::UnknownLint), report: report.at(self.name.clone()).with_hint(hint) }
        })
    }
}

pub(crate) fn filter(mut findings: Vec<Finding>, texts: &[Arc<Source>]) -> Vec<Finding> {
    let marked = texts.iter().filter(|source| source.text.contains(MARKER));
    let allowances: Vec<Allowance> = marked.flat_map(allowances).collect();
    findings.extend(allowances.iter().filter_map(Allowance::misspelling));
    findings.retain(|finding| !allowances.iter().any(|allowance| allowance.covers(finding)));
    findings
}

fn allowances(source: &Arc<Source>) -> Vec<Allowance> {
    let (text, mut allowances) = (&source.text, Vec::new());
    for comment in comments(text) {
        let words = text[comment.clone()].trim_start_matches([';', ' ', '\t']);
        let Some(names) = words.strip_prefix(MARKER) else { continue };
        let code = text[..comment.start].rfind('\n').map_or(0, |end| end + 1)..comment.start;
        let line = Some(code).filter(|code| !text[code.clone()].trim().is_empty());
        let mut start = comment.end - names.len();
        // A second `;` begins the reason.
        for name in names.split(';').next().unwrap_or_default().split([' ', '\t', ',']) {
            let bytes = start..start + name.len();
            start = bytes.end + 1;
            if !bytes.is_empty() {
                allowances
                    .push(Allowance { name: Location { source: source.clone(), bytes }, line: line.clone() });
            }
        }
    }
    allowances
}
