//! `zrf new`.

use clap::Args;

use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct NewArgs {}

pub fn new(_: &Common, _: &NewArgs) -> Outcome {
    Err(Failure::Usage("`new` is not written yet".to_owned()))
}
