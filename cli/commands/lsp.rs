//! `zrf lsp`.

use std::io::{self, IsTerminal};

use clap::Args;
use zrf_game::Error;

use crate::args::Common;
use crate::output::Outcome;
use crate::reports;

#[derive(Args)]
pub struct LspArgs {
    /// Talk on standard input and output, as it does anyway; some editors always pass this
    #[arg(long)]
    stdio: bool,
}

pub fn lsp(common: &Common) -> Outcome {
    if io::stdin().is_terminal() {
        reports::say("This command is for an editor to start: see docs/editors.md. Ctrl-C ends it.");
    }
    zrf_lsp::serve(common.loader()?.store)
        .map_err(|error| Error::new(format!("the language server stopped: {error}"), None).into())
}
