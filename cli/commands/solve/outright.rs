//! `zrf solve --outright`.

use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};
use zrf_ai::{Adviser, Knowledge};
use zrf_game::{Error, Game};
use zrf_solver::{Limits, Progress, Reason, Status, solve_outright};
use zrf_vm::Verdict;

use crate::args::Common;
use crate::interrupt::STOP;
use crate::output::Failure;
use crate::progress;
use crate::view::verdict_word;

pub(super) fn solve(common: &Common, mut game: Game, limits: Limits) -> Result<Status, Failure> {
    let (began, memory) = (Instant::now(), limits.memory / 16);
    let (knowledge, start) = (Arc::new(Knowledge::of_game(&game, None)?), game.machine().clone());
    let (share, deadline) = (memory / limits.threads.max(1), began.checked_add(limits.time));
    let advisers = || Box::new(Adviser::new(&knowledge, &start, share, deadline, &STOP)) as _;
    let report =
        |Progress { stage, positions, .. }| progress::show(&format!("{stage}: {positions} positions"));
    let limits = Limits { memory: limits.memory - memory, ..limits };
    let values = game.examine(|machine| solve_outright(machine, limits, &advisers, &STOP, &report));
    progress::clear();
    let (values, player) = (values?, game.to_move().to_owned());
    let mut moves = values
        .moves
        .iter()
        .map(|(chosen, verdict)| Ok((game.describe(chosen, common.style())?.text, *verdict)))
        .collect::<Result<Vec<_>, Error>>()?;
    moves.sort_by_key(|(_, verdict)| {
        [Verdict::Win, Verdict::Draw, Verdict::Loss].iter().position(|it| Some(*it) == *verdict).unwrap_or(3)
    });
    let mut lines = Vec::from_iter(
        values
            .verdict
            .map(|verdict| format!("With best play it is a {} for {player}.", verdict_word(verdict))),
    );
    lines.extend(
        values.gave_up.map(|reason| format!("Gave up on the moves marked ?: {}.", explained(reason))),
    );
    lines.push(String::new());
    lines.extend(
        moves.iter().map(|(text, verdict)| format!("{:4}  {text}", verdict.map_or("?", verdict_word))),
    );
    let json = json!({
        "status": if values.verdict.is_some() { "solved" } else { "gave-up" },
        "value": values.verdict.map(verdict_word),
        "moves": Value::from_iter(moves.iter().map(|(text, verdict)| json!({"move": text, "value": verdict.map(verdict_word)}))),
        "positions": values.positions,
        "seconds": began.elapsed().as_secs_f64(),
    });
    common.answer(json, lines.join("\n"))?;
    Ok(values.gave_up.filter(|_| values.verdict.is_none()).map_or(Status::Solved, Status::GaveUp))
}

pub(super) fn explained(reason: Reason) -> &'static str {
    match reason {
        Reason::Time => "the time ran out (--time)",
        Reason::Memory => "the memory ran out (--memory)",
        Reason::Stopped => "it was stopped",
        Reason::Length => "a line went on for too long",
    }
}
