//! One line on standard error that shows how long work is going, if a person is watching.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use zrf_ai::Thought;
use zrf_game::Game;
use zrf_playtest::{Harness, Notice, Score};

use crate::args::Common;
use crate::interrupt;
use crate::opponent::summary;
use crate::output::as_text;
use crate::reports::say;

/// Thoughts that come sooner would be gone before they were read.
const WORTH_SHOWING: Duration = Duration::from_millis(50);
const BAR_WIDTH: usize = 24;

pub fn show(text: &str) {
    if io::stderr().is_terminal() {
        // With wrapping off, a long line is cut, and can still be overwritten.
        _ = write!(io::stderr(), "\r\x1b[K\x1b[?7l{}\x1b[?7h", as_text(text));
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

/// Runs games under a bar. Ctrl-C ends them, and keeps those that are over.
pub fn of_games<T>(common: &Common, shows_protocol: bool, play: impl FnOnce(Harness) -> T) -> T {
    let under_way = Mutex::new((String::new(), Instant::now()));
    let listen = |notice: Notice| match notice {
        Notice::Progress { task, done, games, score } => {
            let Ok(mut under_way) = under_way.lock() else { return };
            if under_way.0 != task {
                *under_way = (task.to_owned(), Instant::now());
            }
            show(&format!("{task} {}", bar(done, games, under_way.1.elapsed(), score)));
        }
        Notice::Learning { share, games } => {
            let done = "#".repeat((share * BAR_WIDTH as f32) as usize);
            show(&format!("Learning [{done:BAR_WIDTH$}] {:.0}%, {games} games of self-play", 100.0 * share));
        }
        Notice::Forfeit(forfeit) => {
            clear();
            say(&forfeit.to_string());
        }
        Notice::Protocol { engine, is_sent, line } if shows_protocol => {
            clear();
            say(&format!("{engine} {} {line}", if is_sent { '<' } else { '>' }));
        }
        Notice::Protocol { .. } => {}
    };
    // Without a handler Ctrl-C still ends the program.
    _ = interrupt::catch();
    let played = play(Harness { threads: common.threads(), stop: &interrupt::STOP, listen: &listen });
    clear();
    played
}

fn bar(done: u64, games: u64, spent: Duration, score: Option<Score>) -> String {
    let share = done as f64 / games as f64;
    let mut text =
        format!("[{:BAR_WIDTH$}] {done} of {games}", "#".repeat((share * BAR_WIDTH as f64) as usize));
    if let Some(Score { wins, losses, draws, .. }) = score {
        text += &format!(", +{wins} -{losses} ={draws}");
    }
    if done > 0 {
        let left = Duration::from_secs((spent.as_secs_f64() * (1.0 / share - 1.0)).ceil() as u64);
        text += &format!(", {} left", humantime::format_duration(left));
    }
    text
}
