//! Dice, random moves and random games.

use std::fmt;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use zrf_rules::Rules;

use crate::error::failure;
use crate::{Error, Game, Move, Verdict};

/// A source of chance. With one version of this crate, a seed gives the same games on every machine.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Give each thread a seed of its own.
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// It draws 32 bits, whatever the width of `usize`.
    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }
}

/// How one of [`Game::playout`]'s random games went.
#[derive(Clone)]
pub struct Playout {
    inner: zrf_vm::Playout,
    rules: Arc<Rules>,
}

impl Playout {
    /// The number of moves that were played, those of dice among them.
    pub fn length(&self) -> u64 {
        self.inner.moves
    }

    /// Whether the game ended within the moves that were allowed.
    pub fn is_over(&self) -> bool {
        self.inner.outcome.is_some()
    }

    /// How the game ended for one of [`Game::players`], if it did.
    pub fn verdict(&self, player: &str) -> Option<Verdict> {
        Verdict::of(player, &self.rules, self.inner.outcome?)
    }
}

impl fmt::Debug for Playout {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Playout")
            .field("length", &self.length())
            .field("is_over", &self.is_over())
            .finish_non_exhaustive()
    }
}

impl Game {
    /// Whether chance makes the next move. Each of the [`moves`](Self::moves) then has a
    /// [`probability`](Move::probability), and [`play_random`](Self::play_random) throws the dice.
    pub fn is_up_to_dice(&self) -> bool {
        self.inner.is_up_to_dice()
    }

    /// Plays a random move and returns it, if there is one. Dice keep to their odds, and a player's moves
    /// are all equally likely.
    pub fn play_random(&mut self, random: &mut Random) -> Result<Option<Move>, Error> {
        let drawn = self.inner.examine(|machine| machine.random_move(&mut |count| random.below(count)));
        let chosen = drawn.map_err(failure)?.and_then(|drawn| self.listed(&drawn));
        chosen.map(|chosen| self.play(&chosen).map(|()| chosen)).transpose()
    }

    /// Plays at random until the game ends or `max_moves` have been made, and then returns to this
    /// position. It is much faster than [`play_random`](Self::play_random) in a loop, since it never lists
    /// the legal moves.
    ///
    /// ```
    /// let (mut game, mut random) = (zrf::Game::open("tic-tac-toe")?, zrf::Random::new(1));
    /// let playout = game.playout(1000, &mut random)?;
    /// assert!(playout.is_over() && (5..=9).contains(&playout.length()));
    /// assert!(game.pieces().is_empty());
    /// # Ok::<(), zrf::Error>(())
    /// ```
    pub fn playout(&mut self, max_moves: u64, random: &mut Random) -> Result<Playout, Error> {
        let played =
            self.inner.examine(|machine| machine.playout(max_moves, &mut |count| random.below(count)));
        Ok(Playout { inner: played.map_err(failure)?, rules: self.inner.machine().program().rules().clone() })
    }
}
