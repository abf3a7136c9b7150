//! A move that the page could not find among the legal ones.

use serde::Deserialize;
use zrf_explain::{Explanation, why, why_drop, why_shift};
use zrf_game::{Error, Game};

use super::id;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Question {
    Shift { from: usize, to: usize },
    Drop { piece: Option<usize>, to: usize },
    Text { text: String },
}

impl Question {
    pub fn answer(self, game: &Game) -> Result<Explanation, Error> {
        let place = |at| id(&game.rules().board.positions, at);
        match self {
            Question::Shift { from, to } => why_shift(game, place(from)?, place(to)?),
            Question::Drop { piece, to } => {
                let piece = piece.map(|piece| id(&game.rules().piece_types, piece)).transpose()?;
                why_drop(game, piece, place(to)?)
            }
            Question::Text { text } => why(game, &text),
        }
    }
}
