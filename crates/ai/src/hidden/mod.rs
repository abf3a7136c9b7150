//! Playing with hidden information. The true position goes no further than this file: all else is given the player's views.

mod belief;
mod mend;

use zrf_vm::{Fault, Machine, Move, Moves, Offer, Setup};

pub(crate) use self::belief::Belief;
use crate::alpha_beta::AlphaBeta;
use crate::task::Task;
use crate::thought::{Judgement, Thought};

const DEEPEST: u32 = 30;
/// What a win counts for in a mean, so that one world does not outweigh all the others.
const WIN: i32 = 3000;

/// All that the player to move has seen, from the start of the game or the position that was set up.
pub(crate) fn views(machine: &Machine) -> Result<Vec<Setup>, Fault> {
    let (mut earlier, player) = (machine.clone(), Some(machine.turn().actor));
    let mut views = vec![earlier.view(player)?];
    while earlier.undo() {
        views.push(earlier.view(player)?);
    }
    views.reverse();
    Ok(views)
}

/// A position that fits what has been seen, with its moves.
pub(crate) struct World {
    pub machine: Machine,
    pub moves: Moves,
    /// For each of those, which of the player's real choices it is.
    choices: Vec<Option<usize>>,
}

impl World {
    pub fn new(mut machine: Machine, choices: &[Move]) -> Result<World, Fault> {
        let (offers, mut moves) = (machine.offers()?, Moves::default());
        machine.generate(&mut moves)?;
        let choice = |index| {
            let Offer { seen, .. } =
                offers.iter().find(|it| it.real.actions() == machine.actions(&moves, index))?;
            choices.iter().position(|choice| choice == seen)
        };
        Ok(World { choices: (0..moves.len()).map(choice).collect(), machine, moves })
    }
}

/// The choice with the best mean score over the worlds, each of which is searched as though all could be seen.
pub(crate) fn choose(search: &mut AlphaBeta, task: &Task, worlds: &[World], choices: &[Move]) -> Thought {
    let (mut best, mut reached) = ((0, 0), 0);
    search.prepare(task);
    for depth in 1..=task.watch.budget.depth.unwrap_or(DEEPEST) {
        let (mut totals, mut rated) = (vec![(0, 0); choices.len()], 0);
        for world in worlds {
            let task = Task { machine: &world.machine, moves: &world.moves, ..*task };
            let Some(scores) = search.rate(&task, depth) else { break };
            for (choice, score) in
                world.choices.iter().zip(scores).filter_map(|(it, score)| Some(((*it)?, score)))
            {
                totals[choice] = (totals[choice].0 + score.clamp(-WIN, WIN), totals[choice].1 + 1);
            }
            rated += 1;
        }
        if rated == worlds.len() || depth == 1 {
            let means = totals.iter().map(|&(sum, count)| sum.checked_div(count).unwrap_or(-WIN));
            // The seed breaks ties.
            let order = |index: usize| (index as u64 + 1).wrapping_mul(task.seed | 1).rotate_left(32);
            best = means.enumerate().max_by_key(|&(index, mean)| (mean, order(index))).unwrap_or(best);
            reached = depth;
        }
        if rated < worlds.len() || task.watch.has_spent(0.4) {
            break;
        }
    }
    let (nodes, elapsed) = (task.watch.nodes(), task.watch.elapsed());
    Thought {
        nodes,
        elapsed,
        ..Thought::new(vec![choices[best.0].clone()], Judgement::Lead(best.1), reached)
    }
}
