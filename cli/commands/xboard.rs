//! `zrf xboard`.

use clap::Args;

use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct XboardArgs {}

pub fn xboard(_: &Common, _: &XboardArgs) -> Outcome {
    Err(Failure::Usage("`xboard` is not written yet".to_owned()))
}
