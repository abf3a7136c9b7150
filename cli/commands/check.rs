//! `zrf check`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use zrf_exchange::{Format, Games, How};
use zrf_game::{Error, Loader, choose_variant};
use zrf_lint::{Checked, Finding, Options};
use zrf_package::{Store, has_extension};
use zrf_syntax::Report;

use crate::args::Common;
use crate::output::{Failure, Outcome, counted};
use crate::reports;

#[derive(Args)]
pub struct CheckArgs {
    /// Rules files, packages, saved games or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also reject what Zillions itself would not understand
    #[arg(long)]
    strict: bool,
    /// Leave out the random games, and the warnings that only they reveal
    #[arg(long)]
    quick: bool,
}

pub fn check(common: &Common, args: &CheckArgs) -> Outcome {
    check_variant(common, common.variant.as_deref(), args)
}

/// Every variant of one file. At the prompt, `--variant` may have been meant for another game.
pub fn check_rules(common: &Common, file: &Path) -> Outcome {
    check_variant(common, None, &CheckArgs { files: vec![file.to_owned()], strict: false, quick: false })
}

fn check_variant(common: &Common, variant: Option<&str>, args: &CheckArgs) -> Outcome {
    let checker = Checker { loader: common.loader()?, variant, args };
    let (mut lines, mut entries, mut has_errors) = (Vec::new(), Vec::new(), false);
    for (path, found) in args.files.iter().flat_map(|file| checker.files(file)) {
        let checked = found
            .and_then(|()| checker.check(&path))
            .unwrap_or_else(|error| Checked::from_iter(error.reports));
        reports::print(&checked.findings.iter().map(named).collect::<Vec<_>>());
        has_errors |= checked.errors() > 0;
        lines.push(format!("{}: {}", path.display(), summary(&checked)));
        entries.push(json!({
            "path": path.display().to_string(),
            "variants": checked.variants,
            "faulty_variants": Value::from_iter(checked.faulty.iter().map(|variant| variant + 1)),
            "diagnostics": Value::from_iter(checked.findings.iter().map(finding_json)),
        }));
    }
    common.answer(entries.into(), lines.join("\n"))?;
    if has_errors { Err(Failure::reported()) } else { Ok(()) }
}

fn summary(checked @ Checked { findings, variants, faulty }: &Checked) -> String {
    let (errors, warnings) = (checked.errors(), findings.len() - checked.errors());
    let mut parts = vec![if errors == 0 { "ok".to_owned() } else { counted(errors, "error") }];
    if warnings > 0 {
        parts.push(counted(warnings, "warning"));
    }
    if !faulty.is_empty() && faulty.len() < *variants {
        let numbers: Vec<String> = faulty.iter().map(|variant| (variant + 1).to_string()).collect();
        parts.push(format!("in variant {} of {variants}", numbers.join(", ")));
    }
    parts.join(", ")
}

struct Checker<'a> {
    loader: Loader,
    variant: Option<&'a str>,
    args: &'a CheckArgs,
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

    fn check(&self, path: &Path) -> Result<Checked, Error> {
        if has_extension(path, "zsg") {
            return Ok(self.loader.open(path, self.variant)?.warnings().iter().cloned().collect());
        }
        if let Some(format) = Format::of(path) {
            let games =
                Games::new(&self.loader, path, format, How { variant: self.variant, ..How::default() })?;
            let reports =
                games.flat_map(|game| game.map_or_else(|error| error.reports, |(_, warnings)| warnings));
            return Ok(reports.take(zrf_rules::limits::DIAGNOSTICS).collect());
        }
        let mut file = self.loader.read_game(path)?;
        let variant = self.variant.map(|wanted| choose_variant(file.variants(), wanted)).transpose()?;
        Ok(zrf_lint::check(&mut file, Options { variant, strict: self.args.strict, play: !self.args.quick }))
    }
}

/// A lint's report gives the name by which it can be looked up and allowed.
fn named(Finding { lint, report }: &Finding) -> Report {
    let name = lint.map(|lint| format!(" [{}]", lint.name())).unwrap_or_default();
    Report { message: format!("{}{name}", report.message), ..report.clone() }
}

fn finding_json(Finding { lint, report }: &Finding) -> Value {
    let place = report
        .location
        .as_ref()
        .map(|location| (location.source.path.display().to_string(), location.line_and_column()));
    json!({
        "severity": if report.is_error() { "error" } else { "warning" },
        "lint": lint.map(|lint| lint.name()),
        "message": report.message,
        "hint": report.hint,
        "file": place.as_ref().map(|(file, _)| file),
        "line": place.as_ref().map(|(_, (line, _))| line),
        "column": place.as_ref().map(|(_, (_, column))| column),
    })
}
