//! `zrf playtest`.

mod files;
mod merge;
mod summary;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::ArgPredicate;
use zrf_ai::Level;
use zrf_game::{Error, Game};
use zrf_picture::{Choices, Gallery, View};
use zrf_playtest::Sprt;
use zrf_playtest::{Contender, Ladder, Outlines, Playtest, TimeControl};

use self::files::Files;
pub use self::merge::{MergeArgs, merge};
use crate::args::{Common, GameArgs};
use crate::output::{Failure, Outcome, counted};
use crate::{interrupt, progress, reports};

/// For each rung, in a report.
const LADDER_GAMES: u64 = 20;

#[derive(Args)]
pub struct PlaytestArgs {
    #[command(flatten)]
    game: GameArgs,
    /// random, ai, ai:100ms, xboard:COMMAND, uci:COMMAND or gtp:COMMAND: once for all, or once for each player in order of first turn
    #[arg(long = "player", value_name = "PLAYER", default_value = "random")]
    players: Vec<Contender>,
    /// Games to play [default: 100, or with --sprt up to 20000]
    #[arg(
        long,
        value_name = "N",
        default_value_t = 100,
        default_value_if("sprt", ArgPredicate::IsPresent, "20000"),
        hide_default_value = true
    )]
    games: u64,
    /// Stop once it is clear whether the first player leads by HIGH or by LOW Elo; implies --rotate
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Stop a game that is still going after this many moves
    #[arg(long, value_name = "M", default_value_t = 1000)]
    max_moves: u64,
    /// Play this many turns at random at the start [default: 2 for each seat, or none in a puzzle or with a random player]
    #[arg(long, value_name = "N")]
    opening: Option<u64>,
    /// Move the players on by one seat after each game; the games of one round share an opening
    #[arg(long)]
    rotate: bool,
    /// Also count choices, and find unused pieces and rules [default unless all play at random and no file is written]
    #[arg(long)]
    detail: bool,
    /// Games for each step of the skill ladder [default: 20 with --report, else 0]
    #[arg(long, value_name = "N")]
    ladder: Option<u64>,
    /// The computer's levels on the ladder
    #[arg(long, value_name = "L,L,…", value_delimiter = ',', default_value = "2,4,6")]
    levels: Vec<Level>,
    #[command(flatten)]
    files: Files,
    /// Save each game in this folder, as seed-S-game-N.zsg
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// A clock for engines, and for each ai with no limit of its own [default with an engine: 10s+100ms]
    #[arg(long, value_name = "BASE+INCREMENT")]
    clock: Option<TimeControl>,
    /// By how much a clock may be overdrawn before its player forfeits
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = humantime::parse_duration)]
    grace: Duration,
    /// What engines call this game, if not what its `fen` section says
    #[arg(long, value_name = "NAME")]
    engine_variant: Option<String>,
    /// Print all that is said to and by engines on standard error
    #[arg(long)]
    show_protocol: bool,
}

pub fn playtest(common: &Common, args: &PlaytestArgs) -> Outcome {
    let game = args.game.open(common)?;
    let playtest = plan(common, args, &game)?;
    args.files.check(common)?;
    if let Some(folder) = &args.save {
        std::fs::create_dir_all(folder).map_err(|error| {
            Error::new(format!("cannot make the folder {}: {error}", folder.display()), None)
        })?;
        let mut earlier = std::fs::read_dir(folder).into_iter().flatten().flatten();
        earlier.try_for_each(|file| {
            let is_in_the_way = file.file_name().to_string_lossy().starts_with(&playtest.save_prefix());
            if is_in_the_way { common.check_output(&file.path()) } else { Ok(()) }
        })?;
    }
    let results = progress::of_games(common, args.show_protocol, |harness| playtest.run(&game, harness))?;
    if interrupt::is_raised() {
        reports::say(&format!(
            "Interrupted after {} of {}.",
            results.tally.games(),
            counted(args.games, "game")
        ));
        // Empty results must not replace those of an earlier run.
        if results.tally.games() == 0 {
            return Err(Failure::reported());
        }
    }
    if game.rules().options.selection_screen {
        let text = format!("{} is a selection screen, with no moves to play.", results.title);
        return common.answer(summary::json(&results), text);
    }
    args.files.deliver(common, &results, args.sprt)
}

fn plan(common: &Common, args: &PlaytestArgs, game: &Game) -> Result<Playtest, Failure> {
    let seats = game.rules().contestants().len();
    if ![1, seats].contains(&args.players.len()) {
        return Err(Failure::Usage(format!(
            "give --player once for all, or once for each of this game's {}",
            counted(seats, "player")
        )));
    }
    if args.sprt.is_some()
        && (seats != 2 || args.players.len() != 2 || args.players[0].name == args.players[1].name)
    {
        return Err(Failure::Usage("--sprt needs a game for two, and two different --player".to_owned()));
    }
    let writes_files = args.files.report.is_some() || args.files.results.is_some();
    let wants_detail = args.detail || writes_files || !args.players.iter().all(Contender::is_random);
    let mut levels = args.levels.clone();
    levels.sort();
    levels.dedup();
    let usual_ladder = if args.files.report.is_some() { LADDER_GAMES } else { 0 };
    Ok(Playtest {
        contenders: args.players.iter().cycle().take(seats).cloned().collect(),
        rotates: args.rotate || args.sprt.is_some(),
        sprt: args.sprt,
        opening: args.opening,
        games: args.games,
        max_moves: args.max_moves,
        seed: common.seed(),
        clock: args.clock,
        grace: args.grace,
        engine_variant: args.engine_variant.clone(),
        save_in: args.save.clone(),
        existing: common.existing(),
        detail: if writes_files { Some(outlines(common, game)?) } else { wants_detail.then(Vec::new) },
        ladder: Ladder { levels, games: args.ladder.unwrap_or(usual_ladder) },
    })
}

/// The board's picture decides which positions are hidden.
fn outlines(common: &Common, game: &Game) -> Result<Outlines, Error> {
    let gallery = Gallery::new(&common.loader()?.store, game, Choices::default())?;
    let layout = View::default().layout(&gallery);
    Ok(layout
        .places()
        .map(|(pos, place)| (pos, place.corners().iter().map(|it| [it.x, it.y]).collect()))
        .collect())
}
