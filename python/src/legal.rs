//! The legal moves of one position, by their numbers.

use zrf_game::Error;
use zrf_vm::{Fault, Machine, Move, Moves, Offer};

use crate::actions::Actions;

#[derive(Default)]
pub struct Legal {
    pub numbers: Vec<u32>,
    moves: Moves,
    /// In their place, where a move is numbered by what its player sees of it.
    offers: Option<Vec<Offer>>,
}

pub enum Trouble {
    Fault(Fault),
    TooManyMoves,
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Trouble {
        Trouble::Fault(fault)
    }
}

impl Trouble {
    pub fn in_game(self, game: &zrf_game::Game) -> Error {
        match self {
            Trouble::Fault(fault) => game.fault(fault),
            Trouble::TooManyMoves => {
                Error::new("this position has more moves than the game has actions", None)
            }
        }
    }
}

impl Legal {
    /// `mask` must be clear, and gets the numbers.
    pub fn find(
        &mut self,
        actions: &Actions,
        machine: &mut Machine,
        mask: &mut [bool],
    ) -> Result<(), Trouble> {
        self.offers = (machine.rules().hiding.is_some() && !machine.is_up_to_dice())
            .then(|| machine.offers())
            .transpose()?;
        let fits = match &self.offers {
            Some(offers) => {
                actions.number(offers.iter().map(|offer| offer.seen.actions()), &mut self.numbers, mask)
            }
            None => {
                machine.generate(&mut self.moves)?;
                actions.number(
                    (0..self.moves.len()).map(|index| machine.actions(&self.moves, index)),
                    &mut self.numbers,
                    mask,
                )
            }
        };
        if fits { Ok(()) } else { Err(Trouble::TooManyMoves) }
    }

    pub fn index_of(&self, number: i64) -> Option<usize> {
        self.numbers.iter().position(|&known| i64::from(known) == number)
    }

    pub fn get(&self, machine: &Machine, index: usize) -> Move {
        self.offers
            .as_ref()
            .map_or_else(|| machine.generated(&self.moves, index), |offers| offers[index].real.clone())
    }

    pub fn play(&self, machine: &mut Machine, index: usize) -> Result<(), Fault> {
        match &self.offers {
            Some(offers) => machine.play(&offers[index].real),
            None => machine.play_generated(&self.moves, index),
        }
    }
}
