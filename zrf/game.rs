//! The stable face of a game in progress.

use std::fmt;
use std::path::Path;

use zrf_game::Loader;
use zrf_notation::Style;
use zrf_package::Store;

use crate::{Error, built_in};

/// A game in progress. Clones share the compiled rules, so give each thread its own.
#[derive(Clone)]
pub struct Game {
    inner: zrf_game::Game,
    moves: Vec<Move>,
    outcome: Option<zrf_vm::Outcome>,
}

/// A legal move of one position. It displays in the notation of saved games.
///
/// Each step of a chain of partial moves is a move, and so is a pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    inner: zrf_vm::Move,
    text: String,
}

/// A piece on the board, by the names in the rules file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// The position that it stands on.
    pub at: &'a str,
    /// The player whom it belongs to.
    pub owner: &'a str,
    /// Its type.
    pub name: &'a str,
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

impl Game {
    /// Opens a built-in game by name, a rules file or a package at its default variant, or a saved
    /// game at its last position.
    pub fn open(game: impl AsRef<Path>) -> Result<Game, Error> {
        Game::load(game.as_ref(), None)
    }

    /// Opens one variant, given its title, the start of its title, or its number from 1.
    pub fn open_variant(game: impl AsRef<Path>, variant: &str) -> Result<Game, Error> {
        Game::load(game.as_ref(), Some(variant))
    }

    fn load(game: &Path, variant: Option<&str>) -> Result<Game, Error> {
        let loader = Loader { store: Store::new(built_in::files(), None), ..Loader::default() };
        let mut game =
            Game { inner: loader.open(game, variant).map_err(Error)?, moves: Vec::new(), outcome: None };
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

    /// The player who chooses the next move. A name that begins with `?` stands for dice.
    pub fn to_move(&self) -> &str {
        self.inner.to_move()
    }

    /// The pieces on the board.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let rules = self.inner.rules();
        let named = |(at, piece): (_, zrf_vm::Occupant)| Piece {
            at: &rules.board.positions[at],
            owner: &rules.players[piece.owner],
            name: &rules.piece_types[piece.piece],
        };
        self.inner.machine().setup().pieces().map(named).collect()
    }

    /// The distinct legal moves. A finished game has none.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays one of [`moves`](Self::moves). Any other is refused.
    pub fn play(&mut self, chosen: &Move) -> Result<(), Error> {
        if !self.moves.contains(chosen) {
            return Err(Error(zrf_game::Error::new(format!("`{chosen}` is not a legal move here"), None)));
        }
        self.play_all(vec![chosen.inner.clone()])
    }

    /// Plays a move, or a chain of partial moves, written in full or in a short form such as `e2-e4`,
    /// `Nf3` or `c3-e5-g7`.
    pub fn play_text(&mut self, text: &str) -> Result<(), Error> {
        let chain = self.inner.find(text).map_err(Error)?;
        self.play_all(chain)
    }

    /// Takes back one move, and returns whether there was one.
    pub fn undo(&mut self) -> Result<bool, Error> {
        let undone = self.inner.undo().is_some();
        self.refresh().map(|()| undone)
    }

    /// Replaces the position with FEN or position text. Earlier moves can no longer be taken back.
    pub fn set_position(&mut self, text: &str) -> Result<(), Error> {
        let mut changed = self.clone();
        changed.inner.set_position(text).map_err(Error)?;
        changed.refresh().map(|()| *self = changed)
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    /// How the game ended for one of [`players`](Self::players), once it has.
    pub fn verdict(&self, player: &str) -> Option<Verdict> {
        let rules = self.inner.rules();
        let player = rules.players.find(player).filter(|player| rules.contestants().contains(player))?;
        Some(match self.outcome?.verdict(player) {
            zrf_vm::Verdict::Win => Verdict::Win,
            zrf_vm::Verdict::Loss => Verdict::Loss,
            zrf_vm::Verdict::Draw => Verdict::Draw,
        })
    }

    /// Writes a `.zsg` file that [`open`](Self::open) reads back to the same state.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.inner.save(path.as_ref()).map_err(Error)
    }

    /// If the rules fail on the way, the game is left as it was.
    fn play_all(&mut self, chain: Vec<zrf_vm::Move>) -> Result<(), Error> {
        let mut played = 0;
        let outcome = chain.into_iter().try_for_each(|step| self.inner.play(step).map(|()| played += 1));
        outcome.map_err(Error).and_then(|()| self.refresh()).inspect_err(|_| {
            (0..played).for_each(|_| drop(self.inner.undo()));
        })
    }

    fn refresh(&mut self) -> Result<(), Error> {
        let moves = self.inner.written_moves(Style::Saved).map_err(Error)?;
        self.outcome = if moves.is_empty() { self.inner.outcome().map_err(Error)? } else { None };
        self.moves = moves.into_iter().map(|(inner, text)| Move { inner, text }).collect();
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

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.text)
    }
}
