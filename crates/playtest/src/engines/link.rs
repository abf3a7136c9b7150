//! What the referee's side of every protocol has in common.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use zrf_game::Error;
use zrf_syntax::did_you_mean;
use zrf_vm::Verdict;

use super::briefing::{Briefing, Transcript};
use super::halt::Halt;
use super::process::Process;
use crate::clock::Clock;
use crate::pool::{Harness, Notice};
use crate::tally::Ending;

/// For starting up and for answering what is not on the clock.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);
pub(super) const MEGABYTES: u32 = 64;
const LOOK_FOR_STOP: Duration = Duration::from_millis(50);
/// Characters of an engine's line that are quoted.
const LONGEST_QUOTE: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub transcript: &'a Transcript,
    /// Whether the engine plays the side that "1-0" is about.
    pub is_first: bool,
    pub own: Clock,
    pub rival: Clock,
}

pub(crate) trait Engine {
    /// Its next turn, and the time that it took.
    fn ask(&mut self, question: Question) -> Result<(String, Duration), Halt>;

    /// Returns whether it can play another game. `first` is the first seat's result.
    fn end_game(&mut self, first: Option<Verdict>, ending: Ending) -> bool;
}

pub(crate) struct Link<'a> {
    pub(super) name: &'a str,
    pub(super) briefing: &'a Briefing,
    harness: Harness<'a>,
    process: Process,
    last_line: String,
}

impl<'a> Link<'a> {
    pub fn start(
        name: &'a str,
        command: &[String],
        briefing: &'a Briefing,
        harness: Harness<'a>,
    ) -> Result<Link<'a>, Error> {
        let process = Process::start(command).map_err(|error| {
            let hint = "give the engine's full path, or put its folder on PATH".to_owned();
            Error::new(format!("cannot start `{}`: {error}", command[0]), hint)
        })?;
        Ok(Link { name, briefing, harness, process, last_line: String::new() })
    }

    pub(super) fn send(&self, line: &str) {
        (self.harness.listen)(Notice::Protocol { engine: self.name, is_sent: true, line });
        self.process.send(line);
    }

    /// `None` once the deadline has passed.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<Option<String>, Halt> {
        while !self.harness.is_stopped() {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(None) };
            let line = match self.process.receive(left.min(LOOK_FOR_STOP)) {
                Ok(line) if !line.is_empty() => line.replace(char::is_control, " "),
                Ok(_) | Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            };
            (self.harness.listen)(Notice::Protocol { engine: self.name, is_sent: false, line: &line });
            self.last_line.clone_from(&line);
            return Ok(Some(line));
        }
        Err(Halt::Interrupted)
    }

    fn crash(&mut self) -> Halt {
        let how = self
            .process
            .wait_briefly()
            .map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        let words =
            (!self.last_line.is_empty()).then(|| format!("; its last line was {}", quoted(&self.last_line)));
        Halt::Forfeits(how + &words.unwrap_or_default())
    }

    /// The first of the game's names that the engine has.
    pub(super) fn variant_among(&self, variants: &[String]) -> Result<&'a str, Error> {
        let names = &self.briefing.variants;
        names.iter().find(|name| variants.contains(name)).map(String::as_str).ok_or_else(|| {
            let advice = "teach it the game, or give its name for the game with --engine-variant";
            let hint =
                did_you_mean(&names[0], variants.iter().map(String::as_str)).unwrap_or(advice.to_owned());
            Error::new(format!("{} does not play the variant `{}`", self.name, names[0]), hint)
        })
    }

    /// Two programs that write or judge a move differently have no match, and neither has won.
    pub(super) fn disagrees(&self, line: &str) -> Halt {
        let hint =
            "its rules or its notation are not ours; --show-protocol prints all that is said".to_owned();
        Error::new(format!("{} refused a legal move or position, saying {}", self.name, quoted(line)), hint)
            .into()
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        self.send("quit");
    }
}

pub(super) fn hangs(when: &str) -> Halt {
    Halt::Forfeits(format!("hung for {} s {when}", PATIENCE.as_secs()))
}

pub(super) fn quoted(line: &str) -> String {
    format!("`{}`", line.chars().take(LONGEST_QUOTE).collect::<String>())
}
