//! `zrf pack`.

use clap::Args;

use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct PackArgs {}

pub fn pack(_: &Common, _: &PackArgs) -> Outcome {
    Err(Failure::Usage("`pack` is not written yet".to_owned()))
}
