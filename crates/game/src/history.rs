//! Going through a game's past again: to list it, to take some of it back, or under changed rules.

use zrf_notation::{Style, find_move, read_position, write_position};
use zrf_vm::{Fault, Machine};

use crate::game::{Event, write_one};
use crate::titles::titled;
use crate::{Error, Game, Loader, Played};

/// One thing that has happened in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Past {
    Move { round: usize, played: Played },
    SetUp,
}

/// What has been taken back, to be done again.
pub struct Undone {
    /// How many events came before these.
    kept: usize,
    events: Vec<Event>,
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
                Event::SetUp { setup, .. } => machine = Machine::from_setup(machine.program().clone(), setup),
                Event::Round(_) => {}
            }
        }
        Ok(machine)
    }

    /// The steps of a turn that different pieces may make are one entry.
    pub fn history(&self, style: Style) -> Result<Vec<Past>, Error> {
        let (mut history, viewer) = (Vec::new(), self.viewer.fixed(&self.machine));
        self.retrace(|machine, event| {
            match (event, history.last_mut()) {
                (Event::Move { chosen, .. }, Some(Past::Move { played, .. }))
                    if machine.partial().is_some_and(|it| it.at.is_none()) =>
                {
                    played.text.extend([" ", &viewer.describe(machine, chosen, style)?.text]);
                }
                (Event::Move { chosen, round }, _) => history
                    .push(Past::Move { round: *round, played: viewer.describe(machine, chosen, style)? }),
                (Event::SetUp { .. }, _) => history.push(Past::SetUp),
                (Event::Round(_), _) => {}
            }
            Ok(())
        })?;
        Ok(history)
    }

    /// Takes back the last setting up of a position, if no move was played since.
    pub fn undo_edit(&mut self) -> Result<bool, Error> {
        Ok(self.take_back_edit()?.is_some())
    }

    fn take_back_edit(&mut self) -> Result<Option<Vec<Event>>, Error> {
        let Some(last) = self.events.iter().rposition(|event| !matches!(event, Event::Round(_))) else {
            return Ok(None);
        };
        if !matches!(self.events[last], Event::SetUp { .. }) {
            return Ok(None);
        }
        let undone = self.events.split_off(last);
        // Only the moves since the edit before it have to be played again.
        let first = self.events.iter().rposition(|event| matches!(event, Event::SetUp { .. }));
        let stretch = self.events.split_off(first.unwrap_or(0));
        self.round = if let Some(&Event::SetUp { round, .. }) = stretch.first() { round } else { 1 };
        self.machine = Machine::new(self.machine.program().clone());
        self.enact(stretch)?;
        Ok(Some(undone))
    }

    /// Takes back moves until `is_far_enough`, and failing that the edit before them. If there is no such edit
    /// either, nothing is taken back.
    pub fn take_back(
        &mut self,
        is_far_enough: impl Fn(&mut Game) -> Result<bool, Error>,
    ) -> Result<Option<Undone>, Error> {
        let mut events = Vec::new();
        let mut has_arrived = false;
        while !has_arrived && let Some(chosen) = self.undo() {
            events.push(Event::Move { chosen, round: self.round });
            has_arrived = is_far_enough(self)?;
        }
        events.reverse();
        if !has_arrived {
            let Some(edit) = self.take_back_edit()? else { return self.enact(events).map(|()| None) };
            events.splice(..0, edit);
        }
        Ok(Some(Undone { kept: self.events.len(), events }))
    }

    /// The whole game, to be done again from its start.
    pub fn into_undone(self) -> Undone {
        Undone { kept: 0, events: self.events }
    }

    /// Any moves that were played since give way.
    pub fn redo(&mut self, Undone { kept, events }: Undone) -> Result<(), Error> {
        while self.events.len() > kept && self.undo().is_some() {}
        self.enact(events)
    }

    fn enact(&mut self, events: Vec<Event>) -> Result<(), Error> {
        for event in events {
            match event {
                Event::Move { chosen, .. } => self.play(chosen)?,
                Event::SetUp { setup, .. } => self.edit(setup),
                Event::Round(round) => self.set_round(round),
            }
        }
        Ok(())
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
            Event::SetUp { setup, .. } => {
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
                    let subject = if before.rules().hiding.is_some() {
                        "a move".to_owned()
                    } else {
                        format!("`{plain}`")
                    };
                    return Ok(Some(format!("{subject} is no longer legal")));
                }
            }
        }
        Ok(None)
    }
}
