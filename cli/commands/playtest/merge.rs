//! `zrf merge`.

use std::path::{Path, PathBuf};

use clap::Args;
use zrf_game::Error;
use zrf_playtest::Results;

use super::files::Files;
use crate::args::Common;
use crate::output::Outcome;

#[derive(Args)]
pub struct MergeArgs {
    /// What `playtest --results` wrote, each with another seed
    #[arg(required = true, value_name = "FILE.json")]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    files: Files,
}

pub fn merge(common: &Common, args: &MergeArgs) -> Outcome {
    let store = common.loader()?.store;
    let read = |path: &Path| {
        Results::from_file(&store.read(path)?.bytes)
            .map_err(|why| Error::new(format!("cannot merge {}: {why}", path.display()), None))
    };
    let mut merged = read(&args.runs[0])?;
    for path in &args.runs[1..] {
        merged.merge(read(path)?).map_err(|why| {
            let earlier =
                if args.runs.len() == 2 { &args.runs[0].to_string_lossy() } else { "those before it" };
            Error::new(format!("cannot merge {} with {earlier}: {why}", path.display()), None)
        })?;
    }
    args.files.check(common)?;
    args.files.deliver(common, &merged, None)
}
