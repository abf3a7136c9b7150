//! `zrf replay`.

use std::path::PathBuf;

use clap::Args;
use zrf_exchange::Format;
use zrf_game::Replay;
use zrf_game::{Game, Step};

use crate::args::Choice;
use crate::args::Common;
use crate::output::{Failure, Outcome, counted, print, print_board};
use crate::{reports, view};

#[derive(Args)]
pub struct ReplayArgs {
    /// A game in .zsg, .pgn, .pdn, .sgf or .kif
    file: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// Do what each line says without checking it, as Zillions does
    #[arg(long)]
    literal: bool,
}

fn replay_zsg(common: &Common, args: &ReplayArgs) -> Result<(Game, usize), Failure> {
    let how = Replay {
        rules: args.choice.rules.as_deref(),
        variant: common.variant.as_deref(),
        is_literal: args.literal,
        ..Replay::default()
    };
    Ok(match common.loader()?.replay(&args.file, &how) {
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
    })
}

pub fn replay(common: &Common, args: &ReplayArgs) -> Outcome {
    let (mut game, played) = if Format::of(&args.file).is_some() || args.choice.number.is_some() {
        let (record, warnings) = zrf_exchange::open(&common.loader()?, &args.file, common.how(&args.choice))?;
        reports::print_briefly(&warnings);
        let played =
            record.back_from(record.at()).filter(|&id| matches!(record.node(id).step, Step::Move(_))).count();
        (record.into_game(), played)
    } else {
        replay_zsg(common, args)?
    };
    reports::print_briefly(game.warnings());
    if common.json {
        let mut json = view::json(&mut game)?;
        json["played"] = played.into();
        return print(json);
    }
    print_board(format!("{}\n{} played.", view::for_output(&mut game)?, counted(played, "move")))
}
