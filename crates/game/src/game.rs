//! A game with its history.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_notation::write_native;
use zrf_notation::{Style, read_position, write_moves};
use zrf_rules::Player;
use zrf_rules::{Rules, RulesFile};
use zrf_syntax::File;
use zrf_syntax::{Report, SourceMap};
use zrf_vm::{Fault, Machine, Move, Outcome, Setup};

use crate::Error;
use crate::ErrorCause;
use crate::check::{impossibility, report_fault};

/// Moves that dice make in a row before [`Game::roll`] comes back.
pub const LONGEST_ROLL: usize = 1000;

/// Where a game's rules came from.
pub(crate) struct Origin {
    pub path: PathBuf,
    pub variant: usize,
    /// Whether the title alone tells this variant from the others.
    pub has_own_title: bool,
    pub fingerprint: String,
    pub sources: SourceMap,
    pub learnt: Option<Result<File, Error>>,
    /// The rules that this built-in game had in an earlier release, if its position text was another.
    pub older: Option<Box<Game>>,
}

/// One entry of a game's history.
#[derive(Clone)]
pub(crate) enum Event {
    Move {
        chosen: Move,
        round: usize,
    },
    /// Like a move, it has the round before it.
    SetUp {
        setup: Setup,
        round: usize,
    },
    Round(usize),
}

/// For whom a game with hidden information is shown, and its moves are written and read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Whoever is to move.
    Mover,
    Player(Player),
    /// Someone who sees only what every player does.
    Onlooker,
    /// Nothing is hidden.
    Referee,
}

/// A move that has been played, as people read it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub player: String,
    pub text: String,
}

impl fmt::Display for Played {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // A drop names its player already.
        match self.text.strip_prefix(&self.player).is_some_and(|rest| rest.starts_with(' ')) {
            true => out.write_str(&self.text),
            false => write!(out, "{}: {}", self.player, self.text),
        }
    }
}

#[derive(Clone)]
pub struct Game {
    pub(crate) origin: Arc<Origin>,
    pub(crate) machine: Machine,
    pub(crate) events: Vec<Event>,
    /// Passes through the turn order, from 1: the number that a saved game gives the next move.
    pub(crate) round: usize,
    pub(crate) warnings: Vec<Report>,
    pub(crate) plug_in: Option<Report>,
    pub(crate) viewer: Viewer,
}

impl Game {
    pub(crate) fn new(origin: Origin, machine: Machine, warnings: Vec<Report>) -> Game {
        Game {
            origin: Arc::new(origin),
            machine,
            events: Vec::new(),
            round: 1,
            warnings,
            plug_in: None,
            viewer: Viewer::Mover,
        }
    }

    pub fn rules(&self) -> &Rules {
        self.machine.rules()
    }

    /// The rules file.
    pub fn path(&self) -> &Path {
        &self.origin.path
    }

    /// The variant's place in the file's menu, from 0.
    pub fn variant(&self) -> usize {
        self.origin.variant
    }

    /// The titles of all the variants of its file, as they are shown.
    pub fn variant_titles(&self) -> Result<Vec<String>, Error> {
        Ok(self.rules_file()?.variants().iter().map(|variant| variant.shown_title.clone()).collect())
    }

    /// Tells its rules from any that play differently.
    pub fn fingerprint(&self) -> &str {
        &self.origin.fingerprint
    }

    /// The file of what the opponent has learnt of these rules, if there is one.
    pub fn learnt(&self) -> Result<Option<&File>, Error> {
        self.origin.learnt.as_ref().map(|read| read.as_ref().map_err(Error::clone)).transpose()
    }

    /// What the spans in the rules refer to.
    pub fn sources(&self) -> &SourceMap {
        &self.origin.sources
    }

    /// The rules file as it was when the game was opened, whatever has become of it since.
    pub fn rules_file(&self) -> Result<RulesFile, Error> {
        let (main, included) = self.origin.sources.as_read();
        Ok(RulesFile::read(main, &included)?)
    }

    /// The same variant at its start.
    pub fn restarted(&self) -> Game {
        let machine = Machine::new(self.machine.program().clone());
        Game { machine, events: Vec::new(), round: 1, ..self.clone() }
    }

    /// Whether no move has been played, and no position set up.
    pub fn is_at_start(&self) -> bool {
        self.events.is_empty()
    }

    /// Whether anything is kept from the viewer.
    pub fn hides(&self) -> bool {
        self.rules().hiding.is_some() && self.viewer != Viewer::Referee
    }

    /// The move that led to this position, if one did and nothing is hidden.
    pub fn last_move(&self) -> Option<&Move> {
        if let Event::Move { chosen, .. } = self.events.last().filter(|_| !self.hides())? {
            Some(chosen)
        } else {
            None
        }
    }

    /// What was doubtful about the rules or the saved game, without stopping it.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// Why the game cannot be played, if its moves are in a DLL.
    pub fn plug_in(&self) -> Option<&Report> {
        self.plug_in.as_ref()
    }

    /// The true position, for the opponent and referees. What people are shown comes from [`view`](Self::view).
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Runs a task that leaves the position as it found it, such as a count or a search.
    pub fn examine<T>(&mut self, task: impl FnOnce(&mut Machine) -> Result<T, Fault>) -> Result<T, Error> {
        self.check_playable()?;
        task(&mut self.machine).map_err(|fault| self.fault(fault))
    }

    pub fn round(&self) -> usize {
        self.round
    }

    /// The player of that name, who must be one who can win or lose.
    pub fn contestant(&self, name: &str) -> Result<Player, Error> {
        let (players, contestants) = (&self.rules().players, self.rules().contestants());
        players.find_loosely(name).filter(|player| contestants.contains(player)).ok_or_else(|| {
            let names: Vec<&str> = contestants.iter().map(|&player| &players[player]).collect();
            Error::new(
                format!("`{}` is not a side of this game", zrf_syntax::excerpt(name)),
                format!("the sides are {}", names.join(", ")),
            )
        })
    }

    /// The name of the player who chooses the next move.
    pub fn to_move(&self) -> &str {
        &self.rules().players[self.machine.turn().actor]
    }

    pub fn legal_moves(&mut self) -> Result<Vec<Move>, Error> {
        self.examine(Machine::legal_moves)
    }

    /// `None` while the game goes on. A game that needs a plug-in never ends.
    pub fn outcome(&mut self) -> Result<Option<Outcome>, Error> {
        if self.plug_in.is_some() { Ok(None) } else { self.examine(Machine::outcome) }
    }

    /// Plays a move, taking it on trust that it is legal.
    pub fn play(&mut self, chosen: Move) -> Result<(), Error> {
        let (rules, turn) = (self.rules(), self.machine.turn_index());
        // Chance that only sets the board up takes no round.
        let is_setting_up = turn < rules.repeat_from
            && rules.turns[..rules.repeat_from].iter().all(|it| rules.is_random(it.actor));
        self.machine.play(&chosen).map_err(|fault| self.fault(fault))?;
        self.events.push(Event::Move { chosen, round: self.round });
        let has_come_round =
            self.machine.partial().is_none() && self.machine.turn_index() == self.rules().repeat_from;
        self.round += usize::from(has_come_round && !is_setting_up);
        Ok(())
    }

    pub fn is_up_to_dice(&self) -> bool {
        self.machine.is_up_to_dice()
    }

    /// Picks a random player's move by its odds, if one is to move. `dice` picks a number below a count.
    pub fn throw(&mut self, dice: &mut dyn FnMut(usize) -> usize) -> Result<Option<Move>, Error> {
        if !self.is_up_to_dice() || self.plug_in.is_some() {
            return Ok(None);
        }
        let mut moves = self.examine(Machine::weighted_moves)?;
        Ok((!moves.is_empty()).then(|| moves.swap_remove(dice(moves.len()))))
    }

    /// Takes back the last move, if one was played since the position was last set up.
    pub fn undo(&mut self) -> Option<Move> {
        let Event::Move { chosen, round } =
            self.events.pop_if(|event| matches!(event, Event::Move { .. }))?
        else {
            return None;
        };
        self.machine.undo();
        self.round = round;
        Some(chosen)
    }

    /// Replaces the position with FEN or position text.
    pub fn set_position(&mut self, text: &str) -> Result<(), Error> {
        self.read_position(text, Game::set_up)
    }

    /// As [`set_position`](Self::set_position), but as an [`edit`](Self::edit).
    pub fn edit_position(&mut self, text: &str) -> Result<(), Error> {
        self.read_position(text, Game::edit)
    }

    fn read_position(&mut self, text: &str, set_up: fn(&mut Game, Setup)) -> Result<(), Error> {
        let mut read = read_position(self.rules(), text);
        if read.is_err()
            && let Some(older) = self.origin.older.clone()
            && let Ok(old) = read_position(older.rules(), text)
        {
            (*self, read) = (*older, Ok(old));
        }
        let (setup, round) = read.map_err(|error| self.misread(error))?;
        set_up(self, setup);
        self.set_round(round.unwrap_or(self.round));
        if let Some(why) = impossibility(&mut self.machine).map_err(|fault| self.fault(fault))? {
            self.warnings.push(Report::warning(format!("this position cannot arise in play: {why}")));
        }
        Ok(())
    }

    pub(crate) fn set_round(&mut self, round: usize) {
        if std::mem::replace(&mut self.round, round) != round {
            self.events.push(Event::Round(round));
        }
    }

    /// Replaces the position. Repetitions are counted afresh.
    pub fn set_up(&mut self, setup: Setup) {
        self.events.pop_if(|event| matches!(event, Event::SetUp { .. }));
        self.edit(setup);
    }

    /// As [`set_up`](Self::set_up), but each one can be taken back by itself.
    pub fn edit(&mut self, setup: Setup) {
        self.machine = Machine::from_setup(self.machine.program().clone(), &setup);
        self.events.push(Event::SetUp { setup, round: self.round });
    }

    /// Whether the rules say of every other player that they cannot win.
    pub fn is_only_one_who_may_win(&mut self, player: Player) -> Result<bool, Error> {
        let Some(cannot_win) = self.rules().cannot_win else { return Ok(false) };
        for other in self.rules().contestants().into_iter().filter(|&other| other != player) {
            if self.examine(|machine| machine.evaluate_for(cannot_win, other))? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails if the moves are in a [plug-in](Self::plug_in).
    pub fn check_playable(&self) -> Result<(), Error> {
        self.plug_in.clone().map_or(Ok(()), |report| Err(report.into()))
    }

    /// Points at the code that passed a limit.
    pub fn fault(&self, fault: Fault) -> Error {
        Error::from(report_fault(&self.origin.sources, fault)).caused_by(ErrorCause::Fault)
    }

    pub(crate) fn misread(&self, error: zrf_notation::Error) -> Error {
        match error {
            zrf_notation::Error::Rules(fault) => self.fault(fault),
            other => Error::new(&other, other.hint()),
        }
    }
}

/// Writes a move so that it differs from the other legal ones.
pub(crate) fn write_one(machine: &mut Machine, chosen: &Move, style: Style) -> Result<String, Fault> {
    let mut moves = machine.legal_moves()?;
    moves.retain(|other| other != chosen);
    moves.insert(0, chosen.clone());
    if style == Style::Native {
        return Ok(write_native(machine, &moves, 0..1)?.swap_remove(0));
    }
    Ok(write_moves(machine.rules(), &machine.setup(), &moves, style).swap_remove(0))
}
