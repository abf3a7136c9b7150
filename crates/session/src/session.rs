//! The session itself.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use zrf_game::{Error, Game, Loader, NodeId, Record, Reloaded, START, Step};
use zrf_rules::{Id, Player, Rules};
use zrf_vm::{Move, Setup};

use crate::clocks::{Clocks, Millis};
use crate::ending::{Conclusion, Ending};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seat {
    /// Somebody at this screen.
    Person,
    Computer,
    /// Somebody at another.
    Guest,
}

/// What the game waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Next {
    Person,
    Computer,
    /// A person's throw of the dice.
    Throw,
    /// Dice that need nobody to throw them, as in a random set-up.
    Chance,
    /// There is no move but to pass.
    Pass,
    Nothing,
}

/// What a saved game holds of a session. Later releases may add fields.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Kept {
    clocks: Option<Clocks>,
    ending: Option<Ending>,
    /// The front end's own.
    shell: serde_json::Value,
}

#[derive(Clone)]
pub struct Session {
    pub record: Record,
    /// By contestant.
    pub seats: Vec<Seat>,
    pub clocks: Option<Clocks>,
    /// It holds at the end of the main line.
    pub ending: Option<Ending>,
    /// What the front end keeps with the game.
    pub shell: serde_json::Value,
    /// The game before a reload that lost moves, so that mending the rules brings them back.
    interrupted: Option<Box<Record>>,
    dice: Xoshiro256PlusPlus,
}

impl Session {
    /// Takes up the seats, clocks and ending that the record was saved with.
    pub fn new(record: Record, seed: u64) -> Session {
        let (contestants, kept) = (
            record.game().rules().contestants(),
            record.session.as_deref().map(serde_json::from_str::<Kept>),
        );
        let Kept { clocks, ending, shell } = kept.and_then(Result::ok).unwrap_or_default();
        let seat = |player: &Player| {
            if record.seats.as_bytes().get(player.index()) == Some(&b'C') {
                Seat::Computer
            } else {
                Seat::Person
            }
        };
        let (seats, clocks) =
            (contestants.iter().map(seat).collect(), clocks.filter(|it| it.seats() == contestants.len()));
        Session {
            record,
            seats,
            clocks,
            ending,
            shell,
            interrupted: None,
            dice: Xoshiro256PlusPlus::seed_from_u64(Xoshiro256PlusPlus::seed_from_u64(seed).random()),
        }
    }

    /// The record with all that a saved game keeps of the session.
    pub fn to_record(&self) -> Record {
        let (mut record, rules) = (self.record.clone(), self.rules());
        let is_person = |player| self.seat_of(player).is_some_and(|seat| self.seats[seat] != Seat::Computer);
        record.seats = rules.players.ids().map(|player| if is_person(player) { 'H' } else { 'C' }).collect();
        let kept = Kept { clocks: self.clocks.clone(), ending: self.ending, shell: self.shell.clone() };
        record.session = serde_json::to_string(&kept).ok().filter(|_| kept != Kept::default());
        if let Some(ending) = self.ending {
            record.tags.retain(|(name, _)| name != "Result");
            record
                .tags
                .push(("Result".to_owned(), Conclusion::of_ending(rules, ending).score(rules).to_owned()));
        }
        record
    }

    /// A saved game whose numbered lines lead to `last`.
    pub fn to_zsg(&self, last: NodeId, folder: Option<&Path>) -> Result<Vec<u8>, Error> {
        self.to_record().to_zsg(last, folder)
    }

    pub fn game(&self) -> &Game {
        self.record.game()
    }

    pub fn rules(&self) -> &Rules {
        self.record.game().rules()
    }

    pub fn seat_of(&self, player: Player) -> Option<usize> {
        self.rules().contestants().iter().position(|&other| other == player)
    }

    /// Of the player to move, unless that is the dice.
    pub fn seat_to_move(&self) -> Option<usize> {
        self.seat_of(self.game().machine().turn().actor)
    }

    pub fn is_computers_turn(&self) -> bool {
        self.seat_to_move().is_some_and(|seat| self.seats[seat] == Seat::Computer)
    }

    pub fn is_watched(&self) -> bool {
        self.seats.iter().all(|&seat| seat == Seat::Computer)
    }

    /// Whether people play against the computer.
    pub fn is_mixed(&self) -> bool {
        self.seats.contains(&Seat::Computer) && !self.is_watched()
    }

    /// Whoever is to move, or with the dice to move, the first player.
    pub fn opener(&self) -> Option<Player> {
        self.rules().contestants().get(self.seat_to_move().unwrap_or(0)).copied()
    }

    /// Gives the computer every seat but those of `people`.
    pub fn oppose(&mut self, people: &[Player]) {
        let seat = |player| if people.contains(&player) { Seat::Person } else { Seat::Computer };
        self.seats = self.rules().contestants().into_iter().map(seat).collect();
    }

    pub fn is_at_end(&self) -> bool {
        self.record.node(self.record.at()).children.is_empty()
    }

    /// How the game has ended, if it has at this position.
    pub fn conclusion(&mut self) -> Result<Option<Conclusion>, Error> {
        match self.ending.filter(|_| self.record.at() == self.record.end()) {
            Some(ending) => Ok(Some(Conclusion::of_ending(self.rules(), ending))),
            None => Ok(self
                .record
                .examined()
                .outcome()?
                .map(|outcome| Conclusion::of_outcome(self.rules(), outcome))),
        }
    }

    pub fn awaits(&mut self) -> Result<Next, Error> {
        if self.ending.is_some() && self.record.at() == self.record.end() {
            return Ok(Next::Nothing);
        }
        let moves = self.record.examined().legal_moves()?;
        let is_pass =
            |&id: &NodeId| matches!(&self.record.node(id).step, Step::Move(chosen) if chosen.is_pass());
        Ok(match &moves[..] {
            [] => Next::Nothing,
            // Where nobody can do more than pass, passing for them would never end.
            [only]
                if only.is_pass()
                    && self.record.back_from(self.record.at()).take_while(is_pass).count()
                        < self.rules().turns.len() =>
            {
                Next::Pass
            }
            [_, _, ..] if self.thrower().is_some() => Next::Throw,
            _ if self.game().is_up_to_dice() => Next::Chance,
            _ if self.is_computers_turn() => Next::Computer,
            _ => Next::Person,
        })
    }

    /// Rules do not say whose the dice are. They are taken to be thrown by whoever moves next, unless they only set the
    /// board up, serve a puzzle or are meant to go unnoticed.
    pub fn thrower(&self) -> Option<usize> {
        let (rules, turn) = (self.rules(), self.game().machine().turn_index());
        let later = std::iter::successors(Some(turn), |&turn| Some(rules.turn_after(turn)));
        let seat = later.take(rules.turns.len()).find_map(|turn| self.seat_of(rules.turns[turn].actor))?;
        let is_thrown =
            turn >= rules.repeat_from && self.seats.len() > 1 && !rules.interface.silent_random_moves;
        (self.game().is_up_to_dice() && is_thrown && self.seats[seat] != Seat::Computer).then_some(seat)
    }

    /// A move of the dice, if they are to move.
    pub fn throw(&mut self) -> Result<Option<Move>, Error> {
        self.record.examined().throw(&mut |count| self.dice.random_range(0..count as u32) as usize)
    }

    /// Plays a move on trust. It becomes the main line, and what was there a variation, unless it is only `trying` something.
    pub fn play(&mut self, chosen: Move, is_trying: bool) -> Result<(), Error> {
        let mover = self.seat_to_move();
        self.record.play(chosen)?;
        self.settle(is_trying);
        let has_ended_turn = mover != self.seat_to_move();
        if let (Some(clocks), Some(mover)) = (&mut self.clocks, mover)
            && has_ended_turn
            && clocks.running() == Some(mover)
        {
            clocks.reward(mover);
        }
        Ok(())
    }

    /// A faulty edit changes nothing. Any other ends a chain that is under way.
    pub fn edit(
        &mut self,
        change: impl FnOnce(&Rules, &mut Setup) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut setup = Setup { partial: None, captured: Vec::new(), ..self.game().machine().setup() };
        change(self.rules(), &mut setup)?;
        self.set_up(setup, self.game().round())
    }

    /// Replaces the position with FEN or position text, and returns any warnings about it.
    pub fn edit_position(&mut self, text: &str) -> Result<Vec<zrf_game::Report>, Error> {
        let mut game = self.game().clone();
        game.edit_position(text)?;
        let warnings = game.warnings().get(self.game().warnings().len()..).unwrap_or_default().to_vec();
        // Position text of an earlier release may bring that release's rules with it.
        if game.path() == self.game().path() {
            self.set_up(game.machine().setup(), game.round())?;
        } else {
            self.record = Record::new(game)?;
        }
        Ok(warnings)
    }

    fn set_up(&mut self, setup: Setup, round: usize) -> Result<(), Error> {
        if (&setup, round) != (&self.game().machine().setup(), self.game().round()) {
            self.record.edit(setup, round)?;
            self.settle(false);
        }
        Ok(())
    }

    fn settle(&mut self, is_trying: bool) {
        self.interrupted = None;
        if !is_trying {
            self.record.promote(self.record.at());
            self.ending = None;
        }
    }

    /// The position before the last thing that a person did. That may be a forced pass, where people make those themselves.
    pub fn before_decision(&self, with_passes: bool) -> Option<NodeId> {
        let decision =
            self.record.back_from(self.record.at()).find(|&id| self.is_decision(id, with_passes))?;
        Some(self.record.node(decision).parent)
    }

    /// The position after the next step and the replies to it.
    pub fn after_replies(&self, with_passes: bool) -> Option<NodeId> {
        let mut later = self.record.on_from(self.record.at());
        let next = later.next()?;
        Some(later.take_while(|&id| !self.is_decision(id, with_passes)).last().unwrap_or(next))
    }

    /// Where the computer has every seat, each of its moves counts.
    fn is_decision(&self, id: NodeId, with_passes: bool) -> bool {
        let node = self.record.node(id);
        let counts = |seat: usize| self.seats[seat] != Seat::Computer || self.is_watched();
        matches!(node.step, Step::Edit(..))
            || (node.is_choice || with_passes) && self.seat_of(node.player).is_some_and(counts)
    }

    /// Runs the clock of the seat that the game waits for, once somebody has moved. Returns whether its time has run out.
    pub fn keep_time(&mut self, is_paused: bool, now: Millis) -> Result<bool, Error> {
        let Some(clocks) = &self.clocks else { return Ok(false) };
        let flagged = clocks.running().filter(|&seat| clocks.left(seat, now) == 0 && self.ending.is_none());
        if let Some(seat) = flagged {
            let player = self.rules().contestants()[seat];
            self.ending = Some(Ending::OutOfTime {
                seat,
                is_drawn: self.record.examined().is_only_one_who_may_win(player)?,
            });
        }
        let has_begun = self.record.on_from(START).any(|id| self.record.node(id).is_choice);
        let waits = has_begun && !is_paused && self.ending.is_none() && self.record.at() == self.record.end();
        let awaited =
            match (waits.then(|| self.awaits()).transpose()?, self.clocks.as_ref().and_then(Clocks::running))
            {
                (Some(Next::Throw), _) => self.thrower(),
                (Some(Next::Person | Next::Computer), _) => self.seat_to_move(),
                // Looking back stops no clock.
                (None, running) if has_begun && !is_paused && self.ending.is_none() => running,
                _ => None,
            };
        self.clocks.iter_mut().for_each(|clocks| clocks.switch(awaited, now));
        Ok(flagged.is_some())
    }

    /// Reads the rules again. Faulty ones leave the game as it is.
    pub fn reload(&mut self, loader: &Loader) -> Result<Reloaded, Error> {
        let old = self.interrupted.as_deref().unwrap_or(&self.record).clone();
        let reloaded = loader.reload(&old)?;
        (self.record, self.interrupted) =
            (reloaded.record.clone(), reloaded.obstacle.is_some().then(|| Box::new(old)));
        let seats = self.rules().contestants().len();
        self.seats.resize(seats, Seat::Computer);
        self.clocks.take_if(|clocks| clocks.seats() != seats);
        Ok(reloaded)
    }
}
