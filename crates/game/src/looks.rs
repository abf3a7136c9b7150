//! What a rules file's `looks` write on and beneath the board.

use zrf_rules::looks::{StatusLine, StatusPart};
use zrf_vm::Verdict;
use zrf_vm::{Fault, Machine};

use crate::game::Viewer;
use crate::words::listed;
use crate::{Error, Game};

impl Game {
    /// The lines that the rules' looks add beneath the board.
    pub fn status_lines(&mut self) -> Result<Vec<String>, Error> {
        let rules = self.machine.program().rules().clone();
        let write = |machine: &mut Machine, line: &StatusLine| -> Result<Option<String>, Fault> {
            if let Some(when) = line.when
                && machine.evaluate(when, None)? == 0
            {
                return Ok(None);
            }
            let part = |part: &StatusPart| match part {
                StatusPart::Text(text) => Ok(text.clone()),
                StatusPart::Number(number) => machine.evaluate(*number, None).map(|value| value.to_string()),
            };
            line.parts.iter().map(part).collect::<Result<_, _>>().map(Some)
        };
        let is_final = !rules.looks.final_status.is_empty() && self.outcome()?.is_some();
        let lines = if is_final { &rules.looks.final_status } else { &rules.looks.status };
        let mut masked = self.viewer.masked(&mut self.machine).map_err(|fault| self.fault(fault))?;
        let dice = self.dice_line().filter(|_| !is_final);
        let machine = masked.as_mut().unwrap_or(&mut self.machine);
        let lines =
            dice.map(Ok).into_iter().chain(lines.iter().filter_map(|line| write(machine, line).transpose()));
        lines.collect::<Result<_, _>>().map_err(|fault| self.fault(fault))
    }

    fn dice_line(&self) -> Option<String> {
        let unspent = self.rules().dice.as_ref()?.unspent(&self.machine.setup().counters);
        let is_to_play =
            !unspent.is_empty() && !self.is_up_to_dice() && self.machine.goal_outcome().is_none();
        is_to_play.then(|| format!("Dice to play: {}", listed(unspent, usize::MAX)))
    }

    /// What the result is worth, in a game where that varies and somebody has won.
    pub fn points(&mut self) -> Result<Option<i32>, Error> {
        let outcome = if self.rules().stake.is_some() { self.outcome()? } else { None };
        let winner = self
            .rules()
            .contestants()
            .into_iter()
            .find(|&it| outcome.is_some_and(|outcome| outcome.verdict(it) == Verdict::Win));
        winner.map(|winner| self.examine(|machine| machine.stake(winner))).transpose()
    }

    /// The [`shown_numbers`] of this position.
    pub fn shown_numbers(&mut self) -> Result<Vec<i32>, Error> {
        shown_numbers(&mut self.machine, self.viewer).map_err(|fault| self.fault(fault))
    }
}

/// By position, the numbers that the rules' looks show on the board. Empty if there are none.
pub fn shown_numbers(machine: &mut Machine, viewer: Viewer) -> Result<Vec<i32>, Fault> {
    let Some(number) = machine.rules().looks.shown_number else { return Ok(Vec::new()) };
    let mut masked = viewer.masked(machine)?;
    let machine = masked.as_mut().unwrap_or(machine);
    machine.rules().board.positions.ids().map(|pos| machine.evaluate(number, Some(pos))).collect()
}
