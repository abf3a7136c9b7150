//! `zrf best`.

use clap::Args;

use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct BestArgs {}

pub fn best(_: &Common, _: &BestArgs) -> Outcome {
    Err(Failure::Usage("`best` is not written yet".to_owned()))
}
