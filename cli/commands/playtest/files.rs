//! Where the results of a playtest go.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use zrf_package::{has_extension, write_atomically};
use zrf_playtest::Results;
use zrf_playtest::Sprt;

use super::summary;
use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub(super) struct Files {
    /// Write a page with charts and a heat map of the board
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Write the results in full, for `zrf merge`
    #[arg(long, value_name = "FILE.json")]
    pub results: Option<PathBuf>,
}

impl Files {
    /// Finds a bad name before the games are played. By its ending, no rules file can be overwritten.
    pub fn check(&self, common: &Common) -> Outcome {
        for (path, ending) in [(&self.report, "html"), (&self.results, "json")] {
            let Some(path) = path else { continue };
            if !has_extension(path, ending) {
                return Err(Failure::Usage(format!("the name {} should end in .{ending}", path.display())));
            }
            common.check_output(path)?;
        }
        Ok(())
    }

    /// Each form of the results is delivered even if another fails.
    pub fn deliver(&self, common: &Common, results: &Results, sprt: Option<Sprt>) -> Outcome {
        let write = |path: &Option<PathBuf>, text: fn(&Results) -> String| {
            path.as_ref().map(|path| write_atomically(path, text(results).as_bytes(), common.existing()))
        };
        let written = [write(&self.results, Results::to_file), write(&self.report, Results::to_page)];
        let (mut text, mut json) = (summary::text(results), summary::json(results));
        if let Some(sprt @ Sprt { low, high }) = sprt {
            let score = results.tally.of_contender(0);
            json["sprt"] =
                json!({"low": low, "high": high, "llr": sprt.evidence(score), "passed": sprt.verdict(score)});
            text += &match sprt.verdict(score) {
                Some(true) => format!("\nThe test passes: the lead is {high} Elo rather than {low}."),
                Some(false) => format!("\nThe test fails: the lead is {low} Elo rather than {high}."),
                None => "\nThe test has not decided. It needs more --games.".to_owned(),
            };
        }
        for path in written.iter().flatten().flatten() {
            text += &format!("\nWrote {}.", path.display());
        }
        let printed = common.answer(json, text);
        written.into_iter().flatten().try_for_each(|written| written.map(drop))?;
        printed
    }
}
