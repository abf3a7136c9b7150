//! The computer at the prompt: as an opponent, an adviser and a judge.

use std::sync::Arc;

use clap::Parser;
use zrf_ai::Judgement;
use zrf_ai::{Level, Opponent, Settings, Thought};
use zrf_game::{Error, Game};
use zrf_notation::{Style, quoted};
use zrf_rules::keywords::Keyword;
use zrf_vm::Move;

use super::seats::Computer;
use super::session::Session;
use super::{announce, words};
use crate::interrupt::{self, STOP};
use crate::opponent::{LimitArgs, no_move, summary};
use crate::output::{Outcome, print};
use crate::progress;

/// Moves that the computer makes in a row before it asks whether to go on.
const LONGEST_RUN: usize = 2000;

impl Session<'_> {
    fn opponent(&mut self) -> Result<(&mut Game, &mut Opponent), Error> {
        let program = self.game()?.machine().program().clone();
        let (Some(game), Computer { opponent, options, .. }) = (&mut self.game, &mut self.computer) else {
            unreachable!("there was a game just now")
        };
        opponent.take_if(|(known, _)| !Arc::ptr_eq(known, &program));
        let (_, opponent) = match opponent {
            Some(seated) => seated,
            none => none.insert((program, options.seat(self.common, game, None)?)),
        };
        Ok((game, opponent))
    }

    /// Thinks until a limit or Ctrl-C. With a level, it plays at that one just now.
    fn think(&mut self, limits: LimitArgs, level: Option<Level>) -> Result<Option<Thought>, Error> {
        let (game, opponent) = self.opponent()?;
        let level = level.filter(|&level| level != opponent.settings().level);
        let mut adviser = level.map(|level| {
            Opponent::new(opponent.knowledge().clone(), Settings { level, ..opponent.settings().clone() })
        });
        let (thinker, mut report) =
            (adviser.as_mut().unwrap_or(opponent), progress::of_thinking(game.clone()));
        let is_private = game.hides() && game.offers()?.is_empty();
        let mut report = |thought: &Thought| {
            if !is_private {
                report(thought)
            }
        };
        let thought = game.examine(|machine| thinker.think(machine, limits.budget(), &STOP, &mut report));
        progress::clear();
        thought
    }

    /// Returns false if there was no move to make.
    fn move_by_computer(&mut self, limits: LimitArgs) -> Result<bool, crate::output::Failure> {
        let Some(thought) = self.think(limits, None)? else { return Ok(false) };
        let played = announce::play(self.game_to_change()?, thought.line[0].clone())?;
        // Its judgement would tell of what it sees.
        match if self.game()?.hides() { 0 } else { thought.depth } {
            0 => print(played)?,
            depth => print(format!("{played}   ({}, depth {depth})", thought.judgement))?,
        }
        Ok(true)
    }

    /// Makes the moves that the user has no say in. Ctrl-C hurries a move, and stops a game in which the
    /// computer has every seat.
    pub fn carry_on(&mut self) -> Outcome {
        self.choose_viewer();
        for _ in 0..LONGEST_RUN {
            self.roll()?;
            if self.game.as_ref().map_or(Ok(false), |game| self.passes_for_user(game))? {
                print(announce::play(self.game_to_change()?, Move::default())? + "   (no other move)")?;
                continue;
            }
            let Some(game) = self.game.as_ref().filter(|game| self.computer.is_to_move(game)) else {
                return Ok(());
            };
            let plays_itself = self.computer.seats.len() == game.rules().contestants().len();
            if plays_itself && interrupt::is_raised() {
                break;
            }
            if !self.move_by_computer(self.computer.limits)? {
                return Ok(());
            }
            if plays_itself && self.is_interactive && self.game()?.outcome()?.is_none() {
                self.show()?;
            }
        }
        print("Paused. `go` goes on, and `computer off` hands the game to you.")
    }
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct LimitLine {
    #[command(flatten)]
    limits: LimitArgs,
}

/// The limits that a command was given, or else the usual ones. A bare time needs no `--time`.
fn limits(session: &Session, command: &str, text: &str) -> Result<LimitArgs, Error> {
    let text =
        if text.starts_with(|first: char| first.is_ascii_digit()) { &format!("--time {text}") } else { text };
    let LimitLine { limits } = words::options(command, text)?;
    Ok(if limits.is_given() { limits } else { session.computer.limits })
}

pub fn go(session: &mut Session, text: &str) -> Outcome {
    let limits = limits(session, "go", text)?;
    session.check_not_resigned()?;
    if !session.move_by_computer(limits)? {
        return Err(no_move(session.game()?).into());
    }
    for _ in 0..LONGEST_RUN {
        if session.game()?.machine().partial().is_none() || !session.move_by_computer(limits)? {
            break;
        }
    }
    session.carry_on()?;
    session.show_change()
}

pub fn hint(session: &mut Session, text: &str) -> Outcome {
    if let Some(name) = session.awaited() {
        return Err(Error::new(format!("it is {name}'s turn"), None).into());
    }
    let thought = session.think(limits(session, "hint", text)?, Some(Level::BEST))?;
    let game = session.game()?;
    let thought = thought.ok_or_else(|| no_move(game))?;
    if thought.judgement == Judgement::Unwinnable {
        return print("This can no longer be won. `undo` takes a move back.");
    }
    print(format!(
        "Try {}.\n{}",
        game.describe(&thought.line[0], Style::Plain)?.text,
        summary(game, &thought)?
    ))
}

pub fn eval(session: &mut Session, _: &str) -> Outcome {
    let (game, opponent) = session.opponent()?;
    let terms = game.as_seen()?.examine(|machine| opponent.evaluate(machine))?;
    let mut text = format!("For {}, without looking ahead:\n", game.to_move());
    let parts = [
        ("material", terms.material),
        ("placement", terms.placement),
        ("reserves and scores", terms.holdings),
        ("patterns", terms.patterns),
        ("mobility and safety", terms.activity),
        ("territory and chains", terms.space),
        ("hinted terms", terms.hinted),
        ("learnt", terms.learnt),
    ];
    for (name, worth) in
        parts.into_iter().filter(|part| part.1 != 0).chain([("in all, with the turn", terms.total)])
    {
        text += &format!("  {name:22}{:>+7.2}\n", f64::from(worth) / 100.0);
    }
    text += &format!(
        "What it makes of the game, as hints for the rules file:\n  (hints\n    (search {})",
        opponent.method().word()
    );
    for (piece, value) in opponent.knowledge().piece_values() {
        text += &format!("\n    (value {} {value})", quoted(&game.rules().piece_types[piece]));
    }
    print(text + ")")
}

pub fn seat(session: &mut Session, text: &str) -> Outcome {
    let rules = session.game()?.machine().program().rules().clone();
    let seats = match words::split(text)[..] {
        [] => return describe(session),
        ["off"] => Vec::new(),
        ["all"] => rules.contestants(),
        ref names => names.iter().map(|name| session.game()?.contestant(name)).collect::<Result<_, _>>()?,
    };
    session.computer.seats = seats.into_iter().map(|player| rules.players[player].to_owned()).collect();
    session.choose_viewer();
    describe(session)?;
    if session.resignation.is_none()
        && session.game.as_ref().is_some_and(|game| session.computer.is_to_move(game))
    {
        session.carry_on()?;
        session.show_change()?;
    }
    Ok(())
}

pub fn level(session: &mut Session, text: &str) -> Outcome {
    if !text.is_empty() {
        session.computer.options.level = text.parse().map_err(|message| Error::new(message, None))?;
        session.computer.opponent = None;
    }
    describe(session)
}

pub fn think(session: &mut Session, text: &str) -> Outcome {
    session.computer.limits = limits(session, "think", text)?;
    describe(session)
}

pub fn describe(session: &Session) -> Outcome {
    let Computer { seats, limits, options, .. } = &session.computer;
    let budget = limits.budget();
    let limits = [
        budget.time.map(|time| humantime::format_duration(time).to_string()),
        budget.depth.map(|depth| format!("depth {depth}")),
        budget.nodes.map(|nodes| format!("{nodes} nodes")),
    ];
    let limits = limits.into_iter().flatten().collect::<Vec<_>>().join(" or ");
    let seats = if seats.is_empty() { "no side".to_owned() } else { seats.join(" and ") };
    print(format!(
        "The computer plays {seats}, at level {} of 10, with up to {limits} a move.",
        options.level
    ))
}
