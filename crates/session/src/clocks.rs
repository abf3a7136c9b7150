//! The players' clocks.

use serde::{Deserialize, Serialize};

/// A length of time, or a moment since any fixed one.
pub type Millis = u64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clocks {
    pub base: Millis,
    /// What each turn adds.
    pub increment: Millis,
    /// By seat, when the running one was started.
    left: Vec<Millis>,
    /// The seat, and since when. The time in which a game is put away counts for nobody.
    #[serde(skip)]
    running: Option<(usize, Millis)>,
}

impl Clocks {
    pub fn new(base: Millis, increment: Millis, seats: usize) -> Clocks {
        Clocks { base, increment, left: vec![base; seats], running: None }
    }

    pub(crate) fn seats(&self) -> usize {
        self.left.len()
    }

    pub fn running(&self) -> Option<usize> {
        self.running.map(|(seat, _)| seat)
    }

    pub fn left(&self, seat: usize, now: Millis) -> Millis {
        let spent = self
            .running
            .filter(|&(running, _)| running == seat)
            .map_or(0, |(_, since)| now.saturating_sub(since));
        self.left[seat].saturating_sub(spent)
    }

    /// Stops the one that runs, and starts any other.
    pub(crate) fn switch(&mut self, next: Option<usize>, now: Millis) {
        if let Some(seat) = self.running() {
            self.left[seat] = self.left(seat, now);
        }
        self.running = next.map(|seat| (seat, now));
    }

    pub(crate) fn reward(&mut self, seat: usize) {
        self.left[seat] = self.left[seat].saturating_add(self.increment);
    }
}
