//! What an engine is told of the game.

use zrf_game::{Error, Game};
use zrf_notation::{write_fen, xboard_move, xboard_variant};
use zrf_vm::{Move, Setup};

use crate::{Playtest, TimeControl};

/// The same for every game of a playtest.
pub(crate) struct Briefing {
    pub variant: String,
    pub control: TimeControl,
    /// Where the history begins, unless that is the rules' own set-up.
    pub fen: Option<String>,
    pub history: Transcript,
}

impl Briefing {
    pub fn new(playtest: &Playtest, start: &Game) -> Result<Briefing, Error> {
        if start.machine().partial().is_some() {
            return Err(Error::new("an engine cannot take over in the middle of a chain of moves", None));
        }
        let mut game = start.clone();
        let undone: Vec<Move> = std::iter::from_fn(|| game.undo()).collect();
        let (setup, legal) = (game.machine().setup(), game.legal_moves()?);
        let fen = (setup != Setup::initial(game.rules())).then(|| {
            write_fen(game.rules(), &setup, &legal, game.round()).ok_or_else(|| {
                Error::new("an engine needs this position as FEN, which cannot state it", None)
            })
        });
        let mut history = Transcript::default();
        undone.into_iter().rev().try_for_each(|chosen| history.play(&mut game, chosen))?;
        Ok(Briefing {
            variant: playtest.engine_variant.clone().unwrap_or_else(|| xboard_variant(start.rules())),
            control: playtest.clock.unwrap_or(TimeControl::USUAL),
            fen: fen.transpose()?,
            history,
        })
    }
}

/// A game's moves in the protocol's words.
#[derive(Clone, Default)]
pub(crate) struct Transcript {
    pub turns: Vec<String>,
    /// Of the chain that is under way.
    legs: Vec<String>,
}

impl Transcript {
    pub fn play(&mut self, game: &mut Game, chosen: Move) -> Result<(), Error> {
        if self.legs.is_empty() || !chosen.is_pass() {
            self.legs.push(game.examine(|machine| xboard_move(machine, &chosen))?);
        }
        game.play(chosen)?;
        if game.machine().partial().is_none() {
            self.turns.push(std::mem::take(&mut self.legs).join(","));
        }
        Ok(())
    }
}
