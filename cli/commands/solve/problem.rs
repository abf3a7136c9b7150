//! Puzzles, and wins that can be forced.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, value_parser};
use serde_json::{Value, json};
use zrf_game::Viewer;
use zrf_game::{Error, Game, with_zsg_ending};
use zrf_notation::Style;
use zrf_solver::{Branch, Limits, Problem, Progress, Solution, Status, Stipulation};

use super::outright::{self, explained};
use crate::args::{Common, GameArgs};
use crate::output::{Failure, Outcome, counted};
use crate::{interrupt, progress, reports, view};

#[derive(Args)]
pub struct SolveArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    options: SolveOptions,
    /// In a game with hidden information, solve the position as though everyone saw all of it
    #[arg(long)]
    reveal: bool,
    /// Save the solution as a .zsg saved game
    #[arg(long, short = 'o', value_name = "FILE")]
    save: Option<PathBuf>,
}

/// What the prompt's `solve` takes too.
#[derive(Args)]
pub struct SolveOptions {
    /// Allow the player to move this many turns
    #[arg(long, value_name = "N")]
    within: Option<u32>,
    /// What the player to move is after
    #[arg(long, default_value = "direct")]
    kind: KindArg,
    /// Count the solutions: the lines of a puzzle or helpmate, or else the winning first moves
    #[arg(long)]
    all: bool,
    /// Show each defence and its answer
    #[arg(long)]
    tree: bool,
    /// Allow only turns that give check, as in tsume shogi
    #[arg(long, conflicts_with = "kind")]
    checks: bool,
    /// Go on until the solution is proved shortest, or the time is up
    #[arg(long)]
    shortest: bool,
    /// In a small game for two, find the result of best play after each move
    #[arg(long, conflicts_with_all = ["within", "kind", "all", "tree", "checks", "shortest"])]
    outright: bool,
    /// Give up after this long, as in 500ms, 10s or 5m
    #[arg(long, default_value = "60s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Megabytes for the tables of positions
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..))]
    memory: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindArg {
    /// A win, whatever the others do
    Direct,
    /// A helpmate: all work for the mover's loss
    Help,
    /// A selfmate: the mover forces the others to win
    #[value(name = "self")]
    Selfmate,
}

pub fn solve(common: &Common, args: &SolveArgs) -> Outcome {
    let mut game = args.game.open(common)?;
    if args.reveal {
        game.show_to(Viewer::Referee);
    }
    args.save.iter().try_for_each(|name| common.check_output(&with_zsg_ending(name)))?;
    // Without the handler Ctrl-C just ends the program.
    _ = interrupt::catch();
    let status = solve_game(common, game, &args.options, args.save.as_deref())?;
    if status == Status::Solved { Ok(()) } else { Err(Failure::reported()) }
}

/// Solves the game's position, and prints what was found.
pub fn solve_game(
    common: &Common,
    mut game: Game,
    args: &SolveOptions,
    save: Option<&Path>,
) -> Result<Status, Failure> {
    if game.hides() {
        let hint = "with all revealed (--reveal, or `reveal` at the prompt) it finds a win for a player who sees everything. `best` and `hint` keep to the view";
        return Err(Error::new(
            "the solver cannot prove a win that depends on hidden information",
            hint.to_owned(),
        )
        .into());
    }
    // A shuffle at the start is part of the puzzle, and not of its solution.
    let (seed, style) = (common.seed(), common.style());
    let rolls = game.roll(&mut zrf_playtest::dice(seed, 0), style)?;
    let limits = Limits {
        time: args.time,
        memory: (args.memory as usize).saturating_mul(1 << 20),
        threads: common.threads(),
    };
    if args.outright {
        return outright::solve(common, game, limits);
    }
    let problem = Problem {
        stipulation: match args.kind {
            KindArg::Direct => Stipulation::Direct,
            KindArg::Help => Stipulation::Help,
            KindArg::Selfmate => Stipulation::Selfmate,
        },
        within: args.within,
        counts_all: args.all,
        wants_tree: args.tree,
        checks_only: args.checks,
        insists: args.shortest,
        limits,
    };
    let began = Instant::now();
    let solution =
        game.examine(|machine| zrf_solver::solve(machine, &problem, &interrupt::STOP, &show_progress));
    progress::clear();
    let (solution, seconds) = (solution?, began.elapsed().as_secs_f64());

    let roll_texts: Vec<String> = rolls.iter().map(|roll| roll.text.clone()).collect();
    let mut text = Vec::from_iter(
        (!rolls.is_empty()).then(|| format!("With --seed {seed} the dice begin: {}.", roll_texts.join("; "))),
    );
    text.extend(heading(&game, &problem, &solution));
    let keys = solution
        .keys
        .iter()
        .map(|key| Ok(game.describe(key, style)?.text))
        .collect::<Result<Vec<_>, Error>>()?;
    let (tree, tree_text) = write_tree(&mut game, &solution.tree, style, 0)?;
    let mut line = rolls;
    for chosen in &solution.line {
        line.push(game.describe(chosen, style)?);
        game.play(chosen.clone())?;
    }
    let has_line = !solution.line.is_empty() || solution.status == Status::Solved;
    // The solution is printed even if it cannot be saved, and saved even if it cannot be printed.
    let saved = match save {
        Some(file) if has_line => Some(game.save(&with_zsg_ending(file), common.existing())),
        _ => None,
    };

    if !keys.is_empty() && problem.stipulation != Stipulation::Help {
        text.extend(keys.iter().map(|key| format!("Key: {key}")));
    }
    if !tree_text.is_empty() {
        text.extend([String::new()].into_iter().chain(tree_text));
        if solution.is_tree_cut {
            text.push("The tree is too large to show whole.".to_owned());
        }
    } else if has_line {
        let is_alone =
            game.rules().players.len() == 1 || line.iter().all(|played| played.player == line[0].player);
        let moves = line.iter().map(|played| if is_alone { played.text.clone() } else { played.to_string() });
        text.extend([String::new()].into_iter().chain(moves).chain([view::status(&mut game)?]));
    }
    let mut json = json!({
        "status": match solution.status {
            Status::Solved => "solved",
            Status::None => "none",
            Status::GaveUp(_) => "gave-up",
        },
        "line": Value::from_iter(line.iter().filter(|_| has_line).map(|played| played.text.as_str())),
        "solutions": solution.solutions,
        "keys": keys,
        "turns": has_line.then_some(solution.turns),
        "shortest": has_line && solution.is_shortest,
        "needs_luck": solution.needs_luck,
        "rolls": roll_texts,
        "seed": seed,
        "positions": solution.positions,
        "seconds": seconds,
    });
    if args.tree {
        json["tree"] = tree;
    }
    let printed = common.answer(json, text.join("\n"));
    if let Some(file) = saved.transpose()? {
        reports::say(&format!("Saved {}.", file.display()));
    }
    printed.map(|()| solution.status)
}

/// What was found, in sentences.
fn heading(game: &Game, problem: &Problem, solution: &Solution) -> Vec<String> {
    let is_puzzle = game.rules().contestants().len() == 1;
    let sought = match problem.stipulation {
        Stipulation::Direct if is_puzzle => "solution".to_owned(),
        Stipulation::Direct => format!("forced win for {}", game.to_move()),
        Stipulation::Help => format!("helpmate of {}", game.to_move()),
        Stipulation::Selfmate => format!("selfmate for {}", game.to_move()),
    };
    let mut lines = Vec::new();
    if solution.status == Status::None {
        let bound = problem.within.map(|turns| format!(" within {}", counted(turns, "turn")));
        lines.push(format!("There is no {sought}{}.", bound.unwrap_or_default()));
        let has_no_goal = game.rules().end_conditions.is_empty() || game.rules().options.selection_screen;
        if has_no_goal {
            lines.push("These rules state no way to win.".to_owned());
        }
    } else if solution.status == Status::Solved || !solution.line.is_empty() {
        let turns = counted(solution.turns, "turn");
        lines.push(match solution.is_shortest {
            true => format!("The shortest {sought} takes {turns}."),
            false => {
                format!("Here is a {sought} of {turns}. It is not proved shortest: --shortest tries to.")
            }
        });
        if solution.needs_luck {
            lines.push("It needs the dice to fall as shown.".to_owned());
        }
        let noun = if is_puzzle || problem.stipulation == Stipulation::Help { "solution" } else { "key" };
        lines.extend(solution.solutions.map(|count| match count {
            u64::MAX => format!("There are at least {}.", counted(count, noun)),
            1 => format!("There is exactly 1 {noun}."),
            _ => format!("There are {}.", counted(count, noun)),
        }));
    }
    if game.rules().hiding.is_some() {
        lines.push("That holds only if everyone sees everything.".to_owned());
    }
    if let Status::GaveUp(reason) = solution.status {
        let why = explained(reason);
        lines.push(match solution.line.is_empty() {
            true => format!(
                "Gave up: {why}. There is no {sought} within {}.",
                counted(solution.turns_ruled_out, "turn")
            ),
            false => format!("Gave up on the rest: {why}."),
        });
    }
    lines
}

/// The branches as JSON, and as indented lines.
fn write_tree(
    game: &mut Game,
    branches: &[Branch],
    style: Style,
    depth: usize,
) -> Result<(Value, Vec<String>), Error> {
    let (mut entries, mut lines) = (Vec::new(), Vec::new());
    for Branch { chosen, replies } in branches {
        let played = game.describe(chosen, style)?;
        game.play(chosen.clone())?;
        let (replies, later) = write_tree(game, replies, style, depth + 1)?;
        game.undo();
        lines.extend([format!("{}{played}", "  ".repeat(depth))].into_iter().chain(later));
        entries.push(json!({"move": played.text, "replies": replies}));
    }
    Ok((entries.into(), lines))
}

fn show_progress(Progress { stage, turns_ruled_out, positions, found }: Progress) {
    let best = found.map_or(String::new(), |turns| {
        format!("; a solution of {}, which Ctrl-C takes", counted(turns, "turn"))
    });
    progress::show(&format!(
        "{stage}: {positions} positions; none within {}{best}",
        counted(turns_ruled_out, "turn")
    ));
}
