//! `zrf playtest`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::{Value, json};
use zrf_game::Error;
use zrf_playtest::{Contender, Harness, Notice, Playtest, Score, TimeControl};

use crate::args::{Common, GameArgs};
use crate::output::{Failure, Outcome, counted};
use crate::{interrupt, progress};

#[derive(Args)]
pub struct PlaytestArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Who plays, as in random, ai, ai:100ms or xboard:COMMAND: once for all, or once for each player in order of first turn
    #[arg(long = "player", value_name = "PLAYER", default_value = "random")]
    pub players: Vec<Contender>,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub games: u64,
    /// Stop a game that is still going after this many moves
    #[arg(long, value_name = "M", default_value_t = 1000)]
    pub max_moves: u64,
    /// Play this many turns at random at the start [default: 2 for each seat, if no player is random]
    #[arg(long, value_name = "N")]
    pub opening: Option<u64>,
    /// Move the players on by one seat after each game; the games of one round share an opening
    #[arg(long)]
    pub rotate: bool,
    /// A clock for engines, and for each ai with no limit of its own [default with an engine: 10s+100ms]
    #[arg(long, value_name = "BASE+INCREMENT")]
    pub clock: Option<TimeControl>,
    /// By how much a clock may be overdrawn before its player forfeits
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = humantime::parse_duration)]
    pub grace: Duration,
    /// What engines call this game, if not what its `fen` section says
    #[arg(long, value_name = "NAME")]
    pub engine_variant: Option<String>,
    /// Print all that is said to and by engines on standard error
    #[arg(long)]
    pub show_protocol: bool,
    /// Save each game in this folder
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
}

pub fn playtest(common: &Common, args: &PlaytestArgs) -> Outcome {
    let game = args.game.open(common)?;
    let seats = game.rules().contestants().len();
    if ![1, seats].contains(&args.players.len()) {
        return Err(Failure::Usage(format!(
            "give --player once for all, or once for each of this game's {}",
            counted(seats, "player")
        )));
    }
    let contenders: Vec<Contender> = args.players.iter().cycle().take(seats).cloned().collect();
    let playtest = Playtest {
        opening: args.opening.unwrap_or(Playtest::usual_opening(&contenders)),
        contenders,
        rotates: args.rotate,
        games: args.games,
        max_moves: args.max_moves,
        seed: common.seed(),
        clock: args.clock,
        grace: args.grace,
        engine_variant: args.engine_variant.clone(),
        save_in: args.save.clone(),
    };
    if let Some(folder) = &args.save {
        std::fs::create_dir_all(folder).map_err(|error| {
            Error::new(format!("cannot make the folder {}: {error}", folder.display()), None)
        })?;
    }
    let listen = |notice: Notice| match notice {
        Notice::Progress { done, games, .. } => progress::show(&format!("{done} of {games} games")),
        Notice::Forfeit(forfeit) => eprintln!("{forfeit}"),
        Notice::Protocol { engine, is_sent, line } if args.show_protocol => {
            eprintln!("{engine} {} {line}", if is_sent { '<' } else { '>' })
        }
        Notice::Protocol { .. } => {}
    };
    _ = interrupt::catch();
    let began = Instant::now();
    let harness = Harness { threads: common.threads(), stop: &interrupt::STOP, listen: &listen };
    let tally = playtest.run(&game, "games", harness);
    progress::clear();
    let (tally, seconds) = (tally?, began.elapsed().as_secs_f64());

    let seated = game.rules().contestants().into_iter().enumerate();
    let scores: Vec<(&str, Score)> =
        seated.map(|(seat, player)| (&game.rules().players[player], tally.of_seat(seat))).collect();
    let width = scores.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let mut text = format!(
        "{}: {} with seed {}, {} in {seconds:.2} s\n{} finished; {} stopped after {}\n\n{:width$} {:>8} {:>8} {:>8}\n",
        game.rules().about.title,
        counted(tally.games(), "game"),
        playtest.seed,
        counted(tally.moves, "move"),
        tally.finished(),
        tally.games() - tally.finished(),
        counted(args.max_moves, "move"),
        "",
        "wins",
        "losses",
        "draws",
    );
    for (name, Score { wins, losses, draws, .. }) in &scores {
        text += &format!("{name:width$} {wins:>8} {losses:>8} {draws:>8}\n");
    }
    let mut players = Vec::new();
    for (index, Contender { name, .. }) in playtest.contenders.iter().enumerate() {
        let (score, forfeits) = (tally.of_contender(index), tally.forfeited[index]);
        let (Score { wins, losses, draws, stopped }, points) = (score, score.points());
        if playtest.rotates {
            text += &format!(
                "\n{name}: +{wins} -{losses} ={draws}, {stopped} stopped, {forfeits} forfeited; {:.1}% ({:.1} to {:.1}), Elo {:+.0}",
                100.0 * points.value,
                100.0 * points.low,
                100.0 * points.high,
                points.elo().value
            );
        }
        players.push(json!({"player": name, "win": wins, "loss": losses, "draw": draws, "stopped": stopped, "forfeits": forfeits, "score": points, "elo": points.elo()}));
    }
    if game.rules().options.selection_screen {
        text = format!("{} is a selection screen, with no moves to play.", game.rules().about.title);
    }
    let results = scores
        .iter()
        .map(|&(name, score)| (name, json!({"win": score.wins, "loss": score.losses, "draw": score.draws})));
    let json = json!({
        "games": tally.games(),
        "finished": tally.finished(),
        "moves": tally.moves,
        "seconds": seconds,
        "seed": playtest.seed,
        "results": Value::from_iter(results),
        "players": players,
        "endings": tally.endings,
    });
    common.answer(json, text)
}
