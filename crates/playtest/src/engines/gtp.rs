//! The referee's side of the Go Text Protocol.

use std::time::{Duration, Instant};

use zrf_game::Error;
use zrf_vm::Verdict;

use super::halt::Halt;
use super::link::{Engine, Link, PATIENCE, Question, hangs};
use crate::tally::Ending;

pub(super) struct Gtp<'a> {
    link: Link<'a>,
    /// How many moves of this game it knows. `None` between games.
    known: Option<usize>,
}

fn colour(is_first: bool) -> &'static str {
    if is_first { "b" } else { "w" }
}

impl<'a> Gtp<'a> {
    pub fn start(link: Link<'a>) -> Result<Gtp<'a>, Halt> {
        let Some(size) = link.briefing.board_size.filter(|_| link.briefing.fen.is_none()) else {
            return Err(Error::new("GTP needs a square board, and a game from its start", None).into());
        };
        let mut engine = Gtp { link, known: None };
        engine.tell(&format!("boardsize {size}"))?;
        Ok(engine)
    }

    /// The answer, with its sign of success or failure. `None` once the deadline has passed.
    fn request(&mut self, command: &str, deadline: Instant) -> Result<Option<String>, Halt> {
        self.link.send(command);
        loop {
            match self.link.receive(deadline)? {
                Some(line) if !line.starts_with(['=', '?']) => {}
                answer => return Ok(answer),
            }
        }
    }

    /// For a command that an engine need not know.
    fn offer(&mut self, command: &str) -> Result<String, Halt> {
        self.request(command, Instant::now() + PATIENCE)?.ok_or_else(|| hangs(&format!("after `{command}`")))
    }

    fn tell(&mut self, command: &str) -> Result<(), Halt> {
        let answer = self.offer(command)?;
        if answer.starts_with('=') {
            Ok(())
        } else {
            Err(self.link.disagrees(&format!("{answer} to {command}")))
        }
    }
}

impl Engine for Gtp<'_> {
    fn ask(
        &mut self,
        Question { transcript, is_first, own, .. }: Question,
    ) -> Result<(String, Duration), Halt> {
        let briefing = self.link.briefing;
        if self.known.is_none() {
            self.tell("clear_board")?;
            briefing.komi.iter().try_for_each(|komi| self.tell(&format!("komi {komi}")))?;
            self.offer(&format!("time_settings {} 0 0", briefing.control.base.as_secs()))?;
        }
        for (by_first, vertex) in &transcript.gtp[self.known.unwrap_or(0)..] {
            self.tell(&format!("play {} {vertex}", colour(*by_first)))?;
        }
        self.known = Some(transcript.gtp.len() + 1);
        self.offer(&format!("time_left {} {} 0", colour(is_first), own.left().as_secs()))?;
        let began = Instant::now();
        let answer = self
            .request(&format!("genmove {}", colour(is_first)), began + own.until_flag())?
            .ok_or(Halt::OutOfTime)?;
        match answer.strip_prefix('=').map(str::trim) {
            Some(vertex) if vertex.eq_ignore_ascii_case("resign") => Err(Halt::Resigns),
            Some(vertex) => Ok((vertex.to_owned(), began.elapsed())),
            None => Err(self.link.disagrees(&answer)),
        }
    }

    fn end_game(&mut self, _: Option<Verdict>, _: Ending) -> bool {
        self.known = None;
        true
    }
}
