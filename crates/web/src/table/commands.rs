//! What the page can have done at a table.

use std::sync::Arc;

use serde::Deserialize;
use zrf_ai::Level;
use zrf_game::{Error, LONGEST_ROLL, NodeId, START};
use zrf_session::{Clocks, Next, Seat};

use super::chain::only_chain;
use super::company::Wish;
use super::edit::Edit;
use super::thinking::{self, Task};
use super::{Art, Settings, SharedTable, Table, Visitor, id};
use crate::lock::lock;
use crate::options::Options;

const MOST_SECONDS: u16 = 600;

#[derive(Deserialize)]
pub struct Order {
    /// A move or a search is ignored if the game has gone on since.
    #[serde(default)]
    moment: u64,
    #[serde(flatten)]
    command: Command,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Command {
    /// `index` counts among the legal moves.
    Play {
        index: usize,
    },
    Type {
        text: String,
    },
    Chain {
        from: usize,
        to: usize,
    },
    /// Has the computer or the dice move, or makes a forced pass.
    Advance,
    Resign,
    Agree {
        wish: Wish,
    },
    Decline,
    Set {
        settings: Settings,
    },
    /// Gives the screen to the person who is to move.
    HandOver,
    #[serde(untagged)]
    Host(HostCommand),
}

/// No guest may give these, nor the host while guests are playing.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum HostCommand {
    Search {
        task: Task,
    },
    /// Ends a search with what it has found.
    Hurry,
    Undo,
    Redo,
    GoTo {
        at: NodeId,
    },
    Promote {
        at: NodeId,
    },
    Delete {
        at: NodeId,
    },
    Comment {
        at: NodeId,
        text: String,
    },
    Pause,
    /// Plays on from the position that is shown.
    Resume,
    Seat {
        seats: Vec<Seat>,
    },
    /// The seconds for the game and for each move. With none there is no clock.
    Time {
        control: Option<(u32, u32)>,
    },
    Analysing {
        on: bool,
    },
    Editing {
        on: bool,
    },
    Edit {
        edit: Edit,
    },
}

pub fn obey(
    shared: &SharedTable,
    options: &Options,
    visitor: Visitor,
    Order { moment, command }: Order,
) -> Result<(), Error> {
    let task = {
        let mut table = lock(&shared.table);
        table.keep_time();
        let is_timely = matches!(
            command,
            Command::Play { .. } | Command::Type { .. } | Command::Chain { .. } | Command::Advance
        );
        if is_timely && moment != table.moment {
            return Ok(());
        }
        let task = table.obey(options, visitor, command)?;
        table.settle();
        task
    };
    task.map_or(Ok(()), |task| thinking::run(shared, options, task, moment))
}

impl Table {
    /// After any change.
    pub(super) fn settle(&mut self) {
        self.revision += 1;
        self.keep_time();
        self.keep();
    }

    /// Returns any search that is called for, which must run with the table unlocked.
    fn obey(&mut self, options: &Options, visitor: Visitor, command: Command) -> Result<Option<Task>, Error> {
        let is_move = matches!(command, Command::Play { .. } | Command::Type { .. } | Command::Chain { .. });
        if is_move && self.next(visitor)? != Some(Next::Person) {
            return Err(Error::new("it is not your turn", None));
        }
        match command {
            Command::Play { index } => {
                let offer = self.seen_by(visitor).offers()?.into_iter().nth(index);
                self.play(
                    offer.ok_or_else(|| Error::new(format!("there is no move number {index}"), None))?.real,
                )?;
            }
            Command::Type { text } => {
                self.seen_by(visitor).find(&text)?.into_iter().try_for_each(|chosen| self.play(chosen))?
            }
            Command::Chain { from, to } => {
                let (game, positions) = (self.session.game(), &self.art.rules.board.positions);
                let chain = if game.rules().hiding.is_none() {
                    only_chain(game, id(positions, from)?, id(positions, to)?)?
                } else {
                    None
                };
                chain
                    .ok_or_else(|| Error::new("no one way leads there", None))?
                    .into_iter()
                    .try_for_each(|step| self.play(step))?;
            }
            Command::Advance => match self.next(visitor)? {
                Some(Next::Computer) => return Ok(Some(Task::Move)),
                Some(Next::Throw | Next::Chance) => self.roll()?,
                Some(Next::Pass) => self.pass_while_forced()?,
                _ => {}
            },
            Command::Resign => self.resign(visitor)?,
            Command::Agree { wish } => self.agree(visitor, wish)?,
            Command::Decline if !self.seats_of(visitor).is_empty() => self.offer = None,
            Command::Set { settings } => match visitor {
                Visitor::Host => self.set(options, settings)?,
                Visitor::Guest(index) => {
                    self.invitations.iter_mut().skip(index).take(1).for_each(|it| it.flip = settings.flip)
                }
            },
            Command::HandOver if visitor == Visitor::Host => {
                self.begin_moment();
                self.present = self.session.seat_to_move();
            }
            Command::Host(command) if visitor == Visitor::Host => return self.obey_host(command),
            _ => return Err(Error::new("your link does not allow that", None)),
        }
        self.is_paused &= !is_move;
        Ok(None)
    }

    fn obey_host(&mut self, command: HostCommand) -> Result<Option<Task>, Error> {
        let has_begun = self.session.record.on_from(START).any(|id| self.session.record.node(id).is_choice);
        let is_harmless = matches!(command, HostCommand::Hurry | HostCommand::Resume)
            || !has_begun && matches!(command, HostCommand::Seat { .. } | HostCommand::Time { .. });
        if self.is_match() && !is_harmless {
            return Err(Error::new("that must wait until the game with your guests is over", None));
        }
        let at = self.session.record.at();
        match command {
            HostCommand::GoTo { at }
            | HostCommand::Promote { at }
            | HostCommand::Delete { at }
            | HostCommand::Comment { at, .. }
                if !self.session.record.has(at) =>
            {
                return Err(Error::new("there is no such move in this game", None));
            }
            HostCommand::Search { task: Task::Solve } if self.seen_by(Visitor::Host).hides() => {
                return Err(Error::new("that would tell of what is hidden", None));
            }
            HostCommand::Search { task } => return Ok(Some(task)),
            HostCommand::Hurry => self.search.stop(),
            HostCommand::Undo => self.go_to(
                self.session
                    .before_decision(false)
                    .filter(|_| !self.is_analysing)
                    .unwrap_or(self.session.record.node(at).parent),
            )?,
            HostCommand::Redo => self.go_to(self.session.after_replies(false).unwrap_or(at))?,
            HostCommand::GoTo { at } => self.go_to(at)?,
            HostCommand::Promote { at } => self.change_lines(|record| {
                record.promote(at);
                Ok(())
            })?,
            HostCommand::Delete { at } => self.change_lines(|record| record.delete(at))?,
            HostCommand::Comment { at, text } => self.session.record.node_mut(at).comment = text,
            HostCommand::Pause | HostCommand::Resume => {
                self.begin_moment();
                (self.is_paused, self.is_browsing) = (matches!(command, HostCommand::Pause), false);
            }
            HostCommand::Seat { seats } => {
                self.reseat(seats)?;
                self.begin_moment();
            }
            HostCommand::Time { control } => {
                let clocks = |(base, increment): (u32, u32)| {
                    Clocks::new(1000 * u64::from(base), 1000 * u64::from(increment), self.session.seats.len())
                };
                self.session.clocks = control.map(clocks);
            }
            HostCommand::Analysing { on } => {
                self.begin_moment();
                (self.is_analysing, self.is_browsing) = (on, at != self.session.record.end());
            }
            HostCommand::Editing { on } => {
                self.begin_moment();
                self.is_editing = on;
            }
            HostCommand::Edit { edit } => {
                edit.apply(&mut self.session)?;
                self.begin_moment();
                self.witnessed.clear();
                self.is_browsing = false;
            }
        }
        Ok(None)
    }

    /// A resignation belongs to the end of the line in which it was made.
    fn change_lines(
        &mut self,
        change: impl FnOnce(&mut zrf_game::Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let end = self.session.record.end();
        change(&mut self.session.record)?;
        self.session.ending.take_if(|_| self.session.record.end() != end);
        self.begin_moment();
        self.is_browsing = true;
        Ok(())
    }

    /// Real files skip dozens of turns in this way, to give a player another move.
    fn pass_while_forced(&mut self) -> Result<(), Error> {
        while self.session.awaits()? == Next::Pass {
            let pass = self.session.record.examined().legal_moves()?.remove(0);
            self.play(pass)?;
        }
        Ok(())
    }

    fn roll(&mut self) -> Result<(), Error> {
        for _ in 0..LONGEST_ROLL {
            let Some(chosen) = self.session.throw()? else { break };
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
            self.art = Arc::new(Art::new(options, self.session.game(), settings.set)?);
            self.edition += 1;
        }
        if (settings.level, settings.seconds) != (self.settings.level, self.settings.seconds) {
            self.begin_moment();
        }
        self.settings = settings;
        Ok(())
    }
}
