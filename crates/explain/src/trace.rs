//! The blocks that start on a position, and one of them statement by statement.

use zrf_game::{Error, Game};
use zrf_rules::code::Effect;
use zrf_rules::code::Tally;
use zrf_rules::{Pos, Rules};
use zrf_vm::inspect::{Asker, Detour, Event, Run, Step, Trace};

use crate::quote::{line, quote_within};
use crate::scene::{Scene, contents};
use crate::{Point, facts, overruled};

/// Characters of a statement in the table, and of a block's name in the list.
const CODE_WIDTH: usize = 36;

/// The moves of the piece there, whoever owns it, then the drops of the side to move.
fn runs_at(scene: &mut Scene, at: Pos) -> Result<Vec<Run>, Error> {
    let (side, owner) = (scene.side(), scene.setup.at(at).map(|occupant| occupant.owner));
    let mut runs = scene.inspect(|inspector| inspector.runs(side))?;
    // The other's come last, so that the side's own have the numbers that `why` gives them.
    if let Some(owner) = owner.filter(|&owner| owner != side) {
        runs.extend(scene.inspect(|inspector| inspector.runs(owner))?.into_iter().filter(|run| !run.is_drop));
    }
    runs.retain(|run| run.start == at);
    if runs.is_empty() {
        let held = contents(scene.rules(), at, scene.setup.at(at));
        return Err(Error::new(format!("no block starts there: {held}"), None));
    }
    Ok(runs)
}

/// The start of one of the side's runs, and its number among those that start there.
pub(crate) fn label(runs: &[Run], index: usize) -> Option<(Pos, usize)> {
    let start = runs.get(index)?.start;
    Some((start, runs[..=index].iter().filter(|run| run.start == start).count()))
}

/// One line for each block that starts on a position: its number, and what it makes or why nothing.
pub fn blocks(game: &Game, at: Pos) -> Result<Vec<String>, Error> {
    let (mut scene, mut rows) = (Scene::new(game)?, Vec::new());
    for (index, run) in runs_at(&mut scene, at)?.iter().enumerate() {
        let call = game.sources().calls(run.span).next();
        let name = line(game, &call.unwrap_or_else(|| game.sources().locate(run.span)), CODE_WIDTH);
        let mut outcome = match run.moves.is_empty() {
            true => format!("no move{}", ending(game.rules(), &scene.trace(run, Detour::NONE)?)),
            false => scene.listed(&run.moves),
        };
        if run.side != scene.side() || overruled::is_barred(&scene, run) {
            outcome += " (not run this turn)";
        }
        let piece =
            format!("{}{}", &game.rules().piece_types[run.piece], if run.is_drop { " drop" } else { "" });
        rows.push([(index + 1).to_string(), piece, name.code, outcome]);
    }
    Ok(table(&rows))
}

/// What stopped a run before its end, after a colon.
fn ending(rules: &Rules, trace: &Trace) -> String {
    match trace.steps.iter().rev().map(|step| &step.event).find(|event| !matches!(event, Event::LeftAfter)) {
        Some(Event::Stuck(fact)) => format!(": {}", facts::clause(rules, fact)),
        Some(Event::Decided(decision)) if !decision.holds => {
            format!(": {}", facts::tell(rules, &decision.facts))
        }
        _ => String::new(),
    }
}

/// One of the [`blocks`] as lines: its source, then each statement with the registers as it left them.
pub fn trace(game: &Game, at: Pos, number: usize) -> Result<Vec<String>, Error> {
    let mut scene = Scene::new(game)?;
    let runs = runs_at(&mut scene, at)?;
    let Some(run) = number.checked_sub(1).and_then(|index| runs.get(index)) else {
        let hint = format!("those that start on {} are numbered from 1 to {}", scene.name(at), runs.len());
        return Err(Error::new(format!("there is no block {number}"), hint));
    };
    let trace = scene.trace(run, Detour::NONE)?;
    let heading = Point::new(format!("Block {number}, of {}:", scene.mover(run)))
        .quoting(quote_within(game, run.span, run.piece));
    let mut rows = vec![["line", "statement", "here", "from", "to", "mark", ""].map(str::to_owned)];
    let mut quoted = std::collections::HashMap::new();
    for step in &trace.steps {
        let code = quoted
            .entry(step.span)
            .or_insert_with(|| line(game, &game.sources().locate(step.span), CODE_WIDTH));
        let name = |pos: Option<Pos>| pos.map_or("-", |pos| scene.name(pos)).to_owned();
        let (from, effect) = (if run.is_drop { None } else { Some(step.from) }, effect(&scene, step));
        let (number, code) = (code.line.to_string(), code.code.clone());
        rows.push([number, code, name(Some(step.here)), name(from), name(step.to), name(step.mark), effect]);
    }
    let last = match (trace.is_cut_short, &run.moves[..]) {
        (true, _) => format!("The trace ends here, after {} instructions.", Detour::NONE.most_work),
        (_, []) => "It makes no move.".to_owned(),
        (_, moves) => format!("It makes {}.", scene.listed(moves)),
    };
    Ok(heading.to_string().lines().map(str::to_owned).chain(table(&rows)).chain([last]).collect())
}

fn effect(scene: &Scene, step: &Step) -> String {
    let rules = scene.rules();
    match &step.event {
        Event::Went => String::new(),
        Event::Stuck(fact) => format!("stops: {}", facts::clause(rules, fact)),
        Event::Decided(decision) => {
            let answer = match (decision.asker, decision.holds) {
                (Asker::Verify, false) => "stops",
                (_, true) => "true",
                (_, false) => "false",
            };
            format!("{answer}: {}", facts::tell(rules, &decision.facts))
        }
        Event::Cascaded(from, to) => format!("keeps {} - {}", scene.name(*from), scene.name(*to)),
        Event::Queued(_, None) | Event::SetPositionFlag(.., None) => "off the board, so nothing".to_owned(),
        Event::Queued(effect, Some(at)) => format!("will {} on {}", queued(rules, *effect), scene.name(*at)),
        Event::SetFlag(flag, value) => format!("{} = {value}", &rules.flags[*flag]),
        Event::SetPositionFlag(flag, value, Some(at)) => {
            format!("{} = {value} on {}", &rules.position_flags[*flag], scene.name(*at))
        }
        Event::SetNumber(variable, value) => format!("{} = {value}", &rules.variables[*variable]),
        Event::Tallied(tally, value, at) => match (*tally, at.map(|at| scene.name(at))) {
            (Tally::AddToCounter(counter), _) => {
                format!("will add {value} to {}", &rules.counter_names[counter])
            }
            (Tally::SetCounter(counter), _) => {
                format!("will set {} to {value}", &rules.counter_names[counter])
            }
            (Tally::AddToReserve(piece), _) => {
                format!("will add {value} to the reserve of {}", &rules.piece_types[piece])
            }
            (Tally::Name, _) => format!("will add {value} to the move's name"),
            (Tally::Lift, Some(at)) => format!("will lift {value} from {at}"),
            (Tally::Lift, None) => "off the board, so nothing".to_owned(),
            (Tally::Put, Some(at)) => format!("will put {value} on {at}"),
            (Tally::Put, None) => format!("will put {value} off the board"),
        },
        Event::Added(moves) if moves.is_empty() => {
            "no move: no piece to move, or none to promote to".to_owned()
        }
        Event::Added(moves) => format!("makes {}", scene.listed(moves)),
        Event::EnteredAfter => "the board shows the move so far".to_owned(),
        Event::LeftAfter => "ends; the board is as before it".to_owned(),
        Event::TookSide(side) => format!("as {}", &rules.players[*side]),
    }
}

fn queued(rules: &Rules, effect: Effect) -> String {
    match effect {
        Effect::Capture => "capture".to_owned(),
        Effect::NamePlace => "name the move by the position".to_owned(),
        Effect::Name(name) => format!("call the move \"{}\"", &rules.move_names[name]),
        Effect::Flip => "flip the piece".to_owned(),
        Effect::ChangeOwner => "take over the piece".to_owned(),
        Effect::ChangeType(piece) => format!("change to {}", &rules.piece_types[piece]),
        Effect::Create(_, piece) => format!("create a {}", &rules.piece_types[piece]),
        Effect::SetAttribute(attribute, value) => format!("make {} {value}", &rules.attributes[attribute]),
    }
}

fn table<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<String> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
