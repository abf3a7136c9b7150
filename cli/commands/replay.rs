//! `zrf replay`.

use std::path::PathBuf;

use clap::Args;
use zrf_game::Replay;

use crate::args::Common;
use crate::output::{Failure, Outcome, counted, print, print_board};
use crate::{reports, view};

#[derive(Args)]
pub struct ReplayArgs {
    /// A .zsg saved game
    file: PathBuf,
    /// Use these rules in place of those that it names
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Do what each line says without checking it, as Zillions does
    #[arg(long)]
    literal: bool,
}

pub fn replay(common: &Common, args: &ReplayArgs) -> Outcome {
    let how = Replay {
        rules: args.rules.as_deref(),
        variant: common.variant.as_deref(),
        is_literal: args.literal,
        ..Replay::default()
    };
    let (mut game, played) = match common.loader()?.replay(&args.file, &how) {
        Ok(replayed) => replayed,
        Err((error, Some(mut game))) if game.plug_in().is_none() => {
            reports::print(&error.reports);
            let board = view::text(&mut game).unwrap_or_default();
            let hint =
                if args.literal { "" } else { "\n--literal plays a saved game as it is written, unchecked." };
            reports::say(&format!("\nThe position before that line, in {board}{hint}"));
            return Err(Failure::reported());
        }
        Err((error, _)) => return Err(error.into()),
    };
    reports::print_briefly(game.warnings());
    if common.json {
        let mut json = view::json(&mut game)?;
        json["played"] = played.into();
        return print(json);
    }
    print_board(format!("{}\n{} played.", view::for_output(&mut game)?, counted(played, "move")))
}
