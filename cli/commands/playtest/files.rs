//! Where the results of a playtest go.

use std::path::PathBuf;

use clap::Args;
use zrf_package::{has_extension, write_atomically};
use zrf_playtest::Results;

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
    pub fn deliver(&self, common: &Common, results: &Results) -> Outcome {
        let write = |path: &Option<PathBuf>, text: fn(&Results) -> String| {
            path.as_ref().map(|path| write_atomically(path, text(results).as_bytes(), common.existing()))
        };
        let written = [write(&self.results, Results::to_file), write(&self.report, Results::to_page)];
        let mut text = summary::text(results);
        for path in written.iter().flatten().flatten() {
            text += &format!("\nWrote {}.", path.display());
        }
        let printed = common.answer(summary::json(results), text);
        written.into_iter().flatten().try_for_each(|written| written.map(drop))?;
        printed
    }
}
