//! Finds a random route to be the solution. It never touches itself, or it would have a short cut.

use super::board::Size;
use crate::chance::Chance;

/// The longest such route of at most `stones`, which is at least the shortest.
pub(super) fn plant(size: Size, stones: usize, chance: &mut Chance) -> Vec<usize> {
    // Each detour adds two stones.
    let mut stones = stones - (stones - size.shortest()) % 2;
    // A fresh start beats backing out of a bad opening. Effort grows, so that in the end a search
    // is complete, and shows that a small board has no room.
    let mut effort = 500;
    loop {
        let mut planter = Planter { size, stones, route: vec![0], effort, chance };
        if planter.extend(0) {
            return planter.route;
        }
        if planter.effort > 0 {
            stones -= 2;
        }
        effort += effort / 4;
    }
}

struct Planter<'a> {
    size: Size,
    stones: usize,
    route: Vec<usize>,
    effort: u64,
    chance: &'a mut Chance,
}

impl Planter<'_> {
    fn extend(&mut self, from: usize) -> bool {
        let (size, steps_left) = (self.size, self.stones - self.route.len());
        if from == size.last() || self.effort == 0 {
            return steps_left == 0;
        }
        self.effort -= 1;
        let is_open = |&next: &usize| {
            size.steps_to_last(next) < steps_left
                && !self.route.contains(&next)
                && size.neighbours(next).all(|beside| beside == from || !self.route.contains(&beside))
        };
        let mut choices: Vec<usize> = size.neighbours(from).filter(is_open).collect();
        self.chance.shuffle(&mut choices);
        // Detours are preferred as often as they are still owed, which spreads them along the route.
        let distance = size.steps_to_last(from);
        let prefers_detour = self.chance.below(steps_left) < steps_left - distance;
        choices.sort_by_key(|&next| (size.steps_to_last(next) > distance) != prefers_detour);
        choices.into_iter().any(|next| {
            self.route.push(next);
            let has_arrived = self.extend(next);
            self.route.pop_if(|_| !has_arrived);
            has_arrived
        })
    }
}
