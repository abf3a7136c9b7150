//! Searching while listening to the interface.

use std::time::Duration;

use zrf_ai::{Budget, Judgement, Thought};
use zrf_game::{Error, Game};
use zrf_notation::Dialect;

use super::{Engine, Mode};
use crate::engines::input::Effect;
use crate::engines::turns::{choose_turn, write_line};
use crate::output::{Failure, Outcome, print};

/// Commands after which the move that is being thought about is not wanted.
const CANCELLING: [&str; 7] = ["force", "new", "quit", "result", "setboard", "undo", "remove"];
const HINT_TIME: Duration = Duration::from_millis(300);

impl Engine {
    /// Plays one whole turn. Returns false if there is none, or it was cancelled.
    pub fn make_move(&mut self) -> Result<bool, Failure> {
        let chosen = choose_turn(&self.game.clone(), |game, in_chain| {
            let thought = self.think(game, Some(self.clock.budget(game.round(), in_chain)))?;
            Ok(thought.inspect(|thought| self.clock.spend(thought.elapsed)))
        });
        let Some(legs) = chosen? else { return Ok(false) };
        // Engines also write a pass as a king that stays put, but XBoard refuses that.
        let text = if legs[0].is_pass() {
            "@@@@".to_owned()
        } else {
            write_line(&mut self.game, Dialect::XBoard, &legs)?
        };
        legs.into_iter().try_for_each(|leg| self.game.play(leg))?;
        print(format!("move {}", text.replace(',', ",\nmove "))).map(|()| true)
    }

    pub fn hint(&mut self) -> Outcome {
        let Some(thought) = self.think(&mut self.game.clone(), Some(Budget::of_time(HINT_TIME)))? else {
            return Ok(());
        };
        print(format!("Hint: {}", write_line(&mut self.game, Dialect::XBoard, &thought.line[..1])?))
    }

    /// Thinks until the next command. In the other side's time, that fills the table for the next move.
    pub fn analyse(&mut self) -> Outcome {
        Ok(self.think(&mut self.game.clone(), None).map(drop)?)
    }

    /// `None` if there is no move, or a command has cancelled the search.
    fn think(&mut self, game: &mut Game, budget: Option<Budget>) -> Result<Option<Thought>, Error> {
        let (mut scratch, posts) =
            (game.clone(), self.posts && budget.is_some() || self.mode == Mode::Analyses);
        // A closed output is noticed when the move is printed.
        let mut report = move |thought: &Thought| _ = posts.then(|| post(&mut scratch, thought));
        let (opponent, mut is_cancelled) = (&mut self.opponent, false);
        let thought = self.input.during(
            |stop| {
                game.examine(|machine| opponent.think(machine, budget.unwrap_or_default(), stop, &mut report))
            },
            |command| {
                if command == Some(".") {
                    return Effect::Answered;
                }
                is_cancelled |=
                    budget.is_none() || command.is_some_and(|command| CANCELLING.contains(&command));
                if is_cancelled || command == Some("?") { Effect::Stops } else { Effect::Waits }
            },
        )?;
        Ok(if is_cancelled { None } else { thought })
    }
}

fn post(game: &mut Game, thought: &Thought) -> Outcome {
    // The protocol states a mate as 100000 and its length in the winner's moves.
    let score = match thought.judgement {
        Judgement::WinIn(moves) => 100_000 + moves.div_ceil(2) as i32,
        Judgement::LossIn(moves) => -100_000 - (moves / 2) as i32,
        other => other.score(),
    };
    let line = write_line(game, Dialect::XBoard, &thought.line)?;
    print(format!("{} {score} {} {} {line}", thought.depth, thought.elapsed.as_millis() / 10, thought.nodes))
}
