//! The moments of a game that are to be drawn.

use zrf_game::{Error, Game, shown_numbers};
use zrf_rules::Rules;
use zrf_vm::Setup;

use crate::limits::FRAMES;

/// What a picture shows of one moment of a game.
pub struct Snapshot {
    pub(crate) setup: Setup,
    /// By position, or empty.
    pub(crate) numbers: Vec<i32>,
}

impl Snapshot {
    pub fn of(game: &mut Game) -> Result<Snapshot, Error> {
        Ok(Snapshot { setup: game.view()?, numbers: game.shown_numbers()? })
    }

    /// For a position in which the rules fail to give their numbers.
    pub fn without_numbers(setup: Setup) -> Snapshot {
        Snapshot { setup, numbers: Vec::new() }
    }

    /// Every position since the board was last set up, in order.
    pub fn history(game: &mut Game) -> Result<Vec<Snapshot>, Error> {
        let mut machine = game.machine().clone();
        if machine.moves_played() >= FRAMES {
            return Err(Error::new(
                format!("this game passes the limit of {FRAMES} frames in an animation"),
                None,
            ));
        }
        let (mut history, viewer) = (vec![Snapshot::of(game)?], game.viewer().fixed(&machine));
        while machine.undo() {
            let numbers = shown_numbers(&mut machine, viewer).map_err(|fault| game.fault(fault))?;
            history.push(Snapshot {
                setup: viewer.view(&mut machine).map_err(|fault| game.fault(fault))?,
                numbers,
            });
        }
        history.reverse();
        Ok(history)
    }

    /// Whether a player holds a type that did not start in reserve, as after a capture in shogi.
    pub fn has_pieces_in_hand(&self, rules: &Rules) -> bool {
        let can_be_dropped = |piece| !rules.piece(piece).drops.is_empty() && !rules.piece(piece).is_dummy;
        (self.setup.reserves.keys())
            .any(|&(_, piece)| can_be_dropped(piece) && rules.reserves.iter().all(|it| it.piece != piece))
    }
}
