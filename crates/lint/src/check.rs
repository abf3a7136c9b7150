//! Goes through the variants of one file.

use std::ops::ControlFlow;

use zrf_game::check_rules;
use zrf_rules::RulesFile;
use zrf_syntax::Report;

use crate::Finding;
use crate::evidence::Evidence;
use crate::{
    Variant, allow, blocks, board, drops, effort, endings, macros, move_types, names, play, sections,
};

/// The default suits an editor: every variant, and no play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The only variant to look at.
    pub variant: Option<usize>,
    /// Each use of an extension is an error.
    pub strict: bool,
    /// Play a few random games of each variant: the same ones each time.
    pub play: bool,
}

/// Errors, and warnings, that are kept from loading all the variants of a file.
const MOST_KEPT: usize = 1000;

/// All that is wrong with one file.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// Those from loading, then the lints in the order of the text.
    pub findings: Vec<Finding>,
    pub variants: usize,
    /// The variants that have errors, numbered from 0.
    pub faulty: Vec<usize>,
}

impl Checked {
    pub fn errors(&self) -> usize {
        self.findings.iter().filter(|finding| finding.report.is_error()).count()
    }

    /// Keeps each report once, however many variants inherit its cause.
    fn add(&mut self, reports: impl IntoIterator<Item = Report>) {
        for report in reports {
            let is_same = |Finding { report: other, .. }: &Finding| {
                (&other.message, &other.location, other.severity)
                    == (&report.message, &report.location, report.severity)
            };
            let alike = self.findings.iter().filter(|finding| finding.report.severity == report.severity);
            if alike.count() < MOST_KEPT && !self.findings.iter().any(is_same) {
                self.findings.push(Finding { lint: None, report });
            }
        }
    }
}

impl FromIterator<Report> for Checked {
    fn from_iter<I: IntoIterator<Item = Report>>(reports: I) -> Checked {
        let mut checked = Checked::default();
        checked.add(reports);
        checked
    }
}

/// Every error, warning and lint of a file.
pub fn check(file: &mut RulesFile, options: Options) -> Checked {
    check_watched(file, options, 0, &mut |_| ControlFlow::Continue(())).expect("it is never given up")
}

/// As [`check`], beginning with the variant `first`. Between steps, `watch` sees what loading has found so
/// far, and may give up.
pub fn check_watched(
    file: &mut RulesFile,
    options: Options,
    first: usize,
    watch: &mut dyn FnMut(&Checked) -> ControlFlow<()>,
) -> Option<Checked> {
    let mut checked = Checked { variants: file.variants().len(), ..Checked::from_iter(file.warnings()) };
    let chosen = options.variant.map_or(0..checked.variants, |only| only..only + 1);
    let budget = effort::share(chosen.len());
    let mut evidence = Evidence::default();
    let mut order: Vec<usize> = chosen.clone().collect();
    order.sort_by_key(|&index| index != first);
    for index in order {
        let (loaded, reports) = file.load_written(index);
        let mut is_faulty = reports.iter().any(Report::is_error);
        checked.add(reports);
        watch(&checked).continue_value()?;
        if let Some((rules, written)) = loaded {
            let (start, found) = check_rules(rules, file.sources(), options.strict);
            let fails_to_start = found.iter().any(Report::is_error);
            is_faulty |= fails_to_start;
            checked.add(found);
            watch(&checked).continue_value()?;
            let variant = Variant { rules: start.rules(), written: &written, sources: file.sources() };
            read(variant, start.program(), &mut evidence);
            if options.play && variant.is_whole_game() && !fails_to_start {
                play::check(variant, &start, budget, &mut evidence);
            }
        }
        if is_faulty {
            checked.faulty.push(index);
        }
    }
    checked.faulty.sort_unstable();
    // A file that does not load at all has enough said of it.
    if checked.faulty.len() < chosen.len() {
        macros::check(file.document(), &mut evidence);
    }
    let mut lints = allow::filter(evidence.findings(file.sources()), file.document().texts());
    lints
        .sort_by_key(|lint| lint.report.location.as_ref().map(|at| (at.source.path.clone(), at.bytes.start)));
    checked.findings.extend(lints);
    Some(checked)
}

/// The lints that need no play.
fn read(variant: Variant, program: &zrf_vm::Program, evidence: &mut Evidence) {
    sections::check(variant, evidence);
    board::check(variant, evidence);
    if variant.is_whole_game() {
        blocks::check(variant, program, evidence);
        names::check(variant, evidence);
        move_types::check(variant, evidence);
        drops::check(variant, evidence);
        endings::check(variant, evidence);
    }
}
