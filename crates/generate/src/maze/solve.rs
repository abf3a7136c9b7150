//! Solves a maze, breadth first over the tile, the way of the next step and the goals seen.

use super::tiling::{Maze, name};
use crate::Difficulty;

#[derive(Clone, Debug)]
pub struct Analysis {
    /// The tiles of a shortest solution. There is one more than it has steps.
    pub solution: Option<Vec<String>>,
    pub steps_without_rule: usize,
    pub difficulty: Option<Difficulty>,
}

impl Maze {
    pub fn analyse(&self) -> Analysis {
        let tour = self.solution();
        Analysis {
            difficulty: tour.as_deref().map(difficulty),
            solution: tour.map(|tour| tour.into_iter().map(name).collect()),
            steps_without_rule: self.steps_without_rule(),
        }
    }

    pub(super) fn solution(&self) -> Option<Vec<usize>> {
        let area = |tile: usize| self.tiles[tile].cells.len();
        self.shortest_tour(
            |from, to, goes_up| if goes_up { area(to) > area(from) } else { area(to) < area(from) },
        )
    }

    pub(super) fn steps_without_rule(&self) -> usize {
        self.shortest_tour(|_, _, _| true).map_or(0, |tour| tour.len() - 1)
    }

    /// `allows` is asked about a step's two tiles, and whether it is the turn to go up.
    fn shortest_tour(&self, allows: impl Fn(usize, usize, bool) -> bool) -> Option<Vec<usize>> {
        let goals = self.goal_tiles();
        let mut goal_bits = vec![0; self.tiles.len()];
        goals.iter().enumerate().for_each(|(index, &tile)| goal_bits[tile] = 1 << index);
        let all_goals = (1 << goals.len()) - 1;

        let mut is_known = vec![false; (2 * self.tiles.len()) << goals.len()];
        let mut enter = |queue: &mut Vec<State>, tile: usize, goes_up: bool, seen: usize, previous| {
            let seen = seen | goal_bits[tile];
            if !std::mem::replace(
                &mut is_known[(2 * tile + usize::from(goes_up)) << goals.len() | seen],
                true,
            ) {
                queue.push(State { tile, goes_up, seen, previous });
            }
        };
        // Whatever comes before the first goal can be left out.
        let mut queue = Vec::new();
        for &start in &goals {
            [true, false].into_iter().for_each(|goes_up| enter(&mut queue, start, goes_up, 0, None));
        }
        let mut index = 0;
        while let Some(&State { tile, goes_up, seen, .. }) = queue.get(index) {
            if seen == all_goals {
                let back = std::iter::successors(Some(index), |&index| queue[index].previous);
                let mut tour: Vec<usize> = back.map(|index| queue[index].tile).collect();
                tour.reverse();
                return Some(tour);
            }
            for &next in self.tiles[tile].neighbours.iter().filter(|&&next| allows(tile, next, goes_up)) {
                enter(&mut queue, next, !goes_up, seen, Some(index));
            }
            index += 1;
        }
        None
    }
}

struct State {
    tile: usize,
    goes_up: bool,
    seen: usize,
    previous: Option<usize>,
}

/// A tenth for each step, and two more for each tile that is entered both going up and going down.
pub(super) fn difficulty(tour: &[usize]) -> Difficulty {
    let mut two_way: Vec<usize> = tour.iter().copied().step_by(2).collect();
    two_way.retain(|tile| tour.iter().skip(1).step_by(2).any(|other| other == tile));
    two_way.sort_unstable();
    two_way.dedup();
    Difficulty((tour.len() - 1 + 2 * two_way.len()) as u32)
}
