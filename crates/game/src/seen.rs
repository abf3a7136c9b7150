//! The position and its moves as the viewer sees them. Front ends show and read nothing else.

use zrf_notation::write_native;
use zrf_notation::{Style, find_moves, find_seen, write_moves};
use zrf_rules::Player;
use zrf_vm::{Cause, Outcome, Verdict};
use zrf_vm::{Fault, Machine, Move, Offer, Setup};

use crate::error::Error;
use crate::game::{Game, LONGEST_ROLL, Played, Viewer, write_one};

/// A move of which nothing was seen.
const UNSEEN: &str = "(unseen)";

impl Viewer {
    /// The same pair of eyes, whoever moves later.
    pub fn fixed(self, machine: &Machine) -> Viewer {
        match self {
            Viewer::Mover if machine.is_up_to_dice() => Viewer::Onlooker,
            Viewer::Mover => Viewer::Player(machine.turn().actor),
            other => other,
        }
    }

    fn player(self, machine: &Machine) -> Option<Player> {
        if let Viewer::Player(player) = self.fixed(machine) { Some(player) } else { None }
    }

    fn sees_all(self, machine: &Machine) -> bool {
        self == Viewer::Referee || machine.rules().hiding.is_none()
    }

    pub fn view(self, machine: &mut Machine) -> Result<Setup, Fault> {
        if self.sees_all(machine) { Ok(machine.setup()) } else { machine.view(self.player(machine)) }
    }

    /// A machine that has only the view, in which the looks are worked out.
    pub fn masked(self, machine: &mut Machine) -> Result<Option<Machine>, Fault> {
        if self.sees_all(machine) {
            return Ok(None);
        }
        Ok(Some(Machine::from_setup(machine.program().clone(), &self.view(machine)?)))
    }

    /// What is seen of a legal move that is about to be played, if anything is.
    pub fn witness(self, machine: &mut Machine, chosen: &Move) -> Result<Option<Move>, Fault> {
        if self.sees_all(machine) {
            Ok(Some(chosen.clone()))
        } else {
            machine.witness(chosen, self.player(machine))
        }
    }

    pub(crate) fn describe(
        self,
        machine: &mut Machine,
        chosen: &Move,
        style: Style,
    ) -> Result<Played, Fault> {
        let text = if self.sees_all(machine) {
            write_one(machine, chosen, style)?
        } else if let Some(seen) = self.witness(machine, chosen)? {
            let is_own = self.player(machine) == Some(machine.turn().actor);
            let others = if is_own { machine.offers()? } else { Vec::new() };
            let others = others.into_iter().map(|offer| offer.seen).filter(|other| *other != seen);
            let moves: Vec<Move> = [seen.clone()].into_iter().chain(others).collect();
            let view = self.view(machine)?;
            write_moves(machine.rules(), &view, &moves, style).swap_remove(0)
        } else {
            UNSEEN.to_owned()
        };
        Ok(Played { player: machine.rules().players[machine.turn().actor].to_owned(), text })
    }
}

impl Game {
    pub fn viewer(&self) -> Viewer {
        self.viewer
    }

    pub fn show_to(&mut self, viewer: Viewer) {
        self.viewer = viewer;
    }

    /// The position, with stand-ins for what is hidden.
    pub fn view(&mut self) -> Result<Setup, Error> {
        self.viewer.view(&mut self.machine).map_err(|fault| self.fault(fault))
    }

    /// A game in which that view is the position, for questions about it.
    pub fn as_seen(&self) -> Result<Game, Error> {
        let mut seen = self.clone();
        if let Some(machine) = self.viewer.masked(&mut seen.machine).map_err(|fault| self.fault(fault))? {
            (seen.machine, seen.events, seen.viewer) = (machine, Vec::new(), Viewer::Referee);
        }
        Ok(seen)
    }

    /// Whether the legal moves are the viewer's to know.
    fn shows_moves(&self) -> bool {
        !self.hides()
            || self.viewer == Viewer::Mover
            || self.viewer == Viewer::Player(self.machine.turn().actor)
    }

    /// The legal moves, unless they are another's and may tell of what is hidden.
    pub fn offers(&mut self) -> Result<Vec<Offer>, Error> {
        match (self.hides(), self.shows_moves()) {
            (false, _) => {
                Ok(self.legal_moves()?.into_iter().map(|real| Offer { seen: real.clone(), real }).collect())
            }
            (true, true) => self.examine(Machine::offers),
            (true, false) => Ok(Vec::new()),
        }
    }

    /// Those with their texts, which all differ.
    pub fn written_moves(&mut self, style: Style) -> Result<Vec<(Move, String)>, Error> {
        let (seen, real): (Vec<Move>, Vec<Move>) =
            self.offers()?.into_iter().map(|it| (it.seen, it.real)).unzip();
        if style == Style::Native && !self.hides() {
            let texts = self.examine(|machine| write_native(machine, &real, 0..real.len()))?;
            return Ok(real.into_iter().zip(texts).collect());
        }
        let view = self.view()?;
        Ok(real.into_iter().zip(write_moves(self.rules(), &view, &seen, style)).collect())
    }

    /// The legal move, or chain of partial moves, that a text in any notation means.
    pub fn find(&mut self, text: &str) -> Result<Vec<Move>, Error> {
        self.check_playable()?;
        if !self.hides() {
            return find_moves(&mut self.machine, text).map_err(|error| self.misread(error));
        }
        if !self.shows_moves() {
            return Err(Error::new(format!("it is {}'s turn", self.to_move()), None));
        }
        let (offers, view) = (self.offers()?, self.view()?);
        let seen = offers.iter().map(|offer| offer.seen.clone()).collect();
        let found = find_seen(self.machine.program().rules(), view, seen, text)
            .map_err(|error| self.misread(error))?;
        Ok(offers.into_iter().filter(|offer| offer.seen == found).map(|offer| offer.real).collect())
    }

    /// As [`find`](Self::find), in a game that people may play on although a repetition or a count of moves has drawn it.
    pub fn find_regardless(&mut self, text: &str) -> Result<Vec<Move>, Error> {
        let is_claim = |game: &Game, outcome: Outcome| {
            outcome.cause == Cause::Repetition || outcome.verdict(game.machine.turn().actor) == Verdict::Draw
        };
        let was_passed_out = self.last_move().is_some_and(Move::is_pass);
        if !self.machine.goal_outcome().is_some_and(|outcome| was_passed_out || is_claim(self, outcome)) {
            return self.find(text);
        }
        self.resumed().find(text)
    }

    /// The same game, in which play may go on although it has ended.
    pub fn resumed(&self) -> Game {
        let mut resumed = self.clone();
        resumed.machine.resume();
        resumed
    }

    pub fn play_text(&mut self, text: &str) -> Result<(), Error> {
        self.find(text)?.into_iter().try_for_each(|chosen| self.play(chosen))
    }

    /// Describes a legal move that is about to be played.
    pub fn describe(&mut self, chosen: &Move, style: Style) -> Result<Played, Error> {
        self.viewer.describe(&mut self.machine, chosen, style).map_err(|fault| self.fault(fault))
    }

    /// Whether the player to move is seen to be in check.
    pub fn in_check(&mut self) -> Result<bool, Error> {
        let viewer = self.viewer;
        self.examine(|machine| viewer.masked(machine)?.as_mut().unwrap_or(machine).in_check())
    }

    /// Moves for random players until someone else is to move.
    pub fn roll(&mut self, dice: &mut dyn FnMut(usize) -> usize, style: Style) -> Result<Vec<Played>, Error> {
        let mut rolls = Vec::new();
        while rolls.len() < LONGEST_ROLL
            && let Some(chosen) = self.throw(dice)?
        {
            rolls.push(self.describe(&chosen, style)?);
            self.play(chosen)?;
        }
        Ok(rolls)
    }
}
