//! The commands about one position: `show`, `moves`, `perft` and `replay`.

use std::time::Instant;

use serde_json::{Value, json};
use zrf_game::{Error, Replay};
use zrf_notation::{Style, write_fen, write_position};

use crate::args::{Common, GameArgs, PerftArgs, ReplayArgs, ShowArgs};
use crate::output::{Outcome, counted, print};
use crate::{reports, view};

pub fn show(common: &Common, args: &ShowArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    let legal = if args.fen && game.plug_in().is_none() { game.legal_moves()? } else { Vec::new() };
    let (rules, setup) = (game.rules(), game.machine().setup());
    let text = if args.fen {
        let hint = "--position-text works for any game".to_owned();
        write_fen(rules, &setup, &legal, game.round())
            .ok_or_else(|| Error::new("this position cannot be written as FEN", hint))?
    } else if args.position_text {
        write_position(rules, &setup)
    } else if common.json {
        return print(view::json(&mut game)?);
    } else {
        view::for_output(&mut game)?
    };
    common.answer(json!(text), text)
}

pub fn moves(common: &Common, args: &GameArgs) -> Outcome {
    let texts = view::move_texts(&mut args.open(common)?, Style::Saved)?;
    common.answer(json!(texts), texts.join("\n"))
}

pub fn perft(common: &Common, args: &PerftArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    let began = Instant::now();
    let mut parts = Vec::new();
    let style = if common.json { Style::Saved } else { Style::Plain };
    for (first, text) in if args.divide && args.depth > 0 { game.written_moves(style)? } else { Vec::new() } {
        parts.push((text, game.examine(|machine| machine.perft_after(&first, args.depth))?));
    }
    let leaves = match parts.is_empty() {
        true => game.examine(|machine| machine.perft(args.depth))?,
        false => parts.iter().map(|(_, count)| count).sum(),
    };
    let text: String =
        parts.iter().map(|(text, count)| format!("{text}: {count}\n")).chain([leaves.to_string()]).collect();
    let mut json = json!({"depth": args.depth, "leaves": leaves, "seconds": began.elapsed().as_secs_f64()});
    if args.divide {
        json["divide"] = Value::from_iter(parts);
    }
    common.answer(json, text)
}

pub fn replay(common: &Common, args: &ReplayArgs) -> Outcome {
    let how =
        Replay { rules: args.rules.as_deref(), variant: common.variant.as_deref(), is_literal: args.literal };
    let (mut game, played) = match common.loader()?.replay(&args.file, &how) {
        Ok(replayed) => replayed,
        Err((error, Some(mut game))) if game.plug_in().is_none() => {
            reports::print(&error.0);
            let board = view::text(&mut game).unwrap_or_default();
            let hint =
                if args.literal { "" } else { "\n--literal plays a saved game as it is written, unchecked." };
            reports::say(&format!("\nThe position before that line, in {board}{hint}"));
            return Err(Error(Vec::new()).into());
        }
        Err((error, _)) => return Err(error.into()),
    };
    reports::print_briefly(game.warnings());
    if common.json {
        let mut json = view::json(&mut game)?;
        json["played"] = played.into();
        return print(json);
    }
    print(format!("{}\n{} played.", view::for_output(&mut game)?, counted(played, "move")))
}
