//! The referee's side of the protocol. An engine hears of moves only when it is its turn, in force mode.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use zrf_game::Error;
use zrf_syntax::did_you_mean;
use zrf_vm::Verdict;

use super::features::Features;
use super::process::Process;
use super::{Briefing, Halt, Transcript};
use crate::clock::Clock;
use crate::{Ending, Harness, Notice};

/// An engine that has not named its features by then is one of version 1.
const TIME_FOR_FEATURES: Duration = Duration::from_secs(3);
/// For starting up and for answering a ping, neither of which is on the clock.
const PATIENCE: Duration = Duration::from_secs(20);
/// Some engines claim a draw and then move all the same.
const TIME_AFTER_CLAIM: Duration = Duration::from_secs(2);
const LOOK_FOR_STOP: Duration = Duration::from_millis(50);
const MEGABYTES: u32 = 64;
/// Characters of an engine's line that are quoted, and legs of one move that are awaited.
const LONGEST_QUOTE: usize = 100;
const MOST_LEGS: usize = 1000;

pub(crate) struct Engine<'a> {
    name: &'a str,
    briefing: &'a Briefing,
    harness: Harness<'a>,
    process: Process,
    features: Features,
    pings: u64,
    /// How many turns of this game it knows. `None` between games.
    known: Option<usize>,
    last_line: String,
}

impl<'a> Engine<'a> {
    pub fn start(
        name: &'a str,
        command: &[String],
        briefing: &'a Briefing,
        harness: Harness<'a>,
    ) -> Result<Engine<'a>, Halt> {
        let process = Process::start(command).map_err(|error| {
            let hint = "give the engine's full path, or put its folder on PATH".to_owned();
            Error::new(format!("cannot start `{}`: {error}", command[0]), hint)
        })?;
        let (features, last_line) = (Features::PLAIN, String::new());
        let mut engine =
            Engine { name, briefing, harness, process, features, pings: 0, known: None, last_line };
        engine.shake_hands()?;
        engine.check_fitness()?;
        Ok(engine)
    }

    fn shake_hands(&mut self) -> Result<(), Halt> {
        let began = Instant::now();
        self.send("xboard");
        self.send("protover 2");
        while self.features.done != Some(true) {
            let patience = if self.features.done.is_some() { PATIENCE } else { TIME_FOR_FEATURES };
            match self.receive(began + patience)? {
                None if self.features.done.is_some() => return Err(hangs("while starting")),
                None => break,
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn check_fitness(&self) -> Result<(), Error> {
        let (name, Briefing { variant, fen, .. }) = (self.name, self.briefing);
        if let Some(variants) = self.features.variants.as_ref().filter(|variants| !variants.contains(variant))
        {
            let advice = "teach it the game, or give its name for the game with --engine-variant";
            let hint =
                did_you_mean(variant, variants.iter().map(String::as_str)).unwrap_or(advice.to_owned());
            return Err(Error::new(format!("{name} does not play the variant `{variant}`"), hint));
        }
        if fen.is_some() && !self.features.setboard {
            let hint = "reach the position with --moves".to_owned();
            return Err(Error::new(format!("{name} lacks `setboard`, and cannot be given a position"), hint));
        }
        Ok(())
    }

    fn begin_game(&mut self) -> Result<(), Halt> {
        let Briefing { variant, control, fen, .. } = self.briefing;
        // Whatever it still has to say of the last game is of no interest.
        self.catch_up(|_| Ok(()))?;
        let seconds = control.base.as_millis().div_ceil(1000);
        let commands = [
            self.features.memory.then(|| format!("memory {MEGABYTES}")),
            self.features.smp.then(|| "cores 1".to_owned()),
            Some("new".to_owned()),
            (variant != "normal").then(|| format!("variant {variant}")),
            Some("force".to_owned()),
            fen.as_ref().map(|fen| format!("setboard {fen}")),
            Some(format!("level 0 {}:{:02} {}", seconds / 60, seconds % 60, control.increment.as_secs_f64())),
            Some("easy".to_owned()),
            Some("nopost".to_owned()),
        ];
        commands.iter().flatten().for_each(|command| self.send(command));
        Ok(())
    }

    /// Its next turn, and the time that it took. `is_first` says that it plays the side that "1-0" is about.
    pub fn ask(
        &mut self,
        transcript: &Transcript,
        is_first: bool,
        own: Clock,
        rival: Clock,
    ) -> Result<(String, Duration), Halt> {
        let news = &transcript.turns[self.known.unwrap_or(0)..];
        let heed = |line: &str| heed(line, news, is_first);
        // With two turns in a row, it goes on by itself.
        if self.known != Some(transcript.turns.len()) {
            match self.known {
                Some(_) => self.send("force"),
                None => self.begin_game()?,
            }
            let prefix = if self.features.usermove { "usermove " } else { "" };
            news.iter().for_each(|turn| self.send(&format!("{prefix}{turn}")));
            self.known = Some(transcript.turns.len());
            self.catch_up(heed)?;
            if self.features.time {
                self.send(&format!("time {}", (own.left().as_millis() / 10).max(1)));
                self.send(&format!("otim {}", (rival.left().as_millis() / 10).max(1)));
            }
            self.send("go");
        }
        let began = Instant::now();
        let text = self.await_move(began + own.until_flag(), heed)?;
        self.known = Some(transcript.turns.len() + 1);
        Ok((text, began.elapsed()))
    }

    fn await_move(
        &mut self,
        mut deadline: Instant,
        heed: impl Fn(&str) -> Result<(), Halt>,
    ) -> Result<String, Halt> {
        let (mut legs, mut claim) = (Vec::new(), None);
        while let Some(line) = self.receive(deadline)? {
            heed(&line)?;
            if let Some(leg) = line.strip_prefix("move ") {
                legs.push(leg.trim().to_owned());
                if !leg.ends_with(',') || legs.len() == MOST_LEGS {
                    return Ok(legs.concat());
                }
            } else if ["1-0", "0-1", "1/2-1/2"].iter().any(|result| line.starts_with(result)) {
                deadline = deadline.min(Instant::now() + TIME_AFTER_CLAIM);
                claim = Some(quoted(&line));
            }
        }
        Err(claim.map_or(Halt::OutOfTime, |claim| {
            Halt::Forfeits(format!("claimed {claim} and would not move, though the game is not over"))
        }))
    }

    /// Waits until it has dealt with all that it was sent, if it can say so.
    fn catch_up(&mut self, heed: impl Fn(&str) -> Result<(), Halt>) -> Result<(), Halt> {
        if !self.features.ping {
            return Ok(());
        }
        self.pings += 1;
        self.send(&format!("ping {}", self.pings));
        let (pong, deadline) = (format!("pong {}", self.pings), Instant::now() + PATIENCE);
        loop {
            match self.receive(deadline)? {
                Some(line) if line == pong => return Ok(()),
                Some(line) => heed(&line)?,
                None => return Err(hangs("after a ping")),
            }
        }
    }

    /// Gives the engine back if it can play another game. `first` is the first seat's result.
    pub fn end_game(mut self, first: Option<Verdict>, ending: Ending) -> Option<Engine<'a>> {
        if self.known.take().is_some() {
            let result = match first {
                Some(Verdict::Win) => "1-0",
                Some(Verdict::Loss) => "0-1",
                Some(Verdict::Draw) => "1/2-1/2",
                None => "*",
            };
            self.send(&format!("result {result} {{{ending}}}"));
            self.send("force");
        }
        // Without a ping, late words about this game could be taken for the next one's.
        (self.features.reuse && self.features.ping).then_some(self)
    }

    fn send(&self, line: &str) {
        (self.harness.listen)(Notice::Protocol { engine: self.name, is_sent: true, line });
        self.process.send(line);
    }

    /// `None` once the deadline has passed. Features are dealt with whenever they come.
    fn receive(&mut self, deadline: Instant) -> Result<Option<String>, Halt> {
        while !self.harness.is_stopped() {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(None) };
            let line = match self.process.receive(left.min(LOOK_FOR_STOP)) {
                Ok(line) if !line.is_empty() => line.replace(char::is_control, " "),
                Ok(_) | Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            };
            (self.harness.listen)(Notice::Protocol { engine: self.name, is_sent: false, line: &line });
            let replies = line.strip_prefix("feature ").map(|arguments| self.features.read(arguments));
            replies.iter().flatten().for_each(|reply| self.send(reply));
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
}

impl Drop for Engine<'_> {
    fn drop(&mut self) {
        self.send("quit");
    }
}

/// Notices a line by which an engine gives up, or rejects one of the turns that it was just sent.
fn heed(line: &str, news: &[String], is_first: bool) -> Result<(), Halt> {
    let lower = line.to_lowercase();
    let is_about_news = || news.iter().any(|turn| line.ends_with(&format!(" {turn}")));
    if line == "resign" || line.starts_with(if is_first { "0-1" } else { "1-0" }) && lower.contains("resign")
    {
        Err(Halt::Resigns)
    } else if lower.starts_with("illegal move") || lower.starts_with("error") && is_about_news() {
        Err(Halt::Forfeits(format!("refused a legal move, saying {}", quoted(line))))
    } else if lower.starts_with("tellusererror illegal position") {
        Err(Halt::Forfeits(format!("refused the position, saying {}", quoted(line))))
    } else {
        Ok(())
    }
}

fn hangs(when: &str) -> Halt {
    Halt::Forfeits(format!("hung for {} s {when}", PATIENCE.as_secs()))
}

fn quoted(line: &str) -> String {
    format!("`{}`", line.chars().take(LONGEST_QUOTE).collect::<String>())
}
