//! `zrf completions` and `zrf man`: the command line, described for shells and for `man`.

use std::fs;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;
use zrf_game::Error;

use crate::args::Common;
use crate::output::{Failure, Outcome, counted};

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell that will load the script
    shell: Shell,
}

#[derive(Args)]
pub struct ManArgs {
    /// Write it to this folder, with a page for each command
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn completions(common: &Common, args: &CompletionsArgs, mut root: Command) -> Outcome {
    // Written straight to a pipe that has closed, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "zrf", &mut script);
    let script = String::from_utf8_lossy(&script);
    common.answer(json!(script), &script)
}

pub fn man(common: &Common, args: &ManArgs, mut root: Command) -> Outcome {
    root.build();
    let Some(folder) = &args.output else {
        let (_, text) = page(&root)?;
        return common.answer(json!(text), &text);
    };
    fs::create_dir_all(folder)
        .map_err(|error| Error::new(format!("cannot make {}: {}", folder.display(), error.kind()), None))?;
    let (mut commands, mut files) = (vec![&root], Vec::new());
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().filter(|inner| !inner.is_hide_set()));
        let (name, text) = page(command)?;
        common.write_anew(&folder.join(&name), text.as_bytes())?;
        files.push(name);
    }
    files.sort();
    let summary = format!("Wrote {} to {}", counted(files.len(), "page"), folder.display());
    common.answer(json!({"files": files}), summary)
}

/// The name of a page's file, and its text.
fn page(command: &Command) -> Result<(String, String), Failure> {
    let (page, mut text) = (Man::new(command.clone()), Vec::new());
    page.render(&mut text).map_err(Failure::from_writing)?;
    Ok((page.get_filename(), String::from_utf8_lossy(&text).into_owned()))
}
