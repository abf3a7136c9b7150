//! `zrf review`.

use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use zrf_game::Error;

use crate::args::{Common, GameArgs};
use crate::opponent::{LimitArgs, OpponentArgs};
use crate::output::Outcome;
use crate::{interrupt, progress};

const USUAL_TIME: Duration = Duration::from_millis(200);
const GRAPH_WIDTH: usize = 20;

#[derive(Args)]
pub struct ReviewArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    opponent: OpponentArgs,
}

pub fn review(common: &Common, args: &ReviewArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    let [first, _] = game.rules().contestants()[..] else {
        return Err(Error::new("a review needs a game for two", None).into());
    };
    game.show_to(zrf_game::Viewer::Referee);
    let mut opponent = args.opponent.seat(common, &game, None)?;
    let budget =
        if args.limits.is_given() { args.limits.budget() } else { zrf_ai::Budget::of_time(USUAL_TIME) };
    let moves: Vec<_> = std::iter::from_fn(|| game.undo()).collect();
    _ = interrupt::catch();
    let (mut lines, mut entries) = (Vec::new(), Vec::new());
    for (done, chosen) in moves.iter().rev().enumerate() {
        progress::show(&format!("Reviewing move {} of {}", done + 1, moves.len()));
        let reviewed = game.examine(|machine| opponent.review(machine, chosen, budget, &interrupt::STOP))?;
        if interrupt::is_raised() {
            break;
        }
        if let Some(review) = reviewed {
            let (played, best) =
                (game.describe(chosen, common.style())?, game.describe(&review.best, common.style())?.text);
            let chance =
                if game.machine().turn().actor == first { review.chance } else { 1.0 - review.chance };
            let graph = "#".repeat((chance * GRAPH_WIDTH as f32).round() as usize);
            let remark =
                review.mark().map(|mark| format!("{}  ({}: {best} was better)", mark.sign(), mark.word()));
            lines.push(format!(
                "{:3.0}% |{graph:GRAPH_WIDTH$}| {}. {played}{}",
                100.0 * chance,
                game.round(),
                remark.unwrap_or_default()
            ));
            let mark = review.mark().map(|mark| mark.word());
            entries.push(json!({"player": played.player, "move": played.text, "best": best, "chance": chance, "loss": review.loss, "mark": mark}));
        }
        game.play(chosen.clone())?;
    }
    progress::clear();
    let heading = format!("The expected score of {} after each move:", &game.rules().players[first]);
    common.answer(
        Value::from(entries),
        if lines.is_empty() {
            "No move has been played.".to_owned()
        } else {
            format!("{heading}\n\n{}", lines.join("\n"))
        },
    )
}
