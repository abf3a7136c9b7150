//! `zrf best`.

use std::time::Instant;

use clap::Args;
use serde_json::json;
use zrf_ai::{Budget, Judgement};
use zrf_ai::{Opponent, Settings};
use zrf_game::Viewer;

use crate::args::{Common, GameArgs};
use crate::interrupt::{self, STOP};
use crate::opponent::{LimitArgs, OpponentArgs, no_move, write_line};
use crate::output::{Outcome, counted};
use crate::progress;

#[derive(Args)]
pub struct BestArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    opponent: OpponentArgs,
    /// Give a line for each of this many best moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
}

pub fn best(common: &Common, args: &BestArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    if game.is_up_to_dice() {
        // A piece that is drawn here is nobody's secret, and the move must be one that can be played.
        game.show_to(Viewer::Referee);
    }
    // Without the handler Ctrl-C just ends the program, and nothing is lost.
    _ = interrupt::catch();
    let (began, budget) = (Instant::now(), args.limits.budget());
    let seated = args.opponent.seat(common, &game, budget.time.map(|time| time / 3))?;
    let mut opponent = Opponent::new(
        seated.knowledge().clone(),
        Settings { lines: args.lines.into(), ..seated.settings().clone() },
    );
    let budget = Budget { time: budget.time.map(|time| time.saturating_sub(began.elapsed())), ..budget };
    let mut report = progress::of_thinking(game.clone());
    let thought = game.examine(|machine| opponent.think(machine, budget, &STOP, &mut report));
    let seconds = began.elapsed().as_secs_f64();
    progress::clear();
    let thought = thought?.ok_or_else(|| no_move(&mut game))?;

    let line = write_line(&mut game, &thought.line, common.style())?;
    let mut text = format!(
        "{}\n\nScore: {}\nLine: {}\nDepth {}, {} in {seconds:.2} s",
        line[0],
        thought.judgement,
        line.join("; "),
        thought.depth,
        counted(thought.nodes, "node"),
    );
    let (wins_in, loses_in) = match thought.judgement {
        Judgement::WinIn(moves) => (Some(moves), None),
        Judgement::LossIn(moves) => (None, Some(moves)),
        _ => (None, None),
    };
    let mut others = Vec::new();
    for (line, judgement) in &thought.others {
        let line = write_line(&mut game, line, common.style())?;
        text += &format!("\nOr {judgement}: {}", line.join("; "));
        others.push(json!({"line": line, "score": judgement.score()}));
    }
    let json = json!({
        "move": line[0],
        "line": line,
        "score": thought.judgement.score(),
        "wins_in": wins_in,
        "loses_in": loses_in,
        "depth": thought.depth,
        "nodes": thought.nodes,
        "seconds": seconds, "others": others,
    });
    common.answer(json, text)
}
