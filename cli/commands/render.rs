//! `zrf render`.

use clap::Args;

use crate::args::Common;
use crate::output::{Failure, Outcome};

#[derive(Args)]
pub struct RenderArgs {}

pub fn render(_: &Common, _: &RenderArgs) -> Outcome {
    Err(Failure::Usage("`render` is not written yet".to_owned()))
}
