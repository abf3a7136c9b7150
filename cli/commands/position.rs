//! `zrf show` and `zrf moves`.

use clap::Args;
use serde_json::json;
use zrf_game::Error;
use zrf_notation::{Style, write_fen, write_position};

use crate::args::{Common, ViewArgs};
use crate::output::{Outcome, print, print_board};
use crate::view;

#[derive(Args)]
pub struct ShowArgs {
    #[command(flatten)]
    game: ViewArgs,
    /// Print the position as FEN
    #[arg(long, conflicts_with = "position_text")]
    fen: bool,
    /// Print the position as text for --position, which fits any board
    #[arg(long)]
    position_text: bool,
}

pub fn show(common: &Common, args: &ShowArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    let legal = if args.fen && game.plug_in().is_none() { game.legal_moves()? } else { Vec::new() };
    let (setup, rules) = (game.view()?, game.rules());
    let text = if args.fen {
        let hint =
            if game.hides() { "--reveal shows what is hidden" } else { "--position-text works for any game" }
                .to_owned();
        write_fen(rules, &setup, &legal, game.round())
            .ok_or_else(|| Error::new("this position cannot be written as FEN", hint))?
    } else if args.position_text {
        write_position(rules, &setup)
    } else if common.json {
        return print(view::json(&mut game)?);
    } else {
        return print_board(view::for_output(&mut game)?);
    };
    common.answer(json!(text), text)
}

pub fn moves(common: &Common, args: &ViewArgs) -> Outcome {
    let texts = view::move_texts(&mut args.open(common)?, Style::Saved)?;
    common.answer(json!(texts), texts.join("\n"))
}
