//! A search from the goal, where that is one position. Rules give no way to take a move back, so it plays moves forwards from
//! there, and trusts that each can be undone by another. That is tested only on the line that is found, so it proves nothing.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use zrf_rules::goal::{Goal, Occupant};
use zrf_rules::{Board, Id, Player, Pos};
use zrf_vm::{Machine, Move, Setup};

use super::distance::{fits, wanted_goals};
use crate::explored::{Explored, NodeId, ROOT};
use crate::search::{Result, Search};

/// Breadth first.
pub(super) struct FromGoal<'a> {
    search: Search<'a>,
    explored: Explored,
    /// By state key, that of a position one move nearer to the goal. The goal has none.
    onward: FxHashMap<u64, Option<u64>>,
    /// The node that is expanded next.
    next: NodeId,
}

impl<'a> FromGoal<'a> {
    pub fn new(mut search: Search<'a>) -> Option<FromGoal<'a>> {
        let (rules, start) = (search.machine.rules(), search.machine.setup());
        let goal = wanted_goals(rules, search.solver)
            .find_map(|(goal, player)| arranged(&start, &places(&rules.board, goal, player)?, player))?;
        if !can_undo_its_moves(&mut search.machine).ok()? {
            return None;
        }
        search.machine = Machine::from_setup(search.machine.program().clone(), &goal);
        let onward = FxHashMap::from_iter([(search.machine.state_key(), None)]);
        Some(FromGoal { explored: Explored::new(&search), onward, next: ROOT, search })
    }

    /// Looks at about so many more positions, if there are any.
    pub fn grow(&mut self, positions: u64) -> Result<()> {
        let FromGoal { search, explored, onward, next } = self;
        let until = search.progress.positions + positions;
        while search.progress.positions < until && (*next as usize) < onward.len() {
            explored.go_to(search, *next)?;
            let (moves, key) = (search.moves()?, search.machine.state_key());
            for index in 0..moves.len() {
                search.play(&moves, index)?;
                if let Entry::Vacant(entry) = onward.entry(search.machine.state_key()) {
                    entry.insert(Some(key));
                    explored.add(search, &moves, index)?;
                }
                search.machine.undo();
            }
            search.recycle(moves);
            *next += 1;
        }
        Ok(())
    }

    pub fn has_reached(&self, machine: &Machine) -> bool {
        self.onward.contains_key(&machine.state_key())
    }

    /// The moves that win from a position that it has reached, if the rules have them.
    pub fn way_from(&self, search: &mut Search) -> Result<Option<Vec<Move>>> {
        search.and_return(|search| {
            let mut line = Vec::new();
            while let Some(&Some(key)) = self.onward.get(&search.machine.state_key())
                && let Some(chosen) = move_to(&mut search.machine, key)?
            {
                search.machine.play(&chosen)?;
                line.push(chosen);
            }
            Ok(search.has_ended_well()?.then_some(line))
        })
    }
}

fn move_to(machine: &mut Machine, key: u64) -> Result<Option<Move>> {
    for chosen in machine.legal_moves()? {
        machine.play(&chosen)?;
        let arrives = machine.state_key() == key;
        machine.undo();
        if arrives {
            return Ok(Some(chosen));
        }
    }
    Ok(None)
}

/// Judges by the first few.
fn can_undo_its_moves(machine: &mut Machine) -> Result<bool> {
    let key = machine.state_key();
    for chosen in machine.legal_moves()?.iter().take(4) {
        machine.play(chosen)?;
        let back = move_to(machine, key)?;
        machine.undo();
        if back.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What a goal wants on which positions, if it wants nothing else and leaves no choice.
fn places(board: &Board, goal: &Goal, player: Player) -> Option<Vec<(Pos, Occupant)>> {
    match goal {
        Goal::All(goals) => {
            Some(goals.iter().map(|goal| places(board, goal, player)).collect::<Option<Vec<_>>>()?.concat())
        }
        Goal::AbsoluteConfig(occupants, areas) => {
            let place = |positions: &[Pos]| match (positions, &occupants[..]) {
                (&[at], &[wanted]) if !wanted.negated => Some((at, wanted)),
                _ => None,
            };
            areas.iter().map(|area| place(area.positions(board, player))).collect()
        }
        _ => None,
    }
}

/// The start, with its pieces exchanged until each place has what it wants.
fn arranged(start: &Setup, places: &[(Pos, Occupant)], player: Player) -> Option<Setup> {
    let (mut goal, mut is_settled) = (start.clone(), vec![false; start.board.len()]);
    for &(place, wanted) in places {
        let mut origins = [place].into_iter().chain((0..start.board.len()).map(Pos::new));
        let origin = origins.find(|&at| !is_settled[at.index()] && fits(wanted, &goal, at, player))?;
        goal.board.swap(origin.index(), place.index());
        is_settled[place.index()] = true;
    }
    Some(goal).filter(|goal| goal.beneath.is_empty())
}
