//! Results for the terminal, and as JSON.

use serde_json::{Value, json};
use zrf_game::words::{counted, listed};
use zrf_playtest::words::{interval, percent};
use zrf_playtest::{Ending, Estimate, Histogram, Results, Score};

const WIDTH: usize = 100;
/// Past the longest topic.
const INDENT: &str = "         ";
/// Unused rules and seeds that are named.
const MOST_NAMED: usize = 6;

pub fn text(results: &Results) -> String {
    let Results { title, tally, conditions, runs, .. } = results;
    let mut text = format!(
        "{title}: {} with seed{} {}, {} in {:.2} s\n{} finished; {} stopped after {}\n",
        counted(tally.games(), "game"),
        if runs.len() == 1 { "" } else { "s" },
        listed(runs.iter().map(|run| run.seed), MOST_NAMED),
        counted(tally.moves, "move"),
        results.seconds(),
        tally.finished(),
        tally.ended_by(Ending::Stopped),
        counted(conditions.max_moves, "move"),
    );
    text += &table(&results.seats, |seat| tally.of_seat(seat), ("win rate", Score::win_rate));
    if conditions.is_match() {
        text += &table(&conditions.players, |index| tally.of_contender(index), ("score", Score::points));
    }
    text += "\n";
    for finding in results.findings() {
        let topic = format!("{:width$}", finding.topic, width = INDENT.len());
        text += &textwrap::fill(
            &finding.text,
            textwrap::Options::new(WIDTH).initial_indent(&topic).subsequent_indent(INDENT),
        );
        text += "\n";
    }
    let unused = results.detail.iter().flat_map(|detail| {
        let goals = detail.goals().filter(|(_, games)| *games == 0).map(|(quote, _)| quote);
        detail.unused_moves().into_iter().map(|(_, quote)| quote).chain(goals)
    });
    let unused: Vec<_> = unused.filter(|_| tally.games() > 0).collect();
    for quote in unused.iter().take(MOST_NAMED) {
        text += &format!("{INDENT}  {}  {}\n", quote.place(), quote.text);
    }
    if unused.len() > MOST_NAMED {
        text += &format!("{INDENT}  and {} more, which --report lists\n", unused.len() - MOST_NAMED);
    }
    text
}

fn table(
    names: &[String],
    score: impl Fn(usize) -> Score,
    (heading, share): (&str, fn(Score) -> Estimate),
) -> String {
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let row = |name: &str, [wins, losses, draws, share, interval]: [String; 5]| {
        format!("{name:width$} {wins:>8} {losses:>8} {draws:>8} {share:>10}   {interval}\n")
    };
    let rows = names.iter().enumerate().map(|(index, name)| {
        let (score, share) = (score(index), share(score(index)));
        let [wins, losses, draws] = [score.wins, score.losses, score.draws].map(|count| count.to_string());
        row(name, [wins, losses, draws, percent(share.value), interval(share)])
    });
    let headings = row("", ["wins", "losses", "draws", heading, "95% interval"].map(str::to_owned));
    format!("\n{headings}{}", rows.collect::<String>())
}

pub fn json(results: &Results) -> Value {
    let Results { tally, seats, conditions, detail, .. } = results;
    let by_seat = |value: fn(Score) -> Value| {
        Value::from_iter((0..seats.len()).map(|it| (&seats[it], value(tally.of_seat(it)))))
    };
    let players = conditions.players.iter().enumerate().map(|(index, name)| {
        let mut player = record(name, tally.of_contender(index));
        player["forfeits"] = tally.forfeited[index].into();
        player
    });
    let ladder = results.ladder.iter().map(|rung| {
        let mut player = record(&rung.player, rung.score);
        player["against"] = json!(rung.rival);
        player
    });
    let unused = detail.as_ref().map(|detail| {
        let goals: Vec<_> = detail.goals().filter(|(_, games)| *games == 0).map(|(quote, _)| quote).collect();
        let moves =
            detail.unused_moves().into_iter().map(|(piece, quote)| json!({"piece": piece, "rule": quote}));
        json!({"pieces": detail.unused_pieces(), "moves": Value::from_iter(moves), "end_conditions": goals})
    });
    json!({
        "games": tally.games(),
        "finished": tally.finished(),
        "moves": tally.moves,
        "seconds": results.seconds(),
        "seed": results.runs[0].seed,
        "results": by_seat(|score| json!({"win": score.wins, "loss": score.losses, "draw": score.draws})),
        "win_rates": by_seat(|score| json!(score.win_rate())),
        "draw_rate": Estimate::of_share(tally.drawn, tally.games()),
        "players": Value::from_iter(players),
        "length": distribution(&tally.lengths),
        "turns": tally.turns().map(distribution),
        "endings": tally.endings,
        "named_endings": tally.named_endings(),
        "forfeits": tally.forfeits,
        "choices": detail.as_ref().map(|detail| distribution(detail.choices())),
        "unused": unused,
        "ladder": Value::from_iter(ladder),
    })
}

fn record(player: &str, score: Score) -> Value {
    let Score { wins, losses, draws, stopped } = score;
    json!({
        "player": player, "win": wins, "loss": losses, "draw": draws, "stopped": stopped,
        "score": score.points(), "elo": score.points().elo(),
    })
}

fn distribution(histogram: &Histogram) -> Option<Value> {
    let [least, median, most] = [0.0, 0.5, 1.0].map(|share| histogram.quantile(share));
    (histogram.total() > 0)
        .then(|| json!({"mean": histogram.mean(), "least": least, "median": median, "most": most}))
}
