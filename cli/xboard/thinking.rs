//! Searching while listening to the interface.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use zrf_ai::{Budget, Judgement, Thought};
use zrf_game::{Error, Game};
use zrf_notation::xboard_move;
use zrf_vm::Move;

use super::Event;
use super::engine::{Engine, Mode};
use crate::output::{Failure, Outcome, print};

/// Commands after which the move that is being thought about is not wanted.
const CANCELLING: [&str; 7] = ["force", "new", "quit", "result", "setboard", "undo", "remove"];
const HINT_TIME: Duration = Duration::from_millis(300);

/// Tells the listener that the search has ended, however it did.
struct EndNotice<'a>(&'a Sender<Event>);

impl Drop for EndNotice<'_> {
    fn drop(&mut self) {
        _ = self.0.send(Event::SearchEnded);
    }
}

impl Engine {
    /// Plays one whole turn. Returns false if there is none, or it was cancelled.
    pub fn make_move(&mut self) -> Result<bool, Failure> {
        let (mut legs, before) = (Vec::new(), self.game.clone());
        while legs.is_empty() || self.game.machine().partial().is_some() {
            let Some(thought) = self.think(self.clock.budget(self.game.round(), !legs.is_empty()))? else {
                self.game = before;
                return Ok(false);
            };
            self.clock.spend(thought.elapsed);
            if legs.is_empty() || !thought.line[0].is_pass() {
                legs.push(written(&mut self.game, &thought.line[0])?);
            }
            self.game.play(thought.line[0].clone())?;
        }
        print(format!("move {}", legs.join(",\nmove "))).map(|()| true)
    }

    pub fn hint(&mut self) -> Outcome {
        let Some(thought) = self.think(Budget::of_time(HINT_TIME))? else { return Ok(()) };
        print(format!("Hint: {}", written(&mut self.game, &thought.line[0])?))
    }

    pub fn analyse(&mut self) -> Outcome {
        Ok(self.think(Budget::default()).map(drop)?)
    }

    /// `None` if there is no move, or a command has cancelled the search.
    fn think(&mut self, budget: Budget) -> Result<Option<Thought>, Error> {
        let Engine { game, opponent, sender, events, waiting, mode, posts, .. } = self;
        let (stop, is_analysis) = (&AtomicBool::new(false), *mode == Mode::Analyses);
        let (mut scratch, posts, sender) = (game.clone(), *posts || is_analysis, &*sender);
        // A closed output is noticed when the move is printed.
        let mut report = move |thought: &Thought| _ = posts.then(|| post(&mut scratch, thought));
        let mut is_cancelled = false;
        let thought = std::thread::scope(|scope| {
            let search = scope.spawn(move || {
                let _notice = EndNotice(sender);
                game.examine(|machine| opponent.think(machine, budget, stop, &mut report))
            });
            for event in events.iter().take_while(|event| !matches!(event, Event::SearchEnded)) {
                let command =
                    if let Event::Line(line) = &event { line.split_whitespace().next() } else { None };
                if command == Some(".") {
                    continue;
                }
                is_cancelled |= is_analysis || command.is_some_and(|command| CANCELLING.contains(&command));
                stop.fetch_or(is_cancelled || command == Some("?"), Ordering::Relaxed);
                waiting.push_back(event);
            }
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        Ok(if is_cancelled { None } else { thought })
    }
}

fn written(game: &mut Game, chosen: &Move) -> Result<String, Error> {
    game.examine(|machine| xboard_move(machine, chosen))
}

fn post(game: &mut Game, thought: &Thought) -> Outcome {
    let mut line = Vec::new();
    for chosen in &thought.line {
        line.push(written(game, chosen)?);
        game.play(chosen.clone())?;
    }
    line.iter().for_each(|_| _ = game.undo());
    // The protocol states a mate as 100000 and its length in the winner's moves.
    let score = match thought.judgement {
        Judgement::WinIn(moves) => 100_000 + moves.div_ceil(2) as i32,
        Judgement::LossIn(moves) => -100_000 - (moves / 2) as i32,
        other => other.score(),
    };
    print(format!(
        "{} {score} {} {} {}",
        thought.depth,
        thought.elapsed.as_millis() / 10,
        thought.nodes,
        line.join(" ")
    ))
}
