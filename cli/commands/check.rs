//! `zrf check`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zrf_game::{Error, Loader, check_variant, choose_variant};
use zrf_package::{Store, has_extension};
use zrf_syntax::Report;

use crate::args::Common;
use crate::output::{Outcome, counted};
use crate::reports;

/// What was found in one file.
#[derive(Default)]
struct Findings {
    /// Each report once, however many variants inherit its cause.
    reports: Vec<Report>,
    variants: usize,
    /// Numbered from 1.
    faulty: Vec<usize>,
}

impl Findings {
    fn add(&mut self, reports: impl IntoIterator<Item = Report>) {
        for report in reports {
            let is_same = |other: &Report| {
                (&other.message, &other.location, other.severity)
                    == (&report.message, &report.location, report.severity)
            };
            if !self.reports.iter().any(is_same) {
                self.reports.push(report);
            }
        }
    }

    fn errors(&self) -> usize {
        self.reports.iter().filter(|report| report.is_error()).count()
    }

    fn summary(&self) -> String {
        let (errors, warnings) = (self.errors(), self.reports.len() - self.errors());
        let mut parts = vec![if errors == 0 { "ok".to_owned() } else { counted(errors, "error") }];
        parts.extend((warnings > 0).then(|| counted(warnings, "warning")));
        if !self.faulty.is_empty() && self.faulty.len() < self.variants {
            let numbers: Vec<String> = self.faulty.iter().map(usize::to_string).collect();
            parts.push(format!("in variant {} of {}", numbers.join(", "), self.variants));
        }
        parts.join(", ")
    }
}

pub fn check(common: &Common, files: &[PathBuf], strict: bool) -> Outcome {
    let checker = Checker { loader: common.loader()?, variant: common.variant.as_deref(), strict };
    let (mut lines, mut entries, mut has_errors) = (Vec::new(), Vec::new(), false);
    for (path, found) in files.iter().flat_map(|file| checker.files(file)) {
        let mut findings = Findings::default();
        if let Err(error) = found.and_then(|()| checker.check(&path, &mut findings)) {
            findings.add(error.0);
        }
        reports::print(&findings.reports);
        has_errors |= findings.errors() > 0;
        lines.push(format!("{}: {}", path.display(), findings.summary()));
        entries.push(json!({
            "path": path.display().to_string(),
            "variants": findings.variants,
            "faulty_variants": findings.faulty,
            "diagnostics": Value::from_iter(findings.reports.iter().map(report_json)),
        }));
    }
    common.answer(entries.into(), lines.join("\n"))?;
    if has_errors { Err(Error(Vec::new()).into()) } else { Ok(()) }
}

struct Checker<'a> {
    loader: Loader,
    variant: Option<&'a str>,
    strict: bool,
}

impl Checker<'_> {
    /// The files that an argument stands for, each with any reason why it cannot be read.
    fn files(&self, argument: &Path) -> Vec<(PathBuf, Result<(), Error>)> {
        let list = || {
            let path = self.loader.locate(argument)?;
            if !Store::holds_files(&path) {
                return Ok(vec![(path, Ok(()))]);
            }
            let contents = self.loader.contents(&path)?;
            let saved =
                self.loader.store.files_in(&path)?.into_iter().filter(|file| has_extension(file, "zsg"));
            let readable =
                contents.games.into_iter().map(|(path, _)| path).chain(saved).map(|path| (path, Ok(())));
            let files: Vec<_> =
                readable.chain(contents.faulty.into_iter().map(|(path, error)| (path, Err(error)))).collect();
            if files.is_empty() {
                Err(Error::new(format!("{} holds no games", path.display()), None))
            } else {
                Ok(files)
            }
        };
        list().unwrap_or_else(|error| vec![(argument.to_owned(), Err(error))])
    }

    fn check(&self, path: &Path, findings: &mut Findings) -> Result<(), Error> {
        if has_extension(path, "zsg") {
            findings.add(self.loader.open(path, self.variant)?.warnings().to_vec());
            return Ok(());
        }
        let mut file = self.loader.read_game(path)?;
        findings.variants = file.variants().len();
        findings.add(file.warnings());
        let only = self.variant.map(|wanted| choose_variant(file.variants(), wanted)).transpose()?;
        for variant in only.map_or(0..findings.variants, |only| only..only + 1) {
            let reports = check_variant(&mut file, variant, self.strict);
            findings.faulty.extend(reports.iter().any(Report::is_error).then_some(variant + 1));
            findings.add(reports);
        }
        Ok(())
    }
}

fn report_json(report: &Report) -> Value {
    let place = report
        .location
        .as_ref()
        .map(|location| (location.source.path.display().to_string(), location.line_and_column()));
    json!({
        "severity": if report.is_error() { "error" } else { "warning" },
        "message": report.message,
        "hint": report.hint,
        "file": place.as_ref().map(|(file, _)| file),
        "line": place.as_ref().map(|(_, (line, _))| line),
        "column": place.as_ref().map(|(_, (_, column))| column),
    })
}
