//! The move list: what has been played, and what has been taken back and can be played again.

use zrf_game::{Error, Game};
use zrf_notation::Style;
use zrf_rules::Player;
use zrf_vm::{Move, Setup};

#[derive(Clone)]
pub enum Step {
    Move(Move),
    Edit(Box<Setup>),
}

pub struct Entry {
    pub step: Step,
    pub player: Player,
    pub text: String,
    pub round: usize,
    /// False for dice, forced passes and edits.
    pub is_choice: bool,
}

pub struct Record {
    /// It has played the entries before `at`.
    game: Game,
    entries: Vec<Entry>,
    at: usize,
}

impl Entry {
    /// `game` is about to take the step.
    fn new(game: &mut Game, step: Step) -> Result<Entry, Error> {
        let (text, is_choice) = match &step {
            Step::Edit(_) => (String::new(), false),
            Step::Move(chosen) => {
                let is_forced = chosen.is_pass() && game.legal_moves().is_ok_and(|moves| moves.len() == 1);
                (game.describe(chosen, Style::Plain)?.text, !is_forced && !game.is_up_to_dice())
            }
        };
        Ok(Entry { step, player: game.machine().turn().actor, text, round: game.round(), is_choice })
    }
}

impl Record {
    pub fn new(game: Game) -> Result<Record, Error> {
        let (mut earlier, mut entries) = (game.clone(), Vec::new());
        while let Some(step) = take_back(&mut earlier)? {
            entries.push(Entry::new(&mut earlier, step)?);
        }
        entries.reverse();
        Ok(Record { game, at: entries.len(), entries })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For questions that need scratch space. The position must be left as it was.
    pub fn examined(&mut self) -> &mut Game {
        &mut self.game
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn choices(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_choice).count()
    }

    /// The last one that was not a pass, since the position was last edited.
    pub fn last_move(&self) -> Option<&Move> {
        let mut played = self.entries[..self.at].iter().rev().map_while(|entry| match &entry.step {
            Step::Move(chosen) => Some(chosen),
            Step::Edit(_) => None,
        });
        played.find(|chosen| !chosen.is_pass())
    }

    pub fn ends_in_passes(&self, count: usize) -> bool {
        let is_pass = |entry: &&Entry| matches!(&entry.step, Step::Move(chosen) if chosen.is_pass());
        self.entries[..self.at].iter().rev().take_while(is_pass).count() >= count
    }

    pub fn play(&mut self, chosen: Move) -> Result<(), Error> {
        self.add(Step::Move(chosen))
    }

    pub fn edit(&mut self, setup: Setup) -> Result<(), Error> {
        self.add(Step::Edit(Box::new(setup)))
    }

    fn add(&mut self, step: Step) -> Result<(), Error> {
        let entry = Entry::new(&mut self.game, step.clone())?;
        take(&mut self.game, step)?;
        self.forget_future();
        self.entries.push(entry);
        self.at += 1;
        Ok(())
    }

    pub fn forget_future(&mut self) {
        self.entries.truncate(self.at);
    }

    /// Goes to the position after that many entries.
    pub fn go_to(&mut self, wanted: usize) -> Result<(), Error> {
        while self.at > wanted && take_back(&mut self.game)?.is_some() {
            self.at -= 1;
        }
        while self.at < wanted.min(self.entries.len()) {
            take(&mut self.game, self.entries[self.at].step.clone())?;
            self.at += 1;
        }
        Ok(())
    }
}

fn take(game: &mut Game, step: Step) -> Result<(), Error> {
    match step {
        Step::Move(chosen) => game.play(chosen)?,
        Step::Edit(setup) => game.edit(*setup),
    }
    Ok(())
}

fn take_back(game: &mut Game) -> Result<Option<Step>, Error> {
    if let Some(chosen) = game.undo() {
        return Ok(Some(Step::Move(chosen)));
    }
    let setup = Box::new(game.machine().setup());
    Ok(game.undo_edit()?.then_some(Step::Edit(setup)))
}
