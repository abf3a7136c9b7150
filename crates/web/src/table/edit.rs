//! Changing the position by hand.

use serde::Deserialize;
use zrf_game::Error;
use zrf_rules::Rules;
use zrf_session::Session;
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
    pub fn apply(&self, session: &mut Session) -> Result<(), Error> {
        match self {
            Edit::Text { text } => session.edit_position(text).map(drop),
            _ => session.edit(|rules, setup| self.change(rules, setup)),
        }
    }

    fn change(&self, rules: &Rules, setup: &mut Setup) -> Result<(), Error> {
        let place = |at| id(&rules.board.positions, at);
        let kind =
            |owner, piece| Ok::<_, Error>((id(&rules.players, owner)?, id(&rules.piece_types, piece)?));
        match *self {
            Edit::Put { at, owner, piece } => {
                let (owner, piece) = kind(owner, piece)?;
                setup.land(rules, place(at)?, Occupant::new(rules, owner, piece));
            }
            Edit::Remove { at } => _ = setup.lift(place(at)?),
            Edit::Shift { from, to } => {
                let (from, to) = (place(from)?, place(to)?);
                setup.lift(from).into_iter().for_each(|piece| setup.land(rules, to, piece));
            }
            Edit::Clear => {
                for at in rules.board.positions.ids().filter(|&pos| !rules.board.is_dummy(pos)) {
                    while setup.lift(at).is_some() {}
                }
                (setup.last_from, setup.last_to) = (None, None);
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
            Edit::Text { .. } => {}
        }
        Ok(())
    }
}
