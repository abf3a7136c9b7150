//! `zrf convert`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use zrf_exchange::{Format, Games};
use zrf_package::{has_extension, write_atomically};

use crate::args::{Common, Start};
use crate::output::{Failure, Outcome, counted};
use crate::reports;

#[derive(Args)]
pub struct ConvertArgs {
    /// A game in .zsg, .pgn, .pdn, .sgf or .kif, or any other GAME with --moves
    #[arg(value_name = "IN")]
    game: PathBuf,
    #[command(flatten)]
    start: Start,
    /// A .zsg, .pgn, .pdn or .sgf file. All but .zsg get every game, unless --game picks one
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn convert(common: &Common, ConvertArgs { game, start, output }: &ConvertArgs) -> Outcome {
    let is_whole = start.choice.number.is_none() && start.position.is_none() && start.moves.is_none();
    let (count, bytes) = match (Format::of(game).filter(|_| is_whole), Format::of(output)) {
        (Some(from), Some(to)) => {
            let (loader, mut texts) = (common.loader()?, Vec::new());
            for read in Games::new(&loader, game, from, common.how(&start.choice))? {
                let (record, warnings) = read?;
                reports::print_briefly(&warnings);
                texts.push(zrf_exchange::write(&record, to)?);
            }
            (texts.len(), texts.join("\n").into_bytes())
        }
        (None, Some(to)) => (1, zrf_exchange::write(&common.open_record(game, start)?, to)?.into_bytes()),
        (_, None) if has_extension(output, "zsg") => {
            let record = common.open_record(game, start)?;
            (1, record.to_zsg(record.end(), output.parent())?)
        }
        _ => {
            return Err(Failure::Usage(format!("{} must end in .zsg, .pgn, .pdn or .sgf", output.display())));
        }
    };
    common.check_output(output)?;
    let path = write_atomically(output, &bytes, common.existing())?.display().to_string();
    common
        .answer(json!({"file": path, "games": count}), format!("Wrote {} to {path}", counted(count, "game")))
}
