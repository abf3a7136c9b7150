//! Those who come to a table, and what they ask of each other.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visitor {
    /// Whoever is at the computer that zrf runs on.
    Host,
    /// With the number of an invitation.
    Guest(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Invitation {
    pub secret: String,
    /// Watchers have none.
    pub seat: Option<usize>,
    pub flip: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wish {
    Draw,
    Takeback,
}

#[derive(Serialize)]
pub struct Offer {
    pub(super) wish: Wish,
    /// The seats, beginning with the one that asked.
    pub(super) agreed: Vec<usize>,
}

impl Offer {
    pub fn outlasts_move_of(&self, seat: Option<usize>) -> bool {
        self.wish == Wish::Draw && seat.is_none_or(|seat| self.agreed.contains(&seat))
    }
}
