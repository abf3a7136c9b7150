//! `zrf learn`.

mod hints;
mod options;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use zrf_ai::Weights;
use zrf_game::{Error, Game};
use zrf_package::{Existing, Store, check_writable, folders, write_atomically};
use zrf_playtest::words::elo;
use zrf_playtest::{Learning, Round};

pub use self::hints::tune;
pub use self::options::SelfPlayArgs;
use crate::args::Common;
use crate::output::{Outcome, counted, print};
use crate::progress;

const USUAL_TIME: Duration = Duration::from_secs(300);
/// The chart has one mark for so many Elo, and no more than so many marks.
const CHART: (f64, f64) = (25.0, 24.0);

#[derive(Args)]
pub struct LearnArgs {
    #[command(flatten)]
    self_play: SelfPlayArgs,
    /// Learn for this long, as in 30s or 1h [default: 5m, unless --games is given]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Write the weights here, going on from any that are there [default: where they are found by themselves]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Measure piece values and other hints for the rules file instead
    #[arg(long, conflicts_with_all = ["time", "output"])]
    hints: bool,
}

pub fn learn(common: &Common, args: &LearnArgs) -> Outcome {
    let options = &args.self_play;
    if args.hints {
        return tune(common, options);
    }
    let game = options.game.open(common)?;
    let neutral = Weights::neutral(game.rules()).map_err(|why| Error::new(why, None))?;
    let (path, old) = destination(common, &game, args.output.as_deref())?;
    let learning = Learning {
        hints: options.hints(game.rules()),
        time: args.time.or(options.games.is_none().then_some(USUAL_TIME)),
        games: options.games,
        nodes: options.nodes,
        max_moves: options.max_moves,
        trial_games: options.trial,
        seed: common.seed(),
    };
    let write =
        |weights: &Weights| write_atomically(&path, &weights.to_file(&game), Existing::Replace).map(drop);
    let (mut rounds, mut is_kept) = (Vec::new(), false);
    let mut conclude = |round: Round| {
        if round.gains() {
            write(&round.weights)?;
            is_kept = true;
        }
        progress::clear();
        // A closed output is noticed at the end.
        _ = (!common.json).then(|| print(chart_line(&round)));
        rounds.push(json!({
            "seconds": round.elapsed.as_secs_f64(),
            "games": round.weights.games,
            "trial_games": round.score.games(),
            "score": round.score.points(),
            "elo": round.score.points().elo(),
            "kept": round.gains(),
        }));
        Ok(())
    };
    progress::of_games(common, false, |harness| learning.run(&game, old.clone(), harness, &mut conclude))?;
    // Whoever named a file may count on its being there.
    if !is_kept && args.output.is_some() {
        write(&old.unwrap_or(neutral))?;
    }
    let text = match (is_kept, &args.output) {
        (true, Some(_)) => format!("Wrote {0}. To use it, add --weights {0}.", path.display()),
        (true, None) => format!("Wrote {}. The opponent will use it from now on.", path.display()),
        (false, _) => {
            "No gain was shown, so the opponent stays as it was. A longer --time may show one.".to_owned()
        }
    };
    let file = (is_kept || args.output.is_some()).then(|| path.display().to_string());
    common.answer(
        json!({"file": file, "gained": is_kept, "seed": learning.seed, "rounds": Value::from(rounds)}),
        text,
    )
}

/// Where to write, and the weights to go on from.
fn destination(
    common: &Common,
    game: &Game,
    named: Option<&Path>,
) -> Result<(PathBuf, Option<Weights>), Error> {
    let path = named.map_or_else(|| kept_file(game), |named| Ok(named.to_owned()))?;
    check_writable(&path)?;
    let there = path.exists().then(|| Weights::from_file(&Store::default().read(&path)?, game));
    let own = match there {
        Some(Ok(weights)) => Some(weights),
        Some(Err(_)) => common.check_output(&path).map(|()| None)?,
        None => None,
    };
    let found = || {
        game.learnt()?.filter(|file| file.path != path).map(|file| Weights::from_file(file, game)).transpose()
    };
    let old = if own.is_some() { own } else { found()? };
    Ok((path, old))
}

fn kept_file(game: &Game) -> Result<PathBuf, Error> {
    let folder = folders::weights().ok_or_else(|| {
        Error::new("there is no home folder to keep weights in", "name a file with -o".to_owned())
    })?;
    fs::create_dir_all(&folder)
        .map_err(|error| Error::new(format!("cannot make {}: {}", folder.display(), error.kind()), None))?;
    let earlier =
        game.learnt().ok().flatten().map(|file| file.path.clone()).filter(|path| path.starts_with(&folder));
    let stem = game.path().file_stem().unwrap_or_default().to_string_lossy();
    Ok(earlier.unwrap_or_else(|| folder.join(format!("{stem}-{}.weights", game.fingerprint()))))
}

fn chart_line(round: &Round) -> String {
    let (points, width) = (round.score.points(), CHART.1 as usize);
    let bar = "#".repeat((points.elo().value / CHART.0).clamp(0.0, CHART.1).round() as usize);
    let (seconds, games) = (round.elapsed.as_secs(), counted(round.weights.games, "game"));
    let kept = if round.gains() { ", kept" } else { "" };
    format!("{:>3}:{:02} {games:>13} |{bar:width$}| {}{kept}", seconds / 60, seconds % 60, elo(points))
}
