//! The solver at a table.

use std::time::Duration;

use zrf_game::words::counted;
use zrf_game::{Error, Game};
use zrf_solver::{Limits, Problem, Reason, Solution, Status};
use zrf_vm::Fault;

use super::Table;
use super::state::Search;

const SOLVING: Limits = Limits { threads: 1, time: Duration::from_secs(60), memory: 1 << 30 };

pub fn solve(game: &Game, search: &Search) -> Result<Solution, Fault> {
    let problem = Problem::direct(SOLVING);
    zrf_solver::solve(game.machine(), &problem, &search.stop, &|progress| {
        search.report(format!("{} positions", progress.positions));
    })
}

impl Table {
    /// Its moves go into the list as ones that can be redone.
    pub(super) fn show_solution(&mut self, solution: Solution) -> Result<(), Error> {
        let turns = |count: u32| counted(count, "turn");
        let note = match solution.status {
            Status::Solved => {
                let at = self.session.record.at();
                solution.line.into_iter().try_for_each(|chosen| self.session.play(chosen, false))?;
                self.go_to(at)?;
                let luck = if solution.needs_luck { ", with lucky dice" } else { "" };
                let kind = if solution.is_shortest { "The shortest win takes" } else { "There is a win in" };
                format!("{kind} {}{luck}.", turns(solution.turns))
            }
            Status::None if self.session.seats.len() == 1 => {
                "This can no longer be solved. Undo some moves, or start again.".to_owned()
            }
            Status::None => "No win can be forced from here.".to_owned(),
            Status::GaveUp(reason) => {
                let cause = match reason {
                    Reason::Time => format!("reached its limit of {} s", SOLVING.time.as_secs()),
                    Reason::Memory => format!("reached its limit of {} MB", SOLVING.memory >> 20),
                    Reason::Length => "met a line too long to follow".to_owned(),
                    Reason::Stopped => "was stopped".to_owned(),
                };
                match solution.turns_ruled_out {
                    0 => format!("The solver {cause}."),
                    count => format!("The solver {cause}. There is no win in {}.", turns(count)),
                }
            }
        };
        self.note = Some(note);
        Ok(())
    }
}
