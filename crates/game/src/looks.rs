//! What a rules file's `looks` write on and beneath the board.

use zrf_rules::looks::{StatusLine, StatusPart};
use zrf_vm::{Fault, Machine};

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
        let lines = lines.iter().filter_map(|line| write(&mut self.machine, line).transpose());
        lines.collect::<Result<_, _>>().map_err(|fault| self.fault(fault))
    }

    /// The [`shown_numbers`] of this position.
    pub fn shown_numbers(&mut self) -> Result<Vec<i32>, Error> {
        shown_numbers(&mut self.machine).map_err(|fault| self.fault(fault))
    }
}

/// By position, the numbers that the rules' looks show on the board. Empty if there are none.
pub fn shown_numbers(machine: &mut Machine) -> Result<Vec<i32>, Fault> {
    let Some(number) = machine.rules().looks.shown_number else { return Ok(Vec::new()) };
    machine.rules().board.positions.ids().map(|pos| machine.evaluate(number, Some(pos))).collect()
}
