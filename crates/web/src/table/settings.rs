//! How a game is played and shown.

use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    pub level: u8,
    /// The most for one move, where there is no clock.
    pub seconds: u16,
    pub flip: bool,
    pub coordinates: bool,
    /// Which of the game's sets of pictures is shown.
    pub set: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { level: 5, seconds: 2, flip: false, coordinates: false, set: 0 }
    }
}

impl Settings {
    pub fn for_another_game(&self) -> Settings {
        Settings { flip: false, set: 0, ..self.clone() }
    }
}
