//! What can be seen of a game's position.

use zrf_notation::write_position;
use zrf_vm::Occupant;

use crate::Game;

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// The position that it stands on.
    pub at: &'a str,
    /// The player whom it belongs to.
    pub owner: &'a str,
    /// Its type.
    pub name: &'a str,
}

/// One player's pieces of one type that are off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reserve<'a> {
    /// The player whom they belong to.
    pub owner: &'a str,
    /// Their type.
    pub name: &'a str,
    /// How many there are: at least one.
    pub count: u32,
}

impl Game {
    /// The names of all positions of the board, in an order that stays the same throughout the game.
    pub fn positions(&self) -> Vec<&str> {
        self.inner.rules().board.positions.names().collect()
    }

    /// The pieces on the board, with those of a stack from the bottom up.
    ///
    /// In a game with hidden information these are what the player to move sees. Anything hidden has the name
    /// `(face down)` or `(unseen)`, and if its owner is hidden too, belongs to `(nobody)`.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let rules = self.inner.rules();
        let named = |(at, piece): (_, Occupant)| Piece {
            at: &rules.board.positions[at],
            owner: &rules.players[piece.owner],
            name: &rules.piece_types[piece.piece],
        };
        self.view
            .pieces()
            .flat_map(|(at, _)| self.view.stack(at).map(move |piece| (at, piece)))
            .map(named)
            .collect()
    }

    /// The pieces that are off the board, and may be dropped.
    ///
    /// ```
    /// let mut game = zrf::Game::open("minishogi")?;
    /// game.play_text("e1-e4")?;
    /// let held = game.reserves()[0];
    /// assert_eq!((held.owner, held.name, held.count), ("Sente", "Pawn", 1));
    /// # Ok::<(), zrf::Error>(())
    /// ```
    pub fn reserves(&self) -> Vec<Reserve<'_>> {
        let (rules, reserves) = (self.inner.rules(), self.view.reserves.clone());
        let named = |((owner, piece), count)| Reserve {
            owner: &rules.players[owner],
            name: &rules.piece_types[piece],
            count,
        };
        reserves.into_iter().map(named).collect()
    }

    /// The position as one line, which [`set_position`](Self::set_position) and `zrf --position` read. It
    /// fits any board, and has all but the history by which repetitions are counted. That includes what is hidden.
    pub fn position_text(&self) -> String {
        write_position(self.inner.rules(), &self.inner.machine().setup())
    }

    /// A key for a table of positions. It covers the pieces, the turn, reserves, counters, a chain of
    /// partial moves that is under way, and the last move if the rules read it.
    ///
    /// It leaves out the history, and a clock such as the fifty-move count. Its values may differ between
    /// versions of this crate, so store [`position_text`](Self::position_text) instead.
    pub fn position_hash(&self) -> u64 {
        self.inner.machine().state_key()
    }
}
