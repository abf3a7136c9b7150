//! `zrf fmt`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use zrf_game::{Error, Loader};
use zrf_package::{Existing, Package, has_extension, write_atomically};
use zrf_syntax::{File, limits};

use crate::args::Common;
use crate::output::{Failure, Outcome};
use crate::reports;

const STANDARD_INPUT: &str = "-";

#[derive(Args)]
pub struct FmtArgs {
    /// Rules files, or folders of them, to change in place; `-` formats standard input to standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn fmt(common: &Common, args: &FmtArgs) -> Outcome {
    let loader = common.loader()?;
    let filters = !args.check && args.files.iter().any(|file| file == STANDARD_INPUT);
    if filters && (args.files.len() > 1 || common.json) {
        return Err(Failure::Usage(
            "`-` prints the formatted text, so it takes no other file and no --json".into(),
        ));
    }
    if filters {
        let bytes = formatted(&loader, &standard_input()?)?;
        return io::stdout().write_all(&bytes).map_err(Failure::from_writing);
    }

    let (mut changed, mut has_failed) = (Vec::new(), false);
    for path in args.files.iter().flat_map(|argument| files_of(&loader, argument)) {
        match path.and_then(|path| Ok(update(&loader, &path, args.check)?.then_some(path))) {
            Ok(path) => changed.extend(path.map(|path| path.display().to_string())),
            Err(error) => {
                reports::print(&error.reports);
                has_failed = true;
            }
        }
    }
    let verdict = if args.check { "is not formatted" } else { "formatted" };
    let lines: Vec<String> = changed.iter().map(|path| format!("{path}: {verdict}")).collect();
    common.answer(json!({ "changed": changed }), lines.join("\n"))?;
    if has_failed || args.check && !changed.is_empty() { Err(Failure::reported()) } else { Ok(()) }
}

fn files_of(loader: &Loader, argument: &Path) -> Vec<Result<PathBuf, Error>> {
    let refusal = |why: &str| vec![Err(Error::new(format!("{} {why}", argument.display()), None))];
    if argument.ancestors().any(|path| has_extension(path, "zip") && path.is_file()) {
        return refusal("cannot be formatted: unpack the package first");
    }
    if has_extension(argument, "zsg") {
        return refusal("is a saved game, not a rules file");
    }
    if !argument.is_dir() {
        return vec![Ok(argument.to_owned())];
    }
    let all = loader.store.files_in(argument).into_iter().flatten();
    let rules: Vec<_> = all.filter(|path| has_extension(path, "zrf")).map(Ok).collect();
    if rules.is_empty() { refusal("holds no rules files") } else { rules }
}

/// Whether the file was not yet formatted.
fn update(loader: &Loader, path: &Path, only_check: bool) -> Result<bool, Error> {
    let file = if path == STANDARD_INPUT { standard_input()? } else { loader.store.read(path)? };
    let bytes = formatted(loader, &file)?;
    let differs = bytes != file.bytes;
    if differs && !only_check {
        write_atomically(path, &bytes, Existing::Replace)?;
    }
    Ok(differs)
}

fn formatted(loader: &Loader, file: &File) -> Result<Vec<u8>, Error> {
    let store = &loader.store;
    let is_same =
        |path: &Path| path.canonicalize().is_ok_and(|path| file.path.canonicalize().ok() == Some(path));
    let includes_it =
        |main: &PathBuf| loader.read_rules(main).is_ok_and(|rules| rules.sources().included().any(is_same));
    let is_part = || file.path.is_file() && store.possible_includers(&file.path).iter().any(includes_it);
    let formatted = zrf_format::format(file, &Package { store, main: &file.path }, is_part)?;
    reports::print(&formatted.warnings);
    Ok(formatted.bytes)
}

fn standard_input() -> Result<File, Error> {
    let failure = |cause: String| Error::new(format!("cannot read standard input: {cause}"), None);
    let mut bytes = Vec::new();
    let mut input = io::stdin().take(limits::FILE_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| failure(error.to_string()))?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(failure(format!("it passes the limit of {} MB for a file", limits::FILE_BYTES >> 20)));
    }
    Ok(File { path: "<input>".into(), bytes })
}
