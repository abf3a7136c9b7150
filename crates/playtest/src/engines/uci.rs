//! The referee's side of UCI.

use std::time::{Duration, Instant};

use zrf_vm::Verdict;

use super::halt::Halt;
use super::link::{Engine, Link, MEGABYTES, PATIENCE, Question, hangs};
use crate::tally::Ending;

pub(super) struct Uci<'a> {
    link: Link<'a>,
    is_in_game: bool,
}

impl<'a> Uci<'a> {
    pub fn start(link: Link<'a>) -> Result<Uci<'a>, Halt> {
        let mut engine = Uci { link, is_in_game: false };
        let lines = engine.until("uci", "uciok")?;
        let option =
            |name: &str| lines.iter().find(|line| line.starts_with(&format!("option name {name} type")));
        let mut variants: Vec<String> = option("UCI_Variant")
            .iter()
            .flat_map(|line| line.split(" var ").skip(1))
            .map(|it| it.trim().to_owned())
            .collect();
        variants.extend(
            ["normal".to_owned()]
                .into_iter()
                .chain(option("UCI_Chess960").map(|_| "fischerandom".to_owned())),
        );
        let set = |name: &str, value: &str| {
            option(name)
                .into_iter()
                .for_each(|_| engine.link.send(&format!("setoption name {name} value {value}")))
        };
        match engine.link.variant_among(&variants)? {
            "normal" => {}
            "fischerandom" => set("UCI_Chess960", "true"),
            variant => set("UCI_Variant", variant),
        }
        set("Threads", "1");
        set("Hash", &MEGABYTES.to_string());
        Ok(engine)
    }

    /// Sends a command, and returns the lines before its answer.
    fn until(&mut self, command: &str, answer: &str) -> Result<Vec<String>, Halt> {
        self.link.send(command);
        let (deadline, mut lines) = (Instant::now() + PATIENCE, Vec::new());
        loop {
            match self.link.receive(deadline)?.ok_or_else(|| hangs(&format!("after `{command}`")))? {
                line if line == answer => return Ok(lines),
                line => lines.extend(line.starts_with("option").then_some(line)),
            }
        }
    }
}

impl Engine for Uci<'_> {
    fn ask(
        &mut self,
        Question { transcript, is_first, own, rival }: Question,
    ) -> Result<(String, Duration), Halt> {
        if !std::mem::replace(&mut self.is_in_game, true) {
            self.link.send("ucinewgame");
            self.until("isready", "readyok")?;
        }
        let start = self.link.briefing.fen.as_ref().map_or("startpos".to_owned(), |fen| format!("fen {fen}"));
        self.link
            .send(format!("position {start} moves {}", transcript.uci.join(" ")).trim_end_matches(" moves "));
        let [white, black] =
            if is_first { [own, rival] } else { [rival, own] }.map(|clock| clock.left().as_millis().max(1));
        let (increment, began) = (self.link.briefing.control.increment.as_millis(), Instant::now());
        self.link.send(&format!("go wtime {white} btime {black} winc {increment} binc {increment}"));
        while let Some(line) = self.link.receive(began + own.until_flag())? {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["bestmove", "resign", ..] => return Err(Halt::Resigns),
                ["bestmove", text, ..] => return Ok((text.to_owned(), began.elapsed())),
                _ => {}
            }
        }
        Err(Halt::OutOfTime)
    }

    fn end_game(&mut self, _: Option<Verdict>, _: Ending) -> bool {
        self.is_in_game = false;
        true
    }
}
