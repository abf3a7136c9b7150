//! The options of self-play.

use clap::{Args, value_parser};
use zrf_rules::Rules;
use zrf_rules::hints::Hints;

use crate::args::GameArgs;

#[derive(Args)]
pub struct SelfPlayArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Games of self-play [default for hints: 2000]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Moves that are tried for each one that is played [default: by the game, or for hints 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Stop a game that is still going after this many moves
    #[arg(long, value_name = "M", default_value_t = 300)]
    pub max_moves: u64,
    /// The most games in which the new then plays the old
    #[arg(long, value_name = "N", default_value_t = 400)]
    pub trial: u64,
    /// Start from the opponent's own estimates, ignoring the hints in the rules file
    #[arg(long)]
    no_hints: bool,
}

impl SelfPlayArgs {
    pub fn hints(&self, rules: &Rules) -> Hints {
        if self.no_hints { Hints::default() } else { rules.hints.clone() }
    }
}
