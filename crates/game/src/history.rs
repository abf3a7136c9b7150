//! Going through a game's past again: to list it, or to take an edit back.

use zrf_notation::Style;
use zrf_rules::notation::MoveForm;
use zrf_vm::{Fault, Machine};

use crate::game::Event;
use crate::{Error, Game, Played};

/// One thing that has happened in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Past {
    Move { round: usize, played: Played },
    SetUp,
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
                    if let step = viewer.describe(machine, chosen, style)?.text
                        && let Some(joined) = joined_step(machine, &played.text, &step, style) =>
                {
                    played.text = joined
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
    pub(crate) fn undo_edit(&mut self) -> Result<(), Error> {
        let Some(last) = self.events.iter().rposition(|event| !matches!(event, Event::Round(_))) else {
            return Ok(());
        };
        if !matches!(self.events[last], Event::SetUp { .. }) {
            return Ok(());
        }
        self.events.truncate(last);
        // Only the moves since the edit before it have to be played again.
        let first = self.events.iter().rposition(|event| matches!(event, Event::SetUp { .. }));
        let stretch = self.events.split_off(first.unwrap_or(0));
        self.round = if let Some(&Event::SetUp { round, .. }) = stretch.first() { round } else { 1 };
        self.machine = Machine::new(self.machine.program().clone());
        self.enact(stretch)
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

/// The text of a turn after one more step, if its steps are written as one.
pub fn joined_step(machine: &Machine, earlier: &str, step: &str, style: Style) -> Option<String> {
    match (machine.partial()?.at, machine.rules().notation.moves.filter(|_| style == Style::Native)) {
        (None, _) => Some(format!("{earlier} {step}")),
        (_, Some(MoveForm::Arrow)) => Some(format!("{earlier}{step}")),
        (_, Some(MoveForm::Numbered(_))) => Some(format!("{earlier}x{}", step.split_once('x')?.1)),
        _ => None,
    }
}
