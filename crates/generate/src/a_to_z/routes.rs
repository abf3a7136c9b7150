//! Searches the routes of a board, for its solutions and its difficulty. No route can outlast the
//! alphabet, which keeps even a full search short.

use std::ops::ControlFlow;

use super::board::Board;
use crate::Difficulty;

#[derive(Clone, Debug)]
pub struct Analysis {
    pub solutions: u64,
    /// The positions of a shortest solution.
    pub solution: Option<Vec<String>>,
    /// From A and from Z: the routes that could still arrive in as few stones as that solution.
    pub hopeful_routes: Option<[u64; 2]>,
    pub difficulty: Option<Difficulty>,
}

impl Board {
    pub fn analyse(&self) -> Analysis {
        let letters = self.letters.iter().fold(0, |set, &letter| set | bit(letter)).count_ones() as usize;
        let mut solutions = 0;
        self.search(letters, |_| {
            solutions += 1;
            ControlFlow::Continue(())
        });
        let mut lengths = (self.size.shortest()..=letters).step_by(2);
        let shortest = lengths.find_map(|stones| self.find_solution(stones, |_| true));
        let stones = shortest.as_ref().map(Vec::len);
        let hopeful_routes = stones.and_then(|stones| {
            let count = |board: &Board| board.search(stones, |_| ControlFlow::Continue(()));
            Some([count(self)?, count(&self.reversed())?])
        });
        Analysis {
            solutions,
            solution: shortest.map(|route| route.into_iter().map(|stone| self.size.name(stone)).collect()),
            hopeful_routes,
            difficulty: (hopeful_routes.zip(stones))
                .map(|([from_a, from_z], stones)| Difficulty::of_search(from_a.min(from_z), stones)),
        }
    }

    /// The first solution of at most so many stones that is `wanted`.
    pub(super) fn find_solution(
        &self,
        stones: usize,
        wanted: impl Fn(&[usize]) -> bool,
    ) -> Option<Vec<usize>> {
        let mut found = None;
        self.search(stones, |route| {
            found = wanted(route).then(|| route.to_vec());
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    /// Counts the routes that could reach the last stone with at most `stones`, and shows each one that
    /// does to `arrive`. There is no count if that breaks off the search.
    pub(super) fn search(
        &self,
        stones: usize,
        arrive: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Option<u64> {
        let size = self.size;
        let exits = |stone| {
            let mut exits = [Step::NONE; 4];
            for (exit, next) in exits.iter_mut().zip(size.neighbours(stone)) {
                let is_detour = size.steps_to_last(next) > size.steps_to_last(stone);
                *exit = Step { to: next as u8, letter: bit(self.letters[next]), is_detour };
            }
            exits
        };
        let exits = (0..size.stones()).map(exits).collect();
        let mut search = Search { exits, route: Vec::with_capacity(stones), count: 0, arrive };
        let Some(spare) = stones.checked_sub(size.shortest()) else { return Some(0) };
        search.walk(0, bit(self.letters[0]), spare / 2).is_continue().then_some(search.count)
    }
}

fn bit(letter: u8) -> u32 {
    1 << (letter - b'A')
}

#[derive(Clone, Copy)]
struct Step {
    to: u8,
    letter: u32,
    is_detour: bool,
}

impl Step {
    /// Off the board. It bears every letter, so no route takes it.
    const NONE: Step = Step { to: 0, letter: u32::MAX, is_detour: false };
}

struct Search<F> {
    exits: Vec<[Step; 4]>,
    route: Vec<usize>,
    count: u64,
    arrive: F,
}

impl<F: FnMut(&[usize]) -> ControlFlow<()>> Search<F> {
    /// `detours` are the steps away from the last stone that the route can still afford.
    fn walk(&mut self, stone: usize, used: u32, detours: usize) -> ControlFlow<()> {
        self.count += 1;
        self.route.push(stone);
        if stone + 1 == self.exits.len() {
            (self.arrive)(&self.route)?;
        } else {
            for step in self.exits[stone] {
                if used & step.letter == 0
                    && let Some(detours) = detours.checked_sub(step.is_detour.into())
                {
                    self.walk(step.to.into(), used | step.letter, detours)?;
                }
            }
        }
        self.route.pop();
        ControlFlow::Continue(())
    }
}
