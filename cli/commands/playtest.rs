//! `zrf playtest`.

use std::time::Instant;

use clap::Args;
use serde_json::{Value, json};
use zrf_playtest::{Contender, Playtest, Score};

use crate::args::{Common, GameArgs};
use crate::output::{Failure, Outcome, counted};

#[derive(Args)]
pub struct PlaytestArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Who plays, as in random, ai or ai:100ms: once for all, or once for each player in order of first turn
    #[arg(long = "player", value_name = "PLAYER", default_value = "random")]
    pub players: Vec<Contender>,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub games: u64,
    /// Stop a game that is still going after this many moves
    #[arg(long, value_name = "M", default_value_t = 1000)]
    pub max_moves: u64,
    /// Make this many moves at random at the start of each game
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub opening: u64,
}

pub fn playtest(common: &Common, args: &PlaytestArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    let seats = game.rules().contestants().len();
    if ![1, seats].contains(&args.players.len()) {
        return Err(Failure::Usage(format!(
            "give --player once for all, or once for each of this game's {}",
            counted(seats, "player")
        )));
    }
    let playtest = Playtest {
        seats: args.players.iter().cycle().take(seats).cloned().collect(),
        opening: args.opening,
        games: args.games,
        max_moves: args.max_moves,
        seed: common.seed(),
    };
    let began = Instant::now();
    let tally = game.examine(|machine| playtest.run(machine, common.threads.map(usize::from)))?;
    let seconds = began.elapsed().as_secs_f64();

    let scores: Vec<(&str, Score)> =
        tally.scores.iter().map(|&(player, score)| (&game.rules().players[player], score)).collect();
    let width = scores.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let mut text = format!(
        "{}: {} with seed {}, {} in {seconds:.2} s\n{} finished; {} stopped after {}\n\n{:width$} {:>8} {:>8} {:>8}\n",
        game.rules().about.title,
        counted(tally.games, "game"),
        playtest.seed,
        counted(tally.moves, "move"),
        tally.finished,
        tally.games - tally.finished,
        counted(args.max_moves, "move"),
        "",
        "wins",
        "losses",
        "draws",
    );
    for (name, Score { wins, losses, draws }) in &scores {
        text += &format!("{name:width$} {wins:>8} {losses:>8} {draws:>8}\n");
    }
    if game.rules().options.selection_screen {
        text = format!("{} is a selection screen, with no moves to play.", game.rules().about.title);
    }
    let results = scores
        .iter()
        .map(|&(name, score)| (name, json!({"win": score.wins, "loss": score.losses, "draw": score.draws})));
    let json = json!({
        "games": tally.games,
        "finished": tally.finished,
        "moves": tally.moves,
        "seconds": seconds,
        "seed": playtest.seed,
        "results": Value::from_iter(results),
    });
    common.answer(json, text)
}
