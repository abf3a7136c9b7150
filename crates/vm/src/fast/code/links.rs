//! The board in the form in which the interpreter walks it.

use std::sync::OnceLock;

use zrf_rules::code::Place;
use zrf_rules::{Direction, Id, Player, Pos};

use super::instruction::Bytecode;
use crate::execute::Game;
use crate::ir::{Routes, Sets};

/// The lines along which one step leads.
pub(crate) struct Lines {
    /// Each line in order, and after each the position that is off the board.
    pub order: Vec<u16>,
    /// By position, its place there.
    pub places: Vec<u32>,
}

pub(crate) struct View {
    /// By row, where it begins among the links.
    pub rows: Vec<u32>,
    /// By the code of an owner, the bit of its class.
    pub classes: [u8; 256],
    scans: Vec<OnceLock<Lines>>,
}

pub(crate) struct Links {
    pub links: Vec<u16>,
    /// By side.
    pub views: Vec<View>,
}

impl Links {
    pub fn new(game: &Game, code: &Bytecode) -> Links {
        let (board, off_board) = (&game.rules.board, game.rules.board.positions.len() as u16);
        let mut links: Vec<u16> = (0..=off_board).collect();
        let mut known = rustc_hash::FxHashMap::<(Direction, bool), u32>::default();
        let mut view = |side: Player| {
            let mut row = |&step: &Place| {
                let (Place::Step(direction) | Place::StepBack(direction)) = step else { return 0 };
                *known.entry((board.seen_by(side, direction), step == Place::Step(direction))).or_insert_with(
                    || {
                        let ends = board.positions.ids().map(|from| Routes::step(board, side, from, step));
                        let first = links.len() as u32;
                        links.extend(
                            ends.map(|end| end.map_or(off_board, |end| end.index() as u16))
                                .chain([off_board]),
                        );
                        first
                    },
                )
            };
            let class = |owner: usize| match owner {
                0 => 1,
                255 => 8,
                _ if owner == side.index() + 1 => 2,
                _ => 4,
            };
            View {
                rows: [0].into_iter().chain(code.steps.iter().map(&mut row)).collect(),
                classes: std::array::from_fn(class),
                scans: code.scans.iter().map(|_| OnceLock::new()).collect(),
            }
        };
        let views = game.rules.players.ids().map(&mut view).collect();
        Links { links, views }
    }
}

impl View {
    /// They are made on first use.
    #[inline(always)]
    pub fn lines(&self, game: &Game, code: &Bytecode, sets: &Sets, side: Player, scan: u16) -> &Lines {
        self.scans[usize::from(scan)].get_or_init(|| {
            let (board, (step, within)) = (&game.rules.board, code.scans[usize::from(scan)]);
            let next = |at: Pos| {
                Routes::step(board, side, at, step).filter(|_| sets.contains(game, within, side, at))
            };
            let mut is_led_to = vec![false; board.positions.len()];
            board.positions.ids().filter_map(next).for_each(|to| is_led_to[to.index()] = true);
            let mut lines = Lines { order: Vec::new(), places: vec![u32::MAX; is_led_to.len()] };
            // A line that runs into another, or into itself, ends there.
            for head in board.positions.ids().filter(|at| !is_led_to[at.index()]).chain(board.positions.ids())
            {
                let (mut at, first) = (Some(head), lines.order.len());
                while let Some(pos) = at.filter(|pos| lines.places[pos.index()] == u32::MAX) {
                    lines.places[pos.index()] = lines.order.len() as u32;
                    lines.order.push(pos.index() as u16);
                    at = next(pos);
                }
                if lines.order.len() > first {
                    lines.order.push(is_led_to.len() as u16);
                }
            }
            lines
        })
    }
}
