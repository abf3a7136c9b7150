//! What the page can have done at a table.

use std::sync::Arc;

use rand::RngExt;
use serde::Deserialize;
use zrf_ai::Level;
use zrf_game::{Error, LONGEST_ROLL};

use super::edit::Edit;
use super::thinking::{self, Task};
use super::{Art, Entry, Next, Settings, SharedTable, Step, Table};
use crate::{Options, lock};

const MOST_SECONDS: u16 = 600;

/// One that has a `moment` is ignored if the game has gone on since.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Command {
    /// `index` counts among the legal moves.
    Play {
        moment: u64,
        index: usize,
    },
    Type {
        moment: u64,
        text: String,
    },
    /// Has the computer or the dice move, or makes a forced pass.
    Advance {
        moment: u64,
    },
    Hint {
        moment: u64,
    },
    Solve {
        moment: u64,
    },
    /// Ends a search with what it has found.
    Hurry,
    Undo,
    Redo,
    GoTo {
        at: usize,
    },
    Pause,
    /// Plays on from the position that is shown.
    Resume,
    Set {
        settings: Settings,
    },
    Editing {
        on: bool,
    },
    Edit {
        edit: Edit,
    },
}

pub fn obey(shared: &SharedTable, options: &Options, command: Command) -> Result<(), Error> {
    let search = lock(&shared.table).obey(options, command)?;
    search.map_or(Ok(()), |(task, moment)| thinking::run(shared, options, task, moment))
}

impl Table {
    /// Returns any search that is called for, which must run with the table unlocked.
    fn obey(&mut self, options: &Options, command: Command) -> Result<Option<(Task, u64)>, Error> {
        match command {
            Command::Play { moment, .. } | Command::Type { moment, .. } | Command::Advance { moment }
                if moment != self.moment => {}
            Command::Play { index, .. } => {
                let chosen = self.record.examined().legal_moves()?.into_iter().nth(index);
                self.play(
                    chosen.ok_or_else(|| Error::new(format!("there is no move number {index}"), None))?,
                )?;
                self.is_paused = false;
            }
            Command::Type { text, .. } => {
                self.record.examined().find(&text)?.into_iter().try_for_each(|chosen| self.play(chosen))?;
                self.is_paused = false;
            }
            Command::Advance { moment } => {
                let moves = self.record.examined().legal_moves()?;
                match self.next(&moves) {
                    Next::Computer => return Ok(Some((Task::Move, moment))),
                    Next::Throw | Next::Chance => self.roll()?,
                    Next::Pass => self.pass_while_forced()?,
                    Next::Person | Next::Nothing => {}
                }
            }
            Command::Hint { moment } => return Ok(Some((Task::Hint, moment))),
            Command::Solve { moment } => return Ok(Some((Task::Solve, moment))),
            Command::Hurry => self.search.stop(),
            Command::Undo => {
                let (entries, at) = (self.record.entries(), self.record.at());
                let decision = entries[..at].iter().rposition(|entry| self.is_decision(entry));
                self.go_to(decision.unwrap_or(at.saturating_sub(1)))?;
            }
            Command::Redo => {
                let later = self.record.entries().iter().skip(self.record.at() + 1);
                let replies = later.take_while(|entry| !self.is_decision(entry)).count();
                self.go_to(self.record.at() + 1 + replies)?;
            }
            Command::GoTo { at } => self.go_to(at)?,
            Command::Pause => {
                self.begin_moment();
                self.is_paused = true;
            }
            Command::Resume => {
                self.begin_moment();
                self.record.forget_future();
                self.is_paused = false;
            }
            Command::Set { settings } => self.set(options, settings)?,
            Command::Editing { on } => {
                self.begin_moment();
                self.is_editing = on;
            }
            Command::Edit { edit } => {
                let setup = edit.applied(self.record.game())?;
                self.begin_moment();
                self.record.edit(setup)?;
            }
        }
        Ok(None)
    }

    /// Whether undo and redo stop before an entry. With nobody playing, they stop at each move.
    fn is_decision(&self, entry: &Entry) -> bool {
        let is_watched = !self.settings.humans.contains(&true);
        matches!(entry.step, Step::Edit(_)) || entry.is_choice && (is_watched || self.is_human(entry.player))
    }

    fn go_to(&mut self, at: usize) -> Result<(), Error> {
        let before = self.record.at();
        self.begin_moment();
        self.record.go_to(at)?;
        let at = self.record.at();
        if at.abs_diff(before) == 1
            && let Step::Move(chosen) = &self.record.entries()[at.min(before)].step
        {
            self.motion = Some((chosen.clone(), at < before));
        }
        Ok(())
    }

    /// Real files skip dozens of turns in this way, to give a player another move.
    fn pass_while_forced(&mut self) -> Result<(), Error> {
        loop {
            let mut moves = self.record.examined().legal_moves()?;
            if self.next(&moves) != Next::Pass {
                return Ok(());
            }
            self.play(moves.remove(0))?;
        }
    }

    fn roll(&mut self) -> Result<(), Error> {
        for _ in 0..LONGEST_ROLL {
            let thrown = self.record.examined().throw(&mut |count| self.dice.random_range(0..count))?;
            let Some(chosen) = thrown else { break };
            self.play(chosen)?;
        }
        Ok(())
    }

    fn set(&mut self, options: &Options, settings: Settings) -> Result<(), Error> {
        if Level::new(settings.level).is_none() || !(1..=MOST_SECONDS).contains(&settings.seconds) {
            let limits = format!(
                "a level is from 1 to {}, and a time from 1 to the limit of {MOST_SECONDS} s",
                Level::BEST
            );
            return Err(Error::new(limits, None));
        }
        if settings.set != self.settings.set {
            self.art = Arc::new(Art::new(options, self.record.game(), settings.set)?);
            self.edition += 1;
        }
        let old = std::mem::replace(&mut self.settings, settings);
        let new = &self.settings;
        if (&old.humans, old.level, old.seconds) != (&new.humans, new.level, new.seconds) {
            self.begin_moment();
        }
        self.revision += 1;
        Ok(())
    }
}
