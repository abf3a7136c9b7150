//! Makes a board: plants a solution, spoils all rivals, then tunes the difficulty.

use std::ops::ControlFlow;

use super::board::{Board, SIDES, Size};
use super::plant::plant;
use crate::Difficulty;
use crate::chance::Chance;
use crate::input::{Error, within};

const MOST_STONES: usize = 25;
const REPAIRS: usize = 2000;
/// With no difficulty to aim for.
const ROUNDS: usize = 500;
/// With one that is not yet met: the most rounds, and the most routes to count in them all.
const ROUNDS_TO_MEET: usize = 20_000;
const ROUTES_TO_MEET: u64 = 300_000_000;

/// A board with one solution. That has `stones` stones, or else the most below that which can be.
pub fn generate(
    columns: i64,
    rows: i64,
    stones: i64,
    wanted: Option<Difficulty>,
    seed: u64,
) -> Result<Board, Error> {
    let size = Size {
        columns: within("X, the number of columns,", columns, SIDES)?,
        rows: within("Y, the number of rows,", rows, SIDES)?,
    };
    let what = format!("on a {columns}×{rows} board N, the number of stones on the solution,");
    let stones = within(&what, stones, size.shortest()..=MOST_STONES)?;
    let mut chance = Chance::new(seed);
    loop {
        let mut draft = Draft::new(size, plant(size, stones, &mut chance), &mut chance);
        if draft.spoil_rivals(&mut chance) {
            draft.tune(wanted, &mut chance);
            return Ok(draft.board);
        }
    }
}

struct Draft {
    board: Board,
    solution: Vec<usize>,
    /// The letters of the solution, without A and Z. The board has no others.
    alphabet: Vec<u8>,
}

impl Draft {
    fn new(size: Size, solution: Vec<usize>, chance: &mut Chance) -> Draft {
        let mut alphabet: Vec<u8> = (b'B'..).take(solution.len() - 2).collect();
        chance.shuffle(&mut alphabet);
        let mut letters: Vec<u8> = (0..size.stones()).map(|_| chance.pick(&alphabet)).collect();
        for (&stone, &letter) in solution.iter().zip(b"A".iter().chain(&alphabet).chain(b"Z")) {
            letters[stone] = letter;
        }
        Draft { board: Board { size, letters }, solution, alphabet }
    }

    fn off_solution(&self, stones: impl Iterator<Item = usize>) -> Vec<usize> {
        stones.filter(|stone| !self.solution.contains(stone)).collect()
    }

    /// Makes one rival after another repeat a letter, and returns whether none is left.
    fn spoil_rivals(&mut self, chance: &mut Chance) -> bool {
        for _ in 0..REPAIRS {
            let rival = self.board.find_solution(self.solution.len(), |route| route != self.solution);
            let Some(rival) = rival else { return true };
            let changed = chance.pick(&self.off_solution(rival.iter().copied()));
            let others: Vec<usize> =
                rival[1..rival.len() - 1].iter().copied().filter(|&stone| stone != changed).collect();
            self.board.letters[changed] = self.board.letters[chance.pick(&others)];
        }
        false
    }

    /// The hopeful routes from the easier end, unless there is a rival.
    fn hopeful_routes(&self) -> Option<u64> {
        let stones = self.solution.len();
        let refuse_rival = |route: &[usize]| {
            if route == self.solution { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let from_a = self.board.search(stones, refuse_rival)?;
        Some(from_a.min(self.board.reversed().search(stones, |_| ControlFlow::Continue(()))?))
    }

    /// Changes letters at random, and keeps each change that does not lead away from what is wanted.
    fn tune(&mut self, wanted: Option<Difficulty>, chance: &mut Chance) {
        let free = self.off_solution(0..self.board.size.stones());
        let stones = self.solution.len();
        let difficulty = |routes| Difficulty::of_search(routes, stones);
        let (mut routes, mut counted) = (self.hopeful_routes().unwrap_or_default(), 0);
        for _ in 0..if wanted.is_some() { ROUNDS_TO_MEET } else { ROUNDS } {
            if counted > ROUTES_TO_MEET || wanted.is_some_and(|wanted| difficulty(routes).meets(wanted)) {
                break;
            }
            counted += 2 * routes;
            let stone = chance.pick(&free);
            let old = std::mem::replace(&mut self.board.letters[stone], chance.pick(&self.alphabet));
            let is_no_worse = |&new: &u64| match wanted {
                Some(wanted) if difficulty(new.max(routes)) > wanted => {
                    difficulty(new).miss(wanted) <= difficulty(routes).miss(wanted)
                }
                _ => new >= routes,
            };
            match self.hopeful_routes().filter(is_no_worse) {
                Some(new) => routes = new,
                None => self.board.letters[stone] = old,
            }
        }
    }
}
