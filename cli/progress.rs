//! One line on standard error that shows how long work is going, if a person is watching.

use std::io::{self, IsTerminal};
use std::time::Duration;

use zrf_ai::Thought;
use zrf_game::Game;

use crate::opponent::summary;

/// Thoughts that come sooner would be gone before they were read.
const WORTH_SHOWING: Duration = Duration::from_millis(50);

pub fn show(text: &str) {
    if io::stderr().is_terminal() {
        // With wrapping off, a long line is cut, and can still be overwritten.
        eprint!("\r\x1b[K\x1b[?7l{text}\x1b[?7h");
    }
}

pub fn clear() {
    show("");
}

/// Shows each thought about the game's position.
pub fn of_thinking(mut game: Game) -> impl FnMut(&Thought) {
    let is_watched = io::stderr().is_terminal();
    move |thought| {
        if is_watched && thought.elapsed >= WORTH_SHOWING {
            show(&summary(&mut game, thought).unwrap_or_default());
        }
    }
}
