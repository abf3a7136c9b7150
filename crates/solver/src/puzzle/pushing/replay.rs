//! From the model's pushes to the real moves.

use std::collections::VecDeque;

use zrf_rules::Pos;
use zrf_vm::{Machine, Move};

use super::model::{Cell, Kind, Model, WALL};
use super::survey::Push;

/// `None` if the real rules do not allow it.
pub(super) fn replay(model: &Model, machine: &mut Machine, pushes: &[Push]) -> Option<Vec<Move>> {
    let (mut board, mut walker, mut line) = (model.start.clone(), model.walker, Vec::new());
    // Of the moves that lead along a path, the longest.
    let mut go = |path: &[Pos]| {
        let moves = machine.legal_moves().ok()?;
        let steps =
            |chosen: &Move| path.iter().rposition(|&at| chosen.key_segment() == Some((Some(path[0]), at)));
        let (steps, chosen) = moves
            .iter()
            .filter_map(|chosen| Some((steps(chosen)?, chosen)))
            .max_by_key(|(steps, _)| *steps)?;
        machine.play(chosen).ok()?;
        line.push(chosen.clone());
        Some(steps).filter(|&steps| steps > 0)
    };
    for &(load, way) in pushes {
        let path = path(model, &board, walker, model.behind(load, way))?;
        let mut done = 0;
        while done + 1 < path.len() {
            done += go(&path[done..])?;
        }
        go(&[path[done], model.positions[load]])?;
        [board[load], board[model.ahead(load, way)]] = model.push(&board, load, way)?;
        walker = load;
    }
    Some(line)
}

fn path(model: &Model, board: &[Kind], from: Cell, to: Cell) -> Option<Vec<Pos>> {
    let (mut onward, mut queue) = (vec![WALL; board.len()], VecDeque::from([to]));
    onward[to] = to;
    while onward[from] == WALL {
        let cell = queue.pop_front()?;
        for earlier in (0..model.directions).map(|way| model.behind(cell, way)) {
            if onward[earlier] == WALL && model.is_ground(board[earlier]) {
                onward[earlier] = cell;
                queue.push_back(earlier);
            }
        }
    }
    let cells = std::iter::successors(Some(from), |&cell| (cell != to).then(|| onward[cell]));
    Some(cells.map(|cell| model.positions[cell]).collect())
}
