//! From the options of the command line to a game, its pictures, its threads and its seed.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::path::PathBuf;

use zrf_exchange::{How, play_line};
use zrf_game::Record;
use zrf_game::Viewer;
use zrf_game::{Error, Game, Loader};
use zrf_package::Store;
use zrf_package::{Learnt, folders};
use zrf_picture::{Choices, Gallery};
use zrf_vm::Tier;

use crate::args::Choice;
use crate::args::ViewArgs;
use crate::args::{Common, GameArgs, Start};
use crate::reports;

impl Common {
    pub fn loader(&self) -> Result<Loader, Error> {
        if let Some(library) = self.library.as_ref().filter(|library| !library.is_dir()) {
            return Err(Error::new(format!("the library {} is not a folder", library.display()), None));
        }
        let tier = match (self.plain_vm, self.portable_vm) {
            (true, _) => Tier::Plain,
            (_, true) => Tier::Portable,
            _ => Tier::Fast,
        };
        let learnt = match &self.weights {
            Some(file) => Learnt::File(file.clone()),
            None if self.no_weights => Learnt::Nothing,
            None => Learnt::Kept(folders::weights()),
        };
        let store = Store::new(zrf_games::files(), self.library.clone());
        Ok(Loader { store: store.noting(self.files_read.clone()).with_learnt(learnt), tier })
    }

    /// Finds a game's pictures, and prints what is amiss with them.
    pub fn gallery(&self, game: &Game) -> Result<Gallery, Error> {
        let choices = Choices { packs: &self.images, set: self.pieces.as_deref() };
        let gallery = Gallery::new(&self.loader()?.store, game, choices)?;
        reports::print(&gallery.warnings());
        Ok(gallery)
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32)
    }

    pub fn kept_games(&self) -> Option<PathBuf> {
        self.data.clone().or_else(folders::kept_games)
    }

    pub fn how<'a>(&'a self, choice: &'a Choice) -> How<'a> {
        How {
            game: choice.number.map(|number| number as usize),
            rules: choice.rules.as_deref(),
            variant: self.variant.as_deref(),
        }
    }

    /// Opens a game, prints its warnings, and goes to the position that was asked for.
    pub fn open_record(&self, game: &Path, start: &Start) -> Result<Record, Error> {
        let (record, warnings) = zrf_exchange::open(&self.loader()?, game, self.how(&start.choice))?;
        let mut game = record.game().clone();
        if let Some(position) = &start.position {
            game.set_position(position).map_err(|error| within("--position".to_owned(), error))?;
        }
        reports::print_briefly(&[game.warnings(), &warnings].concat());
        if let Some(moves) = &start.moves {
            play_line(&mut game, moves)
                .map_err(|(number, error)| within(format!("move {number} of --moves"), error))?;
        }
        if start.position.is_some() || start.moves.is_some() { Record::new(game) } else { Ok(record) }
    }

    pub fn open(&self, game: &Path, start: &Start) -> Result<Game, Error> {
        self.open_record(game, start).map(Record::into_game)
    }
}

impl GameArgs {
    pub fn open(&self, common: &Common) -> Result<Game, Error> {
        common.open(&self.game, &self.start)
    }
}

impl ViewArgs {
    pub fn open(&self, common: &Common) -> Result<Game, Error> {
        let mut game = self.game.open(common)?;
        let player = self.viewer.as_deref().map(|name| game.contestant(name)).transpose()?;
        game.show_to(
            player.map_or(if self.reveal { Viewer::Referee } else { Viewer::Mover }, Viewer::Player),
        );
        Ok(game)
    }
}

fn within(place: String, mut error: Error) -> Error {
    for report in error.reports.iter_mut().filter(|report| report.location.is_none()) {
        report.message = format!("{place}: {}", report.message);
    }
    error
}
