//! Who plays a game, and how it is shown.

use serde::{Deserialize, Serialize};
use zrf_game::Game;
use zrf_picture::View;

#[derive(Clone, Deserialize, Serialize)]
pub struct Settings {
    /// Whether a person plays each contestant, in order of first turn. The computer plays any others.
    pub humans: Vec<bool>,
    pub level: u8,
    /// The most for one move.
    pub seconds: u16,
    pub flip: bool,
    pub coordinates: bool,
    /// Which of the game's sets of pictures is shown.
    pub set: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { humans: vec![true], level: 5, seconds: 2, flip: false, coordinates: false, set: 0 }
    }
}

impl Settings {
    pub fn for_another_game(&self) -> Settings {
        Settings {
            level: self.level,
            seconds: self.seconds,
            coordinates: self.coordinates,
            ..Settings::default()
        }
    }

    /// A game that is opened part of the way through waits for its opener's move.
    pub fn seated_for(self, game: &Game) -> Settings {
        let actor = game.machine().turn().actor;
        let humans: Vec<bool> =
            game.rules().contestants().into_iter().map(|player| player == actor).collect();
        if humans.contains(&true) { Settings { humans, ..self } } else { self }
    }

    pub fn view(&self) -> View {
        View { flip: self.flip, coordinates: self.coordinates, ..View::default() }
    }
}
