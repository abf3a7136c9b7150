//! The stable face of a game in progress.

use std::fmt;
use std::path::Path;

use zrf_game::Loader;
use zrf_package::{Existing, Store, has_extension};
use zrf_package::{Learnt, folders};
use zrf_rules::Rules;
use zrf_vm::Outcome;
use zrf_vm::Setup;

use crate::error::failure;
use crate::{Error, ErrorKind, Move};

/// A game in progress. Clones share the compiled rules, so give each thread its own.
///
/// Players, positions and types of piece go by their names in the rules. If a method fails, the game is
/// left as it was.
#[derive(Clone)]
pub struct Game {
    pub(crate) inner: zrf_game::Game,
    moves: Vec<Move>,
    outcome: Option<Outcome>,
    /// What the player to move sees.
    pub(crate) view: Setup,
    has_rules_file: bool,
}

/// What the end of a game means for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The player has won.
    Win,
    /// The player has lost.
    Loss,
    /// Nobody has won.
    Draw,
}

impl Verdict {
    pub(crate) fn of(player: &str, rules: &Rules, outcome: Outcome) -> Option<Verdict> {
        let player = rules.players.find(player).filter(|player| rules.contestants().contains(player))?;
        Some(match outcome.verdict(player) {
            zrf_vm::Verdict::Win => Verdict::Win,
            zrf_vm::Verdict::Loss => Verdict::Loss,
            zrf_vm::Verdict::Draw => Verdict::Draw,
        })
    }
}

fn loader() -> Loader {
    Loader {
        store: Store::new(zrf_games::files(), None).with_learnt(Learnt::Kept(folders::weights())),
        ..Loader::default()
    }
}

impl Game {
    /// Opens a built-in game by name, a rules file or a package at its default variant, or a saved
    /// game at its last position.
    pub fn open(game: impl AsRef<Path>) -> Result<Game, Error> {
        Game::new(loader().open(game.as_ref(), None), true)
    }

    /// Opens one variant, given its title, the start of its title, or its number from 1.
    pub fn open_variant(game: impl AsRef<Path>, variant: &str) -> Result<Game, Error> {
        Game::new(loader().open(game.as_ref(), Some(variant)), true)
    }

    /// Opens the text of a rules file at its default variant. No file is read: the text may include only
    /// what is built in.
    ///
    /// ```
    /// let game = zrf::Game::from_rules(r#"(include "janus.zrf")"#)?;
    /// assert_eq!(game.title(), "Janus Chess");
    /// # Ok::<(), zrf::Error>(())
    /// ```
    pub fn from_rules(text: &str) -> Result<Game, Error> {
        Game::new(loader().open_text(text, None), false)
    }

    /// As [`from_rules`](Self::from_rules), at a variant that is named as for
    /// [`open_variant`](Self::open_variant).
    pub fn from_rules_variant(text: &str, variant: &str) -> Result<Game, Error> {
        Game::new(loader().open_text(text, Some(variant)), false)
    }

    fn new(opened: Result<zrf_game::Game, zrf_game::Error>, has_rules_file: bool) -> Result<Game, Error> {
        let inner = opened.map_err(|error| ErrorKind::InvalidRules.or_cause(error))?;
        let mut game = Game {
            view: Setup::empty(inner.rules()),
            inner,
            moves: Vec::new(),
            outcome: None,
            has_rules_file,
        };
        game.refresh().map(|()| game)
    }

    /// The variant's title.
    pub fn title(&self) -> &str {
        &self.inner.rules().about.title
    }

    /// The players who can win or lose, in order of first turn.
    pub fn players(&self) -> Vec<&str> {
        let rules = self.inner.rules();
        rules.contestants().into_iter().map(|player| &rules.players[player]).collect()
    }

    /// The player who chooses the next move: one of [`players`](Self::players), or
    /// [the dice](Self::is_up_to_dice). Turns need not alternate.
    pub fn to_move(&self) -> &str {
        self.inner.to_move()
    }

    /// The distinct legal moves. A finished game has none, and nor has a package's selection screen.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays one of [`moves`](Self::moves). Any other is refused.
    pub fn play(&mut self, chosen: &Move) -> Result<(), Error> {
        if !self.moves.contains(chosen) {
            return Err(ErrorKind::IllegalMove.with_message(format!("`{chosen}` is not a legal move here")));
        }
        self.play_all([chosen.content().clone()])
    }

    /// Plays a move, or a chain of partial moves, written in full or in a short form such as `e2-e4`,
    /// `Nf3` or `c3-e5-g7`.
    pub fn play_text(&mut self, text: &str) -> Result<(), Error> {
        let chain = self.inner.find(text).map_err(|error| ErrorKind::IllegalMove.or_cause(error))?;
        self.play_all(chain)
    }

    /// Takes back one move, and returns whether there was one.
    pub fn undo(&mut self) -> Result<bool, Error> {
        let Some(undone) = self.inner.undo() else { return Ok(false) };
        // A saved game can lead through a position in which the rules fail.
        self.refresh().map(|()| true).inspect_err(|_| _ = self.inner.play(undone))
    }

    /// Replaces the position with FEN or [position text](Self::position_text). Earlier moves can no longer
    /// be taken back.
    pub fn set_position(&mut self, text: &str) -> Result<(), Error> {
        let mut changed = self.clone();
        changed.inner.set_position(text).map_err(|error| ErrorKind::InvalidPosition.or_cause(error))?;
        changed.refresh().map(|()| *self = changed)
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    /// How the game ended for one of [`players`](Self::players), once it has.
    pub fn verdict(&self, player: &str) -> Option<Verdict> {
        Verdict::of(player, self.inner.rules(), self.outcome?)
    }

    /// Writes a file, or replaces one, that [`open`](Self::open) reads back to the same state. Its name must
    /// end in `.zsg`. A saved game names its rules file, so this fails for a game [from text](Self::from_rules).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        if !self.has_rules_file {
            return Err(ErrorKind::CannotSave
                .with_message("a game can be saved only if its rules are in a file, or built in"));
        }
        if !has_extension(path.as_ref(), "zsg") {
            return Err(
                ErrorKind::CannotSave.with_message(format!("{} must end in .zsg", path.as_ref().display()))
            );
        }
        self.inner
            .save(path.as_ref(), Existing::Replace)
            .map(drop)
            .map_err(|error| ErrorKind::CannotSave.or_cause(error))
    }

    /// One of [`moves`](Self::moves), as the engine has it.
    pub(crate) fn listed(&self, content: &zrf_vm::Move) -> Option<Move> {
        self.moves.iter().find(|legal| legal.content() == content).cloned()
    }

    fn play_all(&mut self, chain: impl IntoIterator<Item = zrf_vm::Move>) -> Result<(), Error> {
        let mut played = 0;
        let outcome = chain.into_iter().try_for_each(|step| self.inner.play(step).map(|()| played += 1));
        outcome.map_err(failure).and_then(|()| self.refresh()).inspect_err(|_| {
            (0..played).for_each(|_| drop(self.inner.undo()));
        })
    }

    fn refresh(&mut self) -> Result<(), Error> {
        let moves = Move::all(&mut self.inner).map_err(failure)?;
        let view = self.inner.view().map_err(failure)?;
        self.outcome = if moves.is_empty() { self.inner.outcome().map_err(failure)? } else { None };
        (self.moves, self.view) = (moves, view);
        Ok(())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Game")
            .field("title", &self.title())
            .field("to_move", &self.to_move())
            .finish_non_exhaustive()
    }
}
