//! What kept a block from making a move.
//!
//! Where a block stopped need not be the reason: it may have been going elsewhere. So it is run again
//! with some conditions overruled, the most plausible first, until it does make the move. Those
//! conditions are the obstacles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use zrf_game::Error;
use zrf_game::words::capitalised;
use zrf_notation::Wish;
use zrf_rules::code::{Query, Test};
use zrf_vm::inspect::{Asker, Decision, Detour, Event, Fact, Run, Step, Trace};

use crate::quote::quote_within;
use crate::scene::Scene;
use crate::trace::label;
use crate::{Point, facts, overruled};

/// Instructions for all the blocks of one search. Each gets its share of what is left.
const WORK: usize = 6_000_000;
/// A detour may be this many times as long as the real run, and this much more, before it counts as endless.
const LONGER: (usize, usize) = (4, 20_000);
/// What starting a run costs.
const OVERHEAD: usize = 30;
/// Blocks are told of only if they missed by at most this much more than the nearest, and only so many.
const SLACK: u32 = 12;
const MOST_BLOCKS: usize = 3;
/// Obstacles that are told for one block.
const MOST_OBSTACLES: usize = 4;

struct Miss {
    /// An index among the runs.
    run: usize,
    cost: u32,
    overruled: Vec<usize>,
}

/// What is in the way of the blocks that the turn allows, or of those that it bars. If nothing is found,
/// it also says whether it is certain that the piece's own blocks cannot meet the wishes.
pub(crate) fn near_misses(
    scene: &mut Scene,
    runs: &[Run],
    wishes: &[Wish],
    are_barred: bool,
) -> Result<(Vec<Point>, bool), Error> {
    let is_own = |run: &Run, wish: &Wish| match *wish {
        Wish::Drop { piece, .. } => run.is_drop && piece.is_none_or(|piece| piece == run.piece),
        _ => !run.is_drop && wish.origin() == Some(run.start),
    };
    let is_on_the_spot =
        |run: &Run| !run.is_drop || wishes.iter().any(|wish| wish.destination() == Some(run.start));
    // A drop may travel from where it starts, and a block may move another piece than its own.
    let mut circles = [Vec::new(), Vec::new(), Vec::new()];
    for (index, run) in
        runs.iter().enumerate().filter(|(_, run)| overruled::is_barred(scene, run) == are_barred)
    {
        let is_own = wishes.iter().any(|wish| is_own(run, wish));
        circles[if is_own { usize::from(!is_on_the_spot(run)) } else { 2 }].push(index);
    }
    let mut is_certain = true;
    for (distance, circle) in circles.iter().enumerate() {
        let (misses, is_complete) = search(scene, runs, circle, wishes)?;
        let points = tell(scene, runs, &misses)?;
        if !points.is_empty() {
            return Ok((points, true));
        }
        is_certain &= is_complete || distance > 0;
    }
    Ok((Vec::new(), is_certain))
}

fn tell(scene: &mut Scene, runs: &[Run], misses: &[Miss]) -> Result<Vec<Point>, Error> {
    let (mut points, mut last_mover) = (Vec::new(), None);
    for miss in misses {
        let run = &runs[miss.run];
        let mover = Some((run.start, run.piece, run.is_drop));
        let mut own = obstacles(scene, run, miss, mover == last_mover)?;
        let Some(first) = own.first_mut() else { continue };
        first.block = label(runs, miss.run);
        // Blocks that begin alike often stop alike.
        let reason = |point: &Point| point.text.split_once(':').map(|(_, reason)| reason.to_owned());
        if !points.iter().any(|told| reason(told) == reason(first)) {
            points.extend(own.into_iter().chain(overruled::barred(scene, run)));
            last_mover = mover;
        }
    }
    Ok(points)
}

/// The nearest misses among some runs, and whether it is certain that no other comes near.
fn search(
    scene: &mut Scene,
    runs: &[Run],
    tried: &[usize],
    wishes: &[Wish],
) -> Result<(Vec<Miss>, bool), Error> {
    let (mut misses, mut is_complete, mut work) = (Vec::<Miss>::new(), true, WORK);
    for (done, &index) in tried.iter().enumerate() {
        let share = work / (tried.len() - done);
        let most_cost = misses.iter().map(|miss| miss.cost + SLACK).min().unwrap_or(u32::MAX);
        let mut search = Search { run: &runs[index], wishes, work: share, most_cost, is_complete: true };
        misses.extend(search.cheapest(scene)?.map(|(cost, overruled)| Miss { run: index, cost, overruled }));
        (work, is_complete) = (work - share + search.work, is_complete && search.is_complete);
    }
    misses.sort_by_key(|miss| miss.cost);
    let nearest = misses.first().map_or(0, |miss| miss.cost);
    misses.retain(|miss| miss.cost <= nearest + SLACK);
    misses.truncate(MOST_BLOCKS);
    Ok((misses, is_complete))
}

struct Search<'a> {
    run: &'a Run,
    wishes: &'a [Wish],
    work: usize,
    most_cost: u32,
    is_complete: bool,
}

impl Search<'_> {
    fn cheapest(&mut self, scene: &mut Scene) -> Result<Option<(u32, Vec<usize>)>, Error> {
        let (mut queue, mut longest) = (BinaryHeap::from([Reverse((0, Vec::new()))]), Detour::NONE.most_work);
        while let Some(Reverse((cost, overruled))) = queue.pop() {
            if self.work == 0 {
                self.is_complete = false;
                break;
            }
            let detour = Detour { overruled: &overruled, most_work: longest, names_attackers: false };
            // A fault on a way that the code never takes is no fault of the rules.
            let trace = scene.trace(self.run, detour).unwrap_or(Trace { work: longest, ..Trace::default() });
            if trace.moves().any(|made| self.wishes.iter().any(|wish| wish.is_met_by(made))) {
                return Ok(Some((cost, overruled)));
            }
            if overruled.is_empty() {
                longest = trace.work * LONGER.0 + LONGER.1;
            }
            self.work = self.work.saturating_sub(trace.work + OVERHEAD + attack_work(&trace));
            self.is_complete &= !trace.is_cut_short;
            let last =
                overruled.last().and_then(|&last| trace.decisions().nth(last)).map(|(step, _)| step.span);
            let later = trace.decisions().enumerate().skip(overruled.last().map_or(0, |last| last + 1));
            for (index, (step, decision)) in later {
                // A row of pieces in the way is hardly less likely than one.
                let cost = self
                    .cost(step, decision)
                    .map(|more| cost + if last == Some(step.span) { more / 3 } else { more });
                let detour = || [&overruled[..], &[index]].concat();
                queue.extend(
                    cost.filter(|&cost| cost <= self.most_cost).map(|cost| Reverse((cost, detour()))),
                );
            }
        }
        Ok(None)
    }

    /// How far-fetched it is to blame a decision. `None` if it cannot be to blame.
    fn cost(&self, step: &Step, decision: &Decision) -> Option<u32> {
        let is_fixed = |fact: &Fact| match fact {
            Fact::Tested { test, .. } => !matches!(test, Test::State(_) | Test::PositionFlag(_)),
            other => matches!(other, Fact::Nowhere(..)),
        };
        let is_geometry = decision.facts.iter().all(is_fixed);
        let is_at_goal = self.wishes.iter().any(|wish| wish.destination() == Some(step.here));
        let cost = match (decision.asker, decision.holds) {
            // The wrong place is a worse fit than the wrong piece.
            (Asker::Verify, false) if decision.facts.last().is_some_and(is_fixed) => 24,
            (Asker::Verify, false) => 10,
            (Asker::Verify | Asker::Value, _) => return None,
            // Such a loop only finds its way about the board.
            (Asker::While, _) if is_geometry => return None,
            // A loop that counts its steps says more than any one of the things that were counted.
            (Asker::While, _) if matches!(decision.facts.last(), Some(Fact::Compared(..))) => 10,
            (Asker::If, _) if is_geometry => 30,
            (Asker::If | Asker::While, _) => 13,
        };
        // A flag only passes on what some other condition found.
        let is_hearsay = decision.facts.iter().all(|fact| matches!(fact, Fact::Flag(..)));
        Some(cost + 4 * u32::from(is_hearsay) - 2 * u32::from(is_at_goal))
    }
}

/// A test for attack is one instruction, but generates moves.
fn attack_work(trace: &Trace) -> usize {
    let is_slow = |fact: &&Fact| {
        matches!(fact, Fact::Tested { test: Test::State(query), .. }
            if matches!(query, Query::Attacked(_) | Query::Defended(_) | Query::InCheck | Query::CanMove))
    };
    200 * trace.decisions().flat_map(|(_, decision)| &decision.facts).filter(is_slow).count()
}

/// One point for each obstacle. Those that one statement raised in a row are told together.
/// `is_another` says that a block of the same piece has just been told of.
fn obstacles(scene: &mut Scene, run: &Run, miss: &Miss, is_another: bool) -> Result<Vec<Point>, Error> {
    let trace = scene.trace(run, Detour { overruled: &miss.overruled, ..Detour::NONE })?;
    let decisions =
        trace.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step, step.decision()?)));
    let blamed: Vec<_> =
        decisions.enumerate().filter(|(index, _)| miss.overruled.contains(index)).map(|(_, it)| it).collect();
    let (rules, mut points) = (scene.rules(), Vec::new());
    let groups = blamed.chunk_by(|a, b| a.1.span == b.1.span && a.2.holds == b.2.holds);
    for (count, group) in groups.take(MOST_OBSTACLES).enumerate() {
        let (at, step, decision) = group[0];
        let seen: Vec<Fact> = group.iter().flat_map(|(.., decision)| decision.facts.clone()).collect();
        let what = match (decision.asker, decision.holds) {
            (Asker::While, true) => "a `while` that goes on too long",
            (Asker::While, false) => "a `while` that ends too soon",
            (Asker::If, true) => "an `if` that holds",
            (Asker::If, false) => "an `if` that does not hold",
            _ => "a `verify`",
        };
        let lead = match count {
            0 if is_another => "Another of its blocks is stopped by".to_owned(),
            0 => format!("{} is stopped by", capitalised(&scene.mover(run))),
            _ => "Past that, it would be stopped by".to_owned(),
        };
        let when = if step.is_looking_ahead { "after the move, " } else { "" };
        let text = format!("{lead} {what}: {when}{}.", facts::tell(rules, &seen));
        // A player is told only of the nearest miss, since the others are about other ways of moving.
        let plain = (count == 0 && !is_another).then(|| {
            let reason = facts::tell_plainly(rules, &seen).map(|reason| format!(": {when}{reason}"));
            format!("{} cannot go there now{}.", capitalised(&scene.mover(run)), reason.unwrap_or_default())
        });
        points.push(
            Point { plain, ..Point::new(text) }
                .quoting(quote_within(&scene.game, step.span, run.piece))
                .at(facts::positions(&seen)),
        );
        points.extend(origin_of_flag(scene, run, &trace.steps[..at], decision));
    }
    Ok(points)
}

/// Where a flag got its value, if it settled a decision or began it.
fn origin_of_flag(scene: &Scene, run: &Run, earlier: &[Step], decision: &Decision) -> Option<Point> {
    let is_flag =
        |fact: &&Fact| matches!(fact, Fact::Flag(..) | Fact::Tested { test: Test::PositionFlag(_), .. });
    let flag = decision.facts.last().into_iter().chain(decision.facts.first()).find(is_flag)?;
    let is_setter = |step: &Step| match (&step.event, flag) {
        (Event::SetFlag(set, _), Fact::Flag(read, _)) => set == read,
        (Event::SetPositionFlag(set, _, on), Fact::Tested { test: Test::PositionFlag(read), at, .. }) => {
            set == read && *on == Some(*at)
        }
        _ => false,
    };
    let index = earlier.iter().rposition(is_setter)?;
    let setter = &earlier[index];
    let own = earlier[..index].last().filter(|before| before.span == setter.span).and_then(Step::decision);
    let (rules, at) = (scene.rules(), scene.name(setter.here));
    let name = match setter.event {
        Event::SetFlag(flag, _) => &rules.flags[flag],
        Event::SetPositionFlag(flag, ..) => &rules.position_flags[flag],
        _ => return None,
    };
    let text = match own {
        Some(own) => format!("`{name}` got its value on {at}: {}.", facts::tell(rules, &own.facts)),
        None => format!("`{name}` got its value on {at}, and nothing has changed it since."),
    };
    Some(Point::new(text).quoting(quote_within(&scene.game, setter.span, run.piece)).at([setter.here]))
}
