//! Checks the open files on a thread of its own, and drops a check as soon as a newer text arrives.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
    Range, Uri,
};
use zrf_lint::{Checked, Finding, Options};
use zrf_rules::RulesFile;
use zrf_syntax::{Location, Source};

use crate::text::Lines;
use crate::workspace::Workspace;

/// A check that takes longer shows its errors as it finds them, and its lints at the end.
const PREVIEW_AFTER: Duration = Duration::from_millis(200);

/// The state of things after one change.
pub(crate) struct Job {
    pub workspace: Workspace,
    /// `None` if any file may have changed.
    pub changed: Option<PathBuf>,
}

/// What the check of one main file found.
struct Outcome {
    /// All that it read. `None` if it did not get to the end.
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
                && let Some(outcome) = checker.check(&job, &main, &is_stale)
                && !is_stale()
            {
                checker.due.pop();
                checker.record(&job.workspace, &main, outcome);
            }
        }
    }

    /// `None` if it was given up.
    fn check(&mut self, job: &Job, main: &Path, is_stale: &dyn Fn() -> bool) -> Option<Outcome> {
        let (workspace, start) = (&job.workspace, Instant::now());
        let mut converter = Converter { workspace, main, lines: Vec::new() };
        let mut outcome = |checked: &Checked, files| {
            let diagnostics =
                checked.findings.iter().flat_map(|finding| converter.convert(finding)).collect();
            Outcome { files, diagnostics }
        };
        let mut rules =
            match workspace.read(main).map(|file| RulesFile::read(file, &workspace.files_for(main))) {
                Some(Ok(rules)) => rules,
                Some(Err(report)) => return Some(outcome(&Checked::from_iter([*report]), None)),
                None => return Some(outcome(&Checked::default(), None)),
            };
        let files = rules.document().texts().iter().map(|source| source.path.clone()).collect();
        let (first, mut previewed) = (edited_variant(job, &rules).unwrap_or(0), None);
        let checked = zrf_lint::check_watched(&mut rules, Options::default(), first, &mut |so_far| {
            if is_stale() {
                return ControlFlow::Break(());
            }
            let count = so_far.findings.len();
            if start.elapsed() > PREVIEW_AFTER && previewed.replace(count) != Some(count) {
                self.record(workspace, main, outcome(so_far, None));
            }
            ControlFlow::Continue(())
        })?;
        Some(outcome(&checked, Some(files)))
    }

    fn record(&mut self, workspace: &Workspace, main: &Path, outcome: Outcome) {
        let open = workspace.buffers.iter().filter(|(_, buffer)| buffer.main == main);
        let found = outcome.diagnostics.iter().map(|(path, _)| path);
        let mut paths: BTreeSet<PathBuf> = open.map(|(path, _)| path).chain(found).cloned().collect();
        let old = self.outcomes.insert(main.to_owned(), outcome);
        paths.extend(old.into_iter().flat_map(|old| old.diagnostics).map(|(path, _)| path));
        self.show(workspace, paths);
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
            for (slot, found) in self.outcomes.values().flat_map(|outcome| &outcome.diagnostics) {
                if *slot == path && !diagnostics.contains(found) {
                    diagnostics.push(found.clone());
                }
            }
            // A buffer that was never saved has no address once it is closed.
            let earlier = self.shown.remove(&path);
            let Some(uri) = workspace.uri(&path).or(earlier) else { continue };
            let version = workspace.buffers.get(&path).map(|buffer| buffer.version);
            if !diagnostics.is_empty() {
                self.shown.insert(path, uri.clone());
            }
            (self.publish)(PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }
}

/// The variant in which the last change was made.
fn edited_variant(Job { workspace, changed }: &Job, rules: &RulesFile) -> Option<usize> {
    let path = changed.as_ref()?;
    let line = workspace.buffers.get(path)?.edited_line;
    (0..rules.variants().len()).find(|&variant| {
        let form = rules.sources().locate(rules.span_of(variant));
        let lines = || {
            let first = form.line_and_column().0;
            first..first + form.text().lines().count()
        };
        form.source.path == *path && lines().contains(&line)
    })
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
