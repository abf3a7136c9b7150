//! What a program that speaks XBoard or GTP is started with.

use clap::Args;

use crate::args::GameArgs;
use crate::opponent::OpponentArgs;

#[derive(Args)]
pub struct EngineArgs {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub opponent: OpponentArgs,
}
