//! The computer at the prompt: as an opponent, an adviser and a judge.

use std::sync::Arc;

use clap::Parser;
use zrf_ai::Judgement;
use zrf_ai::{Level, Opponent, Settings, Thought};
use zrf_game::{Error, Game};
use zrf_notation::{Style, quoted};
use zrf_rules::keywords::Keyword;
use zrf_session::{Next, Seat, Session};
use zrf_vm::Move;

use super::prompt::Computer;
use super::prompt::Prompt;
use super::{announce, words};
use crate::interrupt::{self, STOP};
use crate::opponent::{LimitArgs, no_move, summary};
use crate::output::{Outcome, print};
use crate::progress;

/// Moves that the computer makes in a row before it asks whether to go on.
const LONGEST_RUN: usize = 2000;

impl Prompt<'_> {
    fn opponent(&mut self) -> Result<(&mut Game, &mut Opponent), Error> {
        let program = self.game()?.machine().program().clone();
        let (Some(game), Computer { opponent, options, .. }) =
            (self.session.as_mut().map(|it| it.record.examined()), &mut self.computer)
        else {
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
        let played = announce::play(self.session_to_change()?, thought.line[0].clone())?;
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
            let passes = self.passes_for_user() && self.game()?.plug_in().is_none();
            let session = self.session()?;
            let (is_computers, plays_itself) = (session.is_computers_turn(), session.is_watched());
            if passes && !is_computers && session.awaits()? == Next::Pass {
                print(announce::play(self.session_to_change()?, Move::default())? + "   (no other move)")?;
                continue;
            }
            if !is_computers || self.ending()?.is_some() {
                return Ok(());
            }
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
fn limits(prompt: &Prompt, command: &str, text: &str) -> Result<LimitArgs, Error> {
    let text =
        if text.starts_with(|first: char| first.is_ascii_digit()) { &format!("--time {text}") } else { text };
    let LimitLine { limits } = words::options(command, text)?;
    Ok(if limits.is_given() { limits } else { prompt.computer.limits })
}

pub fn go(prompt: &mut Prompt, text: &str) -> Outcome {
    let limits = limits(prompt, "go", text)?;
    prompt.check_not_resigned()?;
    if !prompt.move_by_computer(limits)? {
        return Err(no_move(prompt.game()?).into());
    }
    for _ in 0..LONGEST_RUN {
        if prompt.game()?.machine().partial().is_none() || !prompt.move_by_computer(limits)? {
            break;
        }
    }
    prompt.carry_on()?;
    prompt.show_change()
}

pub fn hint(prompt: &mut Prompt, text: &str) -> Outcome {
    if let Some(name) = prompt.awaited() {
        return Err(Error::new(format!("it is {name}'s turn"), None).into());
    }
    let thought = prompt.think(limits(prompt, "hint", text)?, Some(Level::BEST))?;
    let game = prompt.game()?;
    let thought = thought.ok_or_else(|| no_move(game))?;
    if thought.judgement == Judgement::Unwinnable {
        return print("This can no longer be won. `undo` takes a move back.");
    }
    print(format!(
        "Try {}.\n{}",
        game.describe(&thought.line[0], Style::Native)?.text,
        summary(game, &thought)?
    ))
}

pub fn eval(prompt: &mut Prompt, _: &str) -> Outcome {
    let (game, opponent) = prompt.opponent()?;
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

pub fn seat(prompt: &mut Prompt, text: &str) -> Outcome {
    let rules = prompt.game()?.machine().program().rules().clone();
    let seats = match words::split(text)[..] {
        [] => return describe(prompt),
        ["off"] => Vec::new(),
        ["all"] => rules.contestants(),
        ref names => names.iter().map(|name| prompt.game()?.contestant(name)).collect::<Result<_, _>>()?,
    };
    let people: Vec<_> = rules.contestants().into_iter().filter(|player| !seats.contains(player)).collect();
    prompt.session()?.oppose(&people);
    prompt.choose_viewer();
    describe(prompt)?;
    if prompt.ending()?.is_none() && prompt.session()?.is_computers_turn() {
        prompt.carry_on()?;
        prompt.show_change()?;
    }
    Ok(())
}

pub fn level(prompt: &mut Prompt, text: &str) -> Outcome {
    if !text.is_empty() {
        prompt.computer.options.level = text.parse().map_err(|message| Error::new(message, None))?;
        prompt.computer.opponent = None;
    }
    describe(prompt)
}

pub fn think(prompt: &mut Prompt, text: &str) -> Outcome {
    prompt.computer.limits = limits(prompt, "think", text)?;
    describe(prompt)
}

/// The names of the players whom the computer moves for.
pub fn sides(session: &Session) -> Vec<String> {
    let own = session
        .rules()
        .contestants()
        .into_iter()
        .zip(&session.seats)
        .filter(|(_, seat)| **seat == Seat::Computer);
    own.map(|(player, _)| session.rules().players[player].to_owned()).collect()
}

pub fn describe(prompt: &Prompt) -> Outcome {
    let (Computer { limits, options, .. }, seats) =
        (&prompt.computer, prompt.session.as_ref().map(sides).unwrap_or_default());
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
