//! Going through a game's past again: to list it, to take back an edit, or under changed rules.

use zrf_notation::{Style, find_move, read_position, write_position};
use zrf_vm::{Fault, Machine};

use crate::catalogue::titled;
use crate::game::{Event, write_one};
use crate::{Error, Game, Loader, Played};

/// One thing that has happened in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Past {
    Move { round: usize, played: Played },
    SetUp,
}

/// A game under its rules as they are now.
pub struct Reloaded {
    pub game: Game,
    /// How many moves were played again, and how many were not.
    pub kept: usize,
    pub dropped: usize,
    /// What kept the rest from being played.
    pub obstacle: Option<String>,
}

impl Game {
    /// Shows `visit` each event with the position before it.
    pub(crate) fn retrace(
        &self,
        mut visit: impl FnMut(&mut Machine, &Event) -> Result<(), Fault>,
    ) -> Result<Machine, Error> {
        let mut machine = Machine::new(self.machine.program().clone());
        for event in &self.events {
            visit(&mut machine, event).map_err(|fault| self.fault(fault))?;
            match event {
                Event::Move { chosen, .. } => machine.play(chosen).map_err(|fault| self.fault(fault))?,
                Event::SetUp(setup) => machine = Machine::from_setup(machine.program().clone(), setup),
                Event::Round(_) => {}
            }
        }
        Ok(machine)
    }

    pub fn history(&self, style: Style) -> Result<Vec<Past>, Error> {
        let mut history = Vec::new();
        self.retrace(|machine, event| {
            history.extend(match event {
                Event::Move { chosen, round } => {
                    let player = machine.rules().players[machine.turn().actor].to_owned();
                    let played = Played { player, text: write_one(machine, chosen, style)? };
                    Some(Past::Move { round: *round, played })
                }
                Event::SetUp(_) => Some(Past::SetUp),
                Event::Round(_) => None,
            });
            Ok(())
        })?;
        Ok(history)
    }

    /// Takes back the last setting up of a position, if no move was played since.
    pub fn undo_edit(&mut self) -> Result<bool, Error> {
        let last = self.events.iter().rposition(|event| !matches!(event, Event::Round(_)));
        let Some(last) = last.filter(|&last| matches!(self.events[last], Event::SetUp(_))) else {
            return Ok(false);
        };
        let mut earlier = self.restarted();
        for event in &self.events[..last] {
            match event {
                Event::Move { chosen, .. } => earlier.play(chosen.clone())?,
                Event::SetUp(setup) => earlier.edit(setup.clone()),
                Event::Round(round) => earlier.set_round(*round),
            }
        }
        *self = earlier;
        Ok(true)
    }
}

impl Loader {
    /// Reads a game's rules again, and plays its moves for as long as they are still legal.
    pub fn reload(&self, old: &Game) -> Result<Reloaded, Error> {
        let file = self.read_game(old.path())?;
        let (variants, title) = (file.variants(), &old.rules().about.title);
        let in_place = variants.get(old.variant()).map(|variant| (old.variant(), &variant.title));
        let variant = (in_place.filter(|(_, same)| *same == title).map(|(index, _)| index))
            .or_else(|| titled(variants, title))
            .or(in_place.map(|(index, _)| index))
            .unwrap_or(file.default_variant());
        let game = self.start(old.path(), file, variant)?;
        let mut new = Reloaded { game, kept: 0, dropped: 0, obstacle: None };
        old.retrace(|before, event| {
            if new.obstacle.is_none() {
                new.obstacle = new.game.repeat(before, event)?;
            }
            if matches!(event, Event::Move { .. }) {
                *if new.obstacle.is_none() { &mut new.kept } else { &mut new.dropped } += 1;
            }
            Ok(())
        })?;
        Ok(new)
    }
}

impl Game {
    /// Does what happened under other rules, going by the names. Returns what prevents it.
    fn repeat(&mut self, before: &mut Machine, event: &Event) -> Result<Option<String>, Fault> {
        match event {
            Event::Round(round) => self.set_round(*round),
            Event::SetUp(setup) => {
                match read_position(self.rules(), &write_position(before.rules(), setup)) {
                    Ok((setup, _)) => self.edit(setup),
                    Err(error) => {
                        return Ok(Some(format!("the position that was set up no longer fits ({error})")));
                    }
                }
            }
            Event::Move { chosen, .. } => {
                let (saved, plain) =
                    (write_one(before, chosen, Style::Saved)?, write_one(before, chosen, Style::Plain)?);
                let found =
                    find_move(&mut self.machine, &saved).or_else(|_| find_move(&mut self.machine, &plain));
                if !found.is_ok_and(|found| self.play(found.chosen).is_ok()) {
                    return Ok(Some(format!("`{plain}` is no longer legal")));
                }
            }
        }
        Ok(None)
    }
}
