//! `zrf learn --hints`, which `zrf tune` is short for.

use serde_json::{Value, json};
use zrf_game::words::listed;
use zrf_notation::quoted;
use zrf_playtest::words::{elo, share};
use zrf_playtest::{Estimate, Measure, Quantity, Score, Tuned, Tuning};
use zrf_rules::Rules;
use zrf_rules::hints::{Hints, Method};
use zrf_rules::keywords::Keyword;

use super::options::SelfPlayArgs;
use crate::args::Common;
use crate::output::{Outcome, counted};
use crate::{interrupt, progress, reports};

pub fn tune(common: &Common, args: &SelfPlayArgs) -> Outcome {
    let game = args.game.open(common)?;
    let (rules, seed) = (game.rules(), common.seed());
    let tuning = Tuning {
        hints: args.hints(rules),
        games: args.games.unwrap_or(2000),
        nodes: args.nodes.unwrap_or(1000),
        max_moves: args.max_moves,
        trial_games: args.trial,
        seed,
    };
    let mut tuned = progress::of_games(common, false, |harness| tuning.run(&game, harness))?;
    if interrupt::is_raised() {
        reports::say("Interrupted. The figures are from the games that were over.");
    }
    tuned.measures.sort_by_key(|measure| match measure.quantity {
        Quantity::Value(_) => measure.estimate.map_or(measure.before, |it| it.value as i32),
        Quantity::Weight(_) => i32::MAX,
    });
    let heading = format!(
        "{}: {} of self-play with seed {seed}, {}\n",
        rules.about.title,
        counted(tuned.games, "game"),
        counted(tuned.positions, "quiet position")
    );
    common.answer(json(rules, &tuned, seed), heading + &text(rules, &tuned))
}

fn name(rules: &Rules, quantity: Quantity) -> &str {
    match quantity {
        Quantity::Value(piece) => &rules.piece_types[piece],
        Quantity::Weight(aspect) => aspect.word(),
    }
}

fn is_value(measure: &Measure) -> bool {
    matches!(measure.quantity, Quantity::Value(_))
}

fn text(rules: &Rules, tuned: &Tuned) -> String {
    let Some(unit) = tuned.unit else {
        return "No piece and no part of the evaluation was shown to foretell the result. More --games may show one.".to_owned();
    };
    let (values, weights): (Vec<Measure>, Vec<Measure>) = tuned.measures.iter().partition(|it| is_value(it));
    let width = tuned.measures.iter().map(|it| name(rules, it.quantity).chars().count()).max().unwrap_or(0);
    let table = |heading: &str, measures: &[Measure]| {
        let row = |Measure { quantity, before, estimate }: &Measure| {
            let Estimate { value, low, high } = (*estimate)?;
            let range =
                if *quantity == unit { "the unit".to_owned() } else { format!("{low:.0} to {high:.0}") };
            Some(format!("{:width$} {before:>8} {value:>9.0}   {range}\n", name(rules, *quantity)))
        };
        let rows: String = measures.iter().filter_map(row).collect();
        (!rows.is_empty()).then(|| format!("{heading:width$}   before  measured   95% interval\n{rows}"))
    };
    let unmeasured: Vec<&str> =
        values.iter().filter(|it| it.estimate.is_none()).map(|it| name(rules, it.quantity)).collect();
    let paragraphs = [
        table("Value", &values),
        (!unmeasured.is_empty())
            .then(|| format!("Too seldom unequal to be measured: {}.\n", listed(unmeasured, 10))),
        table("Weight", &weights),
        Some(match &tuned.hints {
            Some(hints) => section(rules, hints) + "\n",
            None => "The games show nothing wrong with what the opponent uses now.\n".to_owned(),
        }),
        tuned
            .hints
            .as_ref()
            .filter(|it| !it.terms.is_empty())
            .map(|_| "Keep your `term` hints as well.\n".to_owned()),
        tuned.trial.filter(|score| score.games() > 0).map(verdict),
        (tuned.method == Method::Mcts).then(|| {
            "The opponent searches this game by MCTS, where values and weights count for little.\n".to_owned()
        }),
    ];
    paragraphs.into_iter().flatten().map(|paragraph| format!("\n{paragraph}")).collect()
}

fn verdict(score: Score) -> String {
    let points = score.points();
    let advice = match (points.low > 0.5, points.high < 0.5) {
        (true, _) => "They gain: paste them into the game.",
        (_, true) => "They play worse: leave them out.",
        _ => "That shows no gain. A longer --trial might.",
    };
    let games = counted(score.games(), "game");
    format!(
        "In {games} against the old, these hints score {}, or {}.\n{advice}\n",
        share(points),
        elo(points)
    )
}

/// As it stands in a rules file.
fn section(rules: &Rules, hints: &Hints) -> String {
    let mut values = hints.values.clone();
    values.sort_by_key(|&(_, value)| value);
    let values = values
        .into_iter()
        .map(|(piece, value)| format!("(value {} {value})", quoted(&rules.piece_types[piece])));
    let weights = hints.weights.iter().map(|(aspect, weight)| format!("(weight {} {weight})", aspect.word()));
    let search = hints.method.map(|method| format!("(search {})", method.word()));
    format!("(hints\n  {})", values.chain(weights).chain(search).collect::<Vec<_>>().join("\n  "))
}

fn json(rules: &Rules, tuned: &Tuned, seed: u64) -> Value {
    let measures = |wants_values: bool| {
        let wanted = tuned.measures.iter().filter(|measure| is_value(measure) == wants_values);
        Value::from_iter(
            wanted
                .map(|it| (name(rules, it.quantity), json!({"before": it.before, "measured": it.estimate}))),
        )
    };
    let trial = |score: Score| json!({"win": score.wins, "loss": score.losses, "draw": score.draws, "stopped": score.stopped, "score": score.points()});
    json!({
        "games": tuned.games,
        "positions": tuned.positions,
        "seed": seed,
        "unit": tuned.unit.map(|unit| name(rules, unit)),
        "values": measures(true),
        "weights": measures(false),
        "hints": tuned.hints.as_ref().map(|hints| section(rules, hints)),
        "trial": tuned.trial.map(trial),
    })
}
