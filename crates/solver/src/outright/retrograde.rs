//! For games in which positions can come again: lists them all, and works back from those that end the game. What is left
//! goes on for ever with best play, which is a draw.

use rustc_hash::FxHashMap;
use zrf_vm::Move;

use super::value::{DRAW, Value, value_of};
use crate::explored::{Explored, NodeId, ROOT};
use crate::search::{Reason, Result, Search, Stop};

struct Node {
    /// Once the game is known to be won or lost from here, or ends here.
    value: Option<Value>,
    is_solvers: bool,
    /// Its moves that are not yet known to lose.
    open: u32,
    origins: Vec<NodeId>,
}

/// The value of each of the moves.
pub(super) fn values(search: &mut Search, firsts: &[Move]) -> Result<Vec<Value>> {
    let (depth, mut explored) = (search.machine.moves_played(), Explored::new(search));
    let node = |search: &Search| Node {
        value: None,
        is_solvers: search.is_solvers_move(),
        open: 0,
        origins: Vec::new(),
    };
    let (mut nodes, mut ids) = (vec![node(search)], FxHashMap::from_iter([(search.key(), ROOT)]));
    let (mut decided, mut links, mut next) = (Vec::new(), 0, ROOT);
    while (next as usize) < nodes.len() {
        explored.go_to(search, next)?;
        let moves = search.moves()?;
        nodes[next as usize].open = moves.len() as u32;
        if moves.is_empty() {
            nodes[next as usize].value = Some(value_of(search.machine.outcome()?, search.solver));
            decided.push(next);
        }
        for index in 0..moves.len() {
            search.play(&moves, index)?;
            let id = *ids.entry(search.key()).or_insert(nodes.len() as NodeId);
            if id as usize == nodes.len() {
                explored.add(search, &moves, index)?;
                nodes.push(node(search));
            }
            nodes[id as usize].origins.push(next);
            search.machine.undo();
        }
        links += moves.len();
        if 160 * nodes.len() + 8 * links > search.memory {
            return Err(Stop::GaveUp(Reason::Memory));
        }
        search.recycle(moves);
        next += 1;
    }
    while let Some(id) = decided.pop() {
        let Some(value) = nodes[id as usize].value.filter(|&value| value != DRAW) else { continue };
        for origin in std::mem::take(&mut nodes[id as usize].origins) {
            let node = &mut nodes[origin as usize];
            node.open -= 1;
            if node.value.is_none() && (node.is_solvers == (value > DRAW) || node.open == 0) {
                node.value = Some(value);
                decided.push(origin);
            }
        }
    }
    search.machine.undo_to(depth);
    let value_after = |chosen: &Move| {
        search.machine.play(chosen)?;
        let value = nodes[ids[&search.key()] as usize].value.unwrap_or(DRAW);
        search.machine.undo();
        Ok(value)
    };
    firsts.iter().map(value_after).collect()
}
