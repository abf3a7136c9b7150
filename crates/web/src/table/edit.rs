//! Changing the position by hand.

use serde::Deserialize;
use zrf_game::{Error, Game};
use zrf_notation::read_position;
use zrf_rules::Id;
use zrf_vm::{Occupant, Setup};

use super::id;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Edit {
    Put {
        at: usize,
        owner: usize,
        piece: usize,
    },
    Remove {
        at: usize,
    },
    Shift {
        from: usize,
        to: usize,
    },
    /// Empties the positions that are not dummies, since those hold a game's bookkeeping.
    Clear,
    Reserve {
        owner: usize,
        piece: usize,
        count: u32,
    },
    Turn {
        index: usize,
    },
    /// FEN or position text.
    Text {
        text: String,
    },
}

impl Edit {
    /// Any edit ends a chain of partial moves, and forgets the last move.
    pub fn applied(&self, game: &Game) -> Result<Setup, Error> {
        let (rules, now) = (game.rules(), game.machine().setup());
        let mut setup = Setup { partial: None, captured: Vec::new(), last_from: None, last_to: None, ..now };
        let place = |at| id(&rules.board.positions, at).map(Id::index);
        let kind =
            |owner, piece| Ok::<_, Error>((id(&rules.players, owner)?, id(&rules.piece_types, piece)?));
        match *self {
            Edit::Put { at, owner, piece } => {
                let (owner, piece) = kind(owner, piece)?;
                setup.board[place(at)?] = Some(Occupant::new(rules, owner, piece));
            }
            Edit::Remove { at } => setup.board[place(at)?] = None,
            Edit::Shift { from, to } => setup.board[place(to)?] = setup.board[place(from)?].take(),
            Edit::Clear => {
                let real = rules.board.positions.ids().filter(|&pos| !rules.board.is_dummy(pos));
                real.for_each(|pos| setup.board[pos.index()] = None);
            }
            Edit::Reserve { owner, piece, count } => {
                let (owner, piece) = kind(owner, piece)?;
                setup.reserves.remove(&(owner, piece));
                setup.add_to_reserve(owner, piece, count);
            }
            Edit::Turn { index } if index < rules.turns.len() => setup.turn = index,
            Edit::Turn { index } => {
                return Err(Error::new(format!("this game has no turn number {index}"), None));
            }
            Edit::Text { ref text } => {
                setup = read_position(rules, text).map_err(|error| Error::new(&error, error.hint()))?.0;
            }
        }
        Ok(setup)
    }
}
