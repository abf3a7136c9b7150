//! The referee's side of XBoard's protocol. An engine hears of moves only when it is its turn, in force mode.

use std::time::{Duration, Instant};

use zrf_game::Error;
use zrf_vm::Verdict;

use super::briefing::Briefing;
use super::features::Features;
use super::halt::Halt;
use super::link::{Engine, Link, MEGABYTES, PATIENCE, Question, hangs, quoted};
use crate::tally::Ending;

/// An engine that has not named its features by then is one of version 1.
const TIME_FOR_FEATURES: Duration = Duration::from_secs(3);
/// Some engines claim a draw and then move all the same.
const TIME_AFTER_CLAIM: Duration = Duration::from_secs(2);
/// The legs of one move that are awaited.
const MOST_LEGS: usize = 1000;

pub(super) struct XBoard<'a> {
    link: Link<'a>,
    features: Features,
    variant: &'a str,
    pings: u64,
    /// How many turns of this game it knows. `None` between games.
    known: Option<usize>,
    /// The turns that it was last sent.
    news: Vec<String>,
    is_first: bool,
}

impl<'a> XBoard<'a> {
    pub fn start(link: Link<'a>) -> Result<XBoard<'a>, Halt> {
        let (began, variant) = (Instant::now(), &link.briefing.variants[0]);
        let mut engine = XBoard {
            link,
            features: Features::PLAIN,
            variant,
            pings: 0,
            known: None,
            news: Vec::new(),
            is_first: false,
        };
        engine.link.send("xboard");
        engine.link.send("protover 2");
        while engine.features.done != Some(true) {
            match engine
                .receive(began + if engine.features.done.is_some() { PATIENCE } else { TIME_FOR_FEATURES })?
            {
                None if engine.features.done.is_some() => return Err(hangs("while starting")),
                None => break,
                Some(_) => {}
            }
        }
        if let Some(variants) = &engine.features.variants {
            engine.variant = engine.link.variant_among(variants)?;
        }
        if engine.link.briefing.fen.is_some() && !engine.features.setboard {
            let hint = "reach the position with --moves".to_owned();
            return Err(Error::new(
                format!("{} lacks `setboard`, and cannot be given a position", engine.link.name),
                hint,
            )
            .into());
        }
        Ok(engine)
    }

    fn begin_game(&mut self) -> Result<(), Halt> {
        let Briefing { control, fen, .. } = self.link.briefing;
        // Whatever it still has to say of the last game is of no interest.
        self.catch_up(false)?;
        let seconds = control.base.as_millis().div_ceil(1000);
        let commands = [
            self.features.memory.then(|| format!("memory {MEGABYTES}")),
            self.features.smp.then(|| "cores 1".to_owned()),
            Some("new".to_owned()),
            (self.variant != "normal").then(|| format!("variant {}", self.variant)),
            Some("force".to_owned()),
            fen.as_ref().map(|fen| format!("setboard {fen}")),
            Some(format!("level 0 {}:{:02} {}", seconds / 60, seconds % 60, control.increment.as_secs_f64())),
            Some("easy".to_owned()),
            Some("nopost".to_owned()),
        ];
        commands.iter().flatten().for_each(|command| self.link.send(command));
        Ok(())
    }

    fn await_move(&mut self, mut deadline: Instant) -> Result<String, Halt> {
        let (mut legs, mut claim) = (Vec::new(), None);
        while let Some(line) = self.receive(deadline)? {
            self.heed(&line)?;
            let leg = match line.split_whitespace().collect::<Vec<_>>()[..] {
                [number, "...", leg] if number.trim_end_matches('.').parse::<u32>().is_ok() => Some(leg),
                _ => line.strip_prefix("move ").map(str::trim),
            };
            if let Some(leg) = leg {
                legs.push(leg.to_owned());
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
    fn catch_up(&mut self, heeds: bool) -> Result<(), Halt> {
        if !self.features.ping {
            return Ok(());
        }
        self.pings += 1;
        self.link.send(&format!("ping {}", self.pings));
        let (pong, deadline) = (format!("pong {}", self.pings), Instant::now() + PATIENCE);
        loop {
            match self.receive(deadline)? {
                Some(line) if line == pong => return Ok(()),
                Some(line) if heeds => self.heed(&line)?,
                Some(_) => {}
                None => return Err(hangs("after a ping")),
            }
        }
    }

    /// Features are dealt with whenever they come.
    fn receive(&mut self, deadline: Instant) -> Result<Option<String>, Halt> {
        let line = self.link.receive(deadline)?;
        let replies = line
            .as_ref()
            .and_then(|line| line.strip_prefix("feature "))
            .map(|arguments| self.features.read(arguments));
        replies.iter().flatten().for_each(|reply| self.link.send(reply));
        Ok(line)
    }

    /// Notices a line by which it gives up, or rejects one of the turns that it was just sent. Old engines call any
    /// command that they do not know an illegal move.
    fn heed(&self, line: &str) -> Result<(), Halt> {
        let lower = line.to_lowercase();
        let (loss, own) = if self.is_first { ("0-1", "white resigns") } else { ("1-0", "black resigns") };
        let is_about_news = self.news.iter().any(|turn| {
            line.split([' ', ':', '(', ')']).any(|word| word == turn) || line.ends_with(turn.as_str())
        });
        let names_nothing = lower.trim_end_matches(['.', '!']) == "illegal move" && !self.news.is_empty();
        if ["resign", "computer resigns", own].contains(&lower.trim_end_matches('.'))
            || line.starts_with(loss) && lower.contains("resign")
        {
            Err(Halt::Resigns)
        } else if (lower.starts_with("illegal move") || lower.starts_with("error")) && is_about_news
            || names_nothing
            || lower.starts_with("tellusererror illegal position")
        {
            Err(self.link.disagrees(line))
        } else {
            Ok(())
        }
    }
}

impl Engine for XBoard<'_> {
    fn ask(
        &mut self,
        Question { transcript, is_first, own, rival }: Question,
    ) -> Result<(String, Duration), Halt> {
        let turns = &transcript.xboard;
        (self.news, self.is_first) = (turns[self.known.unwrap_or(0)..].to_vec(), is_first);
        // With two turns in a row, it goes on by itself.
        if self.known != Some(turns.len()) {
            match self.known {
                Some(_) => self.link.send("force"),
                None => self.begin_game()?,
            }
            let prefix = if self.features.usermove { "usermove " } else { "" };
            self.news.iter().for_each(|turn| self.link.send(&format!("{prefix}{turn}")));
            self.known = Some(turns.len());
            self.catch_up(true)?;
            if self.features.time {
                self.link.send(&format!("time {}", (own.left().as_millis() / 10).max(1)));
                self.link.send(&format!("otim {}", (rival.left().as_millis() / 10).max(1)));
            }
            self.link.send("go");
        }
        let began = Instant::now();
        let text = self.await_move(began + own.until_flag())?;
        self.known = Some(turns.len() + 1);
        Ok((text, began.elapsed()))
    }

    fn end_game(&mut self, first: Option<Verdict>, ending: Ending) -> bool {
        if self.known.take().is_some() {
            let result = match first {
                Some(Verdict::Win) => "1-0",
                Some(Verdict::Loss) => "0-1",
                Some(Verdict::Draw) => "1/2-1/2",
                None => "*",
            };
            self.link.send(&format!("result {result} {{{ending}}}"));
            self.link.send("force");
        }
        // Without a ping, late words about this game could be taken for the next one's.
        self.features.reuse && self.features.ping
    }
}
