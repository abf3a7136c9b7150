//! Checks the open files on a thread of its own, and drops a check as soon as a newer text arrives.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
    Range, Uri,
};
use zrf_lint::{Checked, Finding, Options};
use zrf_rules::RulesFile;
use zrf_syntax::{Location, Source};

use crate::text::Lines;
use crate::workspace::Workspace;

/// The state of things after one change.
pub(crate) struct Job {
    pub workspace: Workspace,
    /// `None` if any file may have changed.
    pub changed: Option<PathBuf>,
}

/// What the check of one main file found.
struct Outcome {
    /// `None` if it stopped before all includes were read.
    files: Option<Vec<PathBuf>>,
    diagnostics: Vec<(PathBuf, Diagnostic)>,
}

pub(crate) struct Checker<F> {
    publish: F,
    outcomes: BTreeMap<PathBuf, Outcome>,
    /// The main files whose outcomes are out of date, the most urgent last.
    due: Vec<PathBuf>,
    /// The files for which the editor is showing something.
    shown: HashMap<PathBuf, Uri>,
}

impl<F: Fn(PublishDiagnosticsParams)> Checker<F> {
    /// Works until the sender of jobs is gone.
    pub fn run(jobs: &Receiver<Job>, publish: F) {
        let mut checker =
            Checker { publish, outcomes: BTreeMap::new(), due: Vec::new(), shown: HashMap::new() };
        let newer = Cell::new(None);
        let is_stale = || {
            let job = newer.take().or_else(|| jobs.try_recv().ok());
            let has_come = job.is_some();
            newer.set(job);
            has_come
        };
        while let Some(job) = newer.take().or_else(|| jobs.recv().ok()) {
            checker.schedule(&job);
            while let Some(main) = checker.due.last().cloned()
                && !is_stale()
                && let Some(outcome) = check(&job.workspace, &main, &is_stale)
                && !is_stale()
            {
                checker.due.pop();
                let open = job.workspace.buffers.iter().filter(|(_, buffer)| buffer.main == main);
                let found = outcome.diagnostics.iter().map(|(path, _)| path);
                let mut paths: BTreeSet<PathBuf> = open.map(|(path, _)| path).chain(found).cloned().collect();
                let old = checker.outcomes.insert(main, outcome);
                paths.extend(old.into_iter().flat_map(|old| old.diagnostics).map(|(path, _)| path));
                checker.show(&job.workspace, paths);
            }
        }
    }

    fn schedule(&mut self, Job { workspace, changed }: &Job) {
        let mains: BTreeSet<&PathBuf> = workspace.buffers.values().map(|buffer| &buffer.main).collect();
        let closed = self.outcomes.extract_if(.., |main, _| !mains.contains(main));
        let cleared = closed.flat_map(|(_, old)| old.diagnostics).map(|(path, _)| path).collect();
        self.show(workspace, cleared);

        let edited = changed.as_ref().and_then(|path| workspace.buffers.get(path)).map(|buffer| &buffer.main);
        let is_due = |main: &PathBuf| {
            let files = self.outcomes.get(main).and_then(|outcome| outcome.files.as_ref());
            let is_untouched = files.zip(changed.as_ref()).is_some_and(|(files, path)| !files.contains(path));
            !is_untouched || self.due.contains(main)
        };
        let others = mains.into_iter().filter(|&main| Some(main) != edited && is_due(main));
        self.due = others.chain(edited).cloned().collect();
    }

    /// A file that several games include shows what all of them found.
    fn show(&mut self, workspace: &Workspace, paths: BTreeSet<PathBuf>) {
        for path in paths {
            let mut diagnostics = Vec::new();
            for (place, found) in self.outcomes.values().flat_map(|outcome| &outcome.diagnostics) {
                if *place == path && !diagnostics.contains(found) {
                    diagnostics.push(found.clone());
                }
            }
            // A buffer that was never saved has no address once it is closed.
            let earlier = self.shown.remove(&path);
            let Some(uri) = workspace.uri(&path).or(earlier) else { continue };
            let version = workspace.buffers.get(&path).map(|buffer| buffer.version);
            self.shown.extend((!diagnostics.is_empty()).then(|| (path, uri.clone())));
            (self.publish)(PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }
}

/// `None` if it was given up.
fn check(workspace: &Workspace, main: &Path, is_stale: &dyn Fn() -> bool) -> Option<Outcome> {
    let Some(file) = workspace.read(main) else {
        return Some(Outcome { files: None, diagnostics: Vec::new() });
    };
    let (files, checked) = match RulesFile::read(file, &workspace.files_for(main)) {
        Ok(mut rules) => {
            let files = rules.document().texts().iter().map(|source| source.path.clone()).collect();
            (Some(files), zrf_lint::check_unless(&mut rules, Options::default(), is_stale)?)
        }
        Err(report) => (None, Checked::from_iter([*report])),
    };
    let mut converter = Converter { workspace, main, lines: Vec::new() };
    let diagnostics = checked.findings.iter().flat_map(|finding| converter.convert(finding)).collect();
    Some(Outcome { files, diagnostics })
}

struct Converter<'a> {
    workspace: &'a Workspace,
    main: &'a Path,
    lines: Vec<(Arc<Source>, Lines)>,
}

impl Converter<'_> {
    /// A fault in an included file is shown there, and also at the call or include in the main file.
    fn convert(&mut self, Finding { lint, report }: &Finding) -> Vec<(PathBuf, Diagnostic)> {
        let hint = report.hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
        let plain = Diagnostic {
            severity: Some(if report.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: lint.map(|lint| NumberOrString::String(lint.name().to_owned())),
            source: Some("zrf".to_owned()),
            message: format!("{}{hint}", report.message),
            ..Diagnostic::default()
        };
        let Some(cause) = &report.location else { return vec![(self.main.to_owned(), plain)] };

        let trace = report.trace.iter().filter_map(|(how, location)| self.related(how, location)).collect();
        let at_cause =
            Diagnostic { range: self.range(cause), related_information: Some(trace), ..plain.clone() };
        let mut shown = vec![(cause.source.path.clone(), at_cause)];
        if cause.source.path != self.main {
            let entry = report.trace.iter().map(|(_, at)| at).find(|at| at.source.path == self.main);
            let name = cause.source.path.file_name().unwrap_or_default().to_string_lossy();
            let in_main = Diagnostic {
                range: entry.map(|entry| self.range(entry)).unwrap_or_default(),
                message: format!("in {name}, line {}: {}", cause.line_and_column().0, plain.message),
                related_information: Some(Vec::from_iter(self.related("here", cause))),
                ..plain
            };
            shown.push((self.main.to_owned(), in_main));
        }
        shown
    }

    fn related(&mut self, message: &str, at: &Location) -> Option<DiagnosticRelatedInformation> {
        let location = lsp_types::Location::new(self.workspace.uri(&at.source.path)?, self.range(at));
        Some(DiagnosticRelatedInformation { location, message: message.to_owned() })
    }

    /// Only the first line, so that a remark on a whole piece does not underline all its code.
    fn range(&mut self, at: &Location) -> Range {
        let known = self.lines.iter().position(|(source, _)| Arc::ptr_eq(source, &at.source));
        let index = known.unwrap_or_else(|| {
            self.lines.push((at.source.clone(), Lines::new(&at.source.text)));
            self.lines.len() - 1
        });
        let length = at.text().lines().next().unwrap_or_default().len();
        self.lines[index].1.range(&at.source.text, &(at.bytes.start..at.bytes.start + length))
    }
}
