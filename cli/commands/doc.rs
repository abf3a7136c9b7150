//! `zrf doc`.

use clap::Args;

use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct DocArgs {}

pub fn doc(_: &Common, _: &DocArgs) -> Outcome {
    Err(Failure::Usage("`doc` is not written yet".to_owned()))
}
